"""The choices that make an ensemble, checked before any training starts."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from corpora.errors import DemError, unknown_name
from corpora.loading import Source
from dem.combiners.base import Combiner
from dem.combiners.registry import COMBINERS, make_combiner
from dem.pools import Entry, pool_entries
from experiments.panel import POOL
from experiments.workers import Progress, Workers, silent
from learners.base import Learner
from learners.registry import LEARNERS, make_learner

DEFAULT_ENSEMBLES = ("dem", "dem-plus", "dem-paper", "c45", "vote")
ORACLE = "oracle"
_TAKE_PREDICTORS = ("dem", "dem-plus")


class Member(NamedTuple):
    kind: str  # its name in the registry, or module:Class
    learner: Learner
    one_a_corpus: bool = False  # with several training corpora, a copy also trains on each alone


def listed(names: str | Iterable[Any]) -> list[Any]:
    return (
        [name.strip() for name in names.split(",") if name.strip()] if isinstance(names, str) else list(names)
    )


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `dem.run` and `dem.train`. A list of names may be one string with commas."""

    pool: str | None = None
    learners: str | Sequence[str | Learner] = ()
    ensembles: str | Sequence[str] = "default"
    predictors: str | Sequence[str] = ()
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by learner or ensemble
    dev: Source | None = None
    adapt: Source | None = None
    folds: int = 3
    seed: int = 0
    mapping: Mapping[str, str] = field(default_factory=dict)
    encoding: str = "utf-8"
    jobs: int | None = None
    threads: int = 1
    device: str = "auto"
    scheduler: str | None = None
    progress: Progress = silent

    @property
    def workers(self) -> Workers:
        return Workers(self.jobs, self.threads, self.scheduler)

    def members(self) -> dict[str, Member]:
        """The pool's learners, then those named one by one. With neither, the classic pool."""
        learners = listed(self.learners)
        pool = self.pool or (None if learners else "classic")
        entries = pool_entries(pool, self.settings) if pool else []
        members = [self._member(entry) for entry in entries]
        members += [
            _own(given) if isinstance(given, Learner) else self._member(_entry(given)) for given in learners
        ]
        ensembles = self.ensemble_names()
        _check_names([*(name for name, _ in members), *ensembles])
        for name in self.settings.keys() - {*dict(members), *ensembles}:
            raise unknown_name("learner or ensemble in this run", name, [*dict(members), *ensembles])
        for _, member in members:
            member.learner.validate()
        return dict(members)

    def _member(self, entry: Entry) -> tuple[str, Member]:
        settings = {**entry.settings, **self.settings.get(entry.name, {})}
        return entry.name, Member(
            entry.kind, make_learner(entry.kind, settings, self.seed, self.device), entry.one_a_corpus
        )

    def ensemble_names(self) -> list[str]:
        """The first is the one that the model tags with."""
        first = "dem-plus" if self.adapt else "dem"  # a labelled sample is too small for one tree
        expansions = {
            "all": [first, *COMBINERS.built_in],
            "default": [first, *DEFAULT_ENSEMBLES],
            "none": (),
            ORACLE: (),
        }
        names = (name for given in listed(self.ensembles) for name in expansions.get(given, [given]))
        return list(dict.fromkeys(names))

    def combiners(self, on_sample: bool = False) -> dict[str, Combiner]:
        """`on_sample` says that they will be fitted on a sample of the text to come."""
        implied = {"dem-plus": {"lean": False}} if on_sample else {}
        combiners = {
            name: make_combiner(name, {**implied.get(name, {}), **self.settings.get(name, {})}, self.seed)
            for name in self.ensemble_names()
        }
        for name, combiner in combiners.items():
            combiner.validate()
            settings = combiner.settings()
            if "predictors" in settings:
                given = listed(self.predictors if name in _TAKE_PREDICTORS else ()) or settings["predictors"]
                defaults = make_combiner(name).settings()["predictors"]
                chosen = [p for one in listed(given) for p in (defaults if one == "default" else [one])]
                combiners[name] = type(combiner)(**settings | {"predictors": tuple(chosen)})
        return combiners


def _entry(given: str) -> Entry:
    """From `crf`, `module:Class` or `alias=crf`."""
    alias, _, kind = given.rpartition("=")
    return Entry(alias or kind.rpartition(":")[2], kind)


def _own(learner: Learner) -> tuple[str, Member]:
    cls = type(learner)
    target = f"{cls.__module__}:{cls.__qualname__}"
    kind = next((name for name, known in LEARNERS.registered().items() if known == target), None)
    return kind or cls.__name__, Member(kind or target, learner)


def _check_names(names: Sequence[str]) -> None:
    for name, count in Counter([*names, ORACLE, POOL, "token", "gold"]).items():
        if count > 1:
            raise DemError(
                f"The name {name} is taken. Give a learner another, as in --learners other={name}."
            )
        if not re.fullmatch(r"\w[\w:.+-]*", name):
            raise DemError(f"{name!r} can't name a learner: use letters, digits, - and _.")
