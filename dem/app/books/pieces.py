"""Cutting a book into the parts that the reader shows. No correction moves a cut."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import regex

from dem.books.writers.marks import is_only_a_heading
from dem.corpora.passages import Passage

_PART = 2500  # characters, or about a printed page and a half
_LONGEST_PIECE = 2 * _PART
_BREAKS = [regex.compile(rf"(?r){before}\s") for before in (r"[.!?؟]", r"[،,؛;:]", r"(?=\s(?:ثم|قال) )", "")]


class Piece(NamedTuple):
    """A passage, or a stretch of a long one, without its names."""

    start: int
    part: int  # from 1
    passage: Passage


def pieces_of(book: Iterable[Passage]) -> Iterator[Piece]:
    offset, part, size, follows_heading = 0, 1, 0, False
    for passage in book:
        for start, end in pairwise(_cuts(passage.prose)):
            piece = _slice(passage, start, end)
            if not piece.prose.strip():
                continue
            if size >= _PART and not (follows_heading and size < _LONGEST_PIECE):
                part, size = part + 1, 0
            yield Piece(start=offset + start, part=part, passage=piece)
            size, follows_heading = size + end - start, is_only_a_heading(piece)
        offset += passage.length


def _cuts(prose: str) -> list[int]:
    cuts = [0]
    while len(prose) - cuts[-1] > _LONGEST_PIECE:
        earliest, latest = cuts[-1] + _PART, cuts[-1] + _LONGEST_PIECE
        found = filter(None, (pattern.search(prose, earliest, latest) for pattern in _BREAKS))
        cuts.append(next((one.end() for one in found), latest))
    return [*cuts, len(prose)]


def line_at(passage: Passage, position: int) -> int:
    """As a mention that begins there is cited."""
    [line] = passage.with_entities([passage.entity(position, position + 1, "")]).entity_lines()
    return line


def _slice(passage: Passage, start: int, end: int) -> Passage:
    return replace(
        passage,
        text=passage.text[start:end],
        line=line_at(passage, start) if start else passage.line,
        masked=passage.masked and passage.masked[start:end],
        entities=(),
        edges=None,
        token_lines=(),
        pages=tuple(
            one._replace(position=one.position - start) for one in passage.pages if one.position > start
        ),
        heading_level=0 if start else passage.heading_level,
    )
