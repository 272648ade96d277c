"""A place in a book, as a reader would cite it."""

from typing import NamedTuple


class PageReference(NamedTuple):
    source: str
    volume: int | str | None
    page: int | str | None
    line: int | None = None  # only where there is no page

    def __str__(self) -> str:
        return f"line {self.line}" if self.page is None else page_label(self.volume, self.page)

    def cited(self) -> str:
        """With "p." before a printed number, which also keeps a spreadsheet from taking 1/12 for a date."""
        return str(self) if self.page is None or str(self.page).startswith("scan ") else f"p. {self}"


def page_label(volume: int | str | None, page: int | str | None) -> str:
    return "" if page is None else f"{volume}/{page}" if volume else str(page)
