"""A passage as pieces of text with the marks between them, for the pages and documents that show it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from dem.corpora.dates import Date
from dem.corpora.passages import NO_PAGE, Page, Passage

_NOT_SPACE = re.compile(r"\S")
_NEXT_PARAGRAPH = re.compile(r"[\r\n]#")  # in mARkdown
_ORDER = ("end", "date end", "page", "caesura", "date", "name")  # of marks at the same place
_LONGEST_HEADING = 40  # words; some books run a whole section on from its heading


class Piece(NamedTuple):
    text: str
    mark: str = ""  # what follows the text: one of _ORDER, or nothing after the last piece
    value: Any = None  # the page that begins, or the entity or date that begins or ends


def is_only_a_heading(passage: Passage) -> bool:
    """Whether it is a heading, and doesn't run on into its section."""
    if not passage.heading_level:
        return False
    words = passage.prose.split()
    if passage.offset is None:  # of a document, whose paragraphs are joined by a line end
        runs_on = "\n" in passage.text and " ".join(words) != passage.section
    else:
        runs_on = _NEXT_PARAGRAPH.search(passage.text[: len(passage.prose.rstrip())].lstrip()) is not None
    return not runs_on and len(words) <= _LONGEST_HEADING


class Cutter:
    """Takes one book's passages in order, since a page may begin in one and end in another."""

    def __init__(self) -> None:
        self._page = NO_PAGE

    def pieces(self, passage: Passage, dates: Iterable[Date] = ()) -> list[Piece]:
        """None for a passage without text."""
        prose = passage.prose
        if not prose.strip():
            return []
        marks: list[tuple[int, str, Any]] = [(at, "page", page) for at, page in self._new_pages(passage)]
        for entity in passage.entities:
            marks += [(entity.start, "name", entity), (entity.end, "end", entity)]
        for date in dates:
            marks += [(date.start, "date", date), (date.end, "date end", date)]
        if passage.masked and "%~%" in passage.text:
            marks += [(at, "caesura", None) for at in range(len(prose)) if passage.text.startswith("%~%", at)]
        pieces, done = [], len(prose) - len(prose.lstrip())
        for position, mark, value in sorted(marks, key=lambda mark: (mark[0], _ORDER.index(mark[1]))):
            pieces.append(Piece(text=prose[done:position], mark=mark, value=value))
            done = max(done, position)
        return [*pieces, Piece(text=prose[done:].rstrip())]

    def _new_pages(self, passage: Passage) -> Iterator[tuple[int, Page]]:
        """Each at its first word."""
        prose = passage.prose
        for start in (0, *(end.position for end in passage.pages)):
            first_word = found.start() if (found := _NOT_SPACE.search(prose, start)) else len(prose)
            if first_word < len(prose) and passage.page_at(first_word) != self._page:
                self._page = passage.page_at(first_word)
                yield first_word, self._page
