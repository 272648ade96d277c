"""A file as users name it: its path, and perhaps `:` and one of its columns."""

from pathlib import Path

from dem.corpora.catalogue import CATALOGUE


def file_and_column(argument: str) -> tuple[Path, str | None]:
    """The path need not exist. One that does is taken whole, even with a colon in it."""
    file, _, column = argument.rpartition(":")
    whole, shorter = Path(argument).expanduser(), Path(file).expanduser()
    if column and file not in CATALOGUE and not whole.exists() and shorter.is_file():
        return shorter, column
    return whole, None
