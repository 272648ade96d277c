"""Tables with one text a row."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from dem.corpora.errors import DemError
from dem.corpora.formats.columns import HEADER_REACH, WORD_NAMES, Columns, Row, by_column, find_name
from dem.corpora.formats.tag_choice import column_named, listed
from dem.corpora.labels import looks_like_tag
from dem.corpora.passages import Passage

_TEXT_NAMES = ("text", "texts", "body", "content", "paragraph", "sentence", "النص", "نص", "المتن")


def passages_of_sheets(path: Path, sheets: Mapping[str, Sequence[Row]], column: str | None) -> list[Passage]:
    """Each has its row for its line and its sheet for its section. There are none if the rows are tokens."""
    filled = {name: rows for name, rows in sheets.items() if any(cells for _, cells in rows)}
    by_sheet = {name: _texts(path, rows, column) for name, rows in filled.items()}
    if by_sheet and by_sheet[max(filled, key=lambda name: len(filled[name]))] is None:
        return []
    return [
        Passage(text, (), str(path), row, section=name, section_number=number if name else 0)
        for number, (name, texts) in enumerate(by_sheet.items(), 1)
        for row, text in texts or ()
        if text.strip()
    ]


def _texts(path: Path, rows: Sequence[Row], column: str | None) -> list[tuple[int, str]] | None:
    filled = [(number, cells) for number, (_, cells) in enumerate(rows, 1) if cells]
    width = max((len(cells) for _, cells in filled), default=0)
    top = _header_row([cells for _, cells in filled[:HEADER_REACH]], column)
    header = tuple(filled[top][1]) if top is not None else ()
    body = filled if top is None else filled[top + 1 :]
    values = by_column([cells for _, cells in body[:500] if not cells[0].startswith("# ")], width)
    columns = Columns(width, 0, header=header)
    if column:
        index = column_named(path, columns, column)
    else:
        prose = [index for index in range(width) if _is_prose(values[index])]
        has_tags = any(_are_tags(" ".join(cells).split()) for cells in values)
        if not prose or has_tags or columns.named(WORD_NAMES) is not None:
            return None
        index = _text_column(path, columns, prose)
    if header and len(header) == 1:  # commas in the only column are the text's own
        return [(number, ",".join(cells)) for number, cells in body]
    for number, cells in body if header else ():
        if any(map(str.strip, cells[len(header) :])) and index == len(header) - 1:
            raise DemError(
                f"{path}, row {number}: it has more cells than the header. Put its text in quotes."
            )
    return [(number, cells[index]) for number, cells in body if len(cells) > index]


def _header_row(rows: Sequence[list[str]], column: str | None) -> int | None:
    """The first with a known name, or else a first full row of short names above longer texts."""
    for index, cells in enumerate(rows):
        is_chosen = (
            column and not column.isdecimal() and column.casefold() in (c.strip().casefold() for c in cells)
        )
        if is_chosen or find_name(cells, (*_TEXT_NAMES, *WORD_NAMES)) is not None:
            return index
    for index, cells in enumerate(rows[:-1]):
        if len(cells) > 1 and all(map(str.strip, cells)):
            return index if all(len(cell.split()) < 3 and not cell.isdecimal() for cell in cells) else None
    return None


def _are_tags(words: Sequence[str]) -> bool:
    """Bare names of types don't count: they may be the class of each row's text."""
    return 3 * sum(map(looks_like_tag, words)) > len(words)


def _is_prose(values: Sequence[str]) -> bool:
    filled = [value for value in values if value]
    worded = [value for value in filled if len(value.split()) > 1 and any(map(str.isalpha, value))]
    return 3 * len(worded) > len(filled)


def _text_column(path: Path, columns: Columns, prose: list[int]) -> int:
    named = [index for name in _TEXT_NAMES if (index := columns.named([name])) in prose]
    if named or len(prose) == 1:
        return (named or prose)[0]
    raise DemError(
        f"{path} has several columns of text: {listed(columns, prose)}. "
        f"Choose one after the file's name, as in {path}:{columns.name(prose[-1])}"
    )
