"""What a run says about the biographies that it has found."""

from collections.abc import Sequence

from dem.books.book import Book
from dem.books.notes import some_of


def biography_notes(books: Sequence[Book]) -> list[str]:
    biographies = [biography for book in books for biography in book.biographies]
    notes = [f"Found {len(biographies):,} {'biography' if len(biographies) == 1 else 'biographies'}."]
    if unread := [f"{one.source}, line {one.line}" for one in biographies if not one.name]:
        notes.append(f"The subject's name could not be read in these entries: {some_of(unread)}.")
    without = [book for book in books if not book.biographies]
    if empty := [book.file.name for book in without if not _has_text(book)]:
        notes.append(f"There is no text in {some_of(empty)}.")
    if others := [book.file.name for book in without if _has_text(book)]:
        notes.append(
            f"No entries were found in {some_of(others)}. Biographies and teachers are read from a "
            "dictionary, whose entries open with a name and have a heading, a number or the mark ### $."
        )
    return notes


def _has_text(book: Book) -> bool:
    return any(passage.prose.strip() for passage in book.passages)
