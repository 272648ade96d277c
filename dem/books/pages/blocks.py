"""A passage as a heading or a paragraph of a page."""

from typing import NamedTuple

from dem.books.writers.marks import Piece, is_only_a_heading
from dem.corpora.passages import Passage

_CONTENTS_DEPTH = 2


class Block(NamedTuple):
    tag: str
    pieces: list[Piece]
    anchor: str = ""
    keeps_lines: bool = False

    @property
    def length(self) -> int:
        return 40 + sum(len(piece.text) for piece in self.pieces)


def block_of(passage: Passage, pieces: list[Piece], anchor: str = "") -> Block:
    if is_only_a_heading(passage):
        return Block(tag=f"h{min(passage.heading_level + 1, 4)}", pieces=pieces, anchor=anchor)
    return Block(tag="p", pieces=pieces, anchor=anchor, keeps_lines=not passage.masked)


def contents_line(passage: Passage) -> str | None:
    """What the contents list for it, if anything."""
    if not 0 < passage.heading_level <= _CONTENTS_DEPTH:
        return None
    return passage.prose.strip()[:120] if is_only_a_heading(passage) else passage.section
