"""Rows that a spreadsheet has sorted: put back by their positions, or refused."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from dem.corpora.errors import DemError
from dem.corpora.formats.columns import Columns, Row

POSITION = "position"
_POSITION_NAMES = (POSITION, "tokenid", "wordid", "tokenindex", "tokenno", "tokennumber")


class _Token(NamedTuple):
    sentence: tuple[int, str, str]  # the table within the file, the document, and the sentence's number
    position: int | None
    row: Row


def identifier(cell: str) -> str:
    """A number is the same in any digits, such as those of an Arabic keyboard."""
    cell = cell.strip()
    return str(int(cell)) if cell.isdecimal() and len(cell) < 12 else cell


def in_order(path: Path, rows: Sequence[Row], columns: Columns) -> Sequence[Row]:
    """`rows` are those below the header of a table with sentence numbers. In order, they come back as is."""
    tokens = _tokens(rows, columns)
    blocks = [list(block) for _, block in groupby(tokens, key=lambda token: token.sentence)]
    first_seen: dict[tuple[int, str, str], int] = {}
    recurring = [
        b[0] for number, b in enumerate(blocks) if first_seen.setdefault(b[0].sentence, number) < number
    ]
    positions = ([token.position for token in block if token.position is not None] for block in blocks)
    if not recurring and all(a <= b for own in positions for a, b in pairwise(own)):
        return rows
    if all(token.position is not None for token in tokens) and len({t[:2] for t in tokens}) == len(tokens):

        def place(token: _Token) -> tuple[object, ...]:
            table, document, number = token.sentence
            return table, document, len(number), number, token.position

        return [token.row for token in sorted(tokens, key=place)]
    if not recurring:
        return rows
    raise DemError(
        f"{path}, line {recurring[0].row[0]}: sentence {recurring[0].sentence[2]} comes up again, "
        "so the rows seem to have been sorted. Undo that, or give each sentence a number of its own."
    )


def _tokens(rows: Sequence[Row], columns: Columns) -> list[_Token]:
    """An empty cell repeats the sentence number above it."""

    def cell(cells: list[str], index: int | None) -> str:
        return cells[index].strip() if index is not None and index < len(cells) else ""

    position_column, document_column = columns.named(_POSITION_NAMES), columns.document
    tokens, table, document, number = [], 0, "", ""
    for line, cells in rows:
        if cells and tuple(cells) == columns.header:
            table += 1
        elif cell(cells, columns.token):
            document = cell(cells, document_column) or document
            number = identifier(cell(cells, columns.sentence)) or number
            written = cell(cells, position_column)
            position = int(written) if written.isdecimal() and len(written) < 12 else None
            tokens.append(_Token((table, document, number), position, (line, cells)))
    return tokens
