"""The input of all the LSTM learners: word, character and case embeddings, and any encoder's vectors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np
import torch
from annotated_types import Ge
from numpy.typing import NDArray
from torch import Tensor, nn

from dem.corpora.arabic.spelling import undiacritised
from dem.corpora.model import Sentence
from dem.learners.neural import frozen
from dem.learners.neural.batches import Batch
from dem.learners.neural.devices import device_here
from dem.learners.neural.hub import find_model
from dem.learners.neural.network import BiLstm, Dropout, Reader
from dem.learners.neural.words import WordLearner, Words
from dem.learners.settings import Count, PositiveInt

_CASES = (str.isupper, lambda word: word[:1].isupper(), str.islower, str.isdigit, lambda word: True)
_LETTERS_AN_END = 8  # a longer word is read without its middle


@dataclass(kw_only=True)
class LstmLearner(WordLearner):
    file_settings = ("vectors", "encoder")

    hidden: Annotated[int, Ge(4)] = 400
    character_size: Annotated[int, Ge(2)] = 50
    case_size: PositiveInt = 25
    encoder: str = ""
    layer: Count = 0

    def validate(self) -> None:
        super().validate()
        if self.encoder:
            frozen.check_encoder(self.encoder, self.layer)

    def outside_version(self) -> str:
        return find_model(self.encoder).version if self.encoder else ""

    def _prepare(self, sentences: Sequence[Sentence]) -> None:
        super()._prepare(sentences)
        counts = Counter(undiacritised("".join(token for s in sentences for token in s.tokens)))
        self.characters_ = [character for character, count in counts.items() if count > 1]
        if self.encoder:
            self.version_ = find_model(self.encoder).version
            self.moments_ = frozen.moments(self._encodings(frozen.sample(sentences)))

    def sentence_encoder(self) -> frozen.FrozenEncoder | None:
        if not self.encoder:
            return None
        model = find_model(self.encoder, getattr(self, "version_", None))
        return frozen.FrozenEncoder(model, self.layer, device_here(self.device))

    def _inputs(self) -> Reader:
        readers = [Words(self.lexicon_), Spelling(self.characters_, self.character_size, self.case_size)]
        if self.encoder:
            readers.append(frozen.FrozenWords(self.moments_, self.hidden, self.dropout / 2))
        return Joined(readers, self.dropout)


class Spelling(Reader):
    """A BiLSTM over a word's characters, and the embedding of its case. Each distinct word is read once."""

    def __init__(self, characters: Sequence[str], character_size: int, case_size: int) -> None:
        super().__init__()
        self.size = character_size + case_size
        self._ids = {character: row for row, character in enumerate(characters, 1)}
        self._spelled = lru_cache(maxsize=1 << 17)(self._spell)
        self.characters = nn.Embedding(len(characters) + 1, character_size)
        self.lstm = BiLstm(character_size, character_size)
        self.cases = nn.Embedding(len(_CASES), case_size)
        self.cases.weight.data *= 0.5

    def _spell(self, word: str) -> NDArray:
        """The word's case, its length and its characters."""
        plain = undiacritised(word)
        letters = plain[:_LETTERS_AN_END] + plain[_LETTERS_AN_END:][-_LETTERS_AN_END:]
        row = np.zeros(2 + 2 * _LETTERS_AN_END, dtype=np.int64)
        row[:2] = next(case for case, holds in enumerate(_CASES) if holds(plain)), max(1, len(letters))
        row[2 : 2 + len(letters)] = [self._ids.get(letter, 0) for letter in letters]
        return row

    def forward(self, batch: Batch) -> Tensor:
        distinct: dict[str, int] = {}
        owners = [distinct.setdefault(token, len(distinct)) for token in batch.tokens]
        table = np.stack(list(map(self._spelled, distinct)))
        cases, lengths, letters = batch.tensor(table[:, : 2 + table[:, 1].max()]).tensor_split([1, 2], 1)
        read = self.lstm.summary(self.characters(letters), lengths[:, 0]).float()
        return batch.padded(
            torch.cat([read, self.cases(cases[:, 0])], 1).index_select(0, batch.tensor(owners))
        )


class Joined(Reader):
    def __init__(self, readers: Sequence[Reader], dropout: float) -> None:
        super().__init__()
        self.readers, self.size = nn.ModuleList(readers), sum(reader.size for reader in readers)
        self.dropout = Dropout(dropout)

    def forward(self, batch: Batch) -> Tensor:
        return self.dropout(torch.cat([reader(batch).float() for reader in self.readers], -1))
