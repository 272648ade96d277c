"""Ba-BNN (Li et al., 2021), and the plain pointer network that is left when its additions are off."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy

from dem.learners import tagset
from dem.learners.neural import chunks
from dem.learners.neural.batches import Batch
from dem.learners.neural.chunks import Chunk
from dem.learners.neural.network import BiLstm, Dropout, Lstm, Network, Reader, Task
from dem.learners.neural.pointer_layers import BoundaryClassifier, ChunkClassifier, Pointer
from dem.learners.prediction import Prediction

_UNTRAINED = -100


@dataclass(frozen=True)
class Design:
    """By default, the plain pointer network."""

    hidden: int
    dropout: float
    longest: int  # chunk, in words
    alpha: float = 0.5
    strategy: str = "naive"
    bidirectional: bool = False
    boundary_classifier: bool = False
    chunk_lstm: bool = False
    retraining: bool = False
    theta: float = 0.0


class Reading(NamedTuple):
    """One row a token."""

    states: Tensor
    right: Tensor  # the pointers' scores
    left: Tensor | None  # last token first
    boundaries: Tensor | None


def has_levelled(scores: Sequence[float], theta: float) -> bool:
    """Whether some epoch bettered development F1 by less than `theta` points, once entities were found."""
    best = np.maximum.accumulate(np.array(scores))
    return bool(((100 * np.diff(best) < theta) & (best[:-1] > 0.1)).any())


class PointerNetwork(Network):
    def __init__(self, inputs: Reader, task: Task, design: Design) -> None:
        super().__init__()
        self.inputs, self.task, self.design = inputs, task, design
        size, longest, dropout = design.hidden, design.longest, design.dropout
        self.encoder, self.dropout = BiLstm(inputs.size, size), Dropout(dropout, by_token=True)
        self.boundaries = BoundaryClassifier(size, dropout) if design.boundary_classifier else None
        fed = inputs.size + size * design.boundary_classifier
        self._joint = design.bidirectional and design.strategy == "cg"
        self.right_decoder = Lstm(fed, size)
        self.right_pointer = Pointer(size, 2 * size if self._joint else size, longest)
        if design.bidirectional:
            self.left_decoder = Lstm(fed, size, backwards=True)
            self.left_pointer = Pointer(size, size, longest)
        self.classifier = ChunkClassifier(size, longest, len(task.types), dropout, design.chunk_lstm)
        self._retraining = False

    def adapt(self, scores: Sequence[float]) -> None:
        self._retraining = self.design.retraining and has_levelled(scores, self.design.theta)

    def forward(self, batch: Batch) -> Reading:
        fed = self.inputs(batch)
        padded = self.dropout(self.encoder(fed, batch.lengths))
        boundaries = left = None
        if self.boundaries is not None:
            features, boundaries = self.boundaries(padded, batch)
            fed = torch.cat([fed, features.float()], -1)
        states = batch.unpadded(padded)
        queries = batch.unpadded(self.dropout(self.right_decoder(fed, batch.lengths)))
        if self.design.bidirectional:
            from_left = batch.unpadded(self.dropout(self.left_decoder(fed, batch.lengths)))
            room = batch.tensor(_room(_turned_offsets(batch)))
            left = self.left_pointer(states.flip(0), from_left.flip(0), room)
            queries = torch.cat([queries, from_left], 1) if self._joint else queries
        right = self.right_pointer(states, queries, batch.tensor(_room(batch.offsets)))
        return Reading(states, right, left, boundaries)

    def loss(self, batch: Batch) -> Tensor:
        reading, tokens = self(batch), len(batch.tokens)
        gold = {
            (offset + start, offset + end): self.task.types.index(label) + 1
            for offset, sentence in zip(batch.offsets.tolist(), batch.sentences, strict=False)
            for start, end, label in sentence.spans
        }
        detection = self._pointer_loss(reading.right, list(gold), batch)
        if reading.left is not None:
            detection = detection + self._pointer_loss(reading.left, chunks.turned(gold, tokens), batch)
        if reading.boundaries is not None:
            is_boundary = np.zeros(tokens, dtype=np.int64)
            is_boundary[[token for start, end in gold for token in (start, end - 1)]] = 1
            detection = detection + cross_entropy(
                reading.boundaries, batch.tensor(is_boundary), reduction="sum"
            )
        examples = dict.fromkeys(self._candidates(reading), 0) | gold if self._retraining else gold
        if not examples:
            return self.design.alpha * detection
        scores = self.classifier(reading.states, list(examples))
        classification = cross_entropy(scores, batch.tensor(list(examples.values())), reduction="sum")
        return self.design.alpha * detection + (1 - self.design.alpha) * classification  # Eq. 7

    def decode(self, batch: Batch) -> Prediction:
        reading, tokens = self(batch), len(batch.tokens)
        candidates = self._candidates(reading)
        chances = dict.fromkeys(candidates, 0.01) | self._chances(reading, batch)
        classes: dict[Chunk, NDArray] = {}
        if chances and self.task.types:
            scores = self.classifier(reading.states, list(chances))
            if not self.design.retraining:
                scores[:, 0] = -torch.inf  # only boundary retraining adds the class O
            classes = dict(zip(chances, _probabilities(scores), strict=True))
        weights = {chunk: chances[chunk] * row[1:] for chunk, row in classes.items()}
        entities = {chunk: weights[chunk] for chunk in candidates if classes and classes[chunk].argmax()}
        if self.o_weight != 1:  # then any chunk stands that is likely enough, not only the decoders' own
            least = self.o_weight / (1 + self.o_weight)
            entities = {chunk: weight for chunk, weight in weights.items() if weight.max() > least}
        confidences = chunks.confidences(weights, tokens, len(self.task.types)).clip(max=1)
        labels = tagset.tag_names(self.task.types)
        return Prediction.from_confidences(batch.offsets, labels, confidences, chunks.tags(entities, tokens))

    def _pointer_loss(self, scores: Tensor, gold: Sequence[Chunk], batch: Batch) -> Tensor:
        lengths = np.zeros(len(scores), dtype=np.int64)
        for start, end in gold:
            lengths[start] = end - start if end - start <= self.design.longest else _UNTRAINED
            lengths[start + 1 : end] = _UNTRAINED  # the decoder skips them
        return cross_entropy(scores, batch.tensor(lengths), reduction="sum", ignore_index=_UNTRAINED)

    def _candidates(self, reading: Reading) -> list[Chunk]:
        right = chunks.follow(_probabilities(reading.right))
        left = [] if reading.left is None else chunks.follow(_probabilities(reading.left))
        return chunks.generate(self.design.strategy, right, chunks.turned(left, len(reading.states)))

    def _chances(self, reading: Reading, batch: Batch) -> dict[Chunk, float]:
        """The probability of each chunk by the right decoder; under SG, the mean of both decoders'."""
        right = chunks.plausible(chunks.chances(_probabilities(reading.right), batch.offsets))
        if reading.left is None or self.design.strategy != "sg":
            return right
        found = chunks.plausible(chunks.chances(_probabilities(reading.left), _turned_offsets(batch)))
        left = dict(zip(chunks.turned(found, len(batch.tokens)), found.values(), strict=True))
        return {chunk: (right.get(chunk, 0) + left.get(chunk, 0)) / 2 for chunk in right | left}


def _probabilities(scores: Tensor) -> NDArray:
    return scores.detach().softmax(1).cpu().numpy()


def _turned_offsets(batch: Batch) -> NDArray:
    return batch.offsets[-1] - batch.offsets[::-1]


def _room(offsets: NDArray) -> NDArray:
    """For each token, how many words its sentence has from it on."""
    return np.repeat(offsets[1:], np.diff(offsets)) - np.arange(offsets[-1])
