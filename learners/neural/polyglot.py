"""Polyglot's pretrained NER models (Al-Rfou et al., 2015), run from the user's own copy of the files."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from numpy.typing import NDArray
from torch import Tensor

from dem.corpora.errors import DemError
from dem.corpora.model import Corpus, Sentence
from dem.learners.base import Learner
from dem.learners.neural.batches import Batch
from dem.learners.neural.devices import choose_device, device_here
from dem.learners.neural.learner import in_blocks
from dem.learners.neural.network import Reader
from dem.learners.neural.polyglot_files import MARGINS, TAGS, UNKNOWN, read_model
from dem.learners.neural.renaming import read_label_map, renamed, types_of
from dem.learners.neural.window import WindowTagger
from dem.learners.prediction import Prediction


@dataclass(kw_only=True)
class PolyglotLearner(Learner):
    """Learns nothing from the corpus but the names of its types."""

    file_settings = ("folder",)

    folder: str = ""
    language: str = "ar"
    labels: Any = None
    device: str = "auto"

    def validate(self) -> None:
        self._read()

    def fit(self, corpus: Corpus) -> Self:
        return self.restore(self._read() | {"tags": renamed(TAGS, self.labels, corpus.types, "polyglot")})

    def predict(self, sentences: Sequence[Sentence]) -> Prediction:
        device = device_here(self.device)
        return in_blocks(
            sentences, types_of(self._state["tags"]), lambda s: self._network.tag(Batch(s, [], device))
        )

    def state(self) -> dict[str, Any]:
        return self._state

    def restore(self, state: Mapping[str, Any]) -> Self:
        self._state = dict(state)
        words = _Vocabulary(state["words"], state["vectors"])
        hidden, output = torch.tensor(state["hidden"]), torch.tensor(state["output"])
        self._network = WindowTagger(words, state["tags"], hidden.shape[1])
        weights = {
            "margins": words.get_buffer("table")[[words.row(margin) for margin in MARGINS]],
            "hidden.weight": hidden[..., :-1].flatten(0, 1),
            "hidden.bias": hidden[..., -1].flatten(),
            "output": output[:, :-1],
            "bias": output[:, -1],
        }
        self._network.load_state_dict(weights)
        self._network.to(device_here(self.device))
        return self

    def _read(self) -> dict[str, Any]:
        choose_device(self.device)
        read_label_map(self.labels, TAGS, "polyglot")
        if not self.folder:
            raise DemError("polyglot needs its model files: give --set polyglot.folder=FOLDER.")
        return read_model(Path(self.folder).expanduser(), self.language)


def _without_digits(word: str) -> str:
    return re.sub("[0-9]", "#", word)


class _Vocabulary(Reader):
    def __init__(self, words: Sequence[str], vectors: NDArray) -> None:
        super().__init__()
        self.size = vectors.shape[1]
        self.register_buffer("table", torch.tensor(vectors), persistent=False)
        self._rows = {word: row for row, word in enumerate(words)}
        self._caseless = {word.lower(): row for word, row in reversed(self._rows.items())}
        self._digitless = {_without_digits(word): row for word, row in reversed(self._rows.items())}

    def row(self, word: str) -> int:
        """The word, or the first to differ from it in case alone; then with # or others for its digits."""
        for form in (word, _without_digits(word)):
            row = self._rows.get(form, self._caseless.get(form.lower()))
            if row is not None:
                return row
        return self._digitless.get(form, self._rows[UNKNOWN])

    def forward(self, batch: Batch) -> Tensor:
        return batch.padded(self.get_buffer("table")[batch.tensor(list(map(self.row, batch.tokens)))])
