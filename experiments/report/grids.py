"""Tables of results, laid out for a notebook's view."""

from dataclasses import replace

from dem.corpora.views import SHOWN_ROWS, Cell, Grid
from dem.experiments.analysis.exports import SIGNS, marks_note
from dem.experiments.analysis.tables import Column, Mark, Row, Table


def grid_of(table: Table, key: str = "", is_folded: bool = False, most: int | None = SHOWN_ROWS) -> Grid:
    columns, marks = table.visible, table.marks_by_cell
    if len({row.get("kind") for row in table.rows}) == 1:  # as for other makers' taggers
        columns = [column for column in columns if column.key != "kind"]
    blocks, index = [], 0
    for rows in replace(table, rows=table.rows[:most]).row_blocks():
        block = []
        for row in rows:
            block.append([_cell(column, row, marks.get((index, column.key))) for column in columns])
            index += 1
        blocks.append(block)
    cut = f"These are the first {most} of {len(table.rows):,} rows." if index < len(table.rows) else ""
    return Grid(
        title=table.title,
        headings=[Cell(text=column.heading, is_number=column.style != "text") for column in columns],
        blocks=blocks,
        note=" ".join(filter(None, [cut, *table.notes, marks_note(table)])),
        key=key,
        is_folded=is_folded,
    )


def _cell(column: Column, row: Row, mark: Mark | None) -> Cell:
    return Cell(
        text=column.cell(row),
        is_number=column.style != "text",
        is_best=bool(mark and mark.best),
        sign=SIGNS.get(mark.verdict or "", "") if mark else "",
    )
