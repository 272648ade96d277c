"""Running independent tasks in this process, in several, or on a Dask cluster."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import joblib
from threadpoolctl import threadpool_limits

from dem.corpora.grouping import grouped
from dem.learners.workers.processes import each_in_processes

T = TypeVar("T")
Progress = Callable[[str, int, int], None]  # what is being done, how many are done, and of how many
_ROUND = 48  # tasks in memory at once, unless there are processes for more


def silent(stage: str, done: int, total: int) -> None:
    """The progress callback that shows nothing."""


@dataclass(frozen=True)
class Workers:
    """Every task gets `threads` threads however many run at once, so results don't depend on `jobs`."""

    jobs: int | None = None  # by default, as many as fill the cores
    threads: int = 1
    scheduler: str | None = None

    @property
    def _processes(self) -> int:
        return self.jobs or max(1, joblib.cpu_count() // self.threads)

    def each(
        self, function: Callable[..., T], tasks: Sequence[tuple]
    ) -> Generator[tuple[int, T], None, None]:
        """Yield each task's index and `function(*task)`, as they finish."""
        jobs = min(self._processes, len(tasks))
        calls = [(self.threads, function, *task) for task in tasks]
        if self.scheduler and tasks:
            from dem.learners.workers.cluster import each_on_cluster

            yield from each_on_cluster(self.scheduler, _limited, calls)
        elif jobs > 1 and joblib.effective_n_jobs(jobs) > 1:  # 1 where no process can be started
            yield from each_in_processes(jobs, self.threads, _limited, calls)
        else:
            yield from enumerate(_limited(self.threads, function, *task) for task in tasks)

    def map(
        self, function: Callable[..., T], tasks: Sequence[tuple], stage: str = "", progress: Progress = silent
    ) -> list[T]:
        """Each task's result, in the tasks' order."""
        results: dict[int, T] = {}
        if tasks:
            progress(stage, 0, len(tasks))
        for index, result in self.each(function, tasks):
            results[index] = result
            progress(stage, len(results), len(tasks))
        return [results[index] for index in range(len(tasks))]

    def in_order(self, function: Callable[..., T], shared: Any, tasks: Iterable[tuple]) -> Iterator[T]:
        """Yield `function(shared, *task)` for each task, of which only some are in memory at once.

        For a cluster, `shared` is bytes, which are sent once.
        """
        if self.scheduler:
            from dem.learners.workers.cluster import in_order_on_cluster

            yield from in_order_on_cluster(
                self.scheduler, partial(_limited, self.threads, function), shared, tasks
            )
            return
        size = 1 if self._processes == 1 else max(_ROUND, 4 * self._processes)
        for at_once in grouped(tasks, lambda _: 1, size):
            early: dict[int, T] = {}
            due = 0
            with closing(self.each(function, [(shared, *task) for task in at_once])) as results:
                for index, result in results:
                    early[index] = result
                    while due in early:
                        yield early.pop(due)
                        due += 1


def _limited(threads: int, function: Callable[..., T], *arguments: Any) -> T:
    import scipy.linalg  # noqa: F401  (its BLAS can be limited only once it is loaded)

    if torch := sys.modules.get("torch"):
        torch.set_num_threads(threads)
    with threadpool_limits(threads):
        return function(*arguments)
