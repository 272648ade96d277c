"""Running the encoder in ONNX Runtime, to get one vector a token."""

from collections.abc import Iterator

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from scipy import sparse

from dem.learners.encoder.graph import encoder_graph
from dem.learners.encoder.pretrained import EMBEDDINGS, Pretrained
from dem.learners.encoder.subwords import Subwords

CLUE_EMBEDDINGS = "embeddings.clues"  # only a fine-tuned encoder has them
_WINDOWS_A_BATCH = 4  # more would not fit in a core's cache


class Runner:
    def __init__(self, encoder: Pretrained, projection: NDArray | None = None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # cores are shared out by processes
        onnxruntime.disable_telemetry_events()
        graph = encoder_graph(encoder, projection)
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._embeddings = encoder.weight(EMBEDDINGS)
        self._clue_embeddings = encoder.weights.get(CLUE_EMBEDDINGS)

    def vectors(self, text: Subwords) -> Iterator[tuple[NDArray, NDArray]]:
        """Some tokens at a time, each with the mean of its subwords' vectors."""
        for batch in text.batches(_WINDOWS_A_BATCH):
            embedded, inside = self._embeddings[batch.ids], batch.tokens >= 0
            if self._clue_embeddings is not None:
                embedded += (text.clues[batch.tokens] * inside[..., None]) @ self._clue_embeddings
            [states] = self._session.run(None, {"embedded": embedded})
            places = np.flatnonzero(inside)
            owners = batch.tokens.ravel()[places]
            firsts = np.flatnonzero(np.diff(owners, prepend=-1))
            counts = np.diff(firsts, append=len(places))
            means = np.repeat(1 / counts, counts).astype(np.float32), places, np.append(firsts, len(places))
            pooling = sparse.csr_array(means, (len(firsts), inside.size))
            yield owners[firsts], pooling @ states.reshape(inside.size, -1)
