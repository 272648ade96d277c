"""The parts of Ba-BNN (Li et al., 2021). Equation numbers are the paper's."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from dem.learners.neural.batches import Batch, by_length
from dem.learners.neural.chunks import Chunk
from dem.learners.neural.network import BiLstm, Dropout

_LENGTH_SIZE = 25
_CHUNK_TOKENS_A_PASS = 4096


class BoundaryClassifier(nn.Module):
    def __init__(self, size: int, dropout: float) -> None:
        super().__init__()
        self.lstm, self.output, self.dropout = (
            BiLstm(size, size),
            nn.Linear(size, 2),
            Dropout(dropout, by_token=True),
        )

    def forward(self, states: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """The global boundary features, and each token's scores for being no boundary or one (Eq. 3)."""
        own = self.lstm(states, batch.lengths)
        head = own[:, None]
        attended = scaled_dot_product_attention(head, head, head, batch.mask[:, None, None])[:, 0]
        return self.dropout(own + attended), self.output(batch.unpadded(own)).float()


class Pointer(nn.Module):
    """Eq. 4. Given the tokens in reverse order, it is Eq. 5."""

    def __init__(self, states: int, queries: int, longest: int) -> None:
        super().__init__()
        size = states // 2
        self.w, self.u = nn.Linear(states, size, bias=False), nn.Linear(queries, size)
        self.v = nn.Linear(size, 1, bias=False)
        self.lengths, self.v_length = (
            nn.Embedding(longest + 1, _LENGTH_SIZE),
            nn.Linear(_LENGTH_SIZE, 1, bias=False),
        )

    def forward(self, states: Tensor, queries: Tensor, room: Tensor) -> Tensor:
        """Tokens × (sentinel, chunk lengths), given how many words each token's sentence has from it on."""
        lengths = torch.arange(self.lengths.num_embeddings, device=states.device)
        possible = lengths <= room[:, None]
        ends = torch.arange(len(states), device=states.device)[:, None] + lengths
        ends = ends * (possible & (lengths > 0))
        keys = self.w(torch.cat([torch.zeros_like(states[:1]), states]))  # Eq. 2: the sentinel is 0
        keys = keys.float().index_select(0, ends.flatten()).unflatten(0, ends.shape)
        mixed = keys.add_(self.u(queries).float()[:, None]).tanh_()
        with torch.autocast(states.device.type, enabled=False):  # casting would cost more than it saves
            scores = mixed @ self.v.weight[0] + self.v_length(self.lengths.weight)[:, 0]
        return scores.masked_fill(~possible, -torch.inf)


class ChunkClassifier(nn.Module):
    """Scores chunks as O and as each type: by a BiLSTM, the length and an MLP, or else by the mean state."""

    def __init__(self, size: int, longest: int, types: int, dropout: float, recurrent: bool) -> None:
        super().__init__()
        self.lstm = BiLstm(size, size) if recurrent else None
        if recurrent:
            self.lengths = nn.Embedding(longest + 1, _LENGTH_SIZE)
            self.dense = nn.Sequential(nn.Linear(size + _LENGTH_SIZE, size), nn.ReLU(), Dropout(dropout))
        self.output = nn.Linear(size, types + 1)

    def forward(self, states: Tensor, chunks: Sequence[Chunk]) -> Tensor:
        groups = by_length([end - start for start, end in chunks], _CHUNK_TOKENS_A_PASS)
        bounds = torch.tensor(chunks, device=states.device)
        scores = torch.cat([self.output(self._encoded(states, *bounds[group].T)) for group in groups])
        return scores[np.argsort(np.concatenate(groups))].float()

    def _encoded(self, states: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
        lengths = ends - starts
        places = starts[:, None] + torch.arange(int(lengths.max()), device=states.device)
        inside = places < ends[:, None]
        words = states.float().index_select(0, (places * inside).flatten()).unflatten(0, places.shape)
        if self.lstm is None:
            return (words * inside[..., None]).sum(1) / lengths[:, None]
        length = self.lengths(lengths.clamp(max=self.lengths.num_embeddings - 1))
        return self.dense(torch.cat([self.lstm.summary(words, lengths).float(), length], 1))
