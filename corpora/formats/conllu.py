"""CoNLL-U and CoNLL-U Plus, with tags under a key of MISC or in a further column."""

import re
from collections.abc import Sequence
from pathlib import Path

from dem.corpora.errors import DemError
from dem.corpora.formats.columns import Row
from dem.corpora.labels import holds_tags
from dem.corpora.model import OUTSIDE

_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_DECLARATION = "# global.columns"
_ID = re.compile(r"\d+(?:[-.]\d+)?")
_UNSET = ("_", "*", "")


def _declared(rows: Sequence[Row]) -> list[str]:
    first = next((" ".join(cells) for _, cells in rows if cells), "")
    names = first.partition("=")[2].split() if first.startswith(_DECLARATION) else []
    return names if "FORM" in names else []


def is_conllu(rows: Sequence[Row], sample: list[list[str]]) -> bool:
    fitting = [
        c for c in sample if len(c) >= 10 and _ID.fullmatch(c[0]) and (c[6].isdecimal() or c[6] == "_")
    ]
    return bool(_declared(rows)) or 10 * len(fitting) > 9 * len(sample)


def token_rows(path: Path, rows: Sequence[Row]) -> list[Row]:
    """A header, then each word with its part of speech and whatever holds tags. Ranges are left out."""
    names = _declared(rows) or _COLUMNS
    words: list[tuple[int, dict[str, str]]] = []
    for line, cells in rows:
        if cells and cells[0].startswith("#") and (names[0] == "ID" or len(cells) != len(names)):
            continue
        if cells and len(cells) < len(names):
            raise DemError(f"{path}, line {line}: expected {len(names)} columns, but found {len(cells)}.")
        fields = _fields(names, cells)
        if not re.search("[-.]", fields.get("ID", "")):
            words.append((line, fields))
    values: dict[str, list[str]] = {}
    for _, fields in words:
        for key in fields.keys() - _COLUMNS[:-1]:
            values.setdefault(key, []).append(fields[key])
    keys = [key for key in sorted(values) if _holds_tags(key, values[key])]
    return [
        (0, ["token", "pos", *keys]),
        *((line, _cells(fields, keys) if fields else []) for line, fields in words),
    ]


def _fields(names: Sequence[str], cells: Sequence[str]) -> dict[str, str]:
    further = map(str, range(len(names) + 1, len(cells) + 1))
    fields = dict(zip([*names, *further], cells, strict=False))
    for item in fields.pop("MISC", "_").split("|") if cells else ():
        key, equals, value = item.partition("=")
        fields.setdefault(key if equals else "MISC", value if equals else key)
    return fields


def _holds_tags(key: str, values: Sequence[str]) -> bool:
    given = [value for value in values if value not in _UNSET]
    return bool(given) and (holds_tags(given) or key.upper() in ("NE", "NER"))


def _cells(fields: dict[str, str], keys: Sequence[str]) -> list[str]:
    tags = (fields.get(key, "") for key in keys)
    return [fields["FORM"], fields.get("UPOS", "_"), *(OUTSIDE if tag in _UNSET else tag for tag in tags)]
