"""Following the year that a book's narrative is in."""

from collections.abc import Sequence
from typing import NamedTuple

from dem.books.stages.dates.paragraphs import Occurrence, Paragraph, Role
from dem.books.stages.dates.verbs import DEATH
from dem.corpora.dates import EARLIER_YEAR, SUPPLIED, WRITTEN, Date, days_in
from dem.corpora.passages import count_lines

# How many words a year holds for, after the text last named it or pointed to it.
_ANNAL_HOLDS, _EVENT_HOLDS = 6000, 400
_SHORT_STEP = 10  # years. A narrative that moves on by more may have made a digression
_OBITUARY = 45  # words at the head of a biography, which an annal's year dates


class Stretch(NamedTuple):
    """The characters of a passage from `start` up to `end` have this date. A later stretch overrides it."""

    start: int
    end: int
    date: Date | None


class Narrative:
    """Takes one book's paragraphs in order."""

    def __init__(self) -> None:
        self._year: Date | None = None  # of the main story
        self._is_annal = False
        self._annal: Date | None = None  # the last one, which the story may have left for a long flashback
        self._words_left = 0  # until the year lapses. وفيها can still point to it
        self._last: Date | None = None  # in this section or biography, whether or not it was an aside
        self._part, self._words_into_part = 0, 0

    def follow(self, paragraph: Paragraph, coming: Sequence[int]) -> tuple[list[Date], list[Stretch]]:
        """`coming` are the years of the next events that the book dates, beginning with this paragraph's."""
        if paragraph.is_note:
            written = [_date(paragraph, one, one.year) for one in paragraph.occurrences if one.year]
            return written, []
        if paragraph.part != self._part:
            self._open(paragraph, coming)
        words = paragraph.words
        first, stop = words.at(paragraph.start), words.at(paragraph.end)
        dates: list[Date] = []
        stretches = [self._main_stretch(paragraph, first)]
        done = 0  # the last date's own words keep it
        for one in paragraph.occurrences:
            if is_dated_event(paragraph, one):
                coming = coming[1:]
            year = one.year if one.phrase.year else self._pointed_to(paragraph, one)
            start = max(done, words.starts[one.first])
            if year is None:
                if one.phrase.year:  # its century is in doubt
                    opens_year = one.role == Role.ANNAL
                    end = paragraph.end if opens_year else words.ends[one.end - 1]
                    stretches.append(Stretch(start, end, None))
                    self._year = None if opens_year else self._year
                continue
            date = _date(paragraph, one, year)
            dates.append(date)
            end = words.ends[max(one.end, one.phrase.end) - 1]
            if self._is_main(paragraph, one, date, coming):
                self._move_to(date, one, first, lasts=coming[:1] == [date.year])
                stretches.append(self._main_stretch(paragraph, first)._replace(start=start))
            elif one.role == Role.EVENT and one.leads and not paragraph.is_in_life:
                stretches.append(Stretch(start, paragraph.end, date._replace(month=None, day=None)))
            says_nothing_more = date.basis == EARLIER_YEAR and not date.month
            is_main_year = self._year is not None and self._year.year == year
            stretches.append(Stretch(start, end, self._year if says_nothing_more and is_main_year else date))
            done, self._last = date.end, self._last if one.role == Role.BIRTH else date
        self._words_left -= stop - first
        self._words_into_part += stop - first
        return dates, stretches

    def _open(self, paragraph: Paragraph, coming: Sequence[int]) -> None:
        """Outside annals, a year runs on into a new section only if the next date shows that it does.

        So too a new section goes back to the annal that a flashback has left.
        """
        self._part, self._words_into_part, self._last = paragraph.part, 0, None
        if self._is_annal or self._year is None:
            return
        annal = self._annal
        if annal and self._year.year < annal.year and coming and coming[0] - annal.year in (0, 1):
            self._year, self._is_annal, self._words_left = annal, True, _ANNAL_HOLDS
            return
        if paragraph.is_in_life:
            self._year = None
        elif not coming or coming[0] - self._year.year not in (0, 1):
            self._words_left = 0

    def _main_stretch(self, paragraph: Paragraph, first: int) -> Stretch:
        left = self._words_left
        if paragraph.is_in_life:
            left = min(left, _OBITUARY - self._words_into_part) if self._words_into_part < 3 else 0
        if left <= 0:
            return Stretch(paragraph.start, paragraph.end, None)
        words = paragraph.words
        end = words.starts[first + left] if first + left < len(words) else paragraph.end
        return Stretch(paragraph.start, min(end, paragraph.end), self._year)

    def _pointed_to(self, paragraph: Paragraph, one: Occurrence) -> int | None:
        phrase, words = one.phrase, paragraph.words
        is_obituary = self._words_into_part + phrase.first - words.at(paragraph.start) < _OBITUARY
        is_in_annal = self._is_annal and (is_obituary or not paragraph.is_in_life)
        # A death is left out, since a dictionary whose entries have plain headings looks like a story.
        is_in_story = is_in_annal or not (paragraph.is_in_life or words[one.first] in DEATH)
        if phrase.is_month_alone and (not is_in_story or one.role != Role.EVENT or self._words_left <= 0):
            return None
        is_this_year = phrase.is_month_alone or one.leads or words[phrase.first] in ("هذه", "هذا")
        is_in_paragraph = self._last is not None and one is not paragraph.occurrences[0]
        if paragraph.is_in_life and not (self._is_annal and is_this_year):
            meant = self._last or (self._year if is_in_annal else None)
        elif is_in_paragraph and not (is_this_year and self._year):
            meant = self._last
        else:
            meant = self._year if self._is_annal or self._words_left > -_ANNAL_HOLDS else None
        year = meant.year + phrase.shift if meant else 0
        return year if year > 0 else None

    def _is_main(self, paragraph: Paragraph, one: Occurrence, date: Date, coming: Sequence[int]) -> bool:
        """Whether the story is now in this year, and doesn't just look back or ahead to it."""
        if one.role == Role.ANNAL:
            return True
        step = date.year - self._year.year if self._year else None
        if step == 0 and not date.qualifier:
            return True
        if one.role != Role.EVENT or paragraph.is_in_life:
            return False
        if step is None or self._year is None or self._words_left <= 0:
            return True
        returns = any(0 <= year - self._year.year <= 1 and year < date.year for year in coming[:2])
        if step > 0 and self._is_annal:  # a heading may be missing
            goes_on = bool(coming) and 0 <= coming[0] - date.year <= _SHORT_STEP
            return not returns and (one.leads or goes_on) and (step <= _SHORT_STEP or goes_on)
        if step > 0:
            return not coming or not self._year.year <= coming[0] < date.year
        resumes = any(
            0 <= year - self._year.year <= _SHORT_STEP for year in coming[: 8 if self._is_annal else 1]
        )
        return bool(coming) and not resumes

    def _move_to(self, date: Date, one: Occurrence, first: int, lasts: bool) -> None:
        """A month and a day hold only for their sentence. A year `lasts` if the next date is in it too."""
        is_new = self._year is None or self._year.year != date.year
        if one.role == Role.ANNAL or is_new:
            is_next_annal = self._is_annal and self._year is not None and date.year == self._year.year + 1
            self._is_annal = one.role == Role.ANNAL or is_next_annal
        if is_new or (date.basis != EARLIER_YEAR and (one.role == Role.ANNAL or not self._is_annal)):
            self._year = date._replace(month=None, day=None)
        if self._is_annal:
            self._annal = self._year
        self._words_left = (
            one.phrase.end - first + (_ANNAL_HOLDS if self._is_annal or lasts else _EVENT_HOLDS)
        )


def is_dated_event(paragraph: Paragraph, one: Occurrence) -> bool:
    """Whether it shows where the main story has got to."""
    is_in_story = not paragraph.is_note and not paragraph.is_in_life
    return is_in_story and one.year is not None and one.role in (Role.ANNAL, Role.EVENT)


def _date(paragraph: Paragraph, one: Occurrence, year: int) -> Date:
    passage, words, phrase = paragraph.passage, paragraph.words, one.phrase
    start, end = words.starts[phrase.first], words.ends[phrase.end - 1]
    volume, page = passage.page_at(start)
    century = year - (phrase.year or year)
    return Date(
        start=start,
        end=min(end, len(passage.prose.rstrip())),
        text=words.text(phrase.first, phrase.end),
        year=year,
        month=phrase.month,
        day=min(phrase.day, days_in(year, phrase.month)) if phrase.day and phrase.month else None,
        qualifier=phrase.qualifier,
        alternatives=tuple(other + century if other < 100 else other for other in phrase.alternatives),
        basis=EARLIER_YEAR if phrase.year is None else SUPPLIED if century else WRITTEN,
        volume=volume,
        page=page,
        line=passage.line + (0 if passage.offset is None else count_lines(passage.text, 0, start)),
    )
