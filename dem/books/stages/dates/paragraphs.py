"""What a passage is to the narrative, and whether each date in it opens a year or is an event or an aside."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from dem.books.biographies.words import with_conjunctions
from dem.books.stages.dates.grammar import read_phrases
from dem.books.stages.dates.numbers import read_number, value_of
from dem.books.stages.dates.verbs import BIRTH, leads_its_clause, opens_clause, verb_before
from dem.books.stages.dates.words import COLON, DASH, PAUSES, STOP, Words
from dem.books.stages.dates.written_years import OR, Phrase
from dem.corpora.arabic.name_units import normal_forms
from dem.corpora.passages import Passage

_NOTE_NUMBER = re.compile(r"(?:^|[\r\n])[ \t]*(?:[(\[][¬^]?\d{1,2}[)\]]|_{4,}|=\s)")
_CITATION = re.compile(r"(?:انظر|أنظر|ينظر|راجع|في الأصل|في الاصل)\b[^.]{0,60}\d|\bص ?:? ?\d")
_ENTRY_NUMBER = re.compile(r"(?:^|[\r\n])[ \t]*(?:\d{1,5}[ \t]*[-–—ـ.)](?!\s*\d)|[(\[]\d{3,5}[)\]])")
_BEGAN = with_conjunctions("دخلت استهلت أهلت استهل")
_OF_A_HEADING = _BEGAN | {COLON, DASH}
_OF_A_HEADING |= normal_forms(
    "ثم ذكر حوادث الحوادث أحداث أخبار وفيات ما جرى وقع حدث كان تجدد المتجددات في من"
)
_UNTIL = with_conjunctions("إلى حتى منذ مذ")
_RECALLING = with_conjunctions("قد المتوفى ذكرنا ذكرناه تقدم سنذكره سيأتي ت")
_LONGEST_SENTENCE = 40  # words, for books without full stops
_LONGEST_HEADING = 30


class Role(Enum):
    ANNAL = auto()  # it opens a year
    EVENT = auto()
    BIRTH = auto()
    ASIDE = auto()


@dataclass(kw_only=True)
class Occurrence:
    """A phrase in its sentence. It dates the words from `first` up to `end`, whatever else it may date."""

    phrase: Phrase
    role: Role
    leads: bool  # it comes before its verb
    first: int
    end: int
    year: int | None = None  # if it is written, and its century is settled


@dataclass(kw_only=True)
class Paragraph:
    """A passage, or a part of one where entries or footnotes follow each other without a blank line."""

    passage: Passage
    words: Words  # of the whole passage
    start: int
    end: int
    part: int  # the number of its section or biography
    is_in_life: bool
    is_note: bool
    occurrences: list[Occurrence]


class ParagraphReader:
    """Takes one book's passages in order."""

    def __init__(self) -> None:
        self._section, self._part, self._is_in_life = 0, 0, False

    def read(self, passages: Sequence[Passage]) -> Iterator[list[Paragraph]]:
        for number, passage in enumerate(passages):
            if passage.section_number != self._section:
                self._section = passage.section_number
                # In mARkdown a biography's heading has no level, and an event's has @.
                self._open(is_life=not passage.heading_level and "@" not in passage.text[:6])
            yield list(self._paragraphs(passage, _words(passage, passages[number + 1 : number + 3])))

    def _open(self, is_life: bool) -> None:
        self._part, self._is_in_life = self._part + 1, is_life

    def _paragraphs(self, passage: Passage, words: Words) -> Iterator[Paragraph]:
        prose = passage.prose
        phrases = read_phrases(words)
        entries, notes = _line_starts(_ENTRY_NUMBER, passage), _line_starts(_NOTE_NUMBER, passage)
        if notes:  # they end with their page
            pages = {page.position for page in passage.pages if min(notes) < page.position < len(prose)}
        starts = sorted({0, *entries, *notes, *(pages if notes else ())})
        for start, end in zip(starts, [*starts[1:], len(prose)], strict=True):
            first, stop = words.at(start), words.at(end)
            own = [phrase for phrase in phrases if first <= phrase.first < stop]
            is_note = start in notes or (bool(own) and _is_citing(prose[start:end]))
            if start in entries:
                self._open(is_life=True)
            occurrences = list(_occurrences(passage, words, own, range(first, stop)))
            for one in occurrences:
                if one.role == Role.ANNAL and (
                    is_note or (self._is_in_life and one.phrase.first > first + 3)
                ):
                    one.role = Role.EVENT
                elif one.role == Role.ANNAL:
                    self._open(is_life=False)
            yield Paragraph(
                passage=passage,
                words=words,
                start=start,
                end=end,
                part=self._part,
                is_in_life=self._is_in_life,
                is_note=is_note,
                occurrences=occurrences,
            )


def _words(passage: Passage, following: Sequence[Passage]) -> Words:
    """With the rest of a year that a careless paragraph break has cut, as before ومائة."""
    words = Words(passage.prose)
    last = words[words.before(len(words), PAUSES | OR)]
    if last != "سنه" and not value_of(last):
        return words
    same_section = (one for one in following if one.section_number == passage.section_number)
    opening = Words(" ".join(one.prose[:80] for one in same_section))
    rest = read_number(opening, opening.after(0, OR))
    return Words(f"{passage.prose} {opening.text(0, rest.end)}") if rest else words


def _line_starts(pattern: re.Pattern[str], passage: Passage) -> set[int]:
    """mARkdown's ~~ continues a line."""
    return {
        found.start() if passage.prose[: found.start()].strip() else 0
        for found in pattern.finditer(passage.prose)
        if "~~" not in passage.text[found.start() : found.end()]
    }


def _is_citing(text: str) -> bool:
    """Whether it is an editor's note that has lost its number."""
    return _CITATION.search(text) is not None and len(text) < 600


def _occurrences(
    passage: Passage, words: Words, phrases: list[Phrase], within: range
) -> Iterator[Occurrence]:
    earliest = within.start
    for phrase in phrases:
        leads = leads_its_clause(words, phrase.first)
        verb = None if leads else verb_before(words, phrase.first, earliest)
        role = _role(passage, words, phrase, verb)
        first = phrase.first if verb is None else verb
        if verb is None and not leads:
            first = _sentence_start(words, phrase.first, earliest)
        end = _end(words, phrase.end, within.stop, of_clause=role in (Role.BIRTH, Role.ASIDE))
        yield Occurrence(phrase=phrase, role=role, leads=leads, first=first, end=end)
        earliest = phrase.end


def _role(passage: Passage, words: Words, phrase: Phrase, verb: int | None) -> Role:
    if verb is not None and words[verb] in BIRTH:
        return Role.BIRTH
    if phrase.year and not phrase.qualifier and not phrase.month and _opens_a_year(passage, words, phrase):
        return Role.ANNAL
    clause = words.forms[max(0, (phrase.first if verb is None else verb) - 2) : phrase.first + 1]
    is_bracketed = "(" in words.gap(phrase.first) and not passage.heading_level
    if phrase.qualifier or phrase.shift < 0 or is_bracketed or words[phrase.first - 1] in _UNTIL:
        return Role.ASIDE
    return Role.EVENT if _RECALLING.isdisjoint(clause) else Role.ASIDE


def _opens_a_year(passage: Passage, words: Words, phrase: Phrase) -> bool:
    if words[phrase.first - 1] in _BEGAN:
        return True
    before = words.before(phrase.first, _OF_A_HEADING)
    if words[phrase.end] in ("فيها", "ففيها") and before == phrase.first - 1 and words[before] != "وفي":
        return True
    if words[phrase.first].isdecimal() and not passage.heading_level:  # such as a life's years
        return False
    if before >= 0 and not words[before].isdecimal() and words[before] != STOP:
        return False
    if passage.heading_level and phrase.end < _LONGEST_HEADING:
        return True
    fills_line = words[phrase.end] in ("", COLON) or "\n" in words.gap(phrase.end)
    begins_line = before < 0 or (passage.masked is None and "\n" in words.gap(before + 1))
    return begins_line and words[phrase.first - 1] != "في" and (fills_line or len(words) == phrase.end + 1)


def _sentence_start(words: Words, first: int, earliest: int) -> int:
    while first > earliest and words[first - 1] != STOP:
        first -= 1
    return first


def _end(words: Words, start: int, stop: int, of_clause: bool) -> int:
    stop = min(stop, start + _LONGEST_SENTENCE)
    for at in range(start, stop):
        if words[at] == STOP or (of_clause and opens_clause(words, at)):
            return at
    return stop
