"""Tables of results: plain values, with the way that each column is shown to people."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NamedTuple

import pandas as pd

from corpora.errors import unknown_name

Row = Mapping[str, Any]
UNDEFINED = "undefined"

_STYLES: dict[str, Callable[[Any], str]] = {
    "text": str,
    "count": "{:,}".format,
    "percent": lambda value: f"{100 * value:.2f}",
    "points": lambda value: f"{100 * value:+z.2f}",
    "share": lambda value: f"{100 * value:z.0f}%",
    "r": "{:z.3f}".format,
    "p": lambda value: "<0.001" if value < 0.001 else f"{value:.3f}",
}


def shown(value: Any, style: str) -> str:
    if value is None:
        return UNDEFINED if style == "r" else ""
    return _STYLES[style](value)


class Column(NamedTuple):
    key: str
    heading: str
    style: str = "text"
    until: str | None = None  # for an interval, the key of its upper end

    def cell(self, row: Row) -> str:
        text = shown(row.get(self.key), self.style)
        return f"{text} to {shown(row[self.until], self.style)}" if self.until and text else text


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Row]  # scores are fractions, and None is undefined
    notes: Sequence[str] = ()
    grouped_by: Sequence[str] = ()  # keys whose change starts a new block of rows

    @property
    def visible(self) -> list[Column]:
        """Without the columns that have nothing to show."""
        return [column for column in self.columns if any(column.cell(row) for row in self.rows)]

    def row_blocks(self) -> list[list[Row]]:
        return [list(rows) for _, rows in groupby(self.rows, lambda row: [*map(row.get, self.grouped_by)])]

    def blocks(self) -> list[list[list[str]]]:
        """The cells as people see them."""
        columns = self.visible
        return [[[column.cell(row) for column in columns] for row in rows] for rows in self.row_blocks()]

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(key for row in self.rows for key in row))


@dataclass(frozen=True, repr=False)
class Analysis:
    """Named tables, and what they say in words. `analysis[name]` is a table as a DataFrame."""

    tables: Mapping[str, Table]
    findings: Sequence[str] = ()
    about: Mapping[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Analysis: {', '.join(self.tables)}>"

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def __getitem__(self, name: str) -> pd.DataFrame:
        table = self.only([name]).tables[name]
        return pd.DataFrame(list(table.rows), columns=table.keys)

    def only(self, names: Sequence[str]) -> "Analysis":
        for name in names:
            if name not in self.tables:
                raise unknown_name("table", name, self.tables)
        return replace(self, tables={name: self.tables[name] for name in names}, findings=())

    def as_json(self) -> dict[str, Any]:
        return {
            **self.about,
            "findings": list(self.findings),
            "tables": {name: list(table.rows) for name, table in self.tables.items()},
        }

    def export(self, to: str, table: str | None = None) -> str:
        """As `csv`, `markdown` or `latex`. CSV holds one table: the first, unless another is named."""
        from experiments.exports import exported

        return exported(list((self.only([table]) if table else self).tables.values()), to)


def filled(tables: Mapping[str, Table]) -> dict[str, Table]:
    return {name: table for name, table in tables.items() if table.rows}
