"""Tagging a library on a cluster: workers read, tag and write whole books, and the client moves bytes."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dem.books.dispatching import Dispatcher
from dem.books.pipeline import Pipeline
from dem.books.sources.files import BookFile
from dem.books.tagging import STAGE, tagged_passages
from dem.books.writers.output import Output
from dem.corpora.detection import DOCUMENTS
from dem.corpora.errors import DemError
from dem.corpora.grouping import grouped
from dem.corpora.passages import Losses
from dem.learners.workers.pool import Progress, Workers, silent
from dem.models.model import Model

_MANY_BOOKS = 8  # fewer are better shared out in batches
_LARGEST_BOOK = 64 << 20  # bytes; it and its output are held in memory
_BYTES_A_TASK = 1 << 20  # small files share one
_KINDS = (None, "text", "lines", "markdown", "tei", *DOCUMENTS)  # these need no file beside them


class _Order(NamedTuple):
    """All that a worker needs beside the model."""

    books: Sequence[tuple[BookFile, bytes]]
    output_options: Mapping[str, Any]
    pipeline_options: Mapping[str, Any]
    model_name: str
    threads: int


def suits_whole_books(model: Model, workers: Workers, pipeline: Pipeline, output: Output) -> bool:
    """Not with any stage, since each counts over all the books, and may have files of its own."""
    if not workers.scheduler or not model.is_self_contained or pipeline.stages or not output.is_book_by_book:
        return False
    return len(output.files) >= _MANY_BOOKS and all(
        file.kind in _KINDS and file.path and file.path.is_file() and file.size <= _LARGEST_BOOK
        for file in output.files
    )


def write_whole_books(
    model: Model,
    model_name: str,
    workers: Workers,
    device: str,
    pipeline: Pipeline,
    output: Output,
    progress: Progress,
) -> list[str]:
    """As `output.write`. The pipeline, the output and the files get the counts that the workers made."""
    total = sum(file.size for file in output.files)
    output_options = {"to": output.kind, "index": output.index, "by": output.by, "nodes": output.nodes}
    pipeline_options = {"mapping": pipeline.mapping, "min_confidence": pipeline.min_confidence}

    def order(files: list[BookFile]) -> _Order:
        return _Order(
            books=[(file, file.path.read_bytes()) for file in files if file.path],
            output_options=output_options,
            pipeline_options=pipeline_options,
            model_name=model_name,
            threads=workers.threads,
        )

    def contents(results: Iterator[tuple[list[BookFile], Any]]) -> Iterator[bytes]:
        done = 0
        progress(STAGE, 0, total // 1000)
        for files, result in results:
            pipeline.counts.update(dict(result["counts"]))
            output.losses.update(dict(result["losses"]))
            for file, left_out, content in zip(files, result["left_out"], result["contents"], strict=True):
                file.left_out.update(dict(left_out))
                done += file.size
                yield content.tobytes()
            progress(STAGE, done // 1000, total // 1000)

    tasks = grouped(output.files, lambda file: file.size, _BYTES_A_TASK)
    with closing(Dispatcher.of(model, workers, device, total).results(_written, tasks, order)) as results:
        return output.write_contents(contents(results))


def _written(model: Model, order: _Order) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        copies = []
        for number, (file, content) in enumerate(order.books):
            path = Path(folder, str(number), Path(file.name).name)
            path.parent.mkdir()
            path.write_bytes(content)
            copies.append(replace(file, path=path, left_out=Losses()))
        pipeline = Pipeline(model.types, **order.pipeline_options)
        output = Output(
            files=copies, out=f"{folder}/out/", biographies=False, force=False, **order.output_options
        )
        here = Workers(jobs=1, threads=order.threads)
        tagged = tagged_passages(model, copies, here, "auto", silent, resumable=False)
        try:
            output.write(pipeline.books(tagged), pipeline, order.model_name)
        except DemError as error:
            message = str(error)
            for (file, _), copy in zip(order.books, copies, strict=True):
                message = message.replace(str(copy.path), str(file.path))
            raise DemError(message) from None
        return {
            "contents": [np.fromfile(target, np.uint8) for target in output.targets],
            "counts": list(pipeline.counts.items()),
            "losses": list(output.losses.items()),
            "left_out": [list(copy.left_out.items()) for copy in copies],
        }
