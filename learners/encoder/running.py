"""Running the encoder and the head in ONNX Runtime, to get each token's vector and scores."""

from collections.abc import Iterator, Mapping

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from dem.learners.encoder.graph import encoder_graph, head_graph
from dem.learners.encoder.head import REACHES
from dem.learners.encoder.pretrained import EMBEDDINGS, Pretrained
from dem.learners.encoder.subwords import Subwords

CLUE_EMBEDDINGS = "embeddings.clues"  # only a fine-tuned encoder has them
_BLOCK = 512  # tokens


def _session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # cores are shared out by processes
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC  # the fastest here
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class Runner:
    def __init__(self, encoder: Pretrained, projection: NDArray | None = None) -> None:
        self._session = _session(encoder_graph(encoder, projection))
        self._embeddings = encoder.weight(EMBEDDINGS)
        self._clue_embeddings = (
            encoder.weight(CLUE_EMBEDDINGS) if CLUE_EMBEDDINGS in encoder.weights else None
        )

    def vectors(self, text: Subwords) -> Iterator[tuple[NDArray, NDArray]]:
        """Some tokens at a time, each with the mean of its subwords' vectors.

        A pass has one 8-bit scale, so windows that shared one would change each other's vectors.
        """
        for window in text.windows():
            batch = text.padded([window])
            embedded, owners = self._embeddings[batch.ids], batch.tokens[:, 1:-1].ravel()
            if self._clue_embeddings is not None:
                embedded[:, 1:-1] += text.clues[batch.tokens[:, 1:-1]] @ self._clue_embeddings
            [states] = self._session.run(None, {"embedded": embedded})
            states = states[:, 1:-1].reshape(len(owners), states.shape[-1])
            firsts = np.flatnonzero(np.diff(owners, prepend=-1))
            counts, means = np.diff(firsts, append=len(owners)), states[firsts]
            for further in range(1, counts.max(initial=0)):  # most tokens have one subword
                means[counts > further] += states[firsts[counts > further] + further]
            yield owners[firsts], means / counts[:, None].astype(np.float32)


class HeadRunner:
    def __init__(self, head: Mapping[str, NDArray]) -> None:
        self._session, self._labels = _session(head_graph(head)), len(head["output_bias"])

    def scores(self, projected: NDArray, clues: NDArray) -> NDArray:
        """Of any number of tokens, a block at a time so that the work stays in the CPU's cache."""
        scores, margin = np.zeros((len(clues), self._labels), np.float32), sum(REACHES)
        for start in range(0, len(clues), _BLOCK):
            rows = slice(max(0, start - margin), start + _BLOCK + margin)
            [found] = self._session.run(None, {"projected": projected[rows], "clues": clues[rows]})
            scores[start : start + _BLOCK] = found[start - rows.start :][:_BLOCK]
        return scores
