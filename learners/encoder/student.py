"""A small network that imitates a fitted encoder: a head of convolutions over subword embeddings."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dem.learners.encoder.running import HeadRunner
from dem.learners.encoder.subwords import Subwords


@dataclass(frozen=True, eq=False, repr=False)
class Student:
    head: Mapping[str, NDArray]
    embeddings: NDArray  # in 8 bits
    scales: NDArray  # of their rows

    @cached_property
    def _table(self) -> NDArray:
        return self.embeddings * self.scales[:, None]

    @cached_property
    def _runner(self) -> HeadRunner:
        return HeadRunner(self.head)

    def scores(self, text: Subwords) -> NDArray:
        counts = np.diff(text.starts)
        shares = 1 / np.repeat(counts, counts).astype(np.float32)
        means = sparse.csr_matrix((shares, text.ids, text.starts), (len(counts), len(self.embeddings)))
        return self._runner.scores(means @ self._table, text.clues)

    def state(self) -> dict[str, Any]:
        return {"head": self.head, "embeddings": self.embeddings, "scales": self.scales}

    def __getstate__(self) -> dict[str, Any]:
        """ONNX Runtime's session can't be pickled or copied, so a copy makes its own."""
        return self.state()
