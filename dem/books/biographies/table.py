"""The biographies as rows of a spreadsheet, and as records."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from dem.books.book import Book

_COLUMNS = ("source", "line", "person", "name")


def biography_records(books: Iterable[Book]) -> Iterator[dict[str, Any]]:
    for book in books:
        for biography in book.biographies:
            yield {column: getattr(biography, column) for column in _COLUMNS}


def biography_rows(books: Iterable[Book]) -> Iterator[Sequence[Any]]:
    yield _COLUMNS
    for record in biography_records(books):
        yield list(record.values())
