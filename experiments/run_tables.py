"""All the score tables of one run, for its report and for export."""

from experiments import comparison
from experiments.run import Run
from experiments.samples import Bootstrapped, Counted
from experiments.scores import Level, tally
from experiments.tables import Analysis, Column, Table, filled


def _types_table(run: Run, level: Level) -> Table:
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


def score_tables(run: Run, level: Level | None = None) -> Analysis:
    samples = [Bootstrapped(run.test.name, [Counted.of(run, level)])]
    tables = {
        "scores": comparison.scores_table(samples),
        "tests": comparison.tests_table(samples),
        "types": _types_table(run, samples[0].level),
        "entities": comparison.entities_table(samples),
    }
    return Analysis(filled(tables), comparison.findings(samples, tables["tests"]))
