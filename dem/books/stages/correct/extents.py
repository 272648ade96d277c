"""The cell `where` of a correction: one mention, some pages or lines, or a whole book."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from dem.books.user_tables import UserRow
from dem.corpora.passages import Entity

MENTION, PAGES, LINES, WHOLE = "mention", "pages", "lines", "whole"

_BOOK = regex.compile(r"(.+):(?:\s+|$|(?=@|pp?\.|lines? |\d))")
_UNIT = regex.compile(r"(?i)(?:(?P<mention>@)|(?P<lines>lines?\b|سطر)|(?P<pages>pp?\.|pages?\b|ص\b\.?))\s*")
_PLACE = r"(?:(\w+)\s*/\s*)?((?:scan )?\d+[A-Za-z]?|[ivxlcdm]+)"
_RANGE = regex.compile(rf"(?i){_PLACE}(?:\s*[-–—]\s*{_PLACE})?")
_EXAMPLES = "write it as in `p. 1/20-1/45`, `lines 10-80` or `book.txt: @120-131`"


class Place(NamedTuple):
    """A page, a line or an offset. Those that can be compared have the same `numbering`."""

    volume: int | str | None
    numbering: str
    number: int


class Extent(NamedTuple):
    book: str  # a short name, or nothing
    unit: str
    first: Place | None = None
    last: Place | None = None

    def holds(self, entity: Entity, line: int) -> bool:
        """For any unit but a mention."""
        if self.first is None or self.last is None:
            return True
        if self.unit == LINES:
            return self.first.number <= line <= self.last.number
        if entity.page is None:
            return False
        place = _place(None if entity.volume is None else str(entity.volume), str(entity.page))
        if place.numbering != self.first.numbering:
            return False
        if self.first.volume is None or self.first.volume == self.last.volume == place.volume:
            return self.first.number <= place.number <= self.last.number
        is_numbered = all(isinstance(one.volume, int) for one in (self.first, place, self.last))
        return is_numbered and self.first <= place <= self.last


def mention_extent(book: str, start: int, end: int) -> str:
    return f"{book}: @{start}-{end}"


def mentions_cell(extents: Iterable[Extent]) -> str:
    """Those that name no book come first, since a book holds until the next is named."""
    offsets = {(one.book, one.first.number, one.last.number) for one in extents if one.first and one.last}
    return "; ".join(mention_extent(*one).removeprefix(": ") for one in sorted(offsets))


def read_extents(row: UserRow, cell: str) -> list[Extent]:
    """It also reads an index's `pages`. A book or a unit holds until the next is named."""
    if cell.startswith("\0"):
        raise row.error(f"the spreadsheet has made its pages {cell[1:]}. Put `p.` in front of them")
    return list(_extents(row, regex.sub(r"\p{Cf}", "", cell)))


def _extents(row: UserRow, cell: str) -> Iterator[Extent]:
    book, unit, volume, unread = "", PAGES, None, ""
    for separator, piece in regex.findall(r"(^|[,;،؛\n])([^,;،؛\n]*)", cell):
        item = (unread + separator + piece if unread else piece).strip()
        if named := _BOOK.match(item):
            book, unit, volume, item, unread = named[1].strip(), PAGES, None, item[named.end() :], ""
            if not item:
                yield Extent(book=book, unit=WHOLE)
        if marked := _UNIT.match(item):
            unit, item = marked.lastgroup or PAGES, item[marked.end() :]
        elif unit == LINES and "/" in item:
            unit = PAGES
        if found := _RANGE.fullmatch(item):
            first = _place(found[1] or volume, found[2])
            volume = found[3] or found[1] or volume
            last = _place(volume, found[4]) if found[4] else first
            if (first.volume is None) != (last.volume is None) or first.numbering != last.numbering:
                raise row.error(f"the two ends of {item!r} are not written alike")
            if _runs_backwards(first, last):
                raise row.error(f"{item!r} ends before it begins")
            yield Extent(book=book, unit=unit, first=first, last=last)
        else:
            unread = item  # it may be the start of a book's name that holds a comma
    if unread:
        raise row.error(f"{unread!r} is no place in a book: {_EXAMPLES}, or `book.txt:` for all of one")


def _runs_backwards(first: Place, last: Place) -> bool:
    if isinstance(first.volume, int) and isinstance(last.volume, int):
        return last < first
    return last.number < first.number


def _place(volume: str | None, page: str) -> Place:
    """The two sides of a folio have its number. Roman numerals can only be matched one by one."""
    numbered = regex.fullmatch(r"(\D*)(\d+)\D?", page)
    return Place(
        volume=int(volume) if volume and volume.isdecimal() else volume,
        numbering=(numbered[1] if numbered else page).casefold(),
        number=int(numbered[2]) if numbered else 0,
    )
