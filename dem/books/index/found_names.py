"""The index's `found_as` and `spellings` cells, which tie a row to the names that the model found."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import regex

from dem.books.user_tables import SEPARATORS
from dem.corpora.arabic.headings import Named, may_be_filed_under, name_key

ANY_TYPE = "*"
MORE_PAGES = "more pages"  # under `found_as`, in a row that only goes on with the pages of another
SEE = "see"  # there too, in a row that only points from a man's other name to his entry

_BETWEEN_NAMES = regex.compile(r"; (?=\S+: )")
_FOUND_NAME = regex.compile(r"(\S+?): *(.+?)(?: \[in (.+)\])?", regex.DOTALL)
_AFTER_A_COUNT = regex.compile(r"(?<=\(\d{1,9}\))\s*[;؛،,|\n]?\s*")
_COUNTED = regex.compile(r"(.*?) *\((\d{1,9})\)", regex.DOTALL)
_BEFORE_A_COUNTED = regex.compile(r"[;؛|\n]")


class FoundName(NamedTuple):
    """A type and a heading as the model gave them, before any correction."""

    label: str
    name: str
    book: str = ""  # a short name, if only that book is meant

    def __str__(self) -> str:
        return f"{self.label}: {self.name}" + (f" [in {self.book}]" if self.book else "")

    @property
    def key(self) -> Named:
        return self.label, name_key(self.name)

    def covers(self, spelling: str) -> bool:
        return may_be_filed_under(self.label, spelling, self.name)


class Spellings(NamedTuple):
    counted: dict[str, int]  # as the index lists them
    typed: list[str]  # as the user adds them


def found_as_cell(names: Iterable[FoundName]) -> str:
    return "; ".join(map(str, names))


def read_found_as(cell: str) -> list[FoundName] | None:
    """None if it is not as an index has it."""
    matches = [_FOUND_NAME.fullmatch(item) for item in _BETWEEN_NAMES.split(cell) if item]
    names = [FoundName(label=match[1], name=match[2], book=match[3] or "") for match in matches if match]
    return names if len(names) == len(matches) else None


def spellings_cell(counts: Mapping[str, int]) -> str:
    return "; ".join(f"{spelling} ({count})" for spelling, count in counts.items())


def spellings_checksum(cell: str) -> str:
    """Of those that have counts, in any order."""
    counted = read_spellings(cell).counted
    listed = sorted(f"{name_key(spelling)} {count}" for spelling, count in counted.items())
    return f"{zlib.crc32(' '.join(listed).encode()):08x}"


def read_spellings(cell: str, names: Sequence[FoundName] | None = None) -> Spellings:
    """A spelling of one of the row's own names may hold an editor's semicolon. Without `names`, any may."""
    spellings = Spellings(counted={}, typed=[])
    for piece in _AFTER_A_COUNT.split(cell):
        if counted := _COUNTED.fullmatch(piece):
            *typed, spelling = _BEFORE_A_COUNTED.split(counted[1])
            if typed and (names is None or any(name.covers(counted[1]) for name in names)):
                typed, spelling = [], counted[1]
            spellings.counted[spelling.strip()] = int(counted[2])
        else:
            typed = SEPARATORS.split(piece)
        spellings.typed.extend(item.strip() for item in typed if item.strip())
    return spellings
