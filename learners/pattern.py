"""The rule-based tagger: a lexicon of each class's commonest words, and the paper's six rules (Table 3)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dem.corpora.arabic.spelling import normalise
from dem.corpora.arabic.wordclass import NOUN
from dem.corpora.meanings import GROUP, PERSON, PLACE, meaning_of
from dem.corpora.model import Corpus, Sentence
from dem.learners import tagset
from dem.learners.base import Learner
from dem.learners.features import distinct_words, text_of
from dem.learners.prediction import Prediction
from dem.learners.settings import PositiveInt

_SON_OF = "بن ابن بنت ابنة"
_TITLES = "السيد السيدة الشيخ الإمام الدكتور الأستاذ القاضي الحافظ مولانا سيدنا أبو أبي أبا"
_RULERS = "الملك الملكة الخليفة السلطان الأمير الوزير الرئيس"
_FROM_OR_BORN = "من ولد ولدت المولود"
_TRIBES = "بنو بني لبني ببني آل قبيلة"
_AND_OR_LIKE = "و مثل"
_NO_RULE, _LEXICON, _PERSON_1, _PERSON_2, _KING, _LOCATION, _ORGANIZATION, _SAME = range(8)


@dataclass
class PatternLearner(Learner):
    """Confidences are the shares of each class among the training tokens that the same rule tagged so."""

    words: PositiveInt = 50

    def fit(self, corpus: Corpus) -> Self:
        self.types_ = list(corpus.types)
        gold = tagset.classes_of(tagset.encode(corpus.sentences, self.types_))
        words, word_of_token = distinct_words(text_of(corpus.sentences))
        counts = Counter(zip((words[i].word for i in word_of_token.tolist()), gold.tolist(), strict=True))
        usual: dict[str, int] = {}
        for (word, label), _ in counts.most_common():
            usual.setdefault(word, label)
        self.lexicon_ = [
            [word for word, label in usual.items() if label == wanted][: self.words]
            for wanted in range(1, len(self.types_) + 1)
        ]
        classes, rules = self._apply(corpus.sentences)
        size = len(self.types_) + 1
        outcomes = np.tile(np.eye(size), (_SAME + 1, 1, 1))  # one agreeing case, for rules that never fired
        np.add.at(outcomes, (rules, classes, gold), 1)
        self.shares_ = outcomes / outcomes.sum(axis=2, keepdims=True)
        return self

    def predict(self, sentences: Sequence[Sentence]) -> Prediction:
        classes, rules = self._apply(sentences)
        labels = tagset.tag_names(self.types_, io=True)
        return Prediction.from_confidences(sentences, labels, self.shares_[rules, classes], classes)

    def _class_of(self, meaning: str) -> int:
        matching = (i for i, name in enumerate(self.types_, 1) if meaning_of(name) == meaning)
        return next(matching, 0)

    def _apply(self, sentences: Sequence[Sentence]) -> tuple[NDArray, NDArray]:
        """Each token's class, and the rule that gave it."""
        words, word_of_token = distinct_words(text_of(sentences))
        sentence = np.repeat(np.arange(len(sentences)), [len(s) for s in sentences])

        def at(distance: int, values: NDArray) -> NDArray:
            """The value of the token at this distance; 0 past the sentence's edge."""
            there = np.arange(len(values)) + distance
            inside = np.take(sentence, there, mode="clip") == sentence
            return np.take(values, there, mode="clip") * (inside & (there >= 0) & (there < len(values)))

        def among(triggers: str) -> NDArray:
            forms = {clitic + normalise(word) for word in triggers.split() for clitic in ("", "و")}
            return np.array([word.normal in forms for word in words], dtype=bool)[word_of_token]

        lexicon = {word: label for label, entries in enumerate(self.lexicon_, 1) for word in entries}
        classes = np.array([lexicon.get(word.word, 0) for word in words], dtype=int)[word_of_token]
        rules = np.where(classes > 0, _LEXICON, _NO_RULE)
        noun = np.array([word.pos == NOUN for word in words], dtype=bool)[word_of_token]
        with_and = np.array([word.clitics[:1] == "و" for word in words], dtype=bool)[word_of_token]

        def tag(rule: int, where: NDArray, label: NDArray | int, overrule: bool = False) -> None:
            chosen = where & (label != 0) & (classes != label if overrule else classes == 0)
            classes[chosen], rules[chosen] = np.broadcast_to(label, classes.shape)[chosen], rule

        person = self._class_of(PERSON)
        name = noun | ((classes == person) & (classes > 0))
        son_of = among(_SON_OF) & at(-1, name) & at(1, name)
        tag(_PERSON_1, son_of | at(-1, son_of) | at(1, son_of), person)
        tag(_PERSON_2, noun & at(-1, among(_TITLES)), person)
        tag(_KING, noun & at(-1, among(_RULERS)), person)
        after_person = at(-2, (classes == person) & (classes > 0))
        tag(
            _LOCATION,
            noun & at(-1, among(_FROM_OR_BORN)) & after_person & ~among(_TRIBES),
            self._class_of(PLACE),
        )
        tribe = among(_TRIBES) & at(1, name)
        tag(_ORGANIZATION, tribe | at(-1, tribe), self._class_of(GROUP), overrule=True)
        tag(_SAME, noun & at(-1, among(_AND_OR_LIKE)), at(-2, classes))
        tag(_SAME, noun & with_and, at(-1, classes))
        return classes, rules
