"""Running a model's tasks here, in processes or on a cluster, and going on from the cache after a kill."""

import hashlib
import pickle
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain, tee
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from dem.corpora.errors import DemError
from dem.learners.archive import write_archive
from dem.learners.cache import read_entry, remove_entry, write_entry
from dem.learners.plain import digest
from dem.learners.workers.pool import Workers
from dem.models.loading import load
from dem.models.model import Model
from dem.models.model_tagger import ModelTagger

T = TypeVar("T")
_LONG_WORK = 3 << 20  # bytes of text; for less, processes and the cache take longer than they save
_UNFINISHED = "unfinished"  # the kind of cache entry


class Dispatcher(NamedTuple):
    model: Model
    workers: Workers
    device: str
    version: str = ""  # of the model and the code. Without one, nothing is kept in the cache

    @classmethod
    def of(
        cls, model: Model, workers: Workers, device: str, size: int, resumable: bool = True
    ) -> "Dispatcher":
        """For `size` bytes of text."""
        model = replace(model, ensembles={next(iter(model.ensembles)): model.ensemble})
        if not model.is_self_contained:  # a worker gets only its file
            return cls(model, replace(workers, jobs=1, scheduler=None), device)
        if workers.jobs is None and (size < _LONG_WORK or _may_tag_on_a_gpu(model)):
            workers = replace(workers, jobs=1)
        version = ModelTagger(model).outside_version() if resumable and size >= _LONG_WORK else ""
        return cls(model, workers, device, version)

    def results(
        self, function: Callable[[Model, Any], Any], tasks: Iterable[T], argument: Callable[[T], Any]
    ) -> Generator[tuple[T, Any], None, None]:
        """Each task in order, with `function(model, argument(task))`, which must be plain data.

        The results stay in the cache until the last has been taken.
        """
        keys = []
        with closing(self._kept_or_computed(function, ((task, argument(task)) for task in tasks))) as results:
            for task, key, result in results:
                keys.append(key)
                yield task, result
        for key in filter(None, keys):
            remove_entry(_UNFINISHED, key)

    def _kept_or_computed(
        self, function: Callable[[Model, Any], Any], waiting: Iterator[tuple[T, Any]]
    ) -> Generator[tuple[T, str | None, Any], None, None]:
        """Results are kept in order, so all those after the first that is missing are computed."""
        for task, given in waiting:
            key = self._key(given)
            if (entry := _kept(key)) is None:
                break
            yield task, key, entry["result"]
        else:
            return
        sent, awaited = tee(chain([(task, given)], waiting))
        with closing(self._computed(function, (given for _, given in sent))) as computed:
            for (task, given), result in zip(awaited, computed, strict=True):
                key = self._key(given)
                with suppress(DemError):  # tagging doesn't need a cache
                    write_entry(_UNFINISHED, key, {"result": result}, compress=False)
                yield task, key, result

    def _key(self, given: Any) -> str | None:
        return digest(self.version, hashlib.sha256(pickle.dumps(given)).hexdigest()) if self.version else None

    def _computed(self, function: Callable[[Model, Any], Any], arguments: Iterator[Any]) -> Generator:
        if self.workers.jobs == 1 and not self.workers.scheduler:
            yield from self.workers.in_order(function, self.model, ((given,) for given in arguments))
            return
        if reason := self.model.why_unsavable():
            raise DemError(f"This model can't be sent to workers. {reason}")
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "model"
            write_archive(file, "model", self.model.state(), compress=bool(self.workers.scheduler))
            stored = file.read_bytes() if self.workers.scheduler else file
            calls = ((self.device, function, given) for given in arguments)
            yield from self.workers.in_order(_on_worker, stored, calls)


def _kept(key: str | None) -> dict[str, Any] | None:
    with suppress(OSError):
        return read_entry(_UNFINISHED, key)
    return None


def _may_tag_on_a_gpu(model: Model) -> bool:
    """`encoder` has a device only for its fine-tuning."""
    for member in model.members.values():
        if isinstance(member.learner, ModelTagger):
            if _may_tag_on_a_gpu(member.learner.model):
                return True
        elif "device" in member.learner.settings() and member.kind != "encoder":
            return True
    return False


def _on_worker(stored: Path | bytes, device: str, function: Callable[[Model, Any], Any], given: Any) -> Any:
    return function(_restored(stored, device), given)


@lru_cache(maxsize=1)
def _restored(stored: Path | bytes, device: str) -> Model:
    if isinstance(stored, Path):
        return load(stored, device)
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "model").write_bytes(stored)
        return load(Path(folder) / "model", device)
