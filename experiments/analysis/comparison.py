"""The tables that set systems side by side, with intervals and tests."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from math import inf
from typing import Any

from dem.experiments.analysis.replicates import Replicates
from dem.experiments.analysis.statistics import ALPHA, Estimate, holm
from dem.experiments.analysis.tables import Column, Row, Table, shown
from dem.experiments.runs.results import Kind
from dem.learners.scores import LEVELS, gap_closed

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


def _run_column(groups: Sequence[Replicates]) -> list[Column]:
    return [_RUN] if len(groups) > 1 else []


def _f1(groups: Sequence[Replicates]) -> str:
    return " or ".join(dict.fromkeys(group.level for group in groups)) + " F1"


def _method(groups: Sequence[Replicates]) -> str:
    return max((group.method for group in groups), key=len)


def _tested(family: Sequence[tuple[Row, Estimate]]) -> list[Row]:
    """A row for each test, corrected for the size of the family."""
    corrected = holm([1.0 if estimate.p is None else estimate.p for _, estimate in family])
    rows: list[Row] = []
    for (names, (value, low, high, p)), p_corrected in zip(family, corrected, strict=True):
        verdict = UNTESTED if p is None else TIE if p_corrected >= ALPHA else BETTER if value > 0 else WORSE
        figures = {"difference": value, "low": low, "high": high, "p": p}
        rows.append({**names, **figures, "p_corrected": p and p_corrected, "verdict": verdict})
    return rows


def _score_rows(group: Replicates) -> Iterator[Row]:
    learner, oracle = group.best("learner"), group.best("oracle")
    for name, kind in group.kinds.items():
        f1, low, high, _ = group.estimate(name)
        row: dict[str, Any] = {"run": group.label, "system": name, "kind": kind, "level": group.level}
        row |= {measure: group.mean(name, measure) for measure in group.runs[0].figures[name]}
        row |= {"low": low, "high": high, "runs": len(group.runs), "sd": None, "gap_closed": None}
        if len(group.runs) > 1:
            row["sd"] = float(group.values(name).std(ddof=1))
        if learner and oracle and kind in ("static", "dynamic"):
            row["gap_closed"] = gap_closed(f1, group.mean(learner), group.mean(oracle))
        yield row


def scores_table(groups: Sequence[Replicates]) -> Table:
    levels = {group.level for group in groups}
    columns = [
        *_run_column(groups),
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
    rows = [row for group in groups for row in _score_rows(group)]
    notes = [_method(groups)]
    if any(row["gap_closed"] is not None for row in rows):
        notes.append("Gap closed: the share of the way from the best learner to the oracle.")
    return Table(f"Scores by {' or '.join(sorted(levels))}", columns, rows, notes, ("run", "kind"))


def _pairs(group: Replicates, against: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Each system to test, its rival, and why that is the rival."""
    rivals: list[tuple[str | None, str, Sequence[Kind]]] = [
        (name, "chosen", CONTESTANTS) for name in against if name in group.kinds
    ] or [
        (group.best("learner"), "best learner", CONTESTANTS),
        (group.best("static"), "best static", ("static", "dynamic")),
    ]
    for rival, role, kinds in rivals:
        yield from ((name, rival, role) for name in group.named(*kinds) if rival and name != rival)


def tests_table(groups: Sequence[Replicates], against: Sequence[str] = ()) -> Table:
    """Against the named systems; by default, the best learner and the best static ensemble."""
    rows: list[Row] = []
    for group in groups:
        family = [
            (
                {"run": group.label, "system": name, "against": rival, "role": role},
                group.difference(name, group, rival),
            )
            for name, rival, role in _pairs(group, against)
        ]
        rows += _tested(family)
    columns = [*_run_column(groups), _SYSTEM, Column("against", "against"), Column("role", "as"), *_TEST]
    note = f"{_CORRECTED} for all the tests of its run. Intervals are not corrected."
    return Table(f"Differences in {_f1(groups)}", columns, rows, [note], ("run", "against"))


def by_text(groups: Sequence[Replicates]) -> list[list[Replicates]]:
    alike: dict[Hashable, list[Replicates]] = {}
    for group in groups:
        alike.setdefault((group.text, group.level), []).append(group)
    return list(alike.values())


def between_table(groups: Sequence[Replicates]) -> Table:
    """Each run against the first on its text: systems of one name, and the best of each."""
    rows: list[Row] = []
    for first, *others in by_text(groups):
        family = []
        for group in others:
            pairs = [(name, name) for name in group.named(*CONTESTANTS) if name in first.kinds]
            pairs.append((str(group.best(*CONTESTANTS)), str(first.best(*CONTESTANTS))))
            for name, rival in dict.fromkeys(pairs):
                names = {"run": group.label, "system": name, "against_run": first.label, "against": rival}
                family.append((names, group.difference(name, first, rival)))
        rows += _tested(family)
    columns = [_RUN, _SYSTEM, Column("against_run", "against run"), Column("against", "its system"), *_TEST]
    note = f"Systems of one name, and each run's best. {_CORRECTED} for all these tests on one text."
    return Table(f"Between runs on the same text, in {_f1(groups)}", columns, rows, [note], ("run",))


def ablation_table(groups: Sequence[Replicates]) -> Table:
    """Each group holds a whole ensemble, then that ensemble without one thing or another."""
    rows: list[Row] = []
    for group in groups:
        whole, *others = group.kinds
        shared = {"run": group.label, "ensemble": whole}
        rows.append({**shared, "dropped": "", "without": "nothing", "f1": group.mean(whole)})
        family = []
        for name in others:
            dropped, _, without = name.partition(" ")
            names = {**shared, "dropped": dropped, "without": without, "f1": group.mean(name)}
            family.append((names, group.difference(name, group, whole)))
        rows += _tested(family)
    columns = [*_run_column(groups), Column("without", "without"), Column("dropped", "kind")]
    columns += [Column("f1", "F1", "percent"), *_TEST]
    title = f"Ablation of {rows[0]['ensemble']}, in {_f1(groups)}"
    note = f"Only the ensemble is fitted again. A loss means that what was dropped helps. {_CORRECTED}."
    return Table(title, columns, rows, [note], ("run", "dropped"))


def wins_table(groups: Sequence[Replicates]) -> Table:
    outcomes: dict[str, Counter[str]] = {}
    for group in groups:
        pairs = combinations(group.named(*CONTESTANTS), 2)
        for row in _tested([({"a": a, "b": b}, group.difference(a, group, b)) for a, b in pairs]):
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


def entities_table(groups: Sequence[Replicates]) -> Table:
    rows: list[Row] = []
    for group in groups:
        for name in group.kinds:
            row: dict[str, Any] = {"run": group.label, "system": name}
            for size, bounds in ENTITY_COUNTS.items():
                sentences, f1 = group.part(name, *bounds)
                row |= {f"f1_{size}": f1 if sentences else None, f"sentences_{size}": sentences}
            rows.append(row)
    columns = [*_run_column(groups), _SYSTEM, *(Column(f"f1_{g}", g, "percent") for g in ENTITY_COUNTS)]
    sizes = {", ".join(f"{row[f'sentences_{size}']:,}" for size in ENTITY_COUNTS) for row in rows}
    notes = [f"Sentences scored in these groups: {sizes.pop()}."] if len(sizes) == 1 else []
    title = f"{_f1(groups).capitalize().replace('f1', 'F1')} by the number of gold entities in a sentence"
    return Table(title, columns, rows, notes, ("run",))


def findings(groups: Sequence[Replicates], tests: Table) -> list[str]:
    """In words, how each run's best dynamic ensemble fares; without one, its best other system."""
    sentences = []
    for group in groups:
        rows = [row for row in tests.rows if row["run"] == group.label]
        tested = dict.fromkeys(row["system"] for row in rows)
        subject = max(tested, key=lambda n: (CONTESTANTS.index(group.kinds[n]), group.mean(n)), default=None)
        lead = f"{group.label}: " if len(groups) > 1 else ""
        sentences += [lead + _in_words(row, group.level) for row in rows if row["system"] == subject]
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
