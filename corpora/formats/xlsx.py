"""Excel workbooks: the first sheet, one token a row."""

from contextlib import closing
from pathlib import Path
from zipfile import BadZipFile

import openpyxl

from corpora.errors import DemError
from corpora.formats.rows import Row


def read_rows(path: Path) -> list[Row]:
    try:
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
            values = list(book.worksheets[0].iter_rows(values_only=True))
    except (BadZipFile, KeyError) as error:
        raise DemError(f"{path} is not an xlsx workbook ({error}).") from None
    rows = [["" if value is None else str(value) for value in row] for row in values]
    return [(number, cells if any(cells) else []) for number, cells in enumerate(rows, 1)]
