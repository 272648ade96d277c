"""A whole transformer inside a network: one being fine-tuned, or a ready NER model."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from corpora.errors import DemError, unknown_name
from corpora.model import OUTSIDE
from corpora.schemes import split_tag
from learners.neural.batches import Batch
from learners.neural.frozen import load_subwords
from learners.neural.hub import Pretrained
from learners.neural.network import Dropout, Network, Reader
from learners.prediction import Prediction


class TunedWords(Reader):
    def __init__(self, model: Pretrained, config: Any, dropout: float) -> None:
        super().__init__()
        self.subwords, self.size = load_subwords(model, config), config.hidden_size
        self.encoder = model.load("AutoModel", config=config, dtype=torch.float32)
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
        self.tagger = model.load("AutoModelForTokenClassification", dtype=torch.float32)
        self.subwords = load_subwords(model, self.tagger.config)

    def loss(self, batch: Batch) -> Tensor:
        raise TypeError("A ready model is not trained.")

    def decode(self, batch: Batch) -> Prediction:
        tokens = [sentence.tokens for sentence in batch.sentences]
        scores = torch.cat(self.subwords.word_rows(tokens, self.tagger, batch.device, first_piece=True))
        return Prediction.from_confidences(batch.offsets, self.labels, scores.softmax(1).cpu().numpy())


def ready_labels(model: Pretrained, mapping: Mapping[str, str]) -> list[str]:
    """The tag of each of the model's outputs, with its type renamed."""
    config = model.load("AutoConfig")
    if not any(name.endswith("ForTokenClassification") for name in config.architectures or []):
        raise DemError(
            f"{model.name} is an encoder, not a trained tagger. Use mode=frozen or mode=fine-tuned."
        )
    parts = [split_tag(config.id2label[index]) for index in range(config.num_labels)]
    types = sorted({label for _, label in parts if label})
    for label in mapping.keys() - types:
        raise unknown_name(f"type in {model.name}", label, types)
    renamed = [(prefix, mapping.get(label, label) or OUTSIDE) for prefix, label in parts]
    return [label if label == OUTSIDE else f"{prefix or 'I'}-{label}" for prefix, label in renamed]
