"""Choosing what to analyse: a slice of a run's test text, and the runs that differ only in seed."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

from dem.corpora.errors import unknown_name
from dem.corpora.loading import slice_corpus
from dem.experiments.execution.fingerprint import digest
from dem.experiments.runs.folder import read_run
from dem.experiments.runs.results import RunResults
from dem.learners.scores import LEVELS, Level

RunSource = RunResults | str | PathLike[str]


def sliced(run: RunResults, part: str | None) -> RunResults:
    """The run on a part of its test text, such as `[25%:]`, cut as a corpus argument is."""
    if part is None:
        return run
    bounds = f"[{part.strip().removeprefix('[').removesuffix(']')}]"
    test = slice_corpus(replace(run.test, name=run.test.name + bounds), bounds)
    start = next(index for index, sentence in enumerate(run.test) if sentence is test.sentences[0])
    kept = range(start, start + len(test))
    systems = {name: replace(s, prediction=s.prediction.select(kept)) for name, s in run.systems.items()}
    return RunResults(test, systems, run.held_out, run.info)


def _without_seeds(settings: Any) -> Any:
    if not isinstance(settings, Mapping):
        return settings
    return {key: _without_seeds(value) for key, value in settings.items() if key != "seed"}


def seed_groups(runs: Mapping[str, RunResults]) -> list[dict[Any, str]]:
    """The runs that differ in nothing but their seed, as names by seed. Others are groups of one."""
    groups: dict[str, dict[Any, str]] = {}
    for name, run in runs.items():
        settings = run.info.get("settings", {})
        seed = settings.get("seed")
        key = digest(_without_seeds(settings), run.info.get("data"), list(run.systems), run.test.checksum)
        repeated = seed is None or seed in groups.get(key, {})
        groups.setdefault(name if repeated else key, {})[seed] = name
    return [dict(sorted(group.items())) for group in groups.values()]


def opened_run(source: RunSource, part: str | None, level: Level | None) -> RunResults:
    if level not in (None, *LEVELS):
        raise unknown_name("level", str(level), LEVELS)
    return sliced(source if isinstance(source, RunResults) else read_run(source), part)
