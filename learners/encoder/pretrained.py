"""A pretrained encoder's files: a Hugging Face folder of ModernBERT's architecture, perhaps in 8 bits."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dem.corpora.errors import DemError

SHIPPED = Path(__file__).with_name("model")
EMBEDDINGS = "embeddings.tok_embeddings.weight"
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_SCALE = ".scale"  # beside a matrix of 8-bit numbers: what to multiply each row by


@dataclass(frozen=True, eq=False)
class Pretrained:
    config: Mapping[str, Any]
    tokenizer: str  # JSON
    weights: Mapping[str, NDArray]  # as they are stored

    def weight(self, name: str) -> NDArray:
        values = self.weights[name].astype(np.float32)
        is_8_bit = self.weights[name].dtype == np.int8
        return values * self.weights[name + _SCALE][:, None] if is_8_bit else values

    @property
    def names(self) -> list[str]:
        return [name for name in self.weights if not name.endswith(_SCALE)]

    @property
    def state_size(self) -> int:
        """Of all its hidden states side by side."""
        return self.config["hidden_size"] * (self.config["num_hidden_layers"] + 1)

    def changed(self, weights: Mapping[str, NDArray]) -> "Pretrained":
        return Pretrained(self.config, self.tokenizer, {**self.weights, **weights})

    def in_8_bits(self) -> "Pretrained":
        stored = {}
        for name in self.names:
            stored[name] = self.weight(name)
            if stored[name].ndim == 2:
                stored[name], stored[name + _SCALE] = quantised(stored[name], 127)
        return Pretrained(self.config, self.tokenizer, stored)

    def save(self, folder: Path) -> None:
        from safetensors.numpy import save

        compact = json.dumps(json.loads(self.tokenizer), ensure_ascii=False, separators=(",", ":"))
        contents = (json.dumps(self.config, indent=2).encode(), compact.encode(), save(dict(self.weights)))
        for name, content in zip(_FILES, contents, strict=True):
            (folder / name).write_bytes(content)


def quantised(matrix: NDArray, most: int) -> tuple[NDArray, NDArray]:
    """Whole numbers up to `most`, and each row's scale."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-8) / most
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)


def read_pretrained(folder: Path) -> Pretrained:
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        raise DemError(
            f"{folder} is not an encoder's folder, as dem pretrain writes it: it has no {missing[0]}."
        )
    try:
        config = json.loads((folder / "config.json").read_bytes())
        is_ours = config["model_type"] == "modernbert" and config["global_attn_every_n_layers"] == 1
        weights = load_file(folder / "model.safetensors") if is_ours else {}
    except (ValueError, KeyError, TypeError, SafetensorError) as error:
        raise DemError(f"The encoder in {folder} can't be read: {error}.") from None
    if EMBEDDINGS not in weights or any(name.endswith(".bias") for name in weights):
        raise DemError(
            f"{folder} is not of the kind that dem pretrain makes. The learner transformer runs others."
        )
    return Pretrained(config, (folder / "tokenizer.json").read_text(encoding="utf-8"), weights)


@cache
def shipped() -> Pretrained:
    return read_pretrained(SHIPPED)
