"""The tables that set systems side by side, with intervals and tests."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from math import inf
from typing import Any

from experiments.run import Kind
from experiments.samples import Sample
from experiments.scores import LEVELS, gap_closed
from experiments.statistics import ALPHA, Estimate, holm
from experiments.tables import Column, Row, Table, shown

BETTER, WORSE, TIE, UNTESTED = "better", "worse", "not significant", "too few folds to test"
CONTESTANTS: tuple[Kind, ...] = ("learner", "static", "dynamic")
ENTITY_COUNTS = {**{str(count): (count, count) for count in range(1, 6)}, ">5": (6, inf)}

_RUN, _SYSTEM = Column("run", "run"), Column("system", "system")
_TEST = (
    Column("difference", "F1 difference", "points"),
    Column("low", "95% interval", "points", "high"),
    Column("p", "p", "p"),
    Column("p_corrected", "corrected p", "p"),
    Column("verdict", "verdict"),
)
_CORRECTED = f"A verdict needs p < {ALPHA} after Holm's correction"


def _run_column(samples: Sequence[Sample]) -> list[Column]:
    return [_RUN] if len(samples) > 1 else []


def _f1(samples: Sequence[Sample]) -> str:
    return " or ".join(dict.fromkeys(sample.level for sample in samples)) + " F1"


def _method(samples: Sequence[Sample]) -> str:
    return max((sample.method for sample in samples), key=len)


def _tested(family: Sequence[tuple[Row, Estimate]]) -> list[Row]:
    """A row for each test, corrected for the size of the family."""
    corrected = holm([1.0 if estimate.p is None else estimate.p for _, estimate in family])
    rows: list[Row] = []
    for (names, (value, low, high, p)), p_corrected in zip(family, corrected, strict=True):
        verdict = UNTESTED if p is None else TIE if p_corrected >= ALPHA else BETTER if value > 0 else WORSE
        figures = {"difference": value, "low": low, "high": high, "p": p}
        rows.append({**names, **figures, "p_corrected": p and p_corrected, "verdict": verdict})
    return rows


def _score_rows(sample: Sample) -> Iterator[Row]:
    learner, oracle = sample.best("learner"), sample.best("oracle")
    for name, kind in sample.kinds.items():
        f1, low, high, _ = sample.estimate(name)
        row: dict[str, Any] = {"run": sample.label, "system": name, "kind": kind, "level": sample.level}
        row |= {measure: sample.mean(name, measure) for measure in sample.runs[0].figures[name]}
        row |= {"low": low, "high": high, "runs": len(sample.runs), "sd": None, "gap_closed": None}
        if len(sample.runs) > 1:
            row["sd"] = float(sample.values(name).std(ddof=1))
        if learner and oracle and kind in ("static", "dynamic"):
            row["gap_closed"] = gap_closed(f1, sample.mean(learner), sample.mean(oracle))
        yield row


def scores_table(samples: Sequence[Sample]) -> Table:
    levels = {sample.level for sample in samples}
    columns = [
        *_run_column(samples),
        _SYSTEM,
        Column("kind", "kind"),
        *([Column("level", "by")] if len(levels) > 1 else []),
        Column("precision", "P", "percent"),
        Column("recall", "R", "percent"),
        Column("f1", "F1", "percent"),
        Column("low", "95% interval", "percent", "high"),
        Column("sd", "sd", "percent"),
        Column("macro_f1", "macro F1", "percent"),
        *(Column(f"{level}_f1", f"{level} F1", "percent") for level in LEVELS if levels != {level}),
        Column("gap_closed", "gap closed", "share"),
    ]
    rows = [row for sample in samples for row in _score_rows(sample)]
    notes = [_method(samples)]
    if any(row["gap_closed"] is not None for row in rows):
        notes.append("Gap closed: the share of the way from the best learner to the oracle.")
    return Table(f"Scores by {' or '.join(sorted(levels))}", columns, rows, notes, ("run", "kind"))


def _pairs(sample: Sample, against: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Each system to test, its rival, and why that is the rival."""
    rivals: list[tuple[str | None, str, Sequence[Kind]]] = [
        (name, "chosen", CONTESTANTS) for name in against if name in sample.kinds
    ] or [
        (sample.best("learner"), "best learner", CONTESTANTS),
        (sample.best("static"), "best static", ("static", "dynamic")),
    ]
    for rival, role, kinds in rivals:
        yield from ((name, rival, role) for name in sample.named(*kinds) if rival and name != rival)


def tests_table(samples: Sequence[Sample], against: Sequence[str] = ()) -> Table:
    """Against the named systems; by default, the best learner and the best static ensemble."""
    rows: list[Row] = []
    for sample in samples:
        family = [
            (
                {"run": sample.label, "system": name, "against": rival, "role": role},
                sample.difference(name, sample, rival),
            )
            for name, rival, role in _pairs(sample, against)
        ]
        rows += _tested(family)
    columns = [*_run_column(samples), _SYSTEM, Column("against", "against"), Column("role", "as"), *_TEST]
    note = f"{_CORRECTED} for all the tests of its run. Intervals are not corrected."
    return Table(f"Differences in {_f1(samples)}", columns, rows, [note], ("run", "against"))


def by_text(samples: Sequence[Sample]) -> list[list[Sample]]:
    groups: dict[Hashable, list[Sample]] = {}
    for sample in samples:
        groups.setdefault((sample.text, sample.level), []).append(sample)
    return list(groups.values())


def between_table(samples: Sequence[Sample]) -> Table:
    """Each run against the first on its text: systems of one name, and the best of each."""
    rows: list[Row] = []
    for first, *others in by_text(samples):
        family = []
        for sample in others:
            pairs = [(name, name) for name in sample.named(*CONTESTANTS) if name in first.kinds]
            pairs.append((str(sample.best(*CONTESTANTS)), str(first.best(*CONTESTANTS))))
            for name, rival in dict.fromkeys(pairs):
                names = {"run": sample.label, "system": name, "against_run": first.label, "against": rival}
                family.append((names, sample.difference(name, first, rival)))
        rows += _tested(family)
    columns = [_RUN, _SYSTEM, Column("against_run", "against run"), Column("against", "its system"), *_TEST]
    note = f"Systems of one name, and each run's best. {_CORRECTED} for all these tests on one text."
    return Table(f"Between runs on the same text, in {_f1(samples)}", columns, rows, [note], ("run",))


def ablation_table(samples: Sequence[Sample]) -> Table:
    """Each sample holds a whole ensemble, then that ensemble without one thing or another."""
    rows: list[Row] = []
    for sample in samples:
        whole, *others = sample.kinds
        shared = {"run": sample.label, "ensemble": whole}
        rows.append({**shared, "dropped": "", "without": "nothing", "f1": sample.mean(whole)})
        family = []
        for name in others:
            dropped, _, without = name.partition(" ")
            names = {**shared, "dropped": dropped, "without": without, "f1": sample.mean(name)}
            family.append((names, sample.difference(name, sample, whole)))
        rows += _tested(family)
    columns = [*_run_column(samples), Column("without", "without"), Column("dropped", "kind")]
    columns += [Column("f1", "F1", "percent"), *_TEST]
    title = f"Ablation of {rows[0]['ensemble']}, in {_f1(samples)}"
    note = f"Only the ensemble is fitted again. A loss means that what was dropped helps. {_CORRECTED}."
    return Table(title, columns, rows, [note], ("run", "dropped"))


def wins_table(samples: Sequence[Sample]) -> Table:
    outcomes: dict[str, Counter[str]] = {}
    for sample in samples:
        pairs = combinations(sample.named(*CONTESTANTS), 2)
        for row in _tested([({"a": a, "b": b}, sample.difference(a, sample, b)) for a, b in pairs]):
            results = {BETTER: ("wins", "losses"), WORSE: ("losses", "wins")}.get(
                row["verdict"], ("ties",) * 2
            )
            for name, result in zip((row["a"], row["b"]), results, strict=True):
                outcomes.setdefault(name, Counter())[result] += 1
    keys = ("wins", "ties", "losses")
    ranked = sorted(outcomes, key=lambda name: outcomes[name]["losses"] - outcomes[name]["wins"])
    rows = [{"system": name, **{key: outcomes[name][key] for key in keys}} for name in ranked]
    note = f"Each system against every other, summed over the runs. {_CORRECTED} for all pairs in a run."
    return Table("Wins, ties and losses", [_SYSTEM, *(Column(k, k, "count") for k in keys)], rows, [note])


def entities_table(samples: Sequence[Sample]) -> Table:
    rows: list[Row] = []
    for sample in samples:
        for name in sample.kinds:
            row: dict[str, Any] = {"run": sample.label, "system": name}
            for group, bounds in ENTITY_COUNTS.items():
                sentences, f1 = sample.part(name, *bounds)
                row |= {f"f1_{group}": f1 if sentences else None, f"sentences_{group}": sentences}
            rows.append(row)
    columns = [*_run_column(samples), _SYSTEM, *(Column(f"f1_{g}", g, "percent") for g in ENTITY_COUNTS)]
    sizes = {", ".join(f"{row[f'sentences_{group}']:,}" for group in ENTITY_COUNTS) for row in rows}
    notes = [f"Sentences scored in these groups: {sizes.pop()}."] if len(sizes) == 1 else []
    title = f"{_f1(samples).capitalize().replace('f1', 'F1')} by the number of gold entities in a sentence"
    return Table(title, columns, rows, notes, ("run",))


def findings(samples: Sequence[Sample], tests: Table) -> list[str]:
    """In words, how each run's best dynamic ensemble fares; without one, its best other system."""
    sentences = []
    for sample in samples:
        rows = [row for row in tests.rows if row["run"] == sample.label]
        tested = dict.fromkeys(row["system"] for row in rows)
        subject = max(
            tested, key=lambda n: (CONTESTANTS.index(sample.kinds[n]), sample.mean(n)), default=None
        )
        lead = f"{sample.label}: " if len(samples) > 1 else ""
        sentences += [lead + _in_words(row, sample.level) for row in rows if row["system"] == subject]
    return sentences


def _in_words(row: Row, level: str) -> str:
    roles = {"best learner": "the best learner, ", "best static": "the best static ensemble, "}
    rival = roles.get(row["role"], "") + row["against"]
    figures = f"{shown(row['difference'], 'points')} {level} F1"
    if row["verdict"] == UNTESTED:
        return f"{row['system']} can't be tested against {rival} ({figures}): too few folds finished."
    relation = (
        "not significantly different from"
        if row["verdict"] == TIE
        else f"significantly {row['verdict']} than"
    )
    return f"{row['system']} is {relation} {rival} ({figures}; corrected p {shown(row['p_corrected'], 'p')})."
