"""A user's table of names or places, read by the names of its columns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import regex

from dem.books.notes import some_of
from dem.corpora.errors import DemError
from dem.corpora.formats import csv, xlsx
from dem.corpora.formats.columns import HEADER_REACH, Row, find_name
from dem.corpora.guard import note_input

ColumnNames = Mapping[str, Sequence[str]]  # ours, and what a header may call each

NAME_COLUMNS: ColumnNames = {
    "name": ("name", "toponym", "place", "title", "الاسم", "اسم"),
    "spellings": ("spellings", "variants", "names", "aliases"),
    "id": ("id", "identifier", "uri"),
    "latitude": ("latitude", "lat"),
    "longitude": ("longitude", "lon", "lng", "long"),
}
_LAST_YEAR = 1500
_GUARD = regex.compile(r"^'(?=[=+@-])")
SEPARATORS = regex.compile(r"[;؛،|\n]")


@dataclass(frozen=True)
class UserRow:
    where: str  # its file and row, for messages
    cells: Mapping[str, str]  # of the columns that its table has
    number: int = 0

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def error(self, cause: str) -> DemError:
        return DemError(f"{self.where}: {cause}.")

    def listed(self, column: str) -> list[str]:
        return [item.strip() for item in SEPARATORS.split(self[column]) if item.strip()]

    def year(self, column: str) -> int | None:
        found = regex.fullmatch(r"(?i)(?:AH )?(\d{1,4})(?:\.0)? ?(?:AH|هـ?)?", self[column])
        if self[column] and not (found and 0 < int(found[1]) <= _LAST_YEAR):
            raise self.error(f"{self[column].lstrip(chr(0))!r} under {column} is not a year AH, such as 463")
        return int(found[1]) if found else None

    def coordinates(self) -> tuple[float, float] | tuple[None, None]:
        """Latitude and longitude, if it has either."""
        if not self["latitude"] and not self["longitude"]:
            return None, None
        return self._degrees("latitude", 90), self._degrees("longitude", 180)

    def _degrees(self, column: str, limit: int) -> float:
        try:
            degrees = float(regex.sub("[,٫]", ".", self[column]))
        except ValueError:
            degrees = math.nan
        if not abs(degrees) <= limit:
            raise self.error(f"the {column} {self[column]!r} is not a number from -{limit} to {limit}")
        return degrees


def user_row(where: str, positions: Mapping[str, int], cells: Sequence[str], number: int = 0) -> UserRow:
    held = {column: cells[at].strip() if at < len(cells) else "" for column, at in positions.items()}
    return UserRow(
        where=where, cells={column: _GUARD.sub("", held[column]) for column in held}, number=number
    )


def read_user_table(path: Path, names: ColumnNames, required: Sequence[str] = ("name",)) -> list[UserRow]:
    """From CSV, TSV or the first sheet of a workbook that has the required columns."""
    for rows in _sheets(path):
        for top, (_, header) in enumerate(rows[:HEADER_REACH]):
            positions = column_positions(header, names)
            if positions.keys() >= set(required):
                below = rows[top + 1 :]
                return [
                    user_row(f"{path}, row {line}", positions, cells, line) for line, cells in below if cells
                ]
    lacking = " and one that is headed ".join(required)
    raise DemError(f"{path} has no column that is headed {lacking}. It must be a CSV, TSV or xlsx table.")


def columns_of(path: Path, names: ColumnNames) -> set[str]:
    """Those of `names` that the table's header has."""
    return set(column_positions(_header(path, names), names))


def unread_columns(path: Path, names: ColumnNames, only_written: Sequence[str]) -> list[str]:
    """A note, if the user has added columns of his own."""
    known = {**names, **{column: (column.replace("_", ""),) for column in only_written}}
    header = _header(path, known)
    read = column_positions(header, known).values()
    own = [cell.strip() for position, cell in enumerate(header) if cell.strip() and position not in read]
    if not own:
        return []
    return [f"These columns of {path.name} are not read, and no new table will have them: {some_of(own)}."]


def _header(path: Path, names: ColumnNames) -> Sequence[str]:
    """The row that has the most of `names`."""
    tops = (cells for rows in _sheets(path, HEADER_REACH) for _, cells in rows[:HEADER_REACH])
    return max(tops, key=lambda cells: len(column_positions(cells, names)), default=())


def _sheets(path: Path, first_rows: int | None = None) -> list[list[Row]]:
    if not path.is_file():
        raise DemError(f"There is no file {path}.")
    note_input(path)
    is_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    return list(xlsx.read_sheets(path, first_rows).values()) if is_workbook else [_csv_rows(path)]


def _csv_rows(path: Path) -> list[Row]:
    try:
        path.read_bytes().decode()
    except UnicodeDecodeError:
        raise DemError(f"{path} is not UTF-8 text. Save it as xlsx, or as CSV UTF-8.") from None
    # A spreadsheet's rows, which are not lines where a cell holds several.
    return [(number, cells) for number, (_, cells) in enumerate(csv.read_rows(path), 1)]


def column_positions(header: Sequence[str], names: ColumnNames) -> dict[str, int]:
    found = {column: find_name(header, called) for column, called in names.items()}
    return {column: position for column, position in found.items() if position is not None}
