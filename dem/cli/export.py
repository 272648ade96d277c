"""`dem export`."""

from pathlib import Path

import click

from dem.cli.results import TableOutput, file_options, scope_options, write_file
from dem.corpora.files import check_new_file
from dem.experiments.analysis.exports import SUFFIXES
from dem.experiments.analysis.run_tables import score_tables
from dem.experiments.grid.running import MARKER
from dem.experiments.grid.summary import read_results
from dem.experiments.runs.folder import read_run
from dem.experiments.runs.selection import sliced
from dem.learners.scores import Level
from dem.refitting.weka_tables import arff_files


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
        files = arff_files(sliced(read_run(folder), slice), ensemble)
        for name in files:
            check_new_file(out / name, force)
        for name, pieces in files.items():
            write_file(out / name, pieces)
        return
    if ensemble:
        raise click.UsageError("--ensemble goes with --to arff.")
    output = TableOutput(False, to or (None if out and out.suffix else "csv"), tables, out, force)
    if not (folder / MARKER).is_file():
        output.show(score_tables(sliced(read_run(folder), slice), level))
    elif slice or level:
        raise click.UsageError("--slice and --level apply to a run folder, such as one under cells/.")
    else:
        output.show(read_results(folder))
