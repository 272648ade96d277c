"""Excel workbooks."""

import datetime
import re
import string
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import IO, Any

from dem.corpora.errors import DemError
from dem.corpora.formats.archives import opened_archive
from dem.corpora.formats.columns import Row, find_columns
from dem.corpora.formats.limits import MAX_COLUMNS
from dem.corpora.labels import looks_like_tag

MAX_ROWS = 1_048_576  # Excel's limits
MAX_CELL = 32_767
_LONGEST_LIST = 255  # characters

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_WIDE = (
    "text",
    "name",
    "spellings",
    "pages",
    "context",
    "section",
    "candidates",
    "books",
    "see",
    "proposed",
    "evidence",
    "teachers",
    "students",
)
_UNREADABLE = "\0"  # opens a cell whose text a spreadsheet has lost


def read_rows(path: Path) -> list[Row]:
    """The rows of the one visible sheet that holds tags."""
    sheets = read_sheets(path)
    tagged = [name for name, rows in sheets.items() if any(_has_tag(cells) for _, cells in rows[:200])]
    if len(tagged) > 1:
        raise DemError(f"{path} has tags on several sheets: {', '.join(tagged)}. Save each as its own file.")
    rows = sheets[tagged[0]] if tagged else max(sheets.values(), key=len, default=[])
    columns = find_columns(rows, {})
    for line, cells in rows[columns.first_row :]:
        if len(cells) > columns.token and cells[columns.token].startswith(_UNREADABLE):
            raise DemError(
                f"{path}, line {line}: the spreadsheet has made this token {cells[columns.token][1:]}. "
                "Format the column as text and type it again."
            )
    return rows


def _has_tag(cells: Sequence[str]) -> bool:
    return any(looks_like_tag(cell.partition(" ")[0]) for cell in cells[1:])


def read_sheets(path: Path, first_rows: int | None = None) -> dict[str, list[Row]]:
    """The visible ones."""
    import openpyxl

    with (
        opened_archive(path, "an xlsx workbook", (SyntaxError, TypeError, ValueError, IndexError)),
        path.open("rb") as file,
        warnings.catch_warnings(action="ignore"),  # of styles that it drops
        closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
    ):
        return {s.title: _rows(path, s, first_rows) for s in book.worksheets if s.sheet_state == "visible"}


def _rows(path: Path, sheet: Any, first_rows: int | None) -> list[Row]:
    sheet.reset_dimensions()  # which some programs state wrongly
    rows: list[list[str]] = []
    for row in islice(sheet.iter_rows(), first_rows):
        cells = list(map(_text, row))
        while cells and not cells[-1]:
            cells.pop()
        if len(rows) == MAX_ROWS or len(cells) > MAX_COLUMNS:
            raise DemError(f"{path} is past the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns.")
        rows.append(cells if "".join(cells).strip(" ") else [])
    width = max(map(len, rows), default=0)
    return [(line, cells and cells + [""] * (width - len(cells))) for line, cells in enumerate(rows, 1)]


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value) if "_x" in value else value
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return f"{_UNREADABLE}a date or a time ({value})"
    if value is None or isinstance(value, bool):
        return "" if value is None else str(value).upper()
    if value == int(value):
        padded = not cell.number_format.strip("0")
        return str(int(value)).zfill(len(cell.number_format) if padded else 0)
    return str(value)


def write(
    rows: Iterable[Sequence[Any]],
    file: IO[bytes],
    right_to_left: bool = False,
    choices: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """The first row is the header. Text is stored as text, so it is never a formula or a number.

    The columns that `choices` names get drop-down lists.
    """
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    sheet.sheet_view.rightToLeft = right_to_left

    def stored(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if len(value) > MAX_CELL:
            raise DemError(f"A cell would pass Excel's limit of {MAX_CELL:,} characters. Write CSV instead.")
        cell = WriteOnlyCell(sheet, _NOT_XML.sub(lambda mark: f"_x{ord(mark[0]):04X}_", value))
        cell.data_type = "s"
        return cell

    try:
        for count, row in enumerate(rows):
            if count == MAX_ROWS:
                raise DemError(f"This would pass Excel's limit of {MAX_ROWS:,} rows. Write CSV instead.")
            if not count:
                for column, name in zip(string.ascii_uppercase, row, strict=False):
                    sheet.column_dimensions[column].width = 40 if name in _WIDE else 12
                    if choices and name in choices:
                        _offer(sheet, column, choices[name])
            sheet.append(list(map(stored, row)))
    finally:
        sheet.close()
    book.save(file)


def _offer(sheet: Any, column: str, values: Sequence[str]) -> None:
    """Other values may still be typed. There is no list where Excel couldn't hold it."""
    from openpyxl.worksheet.datavalidation import DataValidation

    listed = ",".join(values)
    if len(listed) <= _LONGEST_LIST and not re.search('[",]', "".join(values)):
        cells = f"{column}2:{column}{MAX_ROWS}"
        sheet.data_validations.append(DataValidation("list", f'"{listed}"', allow_blank=True, sqref=cells))
