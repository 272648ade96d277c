"""Any Hugging Face encoder as a learner: frozen under a light head, fine-tuned, or ready as it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

from annotated_types import Ge

from dem.corpora.model import Corpus, Sentence
from dem.learners.base import Learner
from dem.learners.neural import frozen
from dem.learners.neural.devices import device_here
from dem.learners.neural.hub import Pretrained, find_model
from dem.learners.neural.learner import NeuralLearner
from dem.learners.neural.network import Activated, Contextual, Dropout, Network, Task
from dem.learners.neural.renaming import read_label_map, renamed, types_of
from dem.learners.neural.softmax import SoftmaxTagger
from dem.learners.neural.training import Plan
from dem.learners.neural.tuned import ReadyTagger, TunedWords, ready_tags
from dem.learners.settings import Count, DropoutRate, NotNegative, PositiveInt


@dataclass(kw_only=True)
class TransformerLearner(NeuralLearner):
    name = "transformer"
    file_settings = ("model",)

    model: str = "FacebookAI/xlm-roberta-base"
    mode: Literal["frozen", "fine-tuned", "ready"] = "frozen"
    layer: Count = 0  # 0: two thirds of the way up when frozen, and the last when fine-tuned
    head: Literal["mlp", "lstm"] = "mlp"
    hidden: Annotated[int, Ge(2)] = 256
    labels: Any = None  # for a ready model: "PER=PERS,MISC=O", or a table of the same
    epochs: Count = 0  # 0: the mode's own
    learning_rate: NotNegative = 0.0  # likewise
    patience: PositiveInt = 2
    dropout: DropoutRate = 0.2

    def validate(self) -> None:
        self._require("head", self.mode == "frozen" or self.head == "mlp", "left alone unless mode is frozen")
        self._require("labels", self.mode == "ready" or not self.labels, "left alone unless mode is ready")
        super().validate()
        frozen.check_encoder(self.model, self.layer)
        if self.mode == "ready":
            read_label_map(self.labels, ready_tags(find_model(self.model)), self.name)

    def outside_version(self) -> str:
        return find_model(self.model).version

    def fit(self, corpus: Corpus) -> Self:
        if self.mode != "ready":
            return super().fit(corpus)
        self.validate()
        self.version_ = find_model(self.model).version
        self.tags_ = renamed(ready_tags(self._pretrained), self.labels, corpus.types, self.name)
        return self.restore({"types": types_of(self.tags_), "io": False})

    def fit_further(self, corpus: Corpus) -> Self:
        return self.fit(corpus) if self.mode == "ready" else super().fit_further(corpus)

    def state(self) -> dict[str, Any]:
        return Learner.state(self) if self.mode == "ready" else super().state()

    @property
    def _pretrained(self) -> Pretrained:
        return find_model(self.model, getattr(self, "version_", None))

    def _plan(self) -> Plan:
        tuning = self.mode == "fine-tuned"
        return replace(
            super()._plan(),
            epochs=self.epochs or (5 if tuning else 8),
            learning_rate=self.learning_rate or (3e-5 if tuning else 1.5e-3),
            average=self.average and not tuning,
            warm_up=tuning,
        )

    def _prepare(self, sentences: Sequence[Sentence]) -> None:
        self.version_ = find_model(self.model).version
        if self.mode == "frozen":
            self.moments_ = frozen.moments(self._encodings(frozen.sample(sentences)))

    def sentence_encoder(self) -> frozen.FrozenEncoder | None:
        if self.mode != "frozen":
            return None
        return frozen.FrozenEncoder(self._pretrained, self.layer, device_here(self.device))

    def _build(self, task: Task) -> Network:
        model = self._pretrained
        if self.mode == "ready":
            return ReadyTagger(model, self.tags_)
        if self.mode == "fine-tuned":
            config = frozen.cut_config(model, self.layer) if self.layer else model.config()
            return SoftmaxTagger(TunedWords(model, config, self.dropout), task)
        words = Activated(frozen.FrozenWords(self.moments_, self.hidden, self.dropout), self.dropout)
        return SoftmaxTagger(
            words if self.head == "mlp" else Contextual(words, self.hidden // 2, Dropout(self.dropout)), task
        )
