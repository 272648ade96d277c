"""Word vectors from a pretrained encoder that is not trained further, computed once a sentence."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from corpora.errors import DemError
from corpora.model import Sentence
from learners.neural.batches import Batch, blocks
from learners.neural.devices import fast_dtype
from learners.neural.encoding_cache import EncodingCache, Tokens
from learners.neural.hub import Pretrained, find_model
from learners.neural.network import Dropout, Reader
from learners.neural.subwords import Subwords

_RECIPE = 1  # raise it when the same model and words come to give other vectors
_WORDS_A_BLOCK = 30_000
_ENCODERS_KEPT = 3  # in memory: the members of one model take turns on each batch of text
_log = logging.getLogger("dem")


def cut_config(model: Pretrained, layer: int) -> Any:
    """The encoder's configuration, ending at `layer`. 0 means two thirds of the way up."""
    config = model.load("AutoConfig")
    if config.is_encoder_decoder or not hasattr(config, "num_hidden_layers"):
        raise DemError(f"{model.name} is not a text encoder such as BERT or RoBERTa.")
    if layer > config.num_hidden_layers:
        raise DemError(f"{model.name} has {config.num_hidden_layers} layers, so it has no layer {layer}.")
    config.num_hidden_layers = layer or round(config.num_hidden_layers * 2 / 3)
    return config


def check_encoder(name: str, layer: int) -> None:
    """A folder is loaded whole, since a copy often lacks a file. The hub is asked for the configuration."""
    model = find_model(name)
    cut_config(model, layer)
    if model.is_local:
        _loaded(model, layer, torch.device("cpu"))


@lru_cache(maxsize=_ENCODERS_KEPT)
def _loaded(model: Pretrained, layer: int, device: torch.device) -> tuple[Subwords, Any]:
    config = cut_config(model, layer)
    with torch.random.fork_rng([]):  # loading draws random numbers, which are not ours to use up
        network = model.network("AutoModel", config=config, dtype=fast_dtype(device))
    return Subwords(model.tokenizer(), config), network.to(device).eval()


@dataclass(frozen=True)
class FrozenEncoder:
    model: Pretrained
    layer: int
    device: torch.device

    @property
    def _cache(self) -> EncodingCache:
        return EncodingCache([_RECIPE, self.model.version, self.layer, str(fast_dtype(self.device))])

    def missing(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        cache, distinct = self._cache, dict.fromkeys(sentence.tokens for sentence in sentences)
        return [Sentence(tokens) for tokens in distinct if tokens and tokens not in cache]

    def encode(self, sentences: Sequence[Sentence]) -> list[NDArray]:
        """Words × features in float16 for each sentence, none empty."""
        cache, distinct = self._cache, dict.fromkeys(sentence.tokens for sentence in sentences)
        found = {tokens: vectors for tokens in distinct if (vectors := cache.get(tokens)) is not None}
        missing = sorted((tokens for tokens in distinct if tokens not in found), key=len)
        done, total = 0, sum(map(len, missing))
        for block in blocks(missing, _WORDS_A_BLOCK):
            fresh = dict(zip(block, self._computed(block), strict=True))
            cache.put(fresh)
            found |= fresh
            done += sum(map(len, block))
            if total > _WORDS_A_BLOCK:
                _log.info(f"{self.model.name}: encoded {done:,} of {total:,} words")
        return [found[sentence.tokens] for sentence in sentences]

    def _computed(self, sentences: Sequence[Tokens]) -> list[NDArray]:
        subwords, network = _loaded(self.model, self.layer, self.device)
        with torch.no_grad():
            rows = subwords.word_rows(sentences, network, self.device)
        largest = float(np.finfo(np.float16).max)
        return [vectors.clamp(-largest, largest).half().cpu().numpy() for vectors in rows]


def sample(sentences: Sequence[Sentence]) -> Sequence[Sentence]:
    """Enough to tell the moments by."""
    return sentences[:: max(1, len(sentences) // 500)]


def moments(encodings: Sequence[NDArray]) -> NDArray:
    """The mean and the standard deviation of each feature."""
    rows = np.concatenate(encodings, dtype=np.float32)
    return np.stack([rows.mean(axis=0), rows.std(axis=0) + 1e-3])


class FrozenWords(Reader):
    """Standardised, since a few of an encoder's features dwarf the others, and mapped to `size`."""

    def __init__(self, moments: NDArray, size: int, dropout: float) -> None:
        super().__init__()
        self.size = size
        self.register_buffer("moments", torch.tensor(moments), persistent=False)
        self.dropout, self.projection = Dropout(dropout), nn.Linear(moments.shape[1], size)

    def forward(self, batch: Batch) -> Tensor:
        mean, deviation = self.get_buffer("moments")
        rows = batch.tensor(np.concatenate(batch.encodings)).float().sub_(mean).div_(deviation)
        return self.projection(self.dropout(batch.padded(rows)))
