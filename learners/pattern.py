"""The rule-based tagger: a lexicon of each class's commonest words, and the paper's six rules (Table 3)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dem.corpora.arabic.spelling import normalise
from dem.corpora.arabic.wordclass import NOUN
from dem.corpora.meanings import GROUP, PERSON, PLACE, meaning_of
from dem.corpora.model import Corpus, Sentence
from dem.learners import tagset
from dem.learners.base import Learner
from dem.learners.features import WordRows, distinct_words, plain_form, text_of, word_features
from dem.learners.prediction import Prediction
from dem.learners.settings import PositiveInt

_SON_OF = "بن ابن بنت ابنة"
_TITLES = "السيد السيدة الشيخ الإمام الدكتور الأستاذ القاضي الحافظ مولانا سيدنا أبو أبي أبا"
_RULERS = "الملك الملكة الخليفة السلطان الأمير الوزير الرئيس"
_FROM_OR_BORN = "من ولد ولدت المولود"
_TRIBES = "بنو بني لبني ببني آل قبيلة"
_AND_OR_LIKE = "و مثل"
_NO_RULE, _LEXICON, _PERSON_1, _PERSON_2, _KING, _LOCATION, _ORGANIZATION, _SAME = range(8)
_TRIGGERS = [
    {clitic + normalise(word) for word in triggers.split() for clitic in ("", "و")}
    for triggers in (_SON_OF, _TITLES, _RULERS, _FROM_OR_BORN, _TRIBES, _AND_OR_LIKE)
]


def _clues(word: str) -> list[int]:
    """Whether it is a noun, whether it opens with "and", and whether it is each kind of trigger."""
    features = word_features(word)
    return [
        features.pos == NOUN,
        features.clitics[:1] == "و",
        *[features.normal in kind for kind in _TRIGGERS],
    ]


_CLUES = WordRows(_clues, 2 + len(_TRIGGERS))


@dataclass
class PatternLearner(Learner):
    """Confidences are the shares of each class among the training tokens that the same rule tagged so."""

    words: PositiveInt = 50

    def fit(self, corpus: Corpus) -> Self:
        self.types_ = list(corpus.types)
        gold = tagset.classes_of(tagset.encode(corpus.sentences, self.types_))
        words, word_of_token = distinct_words(text_of(corpus.sentences))
        plain = np.array(list(map(plain_form, words)), dtype=object)[word_of_token]
        counts = Counter(zip(plain.tolist(), gold.tolist(), strict=True))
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
        offsets = tagset.offsets_of(sentences)
        is_inner = np.ones(len(word_of_token) + 1, dtype=bool)
        is_inner[offsets] = False

        def before(values: NDArray) -> NDArray:
            """The value of the token before; 0 at a sentence's edge."""
            return np.concatenate([values[-1:], values[:-1]]) * is_inner[:-1]

        def after(values: NDArray) -> NDArray:
            return np.concatenate([values[1:], values[:1]]) * is_inner[1:]

        lexicon = {word: label for label, entries in enumerate(self.lexicon_, 1) for word in entries}
        listed = np.fromiter(map(lexicon.get, map(plain_form, words), repeat(0)), int, len(words))
        classes = listed.take(word_of_token)
        rules = np.where(classes > 0, _LEXICON, _NO_RULE)
        clues = _CLUES.of(words).T.astype(bool).take(word_of_token, axis=1)
        noun, with_and, son_of, title, ruler, from_or_born, tribe, and_or_like = clues

        def tag(rule: int, where: NDArray, label: NDArray | int, overrule: bool = False) -> None:
            chosen = where & (label != 0) & (classes != label if overrule else classes == 0)
            np.copyto(classes, label, where=chosen)
            rules[chosen] = rule

        person = self._class_of(PERSON)
        name = noun | ((classes == person) & (classes > 0))
        in_lineage = son_of & before(name) & after(name)
        tag(_PERSON_1, in_lineage | before(in_lineage) | after(in_lineage), person)
        tag(_PERSON_2, noun & before(title), person)
        tag(_KING, noun & before(ruler), person)
        after_person = before((classes == person) & (classes > 0))
        tag(_LOCATION, noun & before(from_or_born & after_person) & ~tribe, self._class_of(PLACE))
        opens_tribe = tribe & after(name)
        tag(_ORGANIZATION, opens_tribe | before(opens_tribe), self._class_of(GROUP), overrule=True)
        tag(_SAME, noun & before(and_or_like), before(before(classes)))
        tag(_SAME, noun & with_and, before(classes))
        return classes, rules
