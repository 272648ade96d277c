"""Making a small encoder from unlabelled text, by the recipe in the shipped encoder's card."""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer, models, trainers
from torch import nn

from dem.corpora.errors import DemError
from dem.learners.encoder.pretrained import Pretrained, shipped
from dem.learners.encoder.subwords import END, MASK, SPECIAL_TOKENS, START, UNKNOWN, WINDOW, spelled
from dem.learners.neural.devices import choose_device, mixed_precision
from dem.learners.neural.hub import quiet_transformers

LEAST_WORDS = 1000
_CHOSEN_WORDS, _MASKED_SUBWORDS = 0.24, 0.85
_RATE, _WARM_UP, _FALLING = 0.002, 300, 0.6
_WORDS_A_LINE = 1000
_log = logging.getLogger("dem")


@dataclass(frozen=True)
class Recipe:
    vocabulary: int
    passes: float
    windows: int  # in a batch
    seed: int
    device: str


def pretrained(paragraphs: Iterable[Sequence[str]], **settings: Any) -> tuple[Pretrained, int, list[float]]:
    """The encoder, the number of words that it read, and the loss at each step."""
    recipe = Recipe(**settings)
    device = choose_device(recipe.device)
    lines = list(_lines(paragraphs))
    words = sum(line.count(" ") + 1 for line in lines)
    if words < LEAST_WORDS:
        raise DemError(f"That is too little text: {words:,} words, where the least is {LEAST_WORDS:,}.")
    tokenizer = _tokenizer(lines, recipe.vocabulary)
    ids = np.concatenate(
        [np.array(tokenizer.encode(line, add_special_tokens=False).ids, np.int32) for line in lines]
    )
    vocabulary = tokenizer.get_vocab()
    opens_word = np.array([piece.startswith("▁") for piece in sorted(vocabulary, key=vocabulary.__getitem__)])
    config = {**shipped().config, "vocab_size": len(vocabulary), "layers_without_outliers": []}
    with quiet_transformers() as transformers, torch.random.fork_rng(devices=[]):
        torch.manual_seed(recipe.seed)
        network = _MaskedWords(transformers.ModernBertModel(transformers.ModernBertConfig(**config)).float())
    losses = _train(network.to(device), ids, opens_word, recipe, device)
    weights = {name: w.cpu().numpy().astype(np.float16) for name, w in network.encoder.state_dict().items()}
    return Pretrained(config, tokenizer.to_str(), weights), words, losses


def _lines(paragraphs: Iterable[Sequence[str]]) -> Iterator[str]:
    """Only words, and the marks that part clauses and sentences."""
    line: list[str] = []
    for tokens in paragraphs:
        line += [
            word for word in map(spelled, tokens) if word[:1].isalpha() or word in (".", ":", ",", "،", "؛")
        ]
        while len(line) >= _WORDS_A_LINE:
            yield " ".join(line[:_WORDS_A_LINE])
            del line[:_WORDS_A_LINE]
    if line:
        yield " ".join(line)


def _tokenizer(lines: Sequence[str], size: int) -> Tokenizer:
    """With the shipped one's rules for spelling, and a vocabulary of its own."""
    tokenizer = Tokenizer.from_str(shipped().tokenizer)
    tokenizer.model = models.BPE(unk_token=SPECIAL_TOKENS[UNKNOWN])
    trainer = trainers.BpeTrainer(
        vocab_size=size, min_frequency=2, special_tokens=list(SPECIAL_TOKENS), show_progress=False
    )
    tokenizer.train_from_iterator(lines[::3] if len(lines) > 10_000 else lines, trainer)
    return tokenizer


class _MaskedWords(nn.Module):
    """The encoder under a head that guesses masked subwords. The head is not kept."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder = encoder
        self.head = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.LayerNorm(width))
        self.bias = nn.Parameter(torch.zeros(encoder.config.vocab_size))

    def forward(self, shown: torch.Tensor, chosen: torch.Tensor) -> torch.Tensor:
        states = self.encoder(input_ids=shown).last_hidden_state[chosen]
        return nn.functional.linear(
            self.head(states), self.encoder.embeddings.tok_embeddings.weight, self.bias
        )


def _train(
    network: _MaskedWords, ids: NDArray, opens_word: NDArray, recipe: Recipe, device: torch.device
) -> list[float]:
    random = np.random.default_rng(recipe.seed)
    # A small text gets smaller batches, so that it still has steps enough to learn in.
    windows = int(np.clip(len(ids) // (WINDOW * 600), min(8, recipe.windows), recipe.windows))
    steps = max(1, round(recipe.passes * len(ids) / (windows * WINDOW)))
    groups = [
        {"params": [weight for weight in network.parameters() if weight.ndim > 1], "weight_decay": 0.05},
        {"params": [weight for weight in network.parameters() if weight.ndim == 1], "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, lr=_RATE, betas=(0.9, 0.98), fused=True)
    warm_up = min(_WARM_UP, 1 + steps // 10)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm_up, 1, (steps - step) / (_FALLING * steps))
    )
    losses, began, reported = [], time.monotonic(), 0.0
    for step in range(1, steps + 1):
        shown, chosen, wanted = (
            torch.as_tensor(a, device=device) for a in _batch(ids, opens_word, windows, random)
        )
        with mixed_precision(device):
            loss = nn.functional.cross_entropy(network(shown, chosen), wanted)
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if (spent := time.monotonic() - began) > reported + 30:
            reported, left = spent, spent * (steps - step) / step / 60
            _log.info(
                f"pretrain: step {step:,} of {steps:,}, loss {losses[-1]:.2f}, about {left:,.0f} minutes left"
            )
    return losses


def _batch(
    ids: NDArray, opens_word: NDArray, windows: int, random: np.random.Generator
) -> tuple[NDArray, ...]:
    """The subwords as shown, which of them belong to chosen words, and what those really are."""
    real = ids[random.integers(len(ids) - WINDOW, size=(windows, 1)) + np.arange(WINDOW)].astype(np.int64)
    word_of = opens_word[real].cumsum(axis=1)
    chosen = np.take_along_axis(random.random((windows, WINDOW + 1)) < _CHOSEN_WORDS, word_of, axis=1)
    shown = np.where(chosen & (random.random(real.shape) < _MASKED_SUBWORDS), MASK, real)
    edges = ((0, 0), (1, 1))
    return np.pad(shown, edges, constant_values=((0, 0), (START, END))), np.pad(chosen, edges), real[chosen]
