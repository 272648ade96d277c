"""`dem train`."""

from pathlib import Path
from typing import Any

import click

from dem.api.train import train as train_model
from dem.cli.common import training_options
from dem.cli.display import console, showing_progress
from dem.cli.run import offering_public_corpus
from dem.corpora.files import check_new_file


@click.command()
@click.option(
    "--train", multiple=True, required=True, metavar="CORPUS", help="A name or a file. May be repeated."
)
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The model file to write.")
@click.option("--force", is_flag=True, help="Replace that file if it exists.")
@training_options
def command(train: tuple[str, ...], out: Path, force: bool, **options: Any) -> None:
    """Train an ensemble and write it to one model file, for `dem tag`."""
    check_new_file(out, force)
    with offering_public_corpus(), showing_progress() as progress:
        model = train_model(train, progress=progress, **options)
    model.save(out)
    screen = console()
    for note in model.info["notes"]:
        screen.print(note)
    screen.print(f"Wrote {out}, which finds {', '.join(model.types)}.")
