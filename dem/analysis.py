"""`dem.compare` and `dem.correlate`: analyses of stored runs. No learner is trained."""

from collections.abc import Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path

from corpora.errors import DemError, unknown_name
from dem.ablation import ablated, chosen_ensemble
from dem.options import listed
from experiments import comparison
from experiments.correlation import correlations, predictors_of
from experiments.run import Run
from experiments.run_folder import open_run
from experiments.samples import Bootstrapped, Counted
from experiments.scores import LEVELS, Level
from experiments.selection import seed_groups, sliced
from experiments.statistics import RESAMPLES
from experiments.tables import Analysis, filled
from experiments.workers import Progress, Workers, silent

RunSource = Run | str | PathLike[str]
RESAMPLE_LIMITS = (1000, 1_000_000)


def _opened(source: RunSource, part: str | None, level: Level | None) -> Run:
    if level not in (None, *LEVELS):
        raise unknown_name("level", str(level), LEVELS)
    return sliced(source if isinstance(source, Run) else open_run(source), part)


def _labels(sources: Sequence[RunSource]) -> list[str]:
    """Folder names where those differ, and otherwise whole paths."""
    paths = [f"run {n}" if isinstance(s, Run) else fspath(s) for n, s in enumerate(sources, 1)]
    if len({Path(path).resolve() for path in paths}) < len(paths):
        raise DemError("The same run is given twice.")
    names = [Path(path).resolve().name for path in paths]
    return names if len(set(names)) == len(names) else paths


def compare(
    *runs: RunSource,
    slice: str | None = None,
    level: Level | None = None,
    against: str | Sequence[str] = (),
    ablate: bool = False,
    ensemble: str | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
    jobs: int | None = None,
    threads: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Analysis:
    """The systems of runs or run folders side by side. The keywords are the options of `dem compare`."""
    if not runs:
        raise DemError("Name a run to compare.")
    if not RESAMPLE_LIMITS[0] <= resamples <= RESAMPLE_LIMITS[1]:
        raise DemError("The number of resamples must be from {:,} to {:,}.".format(*RESAMPLE_LIMITS))
    opened = {label: _opened(run, slice, level) for label, run in zip(_labels(runs), runs, strict=True)}
    rivals = list(dict.fromkeys(listed(against)))
    known = dict.fromkeys(name for run in opened.values() for name in run.systems)
    for name in rivals:
        if name not in known:
            raise unknown_name("system", name, known)
    groups = seed_groups(opened)

    def sampled(by_label: Mapping[str, Run]) -> tuple[list[Bootstrapped], list[Bootstrapped]]:
        """Each run alone, and each group of seeds."""
        counted = {label: Counted.of(run, level) for label, run in by_label.items()}
        alone = {label: Bootstrapped(label, [one], resamples, seed) for label, one in counted.items()}
        together = [
            Bootstrapped(f"mean of {', '.join(labels)}", [counted[one] for one in labels], resamples, seed)
            if len(labels) > 1
            else alone[labels[0]]
            for labels in ([*group.values()] for group in groups)
        ]
        return list(alone.values()), together

    alone, together = sampled(opened)
    samples = list(dict.fromkeys([*alone, *together]))
    tables = {
        "scores": comparison.scores_table(samples),
        "tests": comparison.tests_table(samples, rivals),
        "between": comparison.between_table(together if len(together) > 1 else alone),
    }
    findings = comparison.findings(samples, tables["tests"])
    if ablate or ensemble:
        name = chosen_ensemble(next(iter(opened.values())), ensemble)
        workers = Workers(jobs, threads, scheduler)
        checked = {label: chosen_ensemble(run, name) for label, run in opened.items()}
        refitted = {label: ablated(run, checked[label], workers, progress) for label, run in opened.items()}
        tables["ablation"] = comparison.ablation_table(sampled(refitted)[1])
        findings += [
            f"{label}: fitted again, the whole of {name} doesn't tag as it did in the run, so its code has "
            "changed since. The ablation is of the new fit."
            for label, run in opened.items()
            if run.systems[name].prediction.spans() != refitted[label].systems[name].prediction.spans()
        ]
    if len(texts := comparison.by_text(alone)) > 1:
        firsts = "; ".join(sample.label for sample, *_ in texts)
        findings.append(
            f"Runs whose test text or gold labels differ are not tested against each other: {firsts}."
        )
    about = {
        label: {"test": run.test.name, "sentences": len(run.test), "tokens": run.test.token_count}
        for label, run in opened.items()
    }
    return Analysis(filled(tables), findings, {"runs": about, "resamples": resamples, "seed": seed})


def correlate(
    run: RunSource,
    *,
    slice: str | None = None,
    level: Level | None = None,
    predictors: str | Sequence[str] = (),
) -> Analysis:
    """How well each predictor foretells the learners' results, and how much the learners differ."""
    opened = _opened(run, slice, level)
    names = [
        name
        for given in listed(predictors) or ["default"]
        for name in (predictors_of(opened) if given == "default" else [given])
    ]
    return correlations(opened, names, level)
