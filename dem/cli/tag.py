"""`dem tag`."""

import sys
from pathlib import Path
from typing import Any

import click

from dem.api.tag_book import tag_book
from dem.books.index.network import UNITS
from dem.books.sources.files import KINDS
from dem.books.writers.output import BY_MENTION, BY_TEACHING, SUFFIXES
from dem.cli.common import (
    device_option,
    ensemble_option,
    list_option,
    llm_url_option,
    reading_options,
    worker_options,
)
from dem.cli.display import console, showing_progress
from dem.learners.workers.pool import silent


@click.command()
@click.argument("model_file", metavar="MODEL", type=click.Path(path_type=Path))
@click.argument("inputs", nargs=-1, metavar="[FILE]...")
@click.option(
    "--to",
    type=click.Choice(list(SUFFIXES), case_sensitive=False),
    help="[default: by the suffix of --out, else jsonl; csv for an index]",
)
@click.option("--index", is_flag=True, help="Write an index of names instead, with counts and pages.")
@click.option(
    "--biographies", is_flag=True, help="Write one row a biography instead, with years and teachers."
)
@click.option("--out", metavar="PATH", help="A file, or a folder/ for one file an input. [default: print]")
@click.option("--force", is_flag=True, help="Replace output files that exist.")
@click.option("--from", "kind", type=click.Choice(KINDS, case_sensitive=False), help="[default: detected]")
@click.option("--min-confidence", type=click.FloatRange(0, 1), default=0.0, help="Leave out less sure names.")
@click.option(
    "--names",
    type=click.Path(path_type=Path),
    multiple=True,
    help="Your corrections: an edited copy of the index, or of the biographies.",
)
@click.option("--places", metavar="thurayya|FILE", help="Locate places by this gazetteer, table or GeoJSON.")
@click.option("--dates", is_flag=True, help="Read the dates, and give each name the year of the narrative.")
@click.option("--people", is_flag=True, help="Tell who is who, within each book and across the books.")
@click.option(
    "--by",
    type=click.Choice([*UNITS, BY_TEACHING, BY_MENTION]),
    help="What joins two names in graphml [default: biography]; or mention, for a dated geojson.",
)
@list_option("--nodes", default="", help="The types of graphml's nodes. [default: people]")
@ensemble_option
@reading_options
@device_option
@llm_url_option
@worker_options
def command(model_file: Path, inputs: tuple[str, ...], out: str | None, **options: Any) -> None:
    """Find the names in text, mARkdown, TEI, HTML, Word, EPUB, OCR, tables, folders or standard input.

    MODEL is a model file or a run folder.
    """
    if not inputs and sys.stdin.isatty():
        raise click.UsageError("Name a file or a folder to tag, or - for standard input.")
    out = out or "-"
    is_quiet = out == "-" and sys.stdout.isatty()  # a bar would run through the output
    with showing_progress() as progress:
        book = tag_book(
            model_file, *inputs or ["-"], out=out, progress=silent if is_quiet else progress, **options
        )
    screen = console(stderr=True)
    by_type = ", ".join(f"{count:,} {label}" for label, count in book.counts.most_common())
    screen.print(f"Found {book.counts.total():,} names{f' ({by_type})' if by_type else ''}.")
    for note in book.notes:
        screen.print(note)
    if out != "-":
        screen.print(f"Wrote {Path(out)}.")
