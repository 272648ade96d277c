"""Running text with entities at character offsets: what books, annotation tools and the tagger share."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import regex

from dem.corpora.dates import Date
from dem.corpora.model import Sentence
from dem.corpora.tokenize import locate_tokens

_LONGEST_SENTENCE = 400  # tokens
_LONGEST_HEADING = 20  # words; some books run a whole biography on from its heading

Page = tuple[int | str | None, int | str | None]  # its volume and its number
NO_PAGE: Page = (None, None)
Losses = Counter[str]  # what a format couldn't hold, by the rule that was applied
USER = "user"  # as `located_by`


class Identity(NamedTuple):
    """Who or what a name stands for, by the user's corrections or a gazetteer.

    It links a mention to its entry in the index. Namesakes with different identifiers have an entry each.
    """

    name: str  # its heading in the index
    id: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    candidates: tuple[str, ...] = ()  # the gazetteer's places of this name, if there is doubt
    located_by: str | None = None  # "gazetteer", "model" or "user". A user may also say that it has no point
    where: str | None = None  # its mentions, if the user has set them apart from their namesakes


class Entity(NamedTuple):
    """A name over the characters from `start` up to, but not including, `end`."""

    start: int
    end: int
    label: str
    text: str
    confidence: float | None = None
    volume: int | str | None = None
    page: int | str | None = None  # text for a label such as 23A or xii
    section: str = ""  # the heading of its section or biography
    identity: Identity | None = None
    id: str | None = None  # of a mention in a tagged book: the book and the offsets in it, as in a.txt:12-19
    person: str | None = None  # the identifier of the man or woman that it names
    date: Date | None = None  # the one that gives the year that the narrative is in


class PageEnd(NamedTuple):
    position: int  # in the passage; its length if the page ends in a later one
    volume: int | str | None
    page: int | str | None


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph or a document."""

    text: str
    entities: tuple[Entity, ...] = ()
    source: str = ""
    line: int = 1
    offset: int | None = None  # in its file, if the file is just its passages one after another
    masked: str | None = None  # the text with a space for each character of markup
    edges: tuple[int, ...] | None = None  # of its tokens, if it came already cut into tokens
    pages: tuple[PageEnd, ...] = ()
    token_lines: tuple[int, ...] = ()  # if it came from a file of one token a line
    title: str = ""  # of its book, if the file gives one
    section: str = ""  # the heading of the section or biography that it is in
    section_number: int = 0  # tells apart a book's sections, whose headings may repeat; 0 before the first
    heading_level: int = 0  # 1 or more if it is itself a heading
    dates: tuple[Date, ...] = ()

    @property
    def prose(self) -> str:
        return self.text if self.masked is None else self.masked

    @property
    def length(self) -> int:
        """What it adds to the offsets of its book, which don't count a byte-order mark."""
        return 0 if self.text == "\ufeff" else len(self.text)

    @property
    def is_sentence(self) -> bool:
        """Whether it came as tokens, and few enough of them to be a sentence rather than a chapter."""
        return self.edges is not None and len(self.edges) < 2 * _LONGEST_SENTENCE

    def tokens(self) -> tuple[list[str], list[int]]:
        """As `locate_tokens`."""
        if self.edges is None:
            return locate_tokens(self.prose)
        edges = list(self.edges)
        return [self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)], edges

    def entity(self, start: int, end: int, label: str, confidence: float | None = None) -> Entity:
        """With its text, less any markup, its section and the page on which it begins."""
        text = self.text[start:end] if self.masked is None else " ".join(self.masked[start:end].split())
        return Entity(start, end, label, text, confidence, *self.page_at(start), self.section)

    def page_at(self, position: int) -> Page:
        index = bisect_right(self.pages, position, key=lambda page: page.position)
        return self.pages[index][1:] if index < len(self.pages) else NO_PAGE

    def entity_lines(self) -> Iterator[int]:
        """The line of its file on which each entity begins."""
        if self.token_lines and self.edges:
            yield from (self.token_lines[bisect_right(self.edges, e.start) // 2] for e in self.entities)
            return
        line, counted = self.line, 0
        for entity in self.entities:
            line += 0 if self.offset is None else count_lines(self.text, counted, entity.start)
            counted = entity.start
            yield line

    def with_entities(self, entities: Iterable[Entity]) -> "Passage":
        entities = tuple(entities)
        if entities == self.entities:
            return self
        # Several times faster than dataclasses.replace, which matters for books of short paragraphs.
        rest = self.source, self.line, self.offset, self.masked, self.edges, self.pages, self.token_lines
        outline = self.title, self.section, self.section_number, self.heading_level
        return Passage(self.text, entities, *rest, *outline, self.dates)

    def without_markup(self) -> "Passage":
        """Its words with single spaces between them, for tools that would show markup as text."""
        if self.masked is None:
            return self
        masked = self.masked
        places = sorted({0, *(edge for entity in self.entities for edge in entity[:2]), len(masked)})
        pieces = [regex.sub(r"\s+", " ", masked[a:b]) for a, b in pairwise(places)]
        pieces[:1] = [piece.lstrip() for piece in pieces[:1]]
        moved = dict(zip(places, [0, *accumulate(map(len, pieces))], strict=True))
        entities = tuple(e._replace(start=moved[e.start], end=moved[e.end]) for e in self.entities)
        return replace(self, text="".join(pieces).rstrip(), entities=entities, masked=None, pages=())


def count_lines(text: str, start: int = 0, end: int | None = None) -> int:
    """The line ends in a part of a text, whichever system wrote them."""
    return text.count("\n", start, end) or text.count("\r", start, end)


def short_heading(text: str) -> str:
    words = text.split(maxsplit=_LONGEST_HEADING)
    return " ".join(words[:_LONGEST_HEADING]) + (" …" if len(words) > _LONGEST_HEADING else "")


def passage_of(sentence: Sentence) -> Passage:
    """The tokens with a space between each two."""
    edges = tuple(accumulate(chain.from_iterable((1, len(token)) for token in sentence.tokens), initial=-1))[
        1:
    ]
    text = " ".join(sentence.tokens)
    places = ((edges[2 * start], edges[2 * end - 1], label) for start, end, label in sentence.spans)
    entities = tuple(Entity(start, end, label, text[start:end]) for start, end, label in places)
    line = sentence.lines[0] if sentence.lines else 1
    return Passage(text, entities, sentence.source, line, edges=edges, token_lines=sentence.lines)
