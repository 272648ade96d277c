"""The user's own corrections, read from an edited copy of the index."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import regex

from dem.corpora.arabic.headings import name_key, spelling_of
from dem.corpora.meanings import meaning_of
from dem.corpora.model import OUTSIDE
from dem.corpora.passages import Identity
from dem.tagging.index_table import ALWAYS, NEVER, RULES, found_as
from dem.tagging.user_tables import NAME_COLUMNS, UserRow, read_user_table

_COLUMNS = {
    **NAME_COLUMNS,
    "label": ("label", "type", "النوع"),
    "rule": ("rule",),
    "count": ("count",),
    "pages": ("pages",),
    "found_as": ("foundas",),
}
_COUNTED = regex.compile(r"(.*?) *\((\d{1,9})\)", regex.DOTALL)
_ANY_TYPE = ""


@dataclass(frozen=True)
class Correction:
    identity: Identity
    label: str  # empty to keep the model's
    rule: str
    where: str = field(compare=False)


class Corrections:
    """A row applies to the type that it was found as, or to any if the user added it."""

    def __init__(self) -> None:
        self.rows: list[Correction] = []
        self.names: list[str] = []  # without clitics, and so a guide to them
        self.always: dict[str, Correction] = {}  # by key
        self._typed: dict[tuple[str, str], Correction] = {}  # by type and key
        self._found: dict[tuple[str, str], Correction] = {}  # the spellings that the index itself listed

    @property
    def types(self) -> list[str]:
        return list(dict.fromkeys(row.label for row in self.rows if row.label and row.rule != NEVER))

    def of(self, label: str, spelling: str, heading: str) -> Correction | None:
        """What the user typed comes before what the index listed, and a spelling before its heading."""
        keys = [(kind, name_key(name)) for name in (spelling, heading) for kind in (label, _ANY_TYPE)]
        return next(
            (table[key] for table in (self._typed, self._found) for key in keys if key in table), None
        )

    def add(self, row: UserRow, types: Sequence[str]) -> None:
        old_label, _, old_name = row["found_as"].partition(": ")
        counted = [found for item in row.listed("spellings") if (found := _COUNTED.fullmatch(item))]
        typed = [item for item in row.listed("spellings") if not _COUNTED.fullmatch(item)]
        correction = _correction(row, types)
        is_as_written = (
            row["found_as"] == found_as(row["label"], row["name"])
            and row["count"] in ("", str(sum(int(found[2]) for found in counted)))
            and not (typed or correction.rule or row["id"] or row["latitude"])
        )
        if is_as_written:
            return
        self.rows.append(correction)
        self.names += [row["name"], old_name, *typed]
        if not old_name:
            old_label, typed = _ANY_TYPE, [row["name"], *typed]
        listed = [name for name in (old_name, *(found[1] for found in counted)) if name]
        for name in listed:
            self._found.setdefault((old_label, name_key(name)), correction)
        for name in typed:
            other = self._typed.setdefault((old_label, name_key(name)), correction)
            if other != correction:
                raise row.error(f"{name} is corrected in another way in {other.where}")
        if correction.rule == ALWAYS:
            self.always |= {name_key(name): correction for name in (row["name"], *typed, *listed)}


def read_corrections(path: Path, types: Sequence[str]) -> Corrections:
    corrections = Corrections()
    for row in read_user_table(path, _COLUMNS):
        only_goes_on = row["pages"] and not (row["count"] or row["spellings"] or row["found_as"])
        if not only_goes_on and any(row.cells.values()):
            corrections.add(row, types)
    return corrections


def _correction(row: UserRow, types: Sequence[str]) -> Correction:
    rule = NEVER if row["label"] == OUTSIDE else row["rule"].casefold()
    if rule and rule not in RULES:
        raise row.error(f"the rule {row['rule']!r} is neither {NEVER} nor {ALWAYS}")
    if not row["name"]:
        raise row.error(f"it has no name. To drop a name, keep it and write {NEVER} as its rule")
    if rule == ALWAYS and not row["label"]:
        raise row.error(f"a name that is {ALWAYS} found needs a label, such as {', '.join(types)}")
    if len(row["label"].split()) > 1:
        raise row.error(f"the label {row['label']!r} is not one word")
    meant = (label for label in types if meaning_of(label) == meaning_of(row["label"]))
    label = row["label"] if row["label"] in types else next(meant, row["label"])
    identity = Identity(spelling_of(row["name"]), row["id"] or None, *row.coordinates())
    return Correction(identity, label, rule, row.where)
