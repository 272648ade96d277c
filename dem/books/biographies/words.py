"""A stretch of a book as words, without its numbers, editors' marks and diacritics."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from dem.corpora.arabic.name_parts import words_of_name
from dem.corpora.arabic.spelling import normalise
from dem.corpora.meanings import PERSON, PLACE, meaning_of
from dem.corpora.passages import Entity, Passage

STOP, COMMA, COLON, BREAK = ".", "،", ":", "¶"
_MARKS = {".": STOP, "؟": STOP, "!": STOP, "،": COMMA, ",": COMMA, "؛": COMMA, ";": COMMA, ":": COLON}
_LETTERS = "\u0621-\u065f\u0670-\u06d3\u06d5-\u06ed\ufb50-\ufd3d\ufe70-\ufefc"
# The first alternative is an editor's letters, such as (أ) and al-Mizzi's (خ م د).
_TOKEN = re.compile(
    rf"[(\[](?!بن|اب)(?:\s*[\u0621-\u064a\d]{{1,2}}\b)+\s*[)\]]|\.\.+|[{_LETTERS}][{_LETTERS}\u200c\u200d]*|[.؟!،,؛;:]"
)


class Piece(NamedTuple):
    """Some or all of a passage. Where a text has no blank lines, a passage may hold several entries."""

    passage: Passage
    start: int
    end: int

    def alone(self) -> Passage:
        """The passage with the rest of it blank, so that offsets stay as they are."""
        whole, start, end = self
        if end - start == len(whole.text):
            return whole
        return replace(
            whole,
            masked=(" " * start + whole.prose[start:end]).ljust(len(whole.text)),
            entities=tuple(one for one in whole.entities if start <= one.start < end),
            dates=tuple(one for one in whole.dates if start <= one.start < end),
        )


@dataclass(slots=True)  # faster than a named tuple, to make and to read
class Word:
    """Or a mark of punctuation, or the end of a paragraph."""

    form: str  # normal
    text: str
    passage: Passage
    start: int
    person: Entity | None  # the mention that it is in
    place: Entity | None

    def written_as(self, text: str) -> "Word":
        return Word(normalise(text), text, self.passage, self.start, self.person, self.place)


def words_of(pieces: Iterable[Piece]) -> Iterator[Word]:
    for passage, start, end in pieces:
        mentions = _mentions(passage, start)
        (first, last, person, place), conjunction = next(mentions), ""
        for token in _TOKEN.finditer(passage.prose, start, end):
            written, (at, after) = token[0], token.span()
            while last <= at:
                first, last, person, place = next(mentions)
            if written == "و":  # typed apart from its word
                conjunction = written
                continue
            for form, text in _forms(conjunction + written if conjunction and written.isalpha() else written):
                if first < after:
                    yield Word(form, text, passage, at, person, place)
                else:
                    yield Word(form, text, passage, at, None, None)
            conjunction = ""
        yield Word(BREAK, "", passage, end, None, None)


def _mentions(passage: Passage, start: int) -> Iterator[tuple[int, int, Entity | None, Entity | None]]:
    """The start and end of each, and itself as a person or as a place. The last is past every word."""
    for at in range(bisect_right(passage.entities, start, key=attrgetter("end")), len(passage.entities)):
        one = passage.entities[at]
        meaning = meaning_of(one.label)
        yield one.start, one.end, one if meaning == PERSON else None, one if meaning == PLACE else None
    yield len(passage.text), len(passage.text), None, None


@lru_cache(maxsize=1 << 17)
def _forms(token: str) -> tuple[tuple[str, str], ...]:
    if token in _MARKS:
        return ((_MARKS[token], token),)
    return () if token[0] in "([" else tuple((normalise(word), word) for word in words_of_name(token))


def forms_of(words: Iterable[Word]) -> list[str]:
    """With some empty ones at the end, so that a rule may look ahead."""
    return [word.form for word in words] + [""] * 6


def quoted(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words if word.form.isalpha())


def bare(form: str) -> str:
    """Without what may be a conjunction."""
    return form[1:] if form.startswith(("و", "ف")) else form


def with_conjunctions(words: str) -> frozenset[str]:
    """Their normal forms, alone and after و and ف."""
    return frozenset(prefix + normalise(word) for word in words.split() for prefix in ("", "و", "ف"))
