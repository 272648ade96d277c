"""The learners over one BiLSTM input encoder: Ba-BNN and its three baselines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from corpora.model import Sentence
from learners.neural.crf import CrfTagger
from learners.neural.inputs import LstmLearner
from learners.neural.network import Contextual, Dense, Network, Task
from learners.neural.pointer_network import Design, PointerNetwork
from learners.neural.softmax import SoftmaxTagger


@dataclass(kw_only=True)
class LstmSoftmaxLearner(LstmLearner):
    name = "lstm-softmax"

    def _build(self, task: Task) -> Network:
        return SoftmaxTagger(Dense(Contextual(self._inputs(), self.hidden, self.dropout)), task)


@dataclass(kw_only=True)
class LstmCrfLearner(LstmLearner):
    name = "lstm-crf"

    def _build(self, task: Task) -> Network:
        return CrfTagger(Contextual(self._inputs(), self.hidden, self.dropout), task)


@dataclass(kw_only=True)
class LstmPointerLearner(LstmLearner):
    name = "lstm-pn"

    chunk_length: int = 32

    def validate(self) -> None:
        super().validate()
        self._require_positive("chunk_length")

    def _prepare(self, sentences: Sequence[Sentence]) -> None:
        super()._prepare(sentences)
        longest = max((end - start for s in sentences for start, end, _ in s.spans), default=1)
        self.longest_ = min(longest, self.chunk_length)

    def _design(self) -> Design:
        return Design(self.hidden, self.dropout, self.longest_)

    def _build(self, task: Task) -> Network:
        return PointerNetwork(self._inputs(), task, self._design())


@dataclass(kw_only=True)
class BaBnnLearner(LstmPointerLearner):
    name = "ba-bnn"

    strategy: str = "cg"
    alpha: float = 0.3
    theta: float = 0.5  # points of development F1
    bidirectional: bool = True
    boundary_classifier: bool = True
    retraining: bool = True

    def validate(self) -> None:
        self._require_choice("strategy", ("naive", "sg", "cg"))
        self._require("strategy", self.bidirectional or self.strategy != "sg", "naive or cg with one decoder")
        self._require("alpha", 0 < self.alpha < 1, "between 0 and 1")
        self._require_positive("theta")
        super().validate()

    def _design(self) -> Design:
        own = ("strategy", "alpha", "theta", "bidirectional", "boundary_classifier", "retraining")
        return replace(super()._design(), chunk_lstm=True, **{key: getattr(self, key) for key in own})
