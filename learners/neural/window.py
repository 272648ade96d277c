"""Polyglot's architecture: for each label, a small network over a window of five word vectors."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid, one_hot

from learners.neural.batches import Batch
from learners.neural.network import Dropout, Network, Reader, Task
from learners.neural.words import WordLearner, Words
from learners.prediction import Prediction

WIDTH = 5


class WindowTagger(Network):
    def __init__(self, words: Reader, task: Task, hidden: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.words, self.task, self.dropout = words, task, Dropout(dropout)
        labels = len(task.labels)
        self.margins = nn.Parameter(torch.zeros(3, words.size))  # <PAD>, <S>, </S>
        self.hidden = nn.Linear(WIDTH * words.size, labels * hidden)
        self.output = nn.Parameter(torch.randn(labels, hidden) * hidden**-0.5)
        self.bias = nn.Parameter(torch.zeros(labels))

    def forward(self, batch: Batch) -> Tensor:
        """Tokens × labels, before the sigmoid."""
        words = self.dropout(self.words(batch))
        width = words.shape[1]
        places = torch.arange(-2, width + 2, device=batch.device).expand(len(words), -1)
        margin = (places == -1) + 2 * (places == batch.lengths[:, None])
        is_word = (places >= 0) & (places < batch.lengths[:, None])
        margins = self.margins.index_select(0, margin.flatten()).unflatten(0, margin.shape)
        line = torch.where(is_word[..., None], nn.functional.pad(words, (0, 0, 2, 2)), margins)
        windows = batch.unpadded(torch.cat([line[:, i : i + width] for i in range(WIDTH)], -1))
        return (self.hidden(windows).tanh().unflatten(1, self.output.shape) * self.output).sum(-1) + self.bias

    def loss(self, batch: Batch) -> Tensor:
        targets = one_hot(self.task.targets(batch), len(self.bias)).float()
        return binary_cross_entropy_with_logits(self(batch), targets, reduction="sum")

    def confidences(self, batch: Batch) -> Tensor:
        """The sigmoids, divided by their sum."""
        return logsigmoid(self(batch)).softmax(1)

    def decode(self, batch: Batch) -> Prediction:
        return Prediction.from_confidences(
            batch.offsets, self.task.labels, self.confidences(batch).cpu().numpy()
        )


@dataclass(kw_only=True)
class WindowLearner(WordLearner):
    name = "window"

    hidden: int = 64
    word_size: int = 64
    dropout: float = 0.2
    learning_rate: float = 0.002
    patience: int = 3

    def validate(self) -> None:
        super().validate()
        self._require_positive("hidden")

    def _build(self, task: Task) -> Network:
        return WindowTagger(Words(self.lexicon_), task, self.hidden, self.dropout)
