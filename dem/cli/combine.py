"""`dem combine`."""

from pathlib import Path
from typing import Any

import click

from dem.api.combine import DEFAULT_ENSEMBLES, DEFAULT_FOLDS, combine
from dem.cli.common import (
    by_position_option,
    ensemble_option,
    reading_options,
    seed_option,
    settings_option,
    worker_options,
)
from dem.cli.destination import check_output, opened
from dem.cli.display import console, print_scores, showing_progress
from dem.corpora.alignment import loss_notes
from dem.corpora.passages import Losses
from dem.corpora.reading import format_by_suffix
from dem.corpora.writing import write_sentences
from dem.experiments.runs.folder import fresh_folder
from dem.models.combination import load_combination, named_files


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="[NAME=]FILE...")
@click.option("--gold", metavar="CORPUS", help="The right tags for the text that the files tag.")
@click.option("--apply", "fitted", metavar="DIR", help="Combine new outputs as this earlier run learned to.")
@click.option("--out", type=click.Path(path_type=Path), help="The run folder; with --apply, the tagged file.")
@click.option("--force", is_flag=True, help="Replace an earlier run, or that file.")
@click.option(
    "--ensembles",
    default="default",
    metavar="A,B",
    help=f"Names or all. [default: {', '.join(DEFAULT_ENSEMBLES)}]",
)
@ensemble_option
@click.option("--predictors", metavar="A,B", help="For dem and dem-plus.")
@click.option("--folds", type=click.IntRange(2), help=f"Of the cross-validation. [default: {DEFAULT_FOLDS}]")
@by_position_option
@settings_option
@seed_option
@reading_options
@worker_options
def command(
    files: tuple[str, ...],
    gold: str | None,
    fitted: str | None,
    out: Path | None,
    force: bool,
    ensemble: str | None,
    **options: Any,
) -> None:
    """Make ensembles of other taggers' output files, and score them by cross-validation.

    \b
    dem combine --gold dev.conll a-dev.conll b-dev.conll --out combined
    dem combine --apply combined a-new.conll b-new.conll --out new.conll
    """
    if fitted and not gold:
        reading = {name: options[name] for name in ("mapping", "encoding", "by_position")}
        _apply(fitted, files, out, force, ensemble, reading)
        return
    if not gold or fitted:
        raise click.UsageError("Give --gold to fit ensembles, or --apply to use fitted ones, but not both.")
    folder = out or fresh_folder("combine")
    options["ensembles"] = ensemble or options["ensembles"]
    with showing_progress() as progress:
        run = combine(gold, files, out=folder, force=force, progress=progress, **options)
    screen = console()
    screen.print(f"Combined {len(files)} taggers on {gold} ({run.test.token_count:,} tokens).\n")
    print_scores(run)
    best = next(iter(run.combination.ensembles))
    screen.print(
        f"Run folder: {folder}\nTo apply {best}, which did best: dem combine --apply {folder} FILE..."
    )


def _apply(
    fitted: str, files: tuple[str, ...], out: Path | None, force: bool, ensemble: str | None, reading: Any
) -> None:
    kind = (out and format_by_suffix(out)) or "conll"
    check_output(out, kind, force, map(Path, named_files(files).values()))
    corpus, losses = load_combination(fitted).apply(files, ensemble, **reading), Losses()
    with opened(out) as file:
        write_sentences(corpus, kind, file, losses)
    found = f"{corpus.name} found {corpus.entity_counts.total():,} entities in {corpus.token_count:,} tokens."
    console(stderr=True).print("\n".join([*corpus.notes, found, *loss_notes(losses)]))
