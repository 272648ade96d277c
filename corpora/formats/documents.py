"""Passages from the text of a marked-up document: what TEI, HTML, Word and EPUB have in common."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from dem.corpora.passages import NO_PAGE, Entity, PageEnd, Passage, short_heading

_WORDS = re.compile(r"\S+(?: \S+)*")
_VOLUME_AND_PAGE = re.compile(r"(\d{1,4}) ?[:/] ?(\w+)")


class Run(NamedTuple):
    """`length` characters from `start` in a passage, which stand at `offset` in an element's text or tail."""

    start: int
    length: int
    element: Any
    in_tail: bool
    offset: int


@dataclass
class _Name:
    label: str
    start: int | None = None  # None until it has text in this paragraph
    end: int = 0
    is_open: bool = True


class Document:
    """Takes text and marks in reading order. Each stretch of white space becomes one space."""

    def __init__(self, source: str, title: str = "") -> None:
        self.source = source
        self.title = " ".join(title.split())
        self.passages: list[Passage] = []
        self.runs: list[list[Run]] = []  # of each passage
        self.page = NO_PAGE
        self._section, self._section_number, self._section_count = "", 0, 0
        self._names: list[_Name] = []
        self._page_ends: list[PageEnd] = []
        self._start_paragraph()

    def _start_paragraph(self) -> None:
        self._pieces: list[str] = []
        self._runs: list[Run] = []
        self._length = 0
        self._space_is_due = self._word_goes_on = False

    def add(self, text: str | None, element: Any = None, in_tail: bool = False) -> None:
        done = 0
        for words in _WORDS.finditer(text or ""):
            if self._length and (self._space_is_due or words.start()) and not self._word_goes_on:
                self._pieces.append(" ")
                self._length += 1
            self._runs.append(Run(self._length, len(words[0]), element, in_tail, words.start()))
            self._pieces.append(words[0])
            self._extend_names(self._length, self._length + len(words[0]))
            self._length += len(words[0])
            self._space_is_due = self._word_goes_on = False
            done = words.end()
        if text and done < len(text):
            self._space_is_due = True

    def _extend_names(self, start: int, end: int) -> None:
        for name in self._names:
            if name.is_open:
                name.start = start if name.start is None else name.start
                name.end = end

    def continue_word(self) -> None:
        """The next text follows the last with no space, whatever white space lies between."""
        self._word_goes_on = True

    def turn_page(self, label: str) -> None:
        """A page begins here. Its label is a number, a volume and a number as in 2/15, or any text."""
        if self.page != NO_PAGE or self._length:
            self._page_ends.append(PageEnd(self._length, *self.page))
        both = _VOLUME_AND_PAGE.fullmatch(label.strip())
        volume, page = (int(both[1]), both[2]) if both else (None, label.strip())
        self.page = volume, int(page) if page.isdecimal() and len(page) < 10 else page or None

    @contextmanager
    def name(self, label: str) -> Iterator[None]:
        """The text that is added meanwhile is a name."""
        name = _Name(label)
        self._names.append(name)
        yield
        name.is_open = False

    def start_section(self, heading: str) -> None:
        self._section_count += 1
        self._section, self._section_number = short_heading(heading), self._section_count

    @contextmanager
    def inner_section(self, heading: str) -> Iterator[None]:
        """A section after which the present one goes on."""
        outer = self._section, self._section_number
        self.start_section(heading)
        yield
        self._section, self._section_number = outer

    def end_heading(self, level: int) -> None:
        """End a paragraph that heads a new section."""
        if self._length:
            self.start_section("".join(self._pieces))
        self.end_paragraph(heading_level=level)

    def end_paragraph(self, line: int | None = None, heading_level: int = 0) -> None:
        """Without `line`, paragraphs are numbered."""
        if not self._length:
            return
        has_pages = self._page_ends or self.page != NO_PAGE
        passage = Passage(
            "".join(self._pieces),
            source=self.source,
            line=line or len(self.passages) + 1,
            pages=(*self._page_ends, PageEnd(self._length, *self.page)) if has_pages else (),
            title=self.title,
            section=self._section,
            section_number=self._section_number,
            heading_level=heading_level,
        )
        self.passages.append(replace(passage, entities=self._entities(passage)))
        self.runs.append(self._runs)
        self._page_ends = []
        self._start_paragraph()

    def _entities(self, passage: Passage) -> tuple[Entity, ...]:
        """Each once, outer ones first. A name that is still open goes on in the next paragraph."""
        found = [passage.entity(n.start, n.end, n.label) for n in self._names if n.start is not None]
        self._names = [name for name in self._names if name.is_open]
        for name in self._names:
            name.start = None
        return tuple(dict.fromkeys(found))
