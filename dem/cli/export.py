"""`dem export`."""

from pathlib import Path

import click

from corpora.files import check_new_file
from dem.cli.results import Output, file_options, scope_options, write_file
from dem.exporting import arff_files
from experiments.exports import SUFFIXES
from experiments.grid.running import MARKER
from experiments.grid.summary import read_results
from experiments.run_folder import open_run
from experiments.run_tables import score_tables
from experiments.scores import Level
from experiments.selection import sliced


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--to", type=click.Choice([*SUFFIXES, "arff"]), help="[default: by the suffix of --out, or csv]"
)
@click.option("--table", "tables", multiple=True, metavar="NAME", help="Only this table. May be repeated.")
@click.option("--ensemble", metavar="NAME", help="For ARFF. [default: the first with predictors]")
@scope_options
@file_options
def command(
    folder: Path,
    to: str | None,
    tables: tuple[str, ...],
    ensemble: str | None,
    slice: str | None,
    level: Level | None,
    out: Path | None,
    force: bool,
) -> None:
    """Write the score tables of a run or an experiment, or an ensemble's table as ARFF for Weka.

    ARFF is two files in the folder --out: train.arff and test.arff.
    """
    if to == "arff":
        if out is None or out.suffix == ".arff" or tables:
            raise click.UsageError(
                "--to arff needs --out FOLDER, for train.arff and test.arff, and no --table."
            )
        files = arff_files(sliced(open_run(folder), slice), ensemble)
        for name in files:
            check_new_file(out / name, force)
        for name, pieces in files.items():
            write_file(out / name, pieces)
        return
    if ensemble:
        raise click.UsageError("--ensemble goes with --to arff.")
    output = Output(False, to or (None if out and out.suffix else "csv"), tables, out, force)
    if not (folder / MARKER).is_file():
        output.show(score_tables(sliced(open_run(folder), slice), level))
    elif slice or level:
        raise click.UsageError("--slice and --level apply to a run folder, such as one under cells/.")
    else:
        output.show(read_results(folder))
