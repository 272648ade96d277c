"""The conformance check that every learner passes, built-in or not."""

import copy
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dem.corpora.loading import load_corpus
from dem.corpora.model import Sentence
from dem.learners import tagset
from dem.learners.base import Learner
from dem.learners.plain import to_plain
from dem.learners.prediction import Prediction
from dem.learners.registry import make_learner

_AWKWARD = [
    Sentence(("روى", "\u0651", "\u200f", "مالك")),
    Sentence(("\u0670", "ـــ", "عبد الله", "\u00a0", "a\0b", "a:b", "[SEP]", "</s>", "NA", "007", "#", '"')),
    Sentence(()),
    Sentence(("مُحَمَّد",)),
    Sentence(("قال",) * 2000 + ("أحمد", "بن", "حنبل")),
]


def _require(condition: Any, rule: str) -> None:
    if not condition:
        raise AssertionError(f"A learner must {rule}.")


def _same(first: Prediction, second: Prediction) -> bool:
    return first.types == second.types and np.allclose(first.confidences, second.confidences, atol=0.02)


def _identical(first: Prediction, second: Prediction) -> bool:
    return np.array_equal(first.confidences, second.confidences) and np.array_equal(first.tags, second.tags)


def _checked(learner: Learner, sentences: Sequence[Sentence]) -> Prediction:
    prediction = learner.predict(sentences)
    _require(isinstance(prediction, Prediction), "return a dem.Prediction from predict")
    _require(np.array_equal(prediction.offsets, tagset.offsets_of(sentences)), "tag each token exactly once")
    confidences = prediction.confidences
    _require(((confidences >= 0) & (confidences <= 1.001)).all(), "give confidences between 0 and 1")
    _require(confidences.any(axis=1).all(), "give every token some confidence")
    valid = tagset.repaired(prediction.tags, prediction.offsets)
    _require(np.array_equal(valid, prediction.tags), "give valid IOB2 tags")
    return prediction


def check_learner(learner: Learner | Callable[[], Learner] | str) -> None:
    """Fit a learner (an instance, a class or a name) on the bundled sample and try it on awkward input.

    Raises AssertionError naming the first rule that it breaks.
    """
    if not isinstance(learner, Learner):
        learner = make_learner(learner) if isinstance(learner, str) else learner()
    _require(isinstance(learner, Learner), "be a subclass of dem.Learner")
    settings = copy.deepcopy(learner.settings())
    train = load_corpus("sample:train")
    labelled = load_corpus("sample:test").sentences[:20]
    text = [sentence.unlabelled() for sentence in labelled]

    def fresh() -> Learner:
        return type(learner)(**copy.deepcopy(settings))

    fitted = fresh()
    fitted.validate()
    _require(fitted.fit(train) is fitted, "return itself from fit")
    _require(fitted.settings() == settings, "leave its settings as they were given")
    prediction = _checked(fitted, text)
    _checked(fitted, [])
    _checked(fitted, _AWKWARD)
    _require(_identical(prediction, fitted.predict(labelled)), "ignore the labels of the text that it tags")
    alone = _checked(fitted, text[3:4])
    _require(
        fitted.reads_neighbours or _same(prediction.select([3]), alone), "tag a sentence alike in any company"
    )
    _require(_identical(prediction, fresh().fit(train).predict(text)), "learn the same from the same seed")
    try:
        state = copy.deepcopy(to_plain(fitted.state()))
    except TypeError as error:
        raise AssertionError(f"A learner must give plain data from state(): {error}") from None
    _require(_identical(prediction, fresh().restore(state).predict(text)), "tag alike after restore()")
    one_type = train.with_sentences(train.sentences[:30]).relabelled({"PERS": "شخص", "LOC": "O", "ORG": "O"})
    _checked(fitted.fit(one_type), text)
