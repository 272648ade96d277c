"""CSV files, parted by commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from dem.corpora.errors import DemError
from dem.corpora.formats.columns import Row
from dem.corpora.formats.limits import read_whole

FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r", "\0")


def read_rows(path: Path, encoding: str = "utf-8") -> list[Row]:
    return rows_of(read_whole(path, encoding), path)


def rows_of(text: str, path: Path) -> list[Row]:
    text = text.replace("\r\r\n", "\n")
    first_lines = re.split(r"[\r\n]+", text[:20_000])
    # In a tie the comma loses, as it may be a decimal one.
    delimiter = max("\t;,|", key=lambda mark: sum(mark in line for line in first_lines))
    if stated := re.match(r"sep=([\t;,|])(?=[\r\n])", text):
        delimiter, text = stated[1], text[stated.end() :]
    if '"' in text:
        text = _with_lone_quotes_escaped(text, re.escape(delimiter))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    rows: list[Row] = []
    line = 1
    try:
        for cells in reader:
            rows.append((line, cells if "".join(cells).strip(" \t") else []))
            line = reader.line_num + 1
    except csv.Error as error:
        raise DemError(f"{path}, line {line}: this is not valid CSV ({error}).") from None
    return rows


def _with_lone_quotes_escaped(text: str, delimiter: str) -> str:
    """A typed row such as `",O` would swallow the rows up to the next quotation mark."""
    return re.sub(rf'(?m)^((?:[^"\n]*{delimiter})?)"(?={delimiter}[^"\n]+$)', r'\1""""', text)


def write(rows: Iterable[Sequence[Any]], guarded: bool = False) -> Iterator[str]:
    """The byte-order mark makes Excel read UTF-8. `guarded` keeps spreadsheets from evaluating any text."""
    yield "\ufeff"
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in rows:
        writer.writerow(map(_guarded, row) if guarded else row)
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def _guarded(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_SIGNS) else cell
