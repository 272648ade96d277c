"""Choosing what to analyse: a slice of a run's test text, and the runs that differ only in seed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from corpora.loading import slice_corpus
from experiments.fingerprint import digest
from experiments.run import Run


def sliced(run: Run, part: str | None) -> Run:
    """The run on a part of its test text, such as `[25%:]`, cut as a corpus argument is."""
    if part is None:
        return run
    bounds = f"[{part.strip().removeprefix('[').removesuffix(']')}]"
    test = slice_corpus(replace(run.test, name=run.test.name + bounds), bounds)
    start = next(index for index, sentence in enumerate(run.test) if sentence is test.sentences[0])
    kept = range(start, start + len(test))
    systems = {name: replace(s, prediction=s.prediction.select(kept)) for name, s in run.systems.items()}
    return Run(test, systems, run.held_out, run.info)


def _without_seeds(settings: Any) -> Any:
    if not isinstance(settings, Mapping):
        return settings
    return {key: _without_seeds(value) for key, value in settings.items() if key != "seed"}


def seed_groups(runs: Mapping[str, Run]) -> list[dict[Any, str]]:
    """The runs that differ in nothing but their seed, as names by seed. Others are groups of one."""
    groups: dict[str, dict[Any, str]] = {}
    for name, run in runs.items():
        settings = run.info.get("settings", {})
        seed = settings.get("seed")
        key = digest(_without_seeds(settings), run.info.get("data"), list(run.systems), run.test.checksum)
        repeated = seed is None or seed in groups.get(key, {})
        groups.setdefault(name if repeated else key, {})[seed] = name
    return [dict(sorted(group.items())) for group in groups.values()]
