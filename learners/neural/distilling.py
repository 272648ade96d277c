"""Training a student on an encoder's confidences in unlabelled text. Tagging with it needs no PyTorch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from dem.learners.encoder.head import activations, new_head
from dem.learners.encoder.head_training import WEIGHT_DECAY, rate_at
from dem.learners.encoder.pretrained import EMBEDDINGS, Pretrained, quantised
from dem.learners.encoder.student import Student
from dem.learners.encoder.subwords import Subwords
from dem.learners.neural.devices import mixed_precision

_HIDDEN, _PASSES = 96, 4
_RUN, _RUNS_A_BATCH = 128, 16  # tokens that are taken together
_HEAD_RATE, _OWN_RATE = 0.004, 0.15
_OWN_DROPOUT = 0.15  # so that a subword which the text lacks is still read well


class _Text(NamedTuple):
    ids: NDArray
    starts: NDArray
    clues: NDArray
    shares: NDArray


def distilled(encoder: Pretrained, lessons: Sequence[tuple[Subwords, NDArray]], seed: int) -> Student:
    """`lessons` are texts, with the teacher's confidences (tokens × tags).

    A subword's embedding is a projection of its pretrained one, plus a part of its own that AdaGrad moves.
    """
    text, random = _joined(lessons), np.random.default_rng(seed)
    pretrained = torch.tensor(_standardised(encoder))
    start = new_head(pretrained.shape[1], _HIDDEN, text.shares.shape[1], random)
    head = {name: torch.tensor(values, requires_grad=True) for name, values in start.items()}
    own, squares = torch.zeros(len(pretrained), _HIDDEN), torch.zeros(len(pretrained), 1)
    optimiser = torch.optim.AdamW(
        head.values(), _HEAD_RATE, (0.9, 0.99), weight_decay=WEIGHT_DECAY, fused=True
    )
    batches = _batches(len(text.clues), random)
    for step, firsts in enumerate(batches):
        rate = rate_at(step, len(batches))
        rows = (firsts[:, None] + np.arange(_RUN)).ravel() % len(text.clues)
        counts = text.starts[rows + 1] - text.starts[rows]
        offsets = counts.cumsum() - counts
        ids = text.ids[np.arange(counts.sum()) + np.repeat(text.starts[rows] - offsets, counts)]
        used, places = map(torch.tensor, np.unique(ids, return_inverse=True))

        moving = own[used].requires_grad_()
        kept = torch.tensor(random.random((len(used), 1)) > _OWN_DROPOUT)
        table = pretrained[used] @ head["projection"] + moving * kept
        means = functional.embedding_bag(places, table, torch.tensor(offsets), mode="mean")
        with mixed_precision(means.device):
            scores, _, _ = activations(head, means, torch.tensor(text.clues[rows]).float())
        functional.cross_entropy(scores.float(), torch.tensor(text.shares[rows]).float()).backward()

        optimiser.param_groups[0]["lr"] = _HEAD_RATE * rate
        optimiser.step()
        optimiser.zero_grad()
        assert moving.grad is not None
        squares[used] += moving.grad.square().mean(1, keepdim=True)
        own[used] -= _OWN_RATE * rate * moving.grad / (squares[used].sqrt() + 1e-6)
    embeddings = (pretrained @ head.pop("projection") + own).detach().numpy()
    return Student(
        {name: weight.detach().numpy() for name, weight in head.items()}, *quantised(embeddings, 127)
    )


def _joined(lessons: Sequence[tuple[Subwords, NDArray]]) -> _Text:
    counts = np.concatenate([np.diff(text.starts) for text, _ in lessons])
    return _Text(
        np.concatenate([text.ids for text, _ in lessons]),
        np.append(0, counts.cumsum()),
        np.concatenate([text.clues.astype(bool) for text, _ in lessons]),
        np.concatenate([shares for _, shares in lessons]),
    )


def _standardised(encoder: Pretrained) -> NDArray:
    table = encoder.weight(EMBEDDINGS)
    table = (table - table.mean(1, keepdims=True)) / (table.std(1, keepdims=True) + 1e-6)
    table *= encoder.weight("embeddings.norm.weight")
    table -= table.mean(0)
    return table / table.std()


def _batches(tokens: int, random: np.random.Generator) -> NDArray:
    """Batches × the first token of each run. Each pass cuts the text in other places."""
    passes = [random.permutation(np.arange(0, tokens, _RUN) + random.integers(_RUN)) for _ in range(_PASSES)]
    firsts = np.concatenate(passes)
    return np.resize(firsts, (-(-len(firsts) // _RUNS_A_BATCH), _RUNS_A_BATCH))
