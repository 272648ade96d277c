"""The two files of a pretrained Polyglot NER model."""

import tarfile
from pathlib import Path
from typing import Any

import numpy as np

from dem.corpora.errors import DemError
from dem.learners.neural.array_pickles import load_arrays
from dem.learners.neural.vectors import unit_length
from dem.learners.neural.window import WIDTH

TAGS = ("O", "I-PER", "I-LOC", "I-ORG")
MARGINS = ("<PAD>", "<S>", "</S>")
UNKNOWN = "<UNK>"
_LARGEST_BYTES = 1 << 30


def read_model(folder: Path, language: str) -> dict[str, Any]:
    """The words, their vectors at unit length, and each tag's two layers with the bias last."""
    embeddings = folder / "embeddings2" / language / "embeddings_pkl.tar.bz2"
    ner = folder / "ner2" / language / f"{language}_ner.pkl.tar.bz2"
    for path in (embeddings, ner):
        if not path.is_file():
            raise DemError(f"There is no file {path}. docs/neural.md tells how to get Polyglot's files.")
    path = embeddings
    try:
        vocabulary, vectors = _content(path)
        counted = len(vocabulary) == 2 and not isinstance(vocabulary[0], str | bytes)
        words = [
            w.decode() if isinstance(w, bytes) else str(w) for w in (vocabulary[0] if counted else vocabulary)
        ]
        vectors = _numbers(vectors, len(words), -1)
        if missing := {*MARGINS, UNKNOWN}.difference(words):
            raise ValueError(f"its vocabulary lacks {', '.join(sorted(missing))}")
        path = ner
        hidden, output = _content(path)
        hidden = _numbers(hidden, len(TAGS), -1, WIDTH * vectors.shape[1] + 1)
        output = _numbers(output, len(TAGS), hidden.shape[1] + 1)
    except Exception as error:  # a damaged pickle can raise nearly anything
        raise DemError(f"{path} is not a Polyglot model file: {error}".partition("\n")[0]) from None
    return {"words": words, "vectors": unit_length(vectors), "hidden": hidden, "output": output}


def _content(path: Path) -> Any:
    with tarfile.open(path) as archive:
        member = next((member for member in archive if member.isfile()), None)
        file = member and member.size <= _LARGEST_BYTES and archive.extractfile(member)
        if not file:
            raise ValueError("it holds no file of 1 GiB or less")
        return load_arrays(file)


def _numbers(values: Any, *shape: int) -> Any:
    """-1 admits any size."""
    array = np.asarray(values, dtype=np.float32)
    if array.ndim != len(shape) or any(
        size not in (-1, has) for size, has in zip(shape, array.shape, strict=True)
    ):
        raise ValueError(f"an array has the shape {array.shape}, not {shape}".replace("-1", "N"))
    if not np.isfinite(array).all():
        raise ValueError("an array holds values that are not numbers")
    return array
