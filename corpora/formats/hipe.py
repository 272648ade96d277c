"""HIPE's TSV, whose sentences end at a flag in the column MISC."""

from collections.abc import Sequence

from dem.corpora.formats.columns import HEADER_REACH, Row, find_name

_SENTENCE_ENDS = ("EndOfSentence", "PySBDSegment")


def is_hipe(rows: Sequence[Row]) -> bool:
    return any(find_name(cells, ["necoarselit"]) is not None for _, cells in rows[:HEADER_REACH])


def with_sentence_ends(rows: Sequence[Row]) -> list[Row]:
    """The flags were set by a program, so one inside a name is ignored."""
    tag = next(index for _, cells in rows if (index := find_name(cells, ["necoarselit"])) is not None)
    parted: list[Row] = []
    has_ended = False
    for line, cells in rows:
        if len(cells) > tag and not cells[0].startswith("# "):
            if has_ended and not cells[tag].upper().startswith("I-"):
                parted.append((line, []))
            has_ended = any(flag in cell for cell in cells[tag:] for flag in _SENTENCE_ENDS)
        elif cells and "document_id" in cells[0]:
            parted.append((line, []))
        parted.append((line, cells))
    return parted
