"""Headings that a digital edition put at the top of their page, above the end of the entry before."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from dem.books.biographies.openings import BookText, Entry
from dem.corpora.passages import Passage

_WORD = re.compile("[\u0621-\u0652]+")
_SHORTEST, _COMPARED = 3, 7  # words of a heading
_PAGE = 2500  # characters
_USUAL = 0.3  # the share of a book's headings that must stand early, or it is chance


class EarlyHeadings:
    """The entry of each begins at the paragraph that opens with the heading's words."""

    def __init__(self, text: BookText, headings: Collection[int]) -> None:
        found = {number: later for number in headings if (later := _repeated_by(text, headings, number))}
        self._early = found if len(found) >= _USUAL * len(headings) else {}
        self._moved = {text.starts[number]: text.starts[later] for number, later in self._early.items()}
        self._lines = {text.starts[later]: text.passages[one].line for one, later in self._early.items()}

    def in_place(self, positions: Iterable[int]) -> list[int]:
        return sorted({self._moved.get(position, position) for position in positions})

    def blanked(self, book: Sequence[Passage]) -> list[Passage]:
        """So that they are no part of the entry before."""
        return [
            replace(one, masked=" " * len(one.text), entities=(), dates=()) if number in self._early else one
            for number, one in enumerate(book)
        ]

    def with_line(self, entry: Entry) -> Entry:
        """That of its heading, as for any other entry."""
        return entry._replace(line=self._lines.get(entry.start, entry.line))


def _repeated_by(text: BookText, headings: Collection[int], heading: int) -> int | None:
    """The number of that paragraph, if anything stands between the two."""
    name, is_parted = _first_words(text.passages[heading]), False
    if len(name) < _SHORTEST:
        return None
    for number in range(heading + 1, len(text.passages)):
        if text.starts[number] - text.starts[heading] > _PAGE:
            break
        words = _first_words(text.passages[number])
        if number not in headings and words[: len(name)] == name:
            return number if is_parted else None
        is_parted = is_parted or bool(words)
    return None


def _first_words(passage: Passage) -> list[str]:
    return _WORD.findall(passage.prose.lstrip()[:100])[:_COMPARED]
