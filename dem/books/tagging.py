"""Tagging many files in bounded memory, here or on workers. The batches, and so the tags, are the same."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from dem.books.dispatching import Dispatcher
from dem.books.sources.files import BookFile
from dem.corpora.grouping import grouped
from dem.corpora.passages import Passage
from dem.learners.workers.pool import Progress, Workers
from dem.models.finding import GROUP_WORDS, batches, find, rough_words, with_entities
from dem.models.model import Model

STAGE = "Tagging, in kB"

_Task = list[tuple[BookFile, list[Passage]]]  # batches of passages. Those of small files share a task


def tagged_passages(
    model: Model,
    files: Sequence[BookFile],
    workers: Workers,
    device: str,
    progress: Progress,
    resumable: bool = True,
) -> Generator[tuple[BookFile, Passage], None, None]:
    """Every passage in order, with its entities. Each file gives at least one."""
    total, done = sum(file.size for file in files), 0
    dispatcher = Dispatcher.of(model, workers, device, total, resumable)
    tasks = grouped(_batches(model, files), lambda pair: rough_words(pair[1]), GROUP_WORDS)
    progress(STAGE, 0, total // 1000)
    with closing(dispatcher.results(_found_as_arrays, tasks, _bare)) as results:
        for task, found in results:
            for (file, batch), own in zip(task, found, strict=True):
                yield from ((file, passage) for passage in with_entities(batch, own.tolist()))
                done += sum(len(passage.text.encode(errors="replace")) for passage in batch)
            # A pipe has no size, and a file may be smaller than its text.
            progress(STAGE, min(done, total or done) // 1000, (total or done) // 1000)


def _batches(model: Model, files: Sequence[BookFile]) -> Iterator[tuple[BookFile, list[Passage]]]:
    for file in files:
        own = batches(file.passages(model))
        yield file, next(own, [Passage("", source=file.name, offset=0)])
        yield from ((file, batch) for batch in own)


def _bare(task: _Task) -> list[list[Passage]]:
    return [[Passage(one.prose, source=one.source, edges=one.edges) for one in batch] for _, batch in task]


def _found_as_arrays(model: Model, group: Sequence[Sequence[Passage]]) -> list[NDArray]:
    """Arrays are quick to send and to store. Their fields are those of `Found`."""
    fields = f"i8,i8,i8,U{max(map(len, model.types))},f8"
    return [np.array(found, fields) for found in find(model, group)]
