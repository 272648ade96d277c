"""The learner `encoder`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from dem.corpora.errors import DemError
from dem.corpora.files import sha256
from dem.corpora.model import Corpus, Sentence
from dem.corpora.options import option
from dem.corpora.tokenize import is_word
from dem.learners import tagset
from dem.learners.base import Learner
from dem.learners.encoder.head import new_head
from dem.learners.encoder.head_training import STEPS_A_UNIT, Examples, trained_head
from dem.learners.encoder.pretrained import SHIPPED, Pretrained, read_pretrained, shipped
from dem.learners.encoder.running import HeadRunner, Runner
from dem.learners.encoder.student import Student
from dem.learners.encoder.subwords import Splitter, Subwords
from dem.learners.plugins import imported
from dem.learners.prediction import Prediction
from dem.learners.settings import Positive, PositiveInt
from dem.learners.threads import one_thread

_RATE = 0.002
_LARGE, _MOST_PASSES = 250_000, 30  # a corpus of fewer tokens is passed over more often
_FEW_MARKS = 0.002  # of the tokens
_FURTHER_RATE, _FURTHER_PASSES = 0.0003, 8
_DERIVED = ("_encoder", "_runner", "_head_runner")  # made from the state when they are first needed

_splitter = lru_cache(maxsize=2)(Splitter)


@dataclass
class EncoderLearner(Learner):
    model: str = ""  # a folder from `dem pretrain`; by default our encoder of classical Arabic
    hidden: PositiveInt = 128
    epochs: Positive = 4.0
    fine_tune: bool = False
    seed: int = 0
    device: str = "auto"  # for fine-tuning

    file_settings = ("model",)
    fits_further = True
    knows_unseen_words = True
    reads_neighbours = True

    def __post_init__(self) -> None:
        self.types_: list[str]
        self.own_encoder_: dict[str, Any] | None  # a model file holds it whole, and needs no folder
        self.tuned_: dict[str, NDArray]  # the weights that fine-tuning changed
        self.head_: dict[str, NDArray]
        self.reads_marks_ = True  # if its corpus had no punctuation, it would take commas for names

    def validate(self) -> None:
        if self.model:
            read_pretrained(Path(self.model).expanduser())
        if self.fine_tune:
            _fine_tuning()

    def outside_version(self) -> str:
        return "" if self.model else sha256(SHIPPED / "model.safetensors")

    def fit(self, corpus: Corpus) -> Self:
        if not corpus.token_count:
            raise DemError(f"There is nothing to train on: {corpus.name} holds no tokens.")
        own = vars(read_pretrained(Path(self.model).expanduser()).in_8_bits()) if self.model else None
        marks = sum(not is_word(token) for sentence in corpus for token in sentence.tokens)
        reads_marks = marks > _FEW_MARKS * corpus.token_count
        self.restore(
            {"types": list(corpus.types), "own_encoder": own, "tuned": {}, "reads_marks": reads_marks}
        )
        random = np.random.default_rng(self.seed)
        head = new_head(self._encoder.state_size, self.hidden, tagset.tag_count(len(self.types_)), random)
        passes = self.epochs * np.clip(
            (_LARGE / corpus.token_count) ** 0.5, 1, max(1, _MOST_PASSES / self.epochs)
        )
        text, read = self._split(corpus.sentences)
        tags = tagset.encode(corpus.sentences, self.types_)[read]
        if self.fine_tune:
            tuned, head = _fine_tuning()(self._encoder, head, text, tags, passes, self.seed, self.device)
            return self.restore({"tuned": tuned, "head": head})
        return self.restore(
            {"head": trained_head(head, self._examples(text, tags), float(passes), _RATE, random)}
        )

    def fit_further(self, corpus: Corpus) -> Self:
        """Only the head moves, and gently. A new type starts as one that is seldom given."""
        types = sorted({*self.types_, *corpus.types})
        known, head = tagset.tag_ids(tagset.tag_names(self.types_), types), dict(self.head_)
        head["output"] = np.zeros((self.hidden, tagset.tag_count(len(types))), np.float32)
        head["output_bias"] = np.zeros(tagset.tag_count(len(types)), np.float32)
        head["output"][:, known], head["output_bias"][known] = self.head_["output"], self.head_["output_bias"]
        rate, passes = (_FURTHER_RATE, _FURTHER_PASSES) if types == self.types_ else (_RATE, _MOST_PASSES)
        text, read = self._split(corpus.sentences)
        examples = self._examples(text, tagset.encode(corpus.sentences, types)[read])
        head = trained_head(head, examples, passes, rate, np.random.default_rng(self.seed))
        return self.restore({"types": types, "head": head})

    def student(self, texts: Iterable[Sequence[Sentence]]) -> Student:
        """One that has learned to imitate it on these unlabelled texts."""
        split = [self._split(sentences)[0] for sentences in texts]
        with one_thread():
            confidences = np.concatenate([softmax(self._scores(t), axis=1).astype(np.float16) for t in split])
        return distilling()(self._encoder, split, confidences, self.seed)

    def predict(self, sentences: Sequence[Sentence], student: Student | None = None) -> Prediction:
        """By its student, if that is given."""
        text, read = self._split(sentences)
        shares = np.zeros((len(read), tagset.tag_count(len(self.types_))), np.float32)
        with one_thread():
            shares[read] = softmax(student.scores(text) if student else self._scores(text), axis=1)
        shares[~read, 0] = 1
        # The head may see a name run on across a sentence break or an unread mark, but there a new one opens.
        offsets = tagset.offsets_of(sentences)
        openers = np.union1d(offsets, np.flatnonzero(~read) + 1)[:-1]
        shares[openers, tagset.BEGINS] += shares[openers, tagset.INSIDES]
        shares[openers, tagset.INSIDES] = 0
        return Prediction.from_confidences(offsets, tagset.tag_names(self.types_), shares)

    def restore(self, state: Mapping[str, Any]) -> Self:
        for derived in _DERIVED:
            vars(self).pop(derived, None)
        return super().restore(state)

    def __getstate__(self) -> dict[str, Any]:
        """ONNX Runtime's session can't be pickled or copied, so a copy makes its own."""
        return {name: value for name, value in vars(self).items() if name not in _DERIVED}

    @cached_property
    def _encoder(self) -> Pretrained:
        return (Pretrained(**self.own_encoder_) if self.own_encoder_ else shipped()).changed(self.tuned_)

    @cached_property
    def _runner(self) -> Runner:
        return Runner(self._encoder, self.head_["projection"])

    @cached_property
    def _head_runner(self) -> HeadRunner:
        return HeadRunner(self.head_)

    def _scores(self, text: Subwords) -> NDArray:
        projected = np.zeros((len(text.clues), self.hidden), np.float32)
        for tokens, vectors in self._runner.vectors(text):
            projected[tokens] = vectors
        return self._head_runner.scores(projected, text.clues)

    def _split(self, sentences: Sequence[Sentence]) -> tuple[Subwords, NDArray]:
        """What it reads, and whether each token is part of that."""
        read = np.ones(sum(map(len, sentences)), dtype=bool)
        if not self.reads_marks_:
            read[:] = [is_word(token) for sentence in sentences for token in sentence.tokens]
            sentences = [Sentence(tuple(filter(is_word, sentence.tokens))) for sentence in sentences]
        return _splitter(self._encoder.tokenizer).split(sentences), read

    def _examples(self, text: Subwords, tags: NDArray) -> Examples:
        states = np.zeros((len(tags), self._encoder.state_size), np.int8)
        for tokens, vectors in Runner(self._encoder).vectors(text):
            states[tokens] = np.rint(vectors * STEPS_A_UNIT).clip(-127, 127)
        return Examples(states, text.clues, tags)


def _fine_tuning() -> Any:
    return imported("dem.learners.neural.encoder_tuning:fine_tuned", "setting encoder.fine_tune")


def distilling() -> Any:
    return imported("dem.learners.neural.distilling:distilled", f"option {option('unlabelled')}")
