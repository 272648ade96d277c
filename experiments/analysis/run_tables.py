"""All the score tables of one run, for its report and for export."""

from dem.experiments.analysis import comparison
from dem.experiments.analysis.findings import findings, unfairness, verdicts
from dem.experiments.analysis.replicates import Bootstrapped, Counted
from dem.experiments.analysis.result import Analysis
from dem.experiments.analysis.tables import Column, Table, filled
from dem.experiments.runs.results import RunResults
from dem.learners.scores import Level, tally


def _types_table(run: RunResults, level: Level) -> Table:
    by_system = {
        name: tally(run.gold, system.prediction, level, run.test.io).summary()["types"]
        for name, system in run.systems.items()
    }
    labels = sorted({label for types in by_system.values() for label in types})
    rows = [
        {"system": name, "kind": run.systems[name].kind}
        | {f"f1_{label}": types[label]["f1"] if label in types else None for label in labels}
        for name, types in by_system.items()
    ]
    gold = {label: figures["gold"] for label, figures in next(iter(by_system.values())).items()}
    columns = [Column("system", "system"), *(Column(f"f1_{label}", label, "percent") for label in labels)]
    note = f"Gold {level}s: {', '.join(f'{label} {count:,}' for label, count in gold.items())}."
    return Table(f"{level.capitalize()} F1 by entity type", columns, rows, [note], ("kind",))


def score_tables(run: RunResults, level: Level | None = None) -> Analysis:
    groups = [Bootstrapped(run.test.name, [Counted.of(run, level)])]
    tests = comparison.tests_table(groups)
    tables = {
        "scores": comparison.scores_table(groups, tests),
        "tests": tests,
        "types": _types_table(run, groups[0].level),
        "entities": comparison.entities_table(groups),
    }
    return Analysis(filled(tables), findings(groups, tests))


def run_verdicts(run: RunResults) -> list[str]:
    groups = [Bootstrapped(run.test.name, [Counted.of(run)])]
    return [*verdicts(groups, comparison.tests_table(groups)), *unfairness(groups)]
