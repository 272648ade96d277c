"""A linear-chain conditional random field: trained by CRFsuite, applied from its weights."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import numpy as np
from numpy.typing import NDArray

from dem.corpora.errors import DemError
from dem.corpora.model import Sentence
from dem.learners import chain
from dem.learners.featured import FeaturedLearner
from dem.learners.prediction import Prediction
from dem.learners.settings import NotNegative, PositiveInt
from dem.learners.tagset import offsets_of

_WORKING_FOLDER = threading.Lock()  # a process has one for all its threads


@dataclass
class CrfLearner(FeaturedLearner):
    """Confidences are forward-backward marginals, and tags the Viterbi path."""

    c1: NotNegative = 0.1
    c2: NotNegative = 0.1
    iterations: PositiveInt = 50

    def _fit(self, sentences: Sequence[Sentence], gold: NDArray) -> None:
        from sklearn_crfsuite import CRF

        # CRFsuite sees numbers only, since it mangles some characters in names.
        present, gold = np.unique(gold, return_inverse=True)
        names = np.arange(self.space_.size).astype(bytes).astype(object)
        table = self.space_.table(sentences)
        bounds = [(start, end) for start, end in pairwise(offsets_of(sentences)) if end > start]
        with _model_file() as file:
            crf = CRF(
                c1=self.c1,
                c2=self.c2,
                max_iterations=self.iterations,
                all_possible_transitions=True,
                model_filename=str(file),
            )
            crf.fit(
                (names[table[start:end]].tolist() for start, end in bounds),
                (gold[start:end].astype(str).tolist() for start, end in bounds),
            )
            _require_whole(file)
            self.weights_ = _filled((self.space_.size, len(present)), crf.state_features_)
            self.transitions_ = _filled((len(present), len(present)), crf.transition_features_)
        self.labels_ = [self.labels_[index] for index in present]

    def predict(self, sentences: Sequence[Sentence]) -> Prediction:
        offsets = offsets_of(sentences)
        scores = self.space_.matrix(sentences) @ self.weights_
        marginals = chain.marginals(scores, self.transitions_, offsets)
        path = chain.viterbi(scores, self.transitions_, offsets)
        return Prediction.from_confidences(offsets, self.labels_, marginals, path)


@contextmanager
def _model_file() -> Iterator[Path]:
    """On Windows CRFsuite opens ASCII paths only, and the temporary folder bears the user's name."""
    with TemporaryDirectory() as folder:
        if folder.isascii():
            yield Path(folder, "crf")
        else:
            with _WORKING_FOLDER, chdir(folder):
                yield Path("crf")


def _require_whole(model: Path) -> None:
    """CRFsuite ignores failed writes, and then crashes on its own file. The header states its size."""
    content = model.read_bytes() if model.exists() else b""
    if content[:4] != b"lCRF" or int.from_bytes(content[4:8], "little") != len(content):
        raise DemError(f"CRFsuite could not write its model in {gettempdir()}: the disk may be full.")


def _filled(shape: tuple[int, int], weights: dict[tuple[str, str], float]) -> NDArray:
    array = np.zeros(shape, dtype=np.float32)
    for (row, column), weight in weights.items():
        array[int(row), int(column)] = weight
    return array
