"""Giving a book's passages their dates, and its mentions the year that the narrative is in."""

from collections.abc import Sequence
from dataclasses import replace

from dem.books.biographies.words import with_conjunctions
from dem.books.book import Filing
from dem.books.stages.dates.centuries import Year, with_centuries
from dem.books.stages.dates.narrative import Narrative, Stretch, is_dated_event
from dem.books.stages.dates.paragraphs import Occurrence, Paragraph, ParagraphReader, Role
from dem.books.stages.dates.written_years import LATEST_YEAR
from dem.corpora.dates import Date
from dem.corpora.passages import Entity, Passage

_LOOK_AHEAD = 8  # dates
_MODERN = 0.2  # with this share of years above any AH, a book's bare figures are of the common era
_OF_THE_FIRST_CENTURY = with_conjunctions("الخطاب عفان معاوية الصديق صفين بصفين اليرموك القادسية الحجاج")
_ABU = with_conjunctions("أبو أبي أبا")  # أبو الخطاب may be of any century
_NEAR = 12  # words


class Dater:
    changes_names = False

    def __init__(self) -> None:
        self._source: str | None = None
        self._reader, self._narrative = ParagraphReader(), Narrative()
        self._dates = self._mentions = self._dated_mentions = 0

    def __call__(self, passages: list[Passage], filing: Filing) -> list[Passage]:
        if passages[0].source != self._source:
            self._source, self._reader, self._narrative = passages[0].source, ParagraphReader(), Narrative()
        by_passage = list(self._reader.read(passages))
        paragraphs = [paragraph for own in by_passage for paragraph in own]
        _settle_years([one for one in paragraphs if not one.is_note])
        _settle_years([one for one in paragraphs if one.is_note], are_notes=True)
        events = [
            one.year or 0 for each in paragraphs for one in each.occurrences if is_dated_event(each, one)
        ]
        dated, passed = [], 0
        for passage, own in zip(passages, by_passage, strict=True):
            dates: list[Date] = []
            stretches: list[Stretch] = []
            for paragraph in own:
                count = sum(is_dated_event(paragraph, one) for one in paragraph.occurrences)
                found, held = self._narrative.follow(paragraph, events[passed : passed + count + _LOOK_AHEAD])
                dates, stretches, passed = dates + found, stretches + held, passed + count
            mentions = [_with_date(mention, stretches) for mention in passage.entities]
            passage = passage.with_entities(mentions)
            dated.append(replace(passage, dates=tuple(dates)) if dates else passage)
            self._dates += len(dates)
            self._mentions += len(mentions)
            self._dated_mentions += sum(mention.date is not None for mention in mentions)
        return dated

    def notes(self) -> list[str]:
        return [
            f"Read {self._dates:,} dates. {self._dated_mentions:,} of {self._mentions:,} names have a year."
        ]


def _settle_years(paragraphs: Sequence[Paragraph], are_notes: bool = False) -> None:
    """Gives each written year its century, and leaves out those of the common era."""
    years = [one.phrase.year for paragraph in paragraphs for one in paragraph.occurrences if one.phrase.year]
    is_modern = not are_notes and sum(year > LATEST_YEAR for year in years) > _MODERN * len(years)
    written = [
        (one, _year(paragraph, one))
        for paragraph in paragraphs
        for one in paragraph.occurrences
        if 0 < (one.phrase.year or 0) <= LATEST_YEAR
        and not (is_modern and not one.phrase.says_hijri and paragraph.words[one.phrase.end - 1].isdecimal())
    ]
    for (one, _), year in zip(written, with_centuries([year for _, year in written]), strict=True):
        one.year = year


def _year(paragraph: Paragraph, one: Occurrence) -> Year:
    phrase = one.phrase
    words = paragraph.words
    around = range(phrase.first - _NEAR, phrase.end + _NEAR)
    is_early = any(words[at] in _OF_THE_FIRST_CENTURY and words[at - 1] not in _ABU for at in around)
    return Year(
        value=phrase.year or 0,
        part=paragraph.part,
        is_in_life=paragraph.is_in_life,
        is_birth=one.role == Role.BIRTH,
        opens_annal=one.role == Role.ANNAL,
        is_early=phrase.says_hijri or is_early,
    )


def _with_date(mention: Entity, stretches: Sequence[Stretch]) -> Entity:
    date = next((one.date for one in reversed(stretches) if one.start <= mention.start < one.end), None)
    return mention if date is mention.date else mention._replace(date=date)
