"""`dem cache`."""

import shutil
from pathlib import Path

import click
from rich.filesize import decimal

from dem.corpora.files import cache_folder

# DEM_CACHE may name a folder that holds other things too, so only these are ever removed.
_SHELVES = ("predictions", "learners", "encodings", "checkpoints", "compiled")


def _size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


@click.command()
@click.option("--clear", is_flag=True, help="Remove what is cached. All of it can be computed again.")
def command(clear: bool) -> None:
    """Show the size of the cache, or clear it."""
    sizes = {name: _size(cache_folder() / name) for name in _SHELVES}
    if clear:
        for name in _SHELVES:
            shutil.rmtree(cache_folder() / name, ignore_errors=True)
        left = sum(_size(cache_folder() / name) for name in _SHELVES)
        click.echo(
            f"Freed {decimal(sum(sizes.values()) - left)} in {cache_folder()}; {decimal(left)} is left."
        )
        return
    click.echo(f"{cache_folder()} (DEM_CACHE) holds {decimal(sum(sizes.values()))}.")
    for name, size in sizes.items():
        click.echo(f"  {name:<12}{decimal(size):>10}")
