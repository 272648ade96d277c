"""An editor's footnotes, where a text has them among its own lines."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from dem.corpora.passages import NO_PAGE, Passage

_MARK = r"[(\[«] ?[¬^]? ?(\d{1,3}) ?[)\]»]"
_CALL = re.compile(_MARK)
_NOTE = re.compile(rf"[^\w(\[«]*{_MARK}[\W\d]*[^\W\d]")
_UNBRACKETED_NOTE = re.compile(r"\W*(\d{1,3})\b")
_CARRIED_OVER = re.compile(r"\s*=\s*[^\s=]")
_DASHES = re.compile("[_ـ—-]{4,}")
_RULE = re.compile(rf"\s*{_DASHES.pattern}\s*$")
_LINE = re.compile(r"[^\r\n]+")
# Many texts keep the marks and not the notes. Only by chance does a mark then open a line.
_FEWEST_OPENING_A_LINE = 0.25


class _Line(NamedTuple):
    number: int  # of its passage
    start: int
    end: int
    prose: str
    opens_a_part: bool  # an entry or a chapter


def without_footnotes(book: Sequence[Passage], edges: Sequence[int]) -> Sequence[Passage]:
    """The notes are blank, so offsets stay as they are. `edges` are where entries and chapters begin."""
    marks = [len(_CALL.findall(passage.prose)) for passage in book]
    marked_lines = _lines(list(compress(book, marks)), edges=())
    opening_a_line = sum(bool(_NOTE.match(line.prose)) for line in marked_lines)
    has_notes = opening_a_line > _FEWEST_OPENING_A_LINE * sum(marks)
    if not has_notes and not any(_DASHES.search(passage.prose) for passage in book):
        return book
    notes = defaultdict(list)
    for line in _lines_of_notes(book, _lines(book, edges), has_notes):
        notes[line.number].append(line)
    return [_blanked(one, notes[number]) if number in notes else one for number, one in enumerate(book)]


def _lines(book: Sequence[Passage], edges: Sequence[int]) -> Iterator[_Line]:
    offset = passed = 0
    for number, passage in enumerate(book):
        for found in _LINE.finditer(passage.text):
            start, end = found.span()
            if (prose := passage.prose[start:end]).strip():
                before, passed = passed, bisect_left(edges, offset + end)
                yield _Line(number, start, end, prose, opens_a_part=passed > before)
        offset += len(passage.text)


def _lines_of_notes(book: Sequence[Passage], lines: Iterable[_Line], has_notes: bool) -> Iterator[_Line]:
    called: set[int] = set()  # the marks in the text that still await their notes
    last: _Line | None = None  # the last note's first line, or the rule above the notes
    since: list[_Line] = []  # the lines after it, which are its own if the next note follows
    expected, is_under_a_rule = None, False
    for line in lines:
        if line.opens_a_part:
            last, expected, is_under_a_rule = None, None, False
        elif _RULE.match(line.prose):
            last, since, expected, is_under_a_rule = None, [], 1, True
            continue
        follows_rule = is_under_a_rule and not last and not since
        number = _number(line.prose, expected if is_under_a_rule and not since else None)
        if number is None:
            is_note = (follows_rule or has_notes) and bool(_CARRIED_OVER.match(line.prose))
        else:
            is_note = follows_rule or number == expected or (has_notes and number in called)
        if is_note and not line.opens_a_part:
            yield from [*since, line] if number and number == expected else [line]
            called.discard(number)
            last, since, expected = line, [], (number or 0) + 1
        elif last and _goes_on(book, last, line):
            yield line
        else:
            calls = set(map(int, _CALL.findall(line.prose)))
            called |= calls
            since.append(line)
            if expected in calls:
                expected = None


def _number(line: str, unbracketed: int | None) -> int | None:
    """Of the note that it may open. Only the number that is `unbracketed` needs no brackets."""
    if found := _NOTE.match(line):
        return int(found[1])
    found = _UNBRACKETED_NOTE.match(line)
    return unbracketed if found and int(found[1]) == unbracketed else None


def _goes_on(book: Sequence[Passage], note: _Line, line: _Line) -> bool:
    """Notes fill the rest of their page. In a text without pages, a note is one paragraph."""
    page = book[note.number].page_at(note.start)
    if page == NO_PAGE:
        return line.number == note.number
    return page == book[line.number].page_at(line.start)


def _blanked(passage: Passage, notes: Sequence[_Line]) -> Passage:
    prose = list(passage.prose)
    for line in notes:
        prose[line.start : line.end] = " " * (line.end - line.start)
    masked = "".join(prose)
    return replace(
        passage,
        masked=masked,
        entities=tuple(one for one in passage.entities if masked[one.start : one.end].strip()),
        dates=tuple(one for one in passage.dates if masked[one.start : one.end].strip()),
    )
