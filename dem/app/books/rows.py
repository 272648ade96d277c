"""Corrections as rows of the tables that `--names` takes. A later row replaces those about the same thing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dem.books.biographies.cells import joined, listed
from dem.books.index.found_names import ANY_TYPE, read_found_as
from dem.books.people.person import Written
from dem.books.stages.correct.rows import ALWAYS
from dem.corpora.arabic.headings import name_key
from dem.corpora.writing import write_rows

Cells = dict[str, Any]
INDEX, BIOGRAPHIES = "index", "biographies"


class Row(NamedTuple):
    table: str  # each imported table stays apart, since the columns that it lacks have a meaning
    cells: Cells
    subjects: Sequence[str]  # what it is about
    is_edit: bool = True  # an imported table also has rows that were left alone


def index_row(cells: Cells) -> Row:
    return Row(table=INDEX, cells=cells, subjects=index_subjects(cells))


def biography_row(cells: Cells) -> Row:
    return Row(table=BIOGRAPHIES, cells=cells, subjects=biography_subjects(cells))


def index_subjects(cells: Mapping[str, Any]) -> list[str]:
    name, label = cells.get("name") or "", cells.get("label") or ""
    if where := cells.get("where"):
        return [f"where {where}" if "@" in where else f"where {where} {name_key(name)}"]
    if (cells.get("found_as") or "").startswith("{"):
        return [f"person {one}" for one in identifiers(cells)]
    subjects = [
        f"name {label if one.label == ANY_TYPE else one.label} {name_key(one.name)} {one.book}"
        for one in read_found_as(cells.get("found_as") or "") or ()
    ] or [f"name {label} {name_key(name)} "]
    return [*subjects, f"always {name_key(name)}"] if ALWAYS in (cells.get("rule") or "") else subjects


def with_rule(cells: Cells, rule: str, holds: bool = True) -> Cells:
    """Its other rules stay."""
    others = [one for one in listed(cells.get("rule") or "") if one != rule]
    return cells | {"rule": joined([*others, rule] if holds else others)}


def identifiers(cells: Mapping[str, Any]) -> list[str]:
    """Of the person of a row, and of those who were merged into him."""
    written = Written.model_validate_json(cells["found_as"])
    return [written.person, *written.former]


def biography_subjects(cells: Mapping[str, Any]) -> list[str]:
    return [f"biography {cells['source']} {cells['line']} {(cells.get('checksums') or '')[:5]}"]


def in_force(corrections: Sequence[Sequence[Row]]) -> list[Row]:
    """`corrections` are in order. A row that was left alone gives way to every edit, even an earlier one."""
    taken: set[str] = set()
    kept: list[Row] = []
    edited = [{one for row in rows if row.is_edit for one in row.subjects} for rows in corrections]
    all_edited = set().union(*edited)
    for rows, own in reversed(list(zip(corrections, edited, strict=True))):
        others = all_edited - own if not all(row.is_edit for row in rows) else set()
        standing = [row for row in rows if taken.isdisjoint(row.subjects)]
        standing = [row for row in standing if row.is_edit or others.isdisjoint(row.subjects)]
        taken.update(one for row in standing for one in row.subjects)
        kept += reversed(standing)
    return kept[::-1]


def write_tables(rows: Iterable[Row], directory: Path) -> list[Path]:
    """In the order in which they must be given."""
    tables: dict[tuple[int, str], list[Cells]] = defaultdict(list)
    imported: set[str] = set()
    for row in rows:
        if row.table not in (INDEX, BIOGRAPHIES):
            imported.add(row.table)
        tables[len(imported), row.table].append(row.cells)
    paths = []
    for number, ((_, table), own) in enumerate(tables.items(), 1):
        columns = list(dict.fromkeys(column for cells in own for column in cells))
        paths.append(directory / f"{number:02}-{Path(table).stem}.csv")
        with paths[-1].open("wb") as file:
            lines = ([cells.get(column) for column in columns] for cells in own)
            write_rows([columns, *lines], "csv", file, guarded=True)
    return paths
