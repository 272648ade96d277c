"""Writing `report.html`."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from dem.corpora.templates import templates
from dem.experiments.analysis.correlation import correlations, predictors_of
from dem.experiments.analysis.exports import SUFFIXES, exported
from dem.experiments.analysis.result import Analysis
from dem.experiments.analysis.run_tables import score_tables
from dem.experiments.analysis.tables import Column, Row, Table, shown
from dem.experiments.report.details import details
from dem.experiments.report.plots import interval_plots
from dem.experiments.runs.results import RunResults

_BEST = {
    "dynamic": "Best dynamic ensemble",
    "static": "Best static ensemble",
    "learner": "Best learner",
    "oracle": "Oracle",
}


def _downloads(table: Table) -> Iterator[tuple[str, str, str]]:
    for (to, suffix), title in zip(SUFFIXES.items(), ("CSV", "Markdown", "LaTeX"), strict=True):
        yield (
            title,
            suffix,
            "data:text/plain;charset=utf-8," + quote(exported([table], to), " ,|", errors="replace"),
        )


@cache
def _templates() -> jinja2.Environment:
    environment = templates(Path(__file__).parent)
    environment.filters["shown"] = shown
    environment.globals["downloads"] = _downloads
    return environment


def _write(template: str, path: Path, analysis: Analysis, **context: Any) -> None:
    tables = analysis.tables
    scores, tests = (tables[name].rows if name in tables else [] for name in ("scores", "tests"))
    context |= {"tables": tables, "findings": analysis.findings, "plots": interval_plots(scores, tests)}
    page = _templates().get_template(template).render(context)
    path.write_text(page, encoding="utf-8", errors="backslashreplace", newline="\n")


def _best_of_each_kind(scores: Table) -> list[tuple[str, Row]]:
    by_kind = {title: [row for row in scores.rows if row["kind"] == kind] for kind, title in _BEST.items()}
    return [(title, max(rows, key=lambda row: row["f1"])) for title, rows in by_kind.items() if rows]


def _by_learner(found: Mapping[str, Table], level: str, key: str, title: str) -> dict[str, Table]:
    """One correlation as predictors × learners, for a heat map."""
    if level not in found:
        return {}
    pooled, each = found[level].rows, found[f"{level}-by-learner"].rows
    learners = dict.fromkeys(row["learner"] for row in each)
    rows = [
        {
            "predictor": row["predictor"] + (" ÷ length" if row.get("form") == "divided" else ""),
            "all learners": row[key],
        }
        | {one["learner"]: one[key] for one in each[index :: len(pooled)]}
        for index, row in enumerate(pooled)
    ]
    columns = [Column("all learners", "all", "r"), *(Column(name, name, "r") for name in learners)]
    return {key: Table(title, [Column("predictor", "predictor"), *columns], rows)}


def write_run_report(run: RunResults, path: Path) -> None:
    analysis, correlated = score_tables(run), correlations(run, predictors_of(run))
    best, found = _best_of_each_kind(analysis.tables["scores"]), correlated.tables
    _write(
        "run.html",
        path,
        analysis,
        test=run.test,
        train=[part["name"] for part in run.info.get("data", {}).get("train") or ()],
        notes=run.info.get("notes", ()),
        record=json.dumps({k: v for k, v in run.info.items() if k != "notes"}, indent=2, ensure_ascii=False),
        best=best,
        correlated=correlated,
        heat_maps={
            **_by_learner(found, "sentence", "precision_r", "Against a sentence's precision"),
            **_by_learner(found, "sentence", "recall_r", "Against a sentence's recall"),
            **_by_learner(found, "token", "r", "Against a token being right"),
        },
        details=details(run, first=best[0][1]["system"]),
    )


def write_experiment_report(result: Analysis, path: Path) -> None:
    _write("experiment.html", path, result, about=result.about)
