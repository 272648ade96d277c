"""A tagged text as one web page for reading, with its index of names. It is written as the text arrives."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, groupby
from typing import NamedTuple

from dem.books.book import Book
from dem.books.index.entries import Index, IndexEntry, entry_numbers
from dem.books.pages.blocks import Block, block_of, contents_line
from dem.books.pages.place_map import MapPlace, PlaceMap, place_map
from dem.books.pages.rendering import rendered
from dem.books.sources.book_names import as_titles, names_for, title_of, without_extension
from dem.books.writers.marks import Cutter, Piece
from dem.corpora.grouping import grouped
from dem.corpora.meanings import is_place
from dem.corpora.passages import Passage

_CHUNK = 8000  # characters; a browser lays out only the chunks that are in view


class _Heading(NamedTuple):
    level: int  # 0 for a book
    text: str


class _Body:
    """As the page takes its blocks, the index and the contents fill up for the page's end."""

    def __init__(self) -> None:
        self.index = Index()
        self.contents: list[_Heading] = []
        self._titles: set[str] = set()
        self._settings: list[tuple[str, int]] = []  # the source and year of each mention

    def blocks(self, passages: Iterable[Passage], with_text: bool) -> Iterator[Block]:
        for _, own in groupby(passages, key=lambda passage: passage.source):
            cutter = Cutter()
            for number, passage in enumerate(own):
                self._settings += [
                    (passage.source, one.date.year if one.date else 0) for one in passage.entities
                ]
                if with_text and not number:
                    yield self._title(passage)
                if with_text:
                    yield self._block(passage, cutter.pieces(passage))

    def titles(self) -> dict[str, str]:
        return as_titles(self.index.short_names())

    def map(self, entries: Sequence[IndexEntry], with_text: bool) -> PlaceMap | None:
        """A dot leads to the first mention, or else to the entry."""
        titles = self.titles()
        numbers = {source: number for number, source in enumerate(titles)}
        settings = [(numbers[source], year) for source, year in self._settings]
        places = [
            MapPlace(
                number=number,
                name=entry.name,
                mentions=entry.count,
                link=f"#m{entry.mentions[0]}" if with_text else f"#e{number}",
                latitude=entry.latitude,
                longitude=entry.longitude,
                tally=Counter(settings[mention] for mention in entry.mentions),
            )
            for number, entry in enumerate(entries)
            if is_place(entry.label) or entry.latitude is not None
        ]
        return place_map(places, books=dict(enumerate(titles.values())))

    def _title(self, passage: Passage) -> Block:
        """With as much of the book's path as it takes to tell it from an earlier one."""
        names = names_for(passage.source)
        longer = (
            [f"{passage.title} ({name})" for name in names]
            if passage.title
            else [*map(without_extension, names), *names]
        )
        title = next((one for one in (title_of(passage), *longer) if one not in self._titles), longer[-1])
        self._titles.add(title)
        return Block(tag="h1", pieces=[Piece(text=title)], anchor=self._anchor(0, title))

    def _block(self, passage: Passage, pieces: list[Piece]) -> Block:
        line = contents_line(passage)
        return block_of(passage, pieces, "" if line is None else self._anchor(passage.heading_level, line))

    def _anchor(self, level: int, text: str) -> str:
        self.contents.append(_Heading(level=level, text=text))
        return f"h{len(self.contents) - 1}"


def page(
    books: Iterable[Book], types: Sequence[str], with_text: bool = True, places_credit: str = ""
) -> Iterator[str]:
    book, numbers = _Body(), count()
    worded = (passage for passage in book.index.reading(books) if passage.prose.strip())
    opening: list[Passage] = []
    for passage in worded:
        opening.append(passage)
        if sum(len(one.prose.strip()) for one in opening) > 500:
            break
    return rendered(
        "reading_view.html",
        " ".join(" ".join(passage.prose for passage in opening).split()[:200]),
        types,
        title=title_of(opening[0]) if opening else "No text",
        with_text=with_text,
        chunks=grouped(book.blocks(chain(opening, worded), with_text), lambda block: block.length, _CHUNK),
        book=book,
        mark_id=lambda _: next(numbers),
        entry_numbers=entry_numbers,
        places_credit=places_credit,
    )
