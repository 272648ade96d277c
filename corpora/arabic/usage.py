"""What a text's own words say about whether a letter at the front of one is a clitic."""

import re
from collections import Counter
from itertools import pairwise

from dem.corpora.arabic.spelling import normalise
from dem.corpora.meanings import is_place
from dem.corpora.passages import Passage

_WORD = re.compile("[\u0621-\u0652\u0670-\u06d3\ufb50-\ufdef\ufe70-\ufefc]+")
# The word after one of these is in the genitive, and has no clitic.
_GOVERNORS = frozenset(
    conjunction + word
    for conjunction in ("", "و")
    for word in ("الي", "من", "في", "عن", "اهل", "ارض", "بلاد", "صاحب", "فتح", "جبل", "بن", "ابن")
)
# A place after one of these needs a preposition.
_HAPPENINGS = frozenset(["توفي", "مات", "ولد", "دفن", "سمع", "قتل", "اقام", "استشهد", "مولده", "وفاته"])
# Places whose own first letter is ب, so that in سمع بدمشق وبغداد the preposition is not repeated,
# and بروسيا, Prussia, is not Russia.
OWN_BA = frozenset(
    normalise(name)
    for name in """
        بغداد بغداذ بخارى بخارا بلخ بصرى بعلبك بيروت بيت بلاد بلد باب بر بحر برقة بجاية بلنسية بطليوس باجة
        بسطام بست بيهق بوشنج بغشور بيكند بروجرد برذعة بردعة بدليس بالس بانياس بيسان بلبيس بولاق بوصير بابل
        بدر بزاعة بهسنا بغراس برصا بورصة بونة بسكرة بياسة بسطة بجانة بلرم بادغيس باخرز بذخشان باميان بعقوبا
        بروسيا بروسية بروسة باريس باريز برلين بريطانيا بلجيكا بلغاريا بولونيا بافاريا بنغازي بمباي
    """.split()  # noqa: SIM905
)


def takes_own_ba(prefix: str, base: str) -> bool:
    """Whether reading a word as these two would cut a known place's first letter off."""
    return prefix.endswith("ب") and normalise(f"ب{base}") in OWN_BA


def _follows_a_happening(prose: str, start: int) -> bool:
    verb = normalise("".join(prose[max(0, start - 30) : start].split()[-1:]))
    return verb in _HAPPENINGS or verb[1:] in _HAPPENINGS


class Usage:
    """Words are asked for by their normal forms, once all the text has been read."""

    def __init__(self) -> None:
        self._words = Counter[str]()
        self._governed = Counter[str]()

    def read(self, passage: Passage) -> None:
        words = list(map(normalise, _WORD.findall(passage.prose)))
        self._words.update(words)
        self._governed.update(word for before, word in pairwise(words) if before in _GOVERNORS)

    def count(self, word: str) -> int:
        return self._words[word]

    def as_genitive(self, word: str) -> int:
        return self._governed[word]

    def as_whole(self, word: str) -> int:
        """How often it stands where its first letter can't be a clitic, as in إلى برقة, ببرقة and الكلام."""
        fronts = ["ال", "وال", "بال", "ب"]
        if word.startswith(("و", "ف")):
            fronts += ["و", "ل"]
        return self._governed[word] + sum(self._words[front + word] for front in fronts)


class NameContexts:
    """The first words of names that stand where a clitic is likely."""

    def __init__(self) -> None:
        self.listed: set[str] = set()  # directly after a name of their type
        self.located: set[str] = set()  # of places where something happens

    def read(self, passage: Passage) -> None:
        prose = passage.prose
        follows_preposition = False  # whether the name before is a place with ب
        for before, entity in zip([None, *passage.entities], passage.entities, strict=False):
            first = normalise(entity.text.partition(" ")[0])
            is_listed = bool(
                before
                and before.label == entity.label
                and not prose[before.end : entity.start].strip(" \r\n،")
            )
            if is_listed:
                self.listed.add(first)
            if not is_place(entity.label):
                follows_preposition = False
            elif first.startswith("وب"):
                follows_preposition = is_listed and follows_preposition and first[1:] not in OWN_BA
            else:
                follows_preposition = first.startswith("ب") and _follows_a_happening(prose, entity.start)
            if follows_preposition:
                self.located.add(first)
