"""Tables as CSV, Markdown and LaTeX. Text stays text in each."""

import re
from collections.abc import Sequence

from dem.corpora.errors import unknown_name
from dem.corpora.formats import csv
from dem.experiments.analysis.tables import Table

SUFFIXES = {"csv": ".csv", "markdown": ".md", "latex": ".tex"}

# An underscore inside a word and a full stop outside "www." mean nothing to Markdown.
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$#@!^{}]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")
_TEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # after \\, these would be read as its options
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
    }
)


def exported(tables: Sequence[Table], to: str) -> str:
    match to:
        case "csv":
            return _csv(tables[0])
        case "markdown":
            return "\n".join(map(_markdown, tables))
        case "latex":
            return "\n".join(map(_latex, tables))
    raise unknown_name("format", to, SUFFIXES)


def _csv(table: Table) -> str:
    keys = table.keys
    return "".join(csv.write([keys, *([row.get(key) for key in keys] for row in table.rows)], guarded=True))


def _one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f\x85\u2028\u2029]", " ", text)


def _markdown(table: Table) -> str:
    def plain(text: str) -> str:
        return _MARKUP.sub(r"\\\g<0>", _one_line(text))

    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(plain, cells))} |"

    columns = table.visible
    rule = "|" + "".join("---|" if column.style == "text" else "--:|" for column in columns)
    body = [line(cells) for block in table.blocks() for cells in block]
    grid = "\n".join([line([column.heading for column in columns]), rule, *body])
    return "\n\n".join([f"**{plain(table.title)}**", grid, *map(plain, table.notes)]) + "\n"


def _latex(table: Table) -> str:
    def plain(text: str) -> str:
        return re.sub(r"([-',])(?=\1)", r"\1{}", _one_line(text).translate(_TEX))  # no ligatures

    columns = table.visible

    def line(cells: Sequence[str]) -> str:
        texts = (
            plain(cell) if column.style == "text" else plain(cell).replace("-", "$-$")
            for column, cell in zip(columns, cells, strict=True)
        )
        return " & ".join(texts) + r" \\"

    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{plain(' '.join([f'{table.title}.', *table.notes]))}}}",
        rf"\begin{{tabular}}{{{''.join('l' if column.style == 'text' else 'r' for column in columns)}}}",
        r"\hline",
        " & ".join(plain(column.heading) for column in columns) + r" \\",
        *(text for block in table.blocks() for text in (r"\hline", *map(line, block))),
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
