"""The rows of an edited table of biographies, each as the cells that its user has set."""

import re
from dataclasses import dataclass
from pathlib import Path

from dem.books.biographies.cells import (
    EDITABLE,
    NEVER,
    YEARS,
    checksum,
    listed,
    read_checksums,
    year_text,
)
from dem.books.people.person import check_life
from dem.books.user_tables import UserRow, columns_of, read_user_table
from dem.corpora.arabic.spelling import normalise
from dem.corpora.dates import Date
from dem.corpora.passages import USER

_OTHER_COLUMNS = ("source", "line", "person", "born_qualifier", "died_qualifier", "corrected", "checksums")
COLUMNS = {column: (column.replace("_", ""),) for column in (*EDITABLE, *_OTHER_COLUMNS)}
_CLEARS = ("none", "-")
_LAST_YEAR = 1500  # AH
_QUALIFIERS = {
    **dict.fromkeys(["about", "c", "ca", "circa", "~", "نحو", "حوالي"], "about"),
    **dict.fromkeys(["before", "<", "قبل"], "before"),
    **dict.fromkeys(["after", ">", "بعد"], "after"),
}
_BESIDE_A_YEAR = ("or", "ah", "h", "او", "وقيل", "ه", "سنه")


@dataclass(frozen=True, eq=False, kw_only=True)
class EditedRow:
    where: str
    source: str
    line: int
    checksums: dict[str, str]  # empty if the user or a program wrote the row
    cells: dict[str, str]  # an empty one clears its value
    unsure: frozenset[str]  # the columns that are corrections only if the book reads otherwise


def is_table_of_biographies(path: Path) -> bool:
    """An index has no lines, and a table of mentions has their labels."""
    columns = columns_of(path, {**COLUMNS, "label": ("label",)})
    return "checksums" in columns or ("label" not in columns and not columns.isdisjoint(["line", *YEARS]))


def read_edited_rows(path: Path) -> list[EditedRow]:
    """Those that may correct something."""
    rows = read_user_table(path, COLUMNS, required=("source", "line"))
    edited = (edited_row(row) for row in rows if any(row.cells.values()))
    return [row for row in edited if row.cells]


def edited_row(row: UserRow) -> EditedRow:
    line = re.fullmatch(r"(\d+)(?:[.,]0+)?", re.sub(r"[,.\s٬](?=\d{3}\b)", "", row["line"]))
    if not row["source"] or not line:
        raise row.error("it needs the source and the line of its biography, as the table gave them")
    checksums = read_checksums(row["checksums"]) if row["checksums"] else {}
    if checksums is None:
        raise row.error("its checksums have been changed. Put them back, or empty the cell")
    if checksums and row["person"] and checksum(row["person"]) != checksums["person"]:
        raise row.error("its person has been changed. Put it back, and correct who is who in the index")
    corrected = listed(row["corrected"])
    cells, unsure = {}, set()
    for column in (column for column in EDITABLE if column in row.cells):
        cell = _year(row, column, checksums.get(column)) if column in YEARS else _cell(row, column)
        if (
            column in corrected
            or row[column].casefold() in _CLEARS
            or (checksums and checksum(cell) != checksums[column])
        ):
            cells[column] = cell
            if column in YEARS and column not in corrected and f"{column}_qualifier" not in row.cells:
                unsure.update([column] if cell.isdecimal() else [])
        elif cell and not checksums:
            cells[column] = cell
            unsure.add(column)
    if cells.keys() & YEARS:
        dates = [typed_year(_year(row, column, checksums.get(column))) for column in YEARS]
        born, died = (date.year if date and not date.qualifier else None for date in dates)
        check_life(born, died, row)
    if cells.get("name") == "":
        raise row.error(f"it has no name. If it is no biography, keep the name and write {NEVER} as its rule")
    return EditedRow(
        where=row.where,
        source=row["source"],
        line=int(line[1]),
        checksums=checksums,
        cells=cells,
        unsure=frozenset(unsure),
    )


def _cell(row: UserRow, column: str) -> str:
    cell = row[column]
    if not cell or cell.casefold() in _CLEARS:
        return ""
    if column == "rule" and cell.casefold() != NEVER:
        raise row.error(f"the rule {cell!r} is not {NEVER}, which says that an entry is no biography")
    if column == "died_in" and len(listed(cell)) > 1:
        raise row.error("died_in has more than one place")
    return NEVER if column == "rule" else " ".join(cell.replace("\n", "; ").split())


def _year(row: UserRow, column: str, written: str | None) -> str:
    """With its qualifier, unless that is left over from another year. `written` is the checksum of both."""
    cell, qualifier = row[column], row[f"{column}_qualifier"]
    if checksum(f"{cell} {qualifier}") == written:
        return f"{cell} {qualifier}".strip()
    is_left_over = bool(qualifier) and any(
        checksum(f"{year} {qualifier}") == written for year in range(1, _LAST_YEAR + 1)
    )
    if not cell and qualifier and not is_left_over:
        raise row.error(f"it has {qualifier!r} in {column}_qualifier, but no year in {column}")
    if not cell or cell.casefold() in _CLEARS:
        return ""
    alone, qualified = typed_year(cell), typed_year(f"{cell} {qualifier}")
    if not alone:
        raise row.error(
            f"{cell.strip(chr(0))!r} in {column} is no year AH. Write it as 350, about 350 or 350 or 351"
        )
    if is_left_over and checksum(year_text(qualified)) != written:
        return year_text(alone)
    if not qualified:
        raise row.error(
            f"{qualifier!r} in {column}_qualifier is not about, before, after or such as `or 351`"
        )
    return year_text(qualified)


def typed_year(text: str) -> Date | None:
    """Such as 350, about 350, or 350 or 351. None if it is anything else."""
    text = re.sub(r"(?<=\d)[.,]0+\b", "", normalise(text))
    years = [int(digits) for digits in re.findall(r"\d+", text)]
    words = [word for word in re.findall(r"[^\W\d]+|[^\w\s.]", text) if word not in _BESIDE_A_YEAR]
    if not years or not all(0 < year <= _LAST_YEAR for year in years) or not set(words) <= _QUALIFIERS.keys():
        return None
    if len(years) > 1 and not re.search("or|او|وقيل", text):  # 1.350, or a day and a month
        return None
    qualifier = _QUALIFIERS[words[0]] if words else None
    return Date(
        start=0, end=0, text="", year=years[0], qualifier=qualifier, alternatives=tuple(years[1:]), basis=USER
    )
