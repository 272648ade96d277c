"""CoNLL and TSV files: one token a line, and a blank line between sentences."""

from pathlib import Path

from corpora.files import read_text
from corpora.formats.rows import Row


def _lines(path: Path, encoding: str) -> list[str]:
    # Not splitlines(), which also breaks at characters that a token may hold.
    text = read_text(path, encoding).replace("\r\n", "\n").replace("\r", "\n")
    return [line.rstrip(" \t") for line in text.split("\n")]


def read_rows(path: Path, encoding: str = "utf-8") -> list[Row]:
    """Cells are parted by tabs in a file that mostly has them, and by spaces otherwise."""
    lines = _lines(path, encoding)
    tabbed = 2 * sum("\t" in line for line in lines) > sum(map(bool, lines))

    def cells(line: str) -> list[str]:
        if tabbed and not line.startswith("-DOCSTART-"):
            return line.split("\t") if line else []
        return [cell for cell in line.replace("\t", " ").split(" ") if cell]

    return [(number, cells(line)) for number, line in enumerate(lines, 1)]


def read_rows_by_last_space(path: Path, encoding: str = "utf-8") -> list[Row]:
    """For a file whose tokens may be empty or hold a space."""
    return [(n, line.rsplit(" ", 1) if line else []) for n, line in enumerate(_lines(path, encoding), 1)]
