"""Tasks on a Dask cluster. Each carries its data and returns its result, so no files are shared.

joblib's Dask backend isn't used: it keeps large arguments on the workers alone, and a task whose
arguments died with a worker can't be run again.
"""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from dem.corpora.errors import DemError
from dem.learners.version import package_version

try:
    import cloudpickle
    from distributed import Client, Future, KilledWorker, as_completed
    from distributed.client import FutureCancelledError
except ImportError:
    raise DemError(
        "A cluster needs the extra dem-ner[cluster]. In a clone of the project: pip install '.[cluster]'"
    ) from None

T = TypeVar("T")
_CONNECT_SECONDS, _FIRST_WORKER_SECONDS = 10, 120
_TASKS_A_THREAD = 2  # sent ahead; more would only fill the scheduler's memory
_TASKS_A_THREAD_IN_ORDER = 6  # more, since a long task holds back the results of those after it


@contextmanager
def _connected(address: str) -> Iterator[Client]:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DemError(f"No Dask scheduler answers at {address} ({error}).") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise DemError(f"The scheduler at {address} has no workers.") from None
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            yield client
        except (KilledWorker, FutureCancelledError) as error:
            raise DemError(f"The cluster could not finish the work: {error}") from None


def _submit(client: Client, function: Callable[..., Any], task: tuple, *shared: Future) -> Future:
    # As bytes, so that Dask doesn't search a whole corpus for its own objects.
    return client.submit(
        _run, package_version("*.py"), cloudpickle.dumps((function, task)), *shared, pure=False
    )


def _threads(client: Client) -> int:
    return max(1, sum(client.nthreads().values()))


def _run(version: str, call: bytes, *shared: bytes) -> Any:
    if version != package_version("*.py"):
        raise DemError("A worker has another version of dem-ner than this machine. Install the same on all.")
    try:
        function, task = cloudpickle.loads(call)
    except ImportError as error:
        raise DemError(f"A worker lacks the module {error.name}. Install it on all of them.") from None
    try:
        return function(*shared, *task)
    except DemError as error:
        error.__context__ = error.__cause__ = None  # Dask loses the type if one of these can't be pickled
        raise


def each_on_cluster(
    address: str, function: Callable[..., T], tasks: Sequence[tuple]
) -> Iterator[tuple[int, T]]:
    """Yield each task's index and result as they finish. A lost worker's tasks go to the others."""
    with _connected(address) as client:
        waiting, running = enumerate(tasks), as_completed(loop=client.loop)
        indices: dict[Any, int] = {}

        def send_more() -> None:
            room = _TASKS_A_THREAD * _threads(client) - len(indices)
            for index, task in islice(waiting, max(room, 0)):
                future = _submit(client, function, task)
                indices[future.key] = index
                running.add(future)

        send_more()
        for future in running:
            yield indices.pop(future.key), future.result()
            send_more()


def in_order_on_cluster(
    address: str, function: Callable[..., T], shared: bytes, tasks: Iterable[tuple]
) -> Iterator[T]:
    """Yield `function(shared, *task)` for each task."""
    with _connected(address) as client:
        # As a task and not scattered, so that the scheduler can make it again if its workers are lost.
        sent_once = client.submit(bytes, shared, pure=False)
        running = deque[Future]()
        for task in tasks:
            running.append(_submit(client, function, task, sent_once))
            while len(running) > _TASKS_A_THREAD_IN_ORDER * _threads(client) or (
                running and running[0].done()
            ):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
