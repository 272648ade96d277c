"""The report's plots, drawn for print."""

import io
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from dem.experiments.analysis.comparison import first_tests
from dem.experiments.analysis.correlation import correlations, predictors_of
from dem.experiments.analysis.result import Analysis
from dem.experiments.analysis.run_tables import score_tables
from dem.experiments.analysis.tables import BETTER, WORSE, Row, Table
from dem.experiments.report.details import details
from dem.experiments.report.heat_maps import SHADED, correlation_maps
from dem.experiments.runs.results import RunResults
from dem.learners.scores import Level

Plot = Callable[[Figure], None]

_COLOURS = {"learner": "#5b6b80", "static": "#b8690a", "dynamic": "#0b7f76", "oracle": "#8459c4"}
_MARKERS = {"learner": "o", "static": "s", "dynamic": "D", "oracle": "^"}  # for print without colour
_ROW, _LETTER = 0.22, 0.07  # inches
_STYLE = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e4e2db",
    "text.parse_math": False,  # users' names stay text
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "dem",
}
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def drawn(plot: Plot, to: str) -> bytes:
    """As `svg` or `pdf`. A plot gives the same bytes each time, whatever the user's matplotlibrc."""
    file = io.BytesIO()
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)  # type: ignore[arg-type]
        figure = Figure(layout="constrained")
        plot(figure)
        figure.savefig(file, format=to, metadata=_NO_DATE[to], bbox_inches="tight")
    return file.getvalue()


def _interval(axes: Axes, place: int, row: Row, key: str, kind: str) -> None:
    colour = _COLOURS[kind]
    if row["low"] is not None:
        axes.hlines(place, 100 * row["low"], 100 * row["high"], colour, linewidth=2, alpha=0.5)
    face = colour if row.get("verdict", BETTER) in (BETTER, WORSE) else "white"
    axes.plot(100 * row[key], place, _MARKERS[kind], color=colour, markerfacecolor=face, markersize=5)


def _intervals(scores: Sequence[Row], tests: Mapping[str, Row], figure: Figure) -> None:
    """`tests` are by system, and all against one rival."""
    figure.set_size_inches(6.3, 0.9 + _ROW * len(scores))
    panels = figure.subplots(1, 2 if tests else 1, sharey=True, squeeze=False)[0]
    for place, row in enumerate(scores):
        _interval(panels[0], place, row, "f1", row["kind"])
        if row["system"] in tests:
            _interval(panels[1], place, tests[row["system"]], "difference", row["kind"])
    panels[0].set_yticks(range(len(scores)), [row["system"] for row in scores])
    panels[0].set_ylim(len(scores) - 0.5, -0.5)
    panels[0].set_xlabel(f"{scores[0]['level'].capitalize()} F1, with its 95% interval")
    legend = [
        Line2D([], [], color=_COLOURS[kind], marker=_MARKERS[kind], linestyle="", label=kind)
        for kind in dict.fromkeys(row["kind"] for row in scores)
    ]
    if tests:
        panels[1].axvline(0, color="grey", linewidth=0.8, zorder=1)
        panels[1].set_xlabel(f"Paired difference from {next(iter(tests.values()))['against']}")
        hollow = Line2D([], [], color="grey", marker="o", markerfacecolor="white", linestyle="")
        hollow.set_label("not significant")
        legend.append(hollow)
    for axes in panels:
        axes.grid(axis="x")
        axes.set_axisbelow(True)
    figure.legend(handles=legend, loc="outside upper center", ncols=len(legend), frameon=False)


def _shaded_cells(
    figure: Figure, rows: Sequence[str], columns: Sequence[str], texts: Sequence[Sequence[str]], heat: NDArray
) -> Axes:
    """`heat` is from -1, which is red, to 1, which is blue."""
    longest_row, longest_column = (max(map(len, names)) for names in (rows, columns))
    figure.set_size_inches(
        0.6 + _LETTER * longest_row + 0.55 * len(columns),
        0.6 + _LETTER * longest_column + 1.2 * _ROW * len(rows),
    )
    axes = figure.subplots()
    axes.pcolormesh(heat, cmap="RdBu", vmin=-1.8, vmax=1.8, edgecolors="white", linewidth=0.5)
    for row, line in enumerate(texts):
        for column, text in enumerate(line):
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", size=7, in_layout=False)
    slanted: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns, **(slanted if longest_column > 7 else {}))
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return axes


def _heat_map(table: Table, figure: Figure) -> None:
    words = [column for column in table.visible if column.style == "text"]
    numbers = [column for column in table.visible if column.style in ("r", "percent")]
    names = [", ".join(filter(None, (column.cell(row) for column in words))) for row in table.rows]
    texts = [[column.cell(row) for column in numbers] for row in table.rows]
    heat = np.array([[row.get(column.key) or 0 for column in numbers] for row in table.rows])
    _shaded_cells(figure, names, [column.heading for column in numbers], texts, heat).set_title(table.title)


def _confusion(
    counts: Sequence[Sequence[int]], rows: Sequence[str], columns: Sequence[str], title: str, figure: Figure
) -> None:
    table = np.array(counts)
    right = np.array([[row == column for column in columns] for row in rows])
    heat = np.where(right, 1, -1) * table / np.maximum(table.sum(axis=1, keepdims=True), 1)
    axes = _shaded_cells(figure, rows, columns, [[f"{count:,}" for count in line] for line in counts], heat)
    axes.set(title=title, xlabel="predicted", ylabel="gold")


def _calibration(system: Mapping[str, Any], figure: Figure) -> None:
    figure.set_size_inches(3.1, 3.1)
    axes, colour = figure.subplots(), _COLOURS[system["kind"]]
    confidence, right, count = np.reshape(system["reliability"], (-1, 3)).T
    axes.plot([0, 1], [0, 1], "--", color="grey", linewidth=0.8)
    axes.plot(confidence, right, color=colour)
    axes.scatter(confidence, right, 10 + 150 * count / max(count.sum(), 1), colour, clip_on=False, zorder=3)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="confidence", ylabel="share right", title=system["name"])
    axes.grid()


def _heat_maps(tables: Mapping[str, Table]) -> dict[str, Plot]:
    return {
        name: partial(_heat_map, table)
        for name, table in tables.items()
        if any(column.style != "text" for column in table.visible)
    }


def analysis_plots(analysis: Analysis) -> dict[str, Plot]:
    """By name: the scores of each of its runs, and its shaded tables."""
    tables = analysis.tables
    scores, tests = (tables[name].rows if name in tables else [] for name in ("scores", "tests"))
    runs, tested = list(dict.fromkeys(row["run"] for row in scores)), first_tests(tests)
    plots: dict[str, Plot] = {}
    for run in runs:
        own_tests = {system: row for (label, system), row in tested.items() if label == run}
        own_scores = [row for row in scores if row["run"] == run]
        plots[f"scores-{run}" if len(runs) > 1 else "scores"] = partial(_intervals, own_scores, own_tests)
    return plots | _heat_maps(
        {name: tables[name] for name in (*SHADED, "sentence", "token") if name in tables}
    )


def run_plots(run: RunResults, level: Level | None = None) -> dict[str, Plot]:
    correlated = correlations(run, predictors_of(run), level).tables
    shaded = {name: correlated[name] for name in SHADED if name in correlated}
    plots = analysis_plots(score_tables(run, level)) | _heat_maps(correlation_maps(correlated) | shaded)
    found = details(run)
    classes = found["classes"]
    by_name = [*classes[1:], "no name"], [*classes[1:], "wrong boundary", "missed"]
    for system in found["systems"]:
        name = system["name"]
        plots[f"names-{name}"] = partial(_confusion, system["names"], *by_name, f"Names: {name}")
        plots[f"tokens-{name}"] = partial(
            _confusion, system["confusion"], classes, classes, f"Tokens: {name}"
        )
        plots[f"calibration-{name}"] = partial(_calibration, system)
    return plots
