"""A TEI document with elements for its names put in, and all else kept."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from dem.corpora.errors import DemError
from dem.corpora.formats import tei
from dem.corpora.formats.documents import Run
from dem.corpora.formats.xml import local_name
from dem.corpora.passages import Entity, Losses, Passage
from dem.tagging.tei_output import attributes, element_name

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_WORD_PARTS = ("w", "m", "c", "pc")  # these may hold no name


class _Edge(NamedTuple):
    """At `offset` in an element's text or tail. An offset of None is just before the element."""

    element: Any
    in_tail: bool
    offset: int | None


def with_names(path: Path, encoding: str, tagged: Iterable[Passage], losses: Losses) -> bytes:
    """`tagged` are the file's own passages. A name that the document already marks is left as it is."""
    root = tei.parse(path, encoding)
    document = tei.document_of(root, str(path), Losses())
    passages = [passage for passage in tagged if passage.text]
    if [passage.text for passage in passages] != [passage.text for passage in document.passages]:
        raise DemError(f"{path} has changed since it was tagged.")
    runs: list[Run] = []
    names: list[tuple[Entity, range]] = []
    for passage, original, own_runs in zip(passages, document.passages, document.runs, strict=True):
        entities = _unmarked(passage, original, losses)
        cut = list(_cut(own_runs, sorted(edge for entity in entities for edge in entity[:2])))
        starts = [run.start for run in cut]
        for entity in entities:
            first, end = (len(runs) + bisect_left(starts, edge) for edge in entity[:2])
            names.append((entity, range(first, end)))
        runs += cut
    planned = [(entity, list(_parts(runs, held))) for entity, held in names]
    # From the end backwards, so that the offsets still to be used stay true.
    inserted = [
        [_wrap(start, end, entity) for start, end in reversed(parts)] for entity, parts in reversed(planned)
    ]
    _link_parts(root, [elements[::-1] for elements in reversed(inserted) if len(elements) > 1], losses)
    return etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True) + b"\n"


def _unmarked(passage: Passage, original: Passage, losses: Losses) -> list[Entity]:
    marked = bytearray(len(passage.text))
    for start, end, *_ in original.entities:
        marked[start:end] = b"\1" * (end - start)
    kept = [entity for entity in passage.entities if not any(marked[entity.start : entity.end])]
    losses["names were left as the text already tags them"] += len(passage.entities) - len(kept)
    return kept


def _cut(runs: Sequence[Run], edges: Sequence[int]) -> Iterator[Run]:
    """So that each run is wholly inside a name or wholly outside."""
    for run in runs:
        end = run.start + run.length
        inner = edges[bisect_right(edges, run.start) : bisect_left(edges, end)]
        for start, stop in pairwise(dict.fromkeys([run.start, *inner, end])):
            yield run._replace(start=start, length=stop - start, offset=run.offset + start - run.start)


def _lineage(run: Run) -> list[Any]:
    """The elements around it, outermost first."""
    holder = run.element.getparent() if run.in_tail else run.element
    return [*reversed(list(holder.iterancestors())), holder]


def _parts(runs: Sequence[Run], held: range) -> Iterator[tuple[_Edge, _Edge]]:
    """The edges of one element, or of several if the name takes in only a part of another element."""
    first, last = runs[held[0]], runs[held[-1]]
    shared = [one for one, other in zip(_lineage(first), _lineage(last), strict=False) if one is other]

    def is_in(element: Any, number: int) -> bool:
        return 0 <= number < len(runs) and element in _lineage(runs[number])

    while local_name(shared[-1]) in _WORD_PARTS:
        if is_in(shared[-1], held.start - 1) or is_in(shared[-1], held.stop):
            break
        shared.pop()
    opening, closing = (next(iter(_lineage(run)[len(shared) :]), None) for run in (first, last))
    if opening is not None and is_in(opening, held.start - 1):
        middle = next(number for number in held if not is_in(opening, number))
    elif closing is not None and is_in(closing, held.stop):
        middle = next(number for number in held if is_in(closing, number))
    else:
        start = _Edge(first.element, first.in_tail, first.offset)
        end = _Edge(last.element, last.in_tail, last.offset + last.length)
        yield (
            start if opening is None else _Edge(opening, False, None),
            end if closing is None else _Edge(closing, True, 0),
        )
        return
    yield from _parts(runs, range(held.start, middle))
    yield from _parts(runs, range(middle, held.stop))


def _put(new: Any, edge: _Edge) -> None:
    """What text follows the edge becomes the new element's tail."""
    element, in_tail, offset = edge
    if offset is None:
        element.addprevious(new)
    elif in_tail:
        text, element.tail = element.tail or "", None
        element.addnext(new)
        element.tail, new.tail = text[:offset] or None, text[offset:] or None
    else:
        text = element.text
        element.insert(0, new)
        element.text, new.tail = text[:offset] or None, text[offset:] or None


def _wrap(start: _Edge, end: _Edge, entity: Entity) -> Any:
    namespace = etree.QName(start.element.getroottree().getroot()).namespace
    name = etree.Element(etree.QName(namespace, element_name(entity)), attributes(entity))
    stop = etree.Element("stop")
    _put(stop, end)
    _put(name, start)
    name.text, name.tail = name.tail, None
    while (following := name.getnext()) is not stop:
        name.append(following)
    after = stop.tail
    stop.getparent().remove(stop)
    name.tail = after
    return name


def _link_parts(root: Any, divided: Sequence[Sequence[Any]], losses: Losses) -> None:
    taken = set(root.xpath("//@xml:id"))
    fresh = (identifier for number in count(1) if (identifier := f"dem-{number}") not in taken)
    for parts in divided:
        losses["names cross another element's edge, and are in parts that next and prev link"] += 1
        for part in parts:
            part.set(_XML_ID, next(fresh))
        for part, following in pairwise(parts):
            part.set("next", f"#{following.get(_XML_ID)}")
            following.set("prev", f"#{part.get(_XML_ID)}")
