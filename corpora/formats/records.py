"""What the JSON exports of annotation tools have in common: records of a text and its character spans."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from dem.corpora.errors import DemError
from dem.corpora.formats.limits import parse_json, read_whole
from dem.corpora.passages import Entity, Losses, Passage
from dem.corpora.splitting import sentence_ends
from dem.corpora.tokenize import locate_tokens

TOKEN_EDGES = "token_edges"  # our own field, which both tools keep as metadata


class Record(NamedTuple):
    path: Path
    line: int  # or its number, in an array
    fields: dict[str, Any]
    in_array: bool = False

    def error(self, cause: str) -> DemError:
        return DemError(f"{self.path}, {'record' if self.in_array else 'line'} {self.line}: {cause}.")


class Marked(NamedTuple):
    """A span as the file gives it, not yet checked."""

    start: Any
    end: Any
    label: Any
    surface: Any = None
    confidence: Any = None


def read_records(path: Path, encoding: str) -> list[Record]:
    """From one JSON array, or from objects one after another."""
    text = read_whole(path, encoding).replace("\r\n", "\n").replace("\r", "\n")
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    in_array = text.lstrip().startswith("[")
    if in_array:
        items = list(enumerate(parse_json(text, path), 1))
    elif lines and lines[0][1].strip() == "{":
        items = [(lines[0][0], parse_json(text, path))]
    else:
        items = [(number, parse_json(line, path, number)) for number, line in lines]
    records = [Record(path, number, item, in_array) for number, item in items]
    for record in records:
        if not isinstance(record.fields, dict):
            raise record.error("expected an object with a text and its entities")
    return records


def objects(record: Record, value: Any, name: str) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise record.error(f"{name} must be a list of objects")
    return value


def _readings(text: str) -> Iterator[tuple[str, Callable[[int], int | None]]]:
    """The ways in which tools count offsets, each with its conversion to characters."""

    def counting(widths: Iterable[int]) -> Callable[[int], int | None]:
        return {unit: index for index, unit in enumerate(accumulate(widths, initial=0))}.get

    yield "", lambda offset: offset if 0 <= offset <= len(text) else None
    if max(text, default="") > "\uffff":
        yield "UTF-16 units", counting(1 + (character > "\uffff") for character in text)
    if "\r\n" in text:
        yield "CRLF counted as one character", counting(int(a + b != "\r\n") for a, b in pairwise(text + " "))


def passage_from(record: Record, text: str, marked: Sequence[Marked], losses: Losses, edges: Any) -> Passage:
    """Offsets are characters, unless they only fit the text when counted in another way."""
    if re.search("[\ud800-\udfff]", text):
        raise record.error("the text holds half of a UTF-16 surrogate pair")
    marked = [span._replace(start=_whole(span.start), end=_whole(span.end)) for span in marked]
    for span in marked:
        if type(span.start) is not int or type(span.end) is not int or not 0 <= span.start < span.end:
            raise record.error(f"{span.start!r} to {span.end!r} is not a span of characters")
        if not isinstance(span.label, str) or not span.label.strip() or re.search(r"[\t\r\n]", span.label):
            raise record.error(f"the label {span.label!r} is not a name. Export with the labels' names")
    fitting = [
        (unit, places) for unit, place in _readings(text) if (places := _fit(text, marked, place)) is not None
    ]
    if not fitting:
        span = next(span for span in marked if _fit(text, [span], next(_readings(text))[1]) is None)
        found = f"holds {text[span.start : span.end]!r}, not {span.surface!r}"
        past = f"runs past the text's {len(text):,} characters"
        raise record.error(f"the span {span.start}-{span.end} {past if span.end > len(text) else found}")
    unit, places = min(fitting, key=lambda fit: _misses(text, fit[1])) if fitting[1:] else fitting[0]
    if unit:
        moved = sum(place != span[:2] for place, span in zip(places, marked, strict=True))
        losses[f"spans were converted from {unit}"] += moved
    entities = {
        (start, end, span.label): Entity(
            start, end, span.label.strip(), text[start:end], _number(span.confidence)
        )
        for (start, end), span in zip(places, marked, strict=True)
    }
    found_entities = tuple(entities[key] for key in sorted(entities))
    return Passage(text, found_entities, str(record.path), record.line, edges=_edges(edges, text))


def _whole(offset: Any) -> Any:
    """6.0 and "6" are 6, as they come out of a data frame."""
    found = re.fullmatch(r"(\d{1,12})(?:\.0)?", str(offset))
    return int(found[1]) if found else offset


def _number(value: Any) -> float | None:
    return value if isinstance(value, float | int) and 0 <= value <= 1 else None


def _fit(
    text: str, marked: Sequence[Marked], place: Callable[[int], int | None]
) -> list[tuple[int, int]] | None:
    places = []
    for span in marked:
        start, end = place(span.start), place(span.end)
        if start is None or end is None:
            return None
        # Label Studio stores a line break in the surface text as a backslash and an n.
        if isinstance(span.surface, str) and _words(span.surface) != _words(text[start:end]):
            return None
        places.append((start, end))
    return places


def _words(text: str) -> list[str]:
    return text.replace("\\n", " ").split()


def _misses(text: str, places: Iterable[tuple[int, int]]) -> int:
    edges = locate_tokens(text)[1]
    starts, ends = set(edges[::2]), set(edges[1::2])
    return sum((start not in starts) + (end not in ends) for start, end in places)


def _edges(stored: Any, text: str) -> tuple[int, ...] | None:
    """Ignored if the text has been edited since."""
    edges = [int(edge) for edge in re.findall(r"\d{1,9}", stored)] if isinstance(stored, str) else []
    fits = len(edges) % 2 == 0 and edges[-1:] == [len(text)] and all(a < b for a, b in pairwise(edges))
    return tuple(edges) if fits else None


def json_line(value: Any) -> str:
    """Readable, and one line even to programs that also break lines at these three characters."""
    text = json.dumps(value, ensure_ascii=False)
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def extra_fields(passage: Passage) -> dict[str, Any]:
    """The tokens of a sentence that would be cut differently when read back."""
    if passage.edges is None:
        return {}
    tokens, edges = locate_tokens(passage.text)
    if tuple(edges) == passage.edges and len(list(sentence_ends(tokens))) == 1:
        return {}
    return {TOKEN_EDGES: " ".join(map(str, passage.edges))}
