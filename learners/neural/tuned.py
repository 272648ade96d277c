"""A whole transformer inside a network: one being fine-tuned, or a ready NER model."""

from typing import Any

import torch
from torch import Tensor

from dem.corpora.errors import DemError
from dem.learners.neural.batches import Batch
from dem.learners.neural.hub import Pretrained
from dem.learners.neural.network import Dropout, Network, Reader
from dem.learners.neural.subwords import Subwords
from dem.learners.prediction import Prediction

_POSITIONS = 128  # taggers learn from sentences, and go wrong at positions that no sentence reached


class TunedWords(Reader):
    def __init__(self, model: Pretrained, config: Any, dropout: float) -> None:
        super().__init__()
        self.subwords, self.size = Subwords(model.tokenizer(), config, _POSITIONS), config.hidden_size
        self.encoder = model.network("AutoModel", config=config, dtype=torch.float32)
        self.dropout = Dropout(dropout)

    def forward(self, batch: Batch) -> Tensor:
        tokens = [sentence.tokens for sentence in batch.sentences]
        rows = self.subwords.word_rows(tokens, self.encoder, batch.device)
        return self.dropout(batch.padded(torch.cat(rows)))


class ReadyTagger(Network):
    """A word takes the output at its first subword, which is the one that such models are trained on."""

    def __init__(self, model: Pretrained, labels: list[str]) -> None:
        super().__init__()
        self.labels = labels
        self.tagger = model.network("AutoModelForTokenClassification", dtype=torch.float32)
        self.subwords = Subwords(model.tokenizer(), self.tagger.config, _POSITIONS)

    def loss(self, batch: Batch) -> Tensor:
        raise TypeError("A ready model is not trained.")

    def decode(self, batch: Batch) -> Prediction:
        tokens = [sentence.tokens for sentence in batch.sentences]
        scores = torch.cat(self.subwords.word_rows(tokens, self.tagger, batch.device, first_piece=True))
        return Prediction.from_confidences(batch.offsets, self.labels, scores.softmax(1).cpu().numpy())


def ready_tags(model: Pretrained) -> list[str]:
    config = model.config()
    if not any(name.endswith("ForTokenClassification") for name in config.architectures or []):
        raise DemError(
            f"{model.name} is an encoder, not a trained tagger. Use mode=frozen or mode=fine-tuned."
        )
    return [config.id2label[index] for index in range(config.num_labels)]
