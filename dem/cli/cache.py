"""`dem cache`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click
from rich.filesize import decimal

from dem.corpora.files import cache_folder, final_path

# DEM_CACHE may name a folder that holds other things too, even under these names. Only files that are
# named as ours are ever counted or removed.
_ENTRY_NAMES = {
    "predictions": r"[0-9a-f]{64}\.zip",
    "learners": r"[0-9a-f]{64}\.zip",
    "unfinished": r"[0-9a-f]{64}\.zip",
    "encodings": r"[0-9a-f]{2}/[0-9a-f]{32}",
    "checkpoints": r"[0-9a-f]{64}\.pt",
    "compiled": r"\w+_[0-9a-f]{40}/[^/]+\.nb[ci]",
    "answers": r"[0-9a-f]{2}/[0-9a-f]{32}",
}
_PAID_FOR = "answers"  # of LLMs


def _entries(kind: str) -> Iterator[Path]:
    """With the drafts of entries that a kill left."""
    folder = cache_folder() / kind
    for file in folder.rglob("*"):
        name = final_path(file).relative_to(folder).as_posix()
        if re.fullmatch(_ENTRY_NAMES[kind], name) and file.is_file():
            yield file


def _size(kind: str) -> int:
    size = 0
    for file in _entries(kind):
        with suppress(FileNotFoundError):  # a run is going on
            size += file.stat().st_size
    return size


def _clear(kind: str) -> None:
    folders = set()
    for file in list(_entries(kind)):
        with suppress(OSError):  # it is counted as left
            file.unlink()
        folders |= {file.parent, cache_folder() / kind}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):  # it holds something else
            folder.rmdir()


@click.command()
@click.option("--clear", is_flag=True, help="Remove what can be computed again. LLMs' answers stay.")
def command(clear: bool) -> None:
    """Show the size of the cache, or clear it."""
    sizes = {name: _size(name) for name in _ENTRY_NAMES}
    if clear:
        for name in _ENTRY_NAMES:
            if name != _PAID_FOR:
                _clear(name)
        left = sum(map(_size, _ENTRY_NAMES))
        click.echo(
            f"Freed {decimal(sum(sizes.values()) - left)} in {cache_folder()}; {decimal(left)} is left."
        )
        if sizes[_PAID_FOR]:
            folder = cache_folder() / _PAID_FOR
            click.echo(f"The answers of LLMs were kept, as they may have cost money. They are in {folder}.")
        return
    click.echo(f"{cache_folder()} (DEM_CACHE) holds {decimal(sum(sizes.values()))}.")
    for name, size in sizes.items():
        click.echo(f"  {name:<12}{decimal(size):>10}")
