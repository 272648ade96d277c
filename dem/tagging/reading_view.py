"""A tagged text as one web page for reading, with its index of names. It is written as the text arrives."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from dem.corpora.arabic.spelling import is_arabic
from dem.corpora.direction import direction_of
from dem.corpora.meanings import GROUP, PERSON, PLACE, meaning_of
from dem.corpora.passages import Passage
from dem.corpora.templates import templates
from dem.tagging.index import Index, Place

DOUBTFUL = 0.5
_HUES = {PERSON: 42, PLACE: 150, GROUP: 215}
_CONTENTS_DEPTH = 2
_LONGEST_HEADING = 40  # words; some books run a whole section on from its heading
_ORDER = ("end", "page", "caesura", "name")  # of marks at the same place


class _Mention(NamedTuple):
    number: int
    type: int
    confidence: float


class _Heading(NamedTuple):
    level: int  # 0 for a book
    text: str


class _Block(NamedTuple):
    tag: str
    pieces: list[tuple[str, str, Any]]  # text, then the kind of mark that follows it, and its value
    anchor: str = ""
    keeps_lines: bool = False


def page(passages: Iterable[Passage], types: Sequence[str], with_text: bool = True) -> Iterator[str]:
    worded = (passage for passage in passages if passage.prose.strip() or passage.pages)
    opening: list[Passage] = []
    for passage in worded:
        opening.append(passage)
        if sum(len(one.prose.strip()) for one in opening) > 500:
            break
    first_words = " ".join(" ".join(passage.prose for passage in opening).split()[:200])
    direction = direction_of(first_words)
    index, contents = Index(), list[_Heading]()
    environment = templates(Path(__file__).parent)
    environment.filters["percent"] = "{:.0%}".format
    stream = environment.get_template("reading_view.html").stream(
        title=PurePath(opening[0].source).name if opening else "No text",
        direction=direction,
        arabic=direction == "rtl" and is_arabic(first_words),
        types=list(types),
        hues=[_HUES.get(meaning_of(label), zlib.crc32(label.encode()) % 360) for label in types],
        doubtful=DOUBTFUL,
        with_text=with_text,
        blocks=_blocks(chain(opening, worded), types, with_text, index, contents),
        contents=contents,
        index=index,
    )
    stream.enable_buffering(1000)
    return stream


def _blocks(
    passages: Iterable[Passage], types: Sequence[str], with_text: bool, index: Index, contents: list[_Heading]
) -> Iterator[_Block]:
    """As the page takes them, `index` and `contents` fill up for its end."""
    for source, own in groupby(passages, key=lambda passage: passage.source):
        if with_text:
            contents.append(_Heading(0, source))
            yield _Block("h1", [(source, "", None)], f"h{len(contents) - 1}")
        for passage in own:
            pieces = _pieces(passage, types, len(index)) if with_text else []
            index.add(passage)
            if pieces:
                yield _block(passage, pieces, contents)


def _block(passage: Passage, pieces: list[tuple[str, str, Any]], contents: list[_Heading]) -> _Block:
    level = passage.heading_level if 0 < len(passage.prose.split()) <= _LONGEST_HEADING else 0
    if not level:
        return _Block("p", pieces, keeps_lines=not passage.masked)
    anchor = ""
    if level <= _CONTENTS_DEPTH:
        anchor = f"h{len(contents)}"
        contents.append(_Heading(level, passage.prose.strip()[:120]))
    return _Block(f"h{min(level + 1, 4)}", pieces, anchor)


def _pieces(passage: Passage, types: Sequence[str], first_mention: int) -> list[tuple[str, str, Any]]:
    prose = passage.prose
    marks: list[tuple[int, str, Any]] = [
        (position, "page", Place("", volume, page, None))
        for position, volume, page in passage.pages
        if position < len(prose) and page is not None
    ]
    for number, entity in enumerate(passage.entities, first_mention):
        mention = _Mention(number, types.index(entity.label), entity.confidence or 0)
        marks += [(entity.start, "name", mention), (entity.end, "end", None)]
    if passage.masked and "%~%" in passage.text:
        marks += [(at, "caesura", None) for at in range(len(prose)) if passage.text.startswith("%~%", at)]
    if not marks and not prose.strip():
        return []
    pieces, done = [], len(prose) - len(prose.lstrip())
    for position, kind, value in sorted(marks, key=lambda mark: (mark[0], _ORDER.index(mark[1]))):
        pieces.append((prose[done:position], kind, value))
        done = max(done, position)
    return [*pieces, (prose[done:].rstrip(), "", None)]
