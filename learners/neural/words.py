"""The embedding of a word: its pretrained vector, or a learned one where the vectors file has none."""

import logging
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from dem.corpora.arabic.spelling import normalise
from dem.corpora.model import Sentence
from dem.learners.neural.batches import Batch
from dem.learners.neural.learner import NeuralLearner
from dem.learners.neural.network import Reader
from dem.learners.neural.vectors import forms, read_vectors, unit_length
from dem.learners.settings import PositiveInt

_SPREAD = 0.5  # of each feature; about GloVe's
_PRETRAINED, _UNKNOWN, _FIRST_LEARNED = range(3)
_log = logging.getLogger("dem")


@dataclass(kw_only=True)
class WordLearner(NeuralLearner):
    """A learner that reads word embeddings."""

    file_settings: ClassVar[tuple[str, ...]] = ("vectors",)

    vectors: str = ""
    vocabulary: PositiveInt = 100_000
    word_size: PositiveInt = 100  # without `vectors`

    def validate(self) -> None:
        super().validate()
        if self.vectors:
            read_vectors(Path(self.vectors).expanduser(), 100)

    def _prepare(self, sentences: Sequence[Sentence]) -> None:
        counts = Counter(token for sentence in sentences for token in sentence.tokens)
        words: list[str] = []
        table = np.zeros((0, self.word_size))
        if self.vectors:
            wanted = {form for word in counts for form in forms(word)}
            words, table = read_vectors(Path(self.vectors).expanduser(), self.vocabulary, wanted)
            table = unit_length(table - table.mean(axis=0))
        known = set(words)
        missing = Counter[str]()
        for word, count in counts.items():
            if known.isdisjoint(forms(word)):
                missing[_learned_form(word)] += count
        if self.vectors:
            _log.info(f"{self.name}: {1 - missing.total() / counts.total():.0%} of tokens have a vector")
        learned = {word: count for word, count in missing.items() if count > 1}
        self.lexicon_ = {
            "words": words,
            "vectors": table.astype(np.float16),
            "learned": list(learned),
            "counts": np.array(list(learned.values()), dtype=np.int64),
        }


def _learned_form(word: str) -> str:
    return re.sub(r"\d", "0", normalise(word))


class Words(Reader):
    def __init__(self, lexicon: Mapping[str, Any]) -> None:
        super().__init__()
        self.size = lexicon["vectors"].shape[1]
        self._pretrained = {word: row for row, word in enumerate(lexicon["words"], 1)}
        self._learned = {word: row for row, word in enumerate(lexicon["learned"], _FIRST_LEARNED)}
        self._rows = lru_cache(maxsize=1 << 18)(self._look_up)
        table = np.pad(lexicon["vectors"], [(1, 0), (0, 0)])
        self.register_buffer("table", torch.tensor(table), persistent=False)
        # Rare words pass for unknown ones now and then, so that the network learns what to do with those.
        rarity = np.concatenate([np.zeros(_FIRST_LEARNED), 1 / (1 + lexicon["counts"])])
        self.register_buffer("rarity", torch.tensor(rarity, dtype=torch.float32), persistent=False)
        self.learned = nn.Embedding(len(rarity), self.size, padding_idx=_PRETRAINED)
        self.learned.weight.data *= 0.1

    def _look_up(self, word: str) -> tuple[int, int]:
        row = next(filter(None, map(self._pretrained.get, forms(word))), 0) if self._pretrained else 0
        return row, _PRETRAINED if row else self._learned.get(_learned_form(word), _UNKNOWN)

    def rows(self, batch: Batch) -> Tensor:
        pretrained, learned = batch.tensor(np.array(list(map(self._rows, batch.tokens)))).T
        if self.training:
            hidden = torch.rand(len(learned), device=batch.device) < self.get_buffer("rarity")[learned]
            learned = learned.masked_fill(hidden, _UNKNOWN)
        return self.get_buffer("table")[pretrained].float() * (_SPREAD * self.size**0.5) + self.learned(
            learned
        )

    def forward(self, batch: Batch) -> Tensor:
        return batch.padded(self.rows(batch))
