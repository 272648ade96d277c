"""CSV files, parted by commas, semicolons or tabs."""

import csv
import io
from pathlib import Path

from corpora.errors import DemError
from corpora.files import read_text
from corpora.formats.rows import Row


def read_rows(path: Path, encoding: str = "utf-8") -> list[Row]:
    text = read_text(path, encoding)
    first_lines = text[:20_000].split("\n")
    delimiter = max(",;\t", key=lambda mark: sum(mark in line for line in first_lines))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    rows: list[Row] = []
    line = 1
    try:
        for cells in reader:
            rows.append((line, cells if any(cells) else []))
            line = reader.line_num + 1
    except csv.Error as error:
        raise DemError(f"{path}, line {line}: this is not valid CSV ({error}).") from None
    return rows
