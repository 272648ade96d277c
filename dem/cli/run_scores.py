"""A run's scores on standard output."""

from dem.cli.display import console, print_table
from dem.experiments.analysis.run_tables import run_verdicts
from dem.experiments.analysis.tables import shown
from dem.experiments.runs.results import STATIC, RunResults


def percent(fraction: float | None) -> str:
    return "" if fraction is None else f"{100 * fraction:.1f}"


def print_scores(run: RunResults) -> None:
    measures = ("precision", "recall", "f1", "macro_f1")
    rival = str(run.best(*STATIC))

    def row(name: str) -> list[str]:
        figures = run.scores[name]
        cells = [percent(figures[level][measure]) for level in ("token", "span") for measure in measures]
        if "gap_closed" not in figures:
            return [name, *cells, "", ""]
        margin = figures[run.headline]["f1"] - run.scores[rival][run.headline]["f1"]
        return [name, *cells, f"{100 * margin:+z.1f}", shown(figures["gap_closed"], "share")]

    header = [
        "system",
        "token\nP",
        "R",
        "F1",
        "macro",
        "span\nP",
        "R",
        "F1",
        "macro",
        "margin",
        "gap\nclosed",
    ]
    print_table(header, [map(row, run.named(kind)) for kind in ("learner", "static", "dynamic", "oracle")])
    out = console()
    out.print(
        f"\nMargin and gap closed: from the best static system ({rival}), in {run.headline} F1. "
        "The gap ends at the oracle, which is right wherever any learner is."
    )
    for note in (*run_verdicts(run), *run.info.get("notes", ())):
        out.print(note)
