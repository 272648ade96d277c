"""CoNLL and TSV files: one token a line, and a blank line between sentences."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from dem.corpora.formats import csv
from dem.corpora.formats.columns import DOCUMENT_START, Row
from dem.corpora.formats.limits import read_whole
from dem.corpora.formats.rows import token_rows, unwritable
from dem.corpora.labels import looks_like_tag
from dem.corpora.model import Sentence

_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def _lines(text: str) -> list[str]:
    # Not splitlines(), which also breaks at characters that a token may hold.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return [line.rstrip(" \t") for line in text.split("\n")]


def read_rows(path: Path, encoding: str = "utf-8") -> list[Row]:
    """Cells are parted by tabs in a file that mostly has them, and by spaces otherwise."""
    text = read_whole(path, encoding)
    lines = _lines(text)
    sample = [line for line in lines[:2000] if line and not line.startswith(("#", DOCUMENT_START))]
    sample = sample or [line for line in lines[:2000] if line]
    if 2 * sum("\t" in line for line in sample) > len(sample):
        rows = [(n, line.split("\t") if line else []) for n, line in enumerate(lines, 1)]
        if DOCUMENT_START in text:
            rows = [(n, [DOCUMENT_START] if c and c[0].startswith(DOCUMENT_START) else c) for n, c in rows]
        return _unquoted(rows) if '"' in text else rows
    if 2 * sum(" " not in line and ("," in line or ";" in line) for line in sample) > len(sample):
        return csv.rows_of(text, path)
    rows = [(n, list(filter(None, line.replace("\t", " ").split(" ")))) for n, line in enumerate(lines, 1)]
    for number, cells in rows:
        if len(cells) == 1 and lines[number - 1][0] in " \t" and looks_like_tag(cells[0]):
            cells.insert(0, "")  # an empty token
    return rows


def _unquoted(rows: list[Row]) -> list[Row]:
    """Undo a spreadsheet's quoting, which shows in a quoted tag or in doubled quotes, and no stray one."""
    quoted = [cell for _, cells in rows for cell in cells if '"' in cell]
    shows = any('""' in cell[1:-1] for cell in quoted) or any(c[-1][:1] == '"' for _, c in rows if c[1:])
    if not shows or not all(map(_QUOTED.fullmatch, quoted)):
        return rows
    cleaned = ((n, [c[1:-1].replace('""', '"') if '"' in c else c for c in cells]) for n, cells in rows)
    return [(number, cells if any(cells) else []) for number, cells in cleaned]


def read_rows_by_last_space(path: Path, encoding: str = "utf-8") -> list[Row]:
    """For a file whose tokens may be empty or hold a space."""
    lines = _lines(read_whole(path, encoding))
    return [(number, line.rsplit(" ", 1) if line else []) for number, line in enumerate(lines, 1)]


def write(sentences: Iterable[Sentence], scheme: str = "iob2") -> Iterator[str]:
    for sentence in sentences:
        for index, token in enumerate(sentence.tokens):
            if "\t" in token or token.startswith(DOCUMENT_START):
                raise unwritable(sentence, index)
        yield "\n".join(map("\t".join, token_rows(sentence, scheme))) + "\n\n"
