"""The rows for one name of an entry, which may also gather others: قلعة حلب is filed under حلب."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from dem.app.books.log import Record
from dem.app.books.rows import Cells, Row, index_subjects
from dem.books.index.found_names import (
    FoundName,
    found_as_cell,
    read_found_as,
    read_spellings,
    spellings_cell,
)
from dem.books.stages.correct.rows import NEVER
from dem.corpora.arabic.headings import may_be_filed_under, name_key, spelling_of


def by_name(mentions: Sequence[Record]) -> dict[str, list[Record]]:
    """Those of one entry, with the clitic forms of each name together. The commonest name is first."""
    headings = sorted({one["heading"] for one in mentions}, key=lambda heading: (len(heading), heading))
    label = mentions[0]["label"]
    name_of = {
        heading: next((name for name in headings if may_be_filed_under(label, heading, name)), heading)
        for heading in headings
    }
    names = defaultdict(list)
    for mention in mentions:
        names[name_of[mention["heading"]]].append(mention)
    return dict(sorted(names.items(), key=lambda pair: -len(pair[1])))


def is_apart(entry: Record | None) -> bool:
    """Whether it is made of mentions that the user chose, and so has a row for each."""
    return bool(entry and json.loads(entry["cells"] or "{}").get("where"))


def cells_of(standing: Iterable[Row], entry: Mapping[str, str]) -> Cells:
    """Its row of the index. An entry that a correction has just made has none yet."""
    return (
        json.loads(entry["cells"]) if entry["cells"] else name_cells(standing, entry["label"], entry["name"])
    )


def name_cells(standing: Iterable[Row], label: str, name: str) -> Cells:
    """The row that already gives this name or corrects it, or else a new one."""
    new = {"name": name, "label": label, "found_as": str(FoundName(label=label, name=name))}
    [subject] = index_subjects(new)
    for row in standing:
        cells = row.cells
        is_of_names = row.subjects[0].startswith("name ") and cells.get("rule") != NEVER
        is_meant = is_of_names and (name_key(cells["name"]) == name_key(name) or subject in row.subjects)
        if is_meant and cells.get("label") == label:
            return cells
    return new


def parted(cells: Cells, name: str, names: Mapping[str, Sequence[Record]]) -> tuple[Cells, Cells]:
    """An entry's row as one for `name`, and one for its other `names`, which keeps its corrections."""
    label = cells["label"]
    texts = {spelling_of(one["text"]) for one in names[name]}
    found = read_found_as(cells["found_as"]) or []
    own = [one for one in found if may_be_filed_under(label, one.name, name)]
    others = [one for one in found if one not in own]
    other_names = [one for one in names if one != name]

    def with_names(known: Sequence[FoundName], wanted: Iterable[str]) -> str:
        lacking = [one for one in wanted if not any(old.covers(one) for old in known)]
        alike = dict.fromkeys((one.label, one.book) for one in found)
        added = [FoundName(label=kind, name=one, book=book) for one in lacking for kind, book in alike]
        return found_as_cell([*known, *added])

    listed = read_spellings(cells.get("spellings") or "").counted
    kept = {spelling: count for spelling, count in listed.items() if spelling not in texts}
    rest = cells | {
        "name": other_names[0] if name_key(cells["name"]) == name_key(name) else cells["name"],
        "found_as": with_names(others, other_names),
        "spellings": spellings_cell(kept),
        "count": sum(kept.values()),
    }
    return {"name": name, "label": label, "found_as": with_names(own, [name])}, rest
