"""A TEI document with elements for its names put in, and all else kept."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, groupby, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from dem.books.people.person import Person
from dem.books.writers.tei import RESPONSIBLE, attributes, dates_apart, element_name
from dem.books.writers.tei_people import list_person, xml_id
from dem.corpora.dates import Date
from dem.corpora.errors import DemError
from dem.corpora.formats import tei
from dem.corpora.formats.documents import Document, Run
from dem.corpora.formats.tei_schema import INSIDE_NAMES, TEXT_WITH_NAMES, TEXT_WITHOUT_NAMES
from dem.corpora.formats.xml import local_name
from dem.corpora.passages import Entity, Losses, Passage
from dem.corpora.run_on import as_one, run_on_groups, starts_in

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


class _Edge(NamedTuple):
    """At `offset` in an element's text or tail."""

    element: Any
    in_tail: bool
    offset: int


class _Part(NamedTuple):
    """Where one element goes. Both edges are directly in the same element."""

    start: _Edge
    end: _Edge


def with_names(
    path: Path,
    encoding: str,
    tagged: Iterable[Passage],
    losses: Losses,
    people: Mapping[str, Person] | None = None,
) -> bytes:
    """`tagged` are the file's own passages. A name that the document already marks is left as it is."""
    root = tei.parse(path, encoding)
    document = tei.document_of(root, str(path), Losses())
    passages = [passage for passage in tagged if passage.text]
    originals = list(_as_tagged(document))
    if [passage.text for passage in passages] != [original.text for original, _ in originals]:
        raise DemError(f"{path} has changed since it was tagged.")
    new = []
    for own, (original, runs) in zip(passages, originals, strict=True):
        marks: list[Entity | Date] = [
            *_unmarked(own, original, losses),
            *_unmarked_dates(own, original, runs),
        ]
        new.append((sorted(marks, key=lambda mark: mark.start), runs))
    insert_names(root, new, losses)
    _add_people(root, [one.person for own in passages for one in own.entities if one.person], people or {})
    return etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True) + b"\n"


def insert_names(
    root: Any, passages: Sequence[tuple[Sequence[Entity | Date], Sequence[Run]]], losses: Losses
) -> list[list[Any]]:
    """From each passage's new names, in order, and its runs. Returns the elements of each name."""
    runs: list[Run] = []
    names: list[tuple[Entity | Date, range]] = []
    for entities, own_runs in passages:
        cut = list(_cut(own_runs, sorted(edge for entity in entities for edge in entity[:2])))
        starts = [run.start for run in cut]
        for entity in entities:
            first, end = (len(runs) + bisect_left(starts, edge) for edge in entity[:2])
            names.append((entity, range(first, end)))
        runs += cut
    placer = _Placer(runs, etree.QName(root).namespace)
    planned = [(entity, placer.parts(held)) for entity, held in names]
    if refused := sum(not parts for entity, parts in planned if isinstance(entity, Entity)):
        losses["names were not marked, since TEI allows no name where they stand"] += refused
    inserted = _insert(planned, placer.namespace)
    _link_parts(root, [elements for elements in inserted if len(elements) > 1], losses)
    return inserted


def _as_tagged(document: Document) -> Iterator[tuple[Passage, list[Run]]]:
    """Its passages with their runs, joined where they run on."""
    all_runs = iter(document.runs)
    for group in run_on_groups(document.passages):
        runs = [run._replace(start=start + run.start) for start in starts_in(group) for run in next(all_runs)]
        yield as_one(group), runs


def _unmarked(passage: Passage, original: Passage, losses: Losses) -> list[Entity]:
    marked = bytearray(len(passage.text))
    for start, end, *_ in original.entities:
        marked[start:end] = b"\1" * (end - start)
    kept = [entity for entity in passage.entities if not any(marked[entity.start : entity.end])]
    losses["names were left as the text already tags them"] += len(passage.entities) - len(kept)
    return sorted(kept, key=lambda entity: entity.start)


def _unmarked_dates(passage: Passage, original: Passage, runs: Sequence[Run]) -> list[Date]:
    """Those outside the document's own names and dates."""
    marked = [(one.start, one.end) for one in original.entities]
    for run in runs if passage.dates else ():
        holder = run.element.getparent() if run.in_tail else run.element
        if any(local_name(element) == "date" for element in (holder, *holder.iterancestors())):
            marked.append((run.start, run.start + run.length))
    return [one for one in dates_apart(passage) if not any(a < one.end and one.start < b for a, b in marked)]


def _add_people(root: Any, named: Sequence[str], people: Mapping[str, Person]) -> None:
    """Those that the new elements point to, unless an earlier tagging has listed them."""
    pointed_to = {ref for refs in root.xpath("//@ref") for ref in refs.split()}
    listed = set(root.xpath("//@xml:id"))
    missing = (one for one in named if f"#{xml_id(one)}" in pointed_to and xml_id(one) not in listed)
    if written := list_person(missing, people, RESPONSIBLE):
        namespace = etree.QName(root).namespace or ""
        [stand_off] = etree.fromstring(f'<TEI xmlns="{namespace}">{written}</TEI>')
        # In a corpus, it comes before the documents.
        documents = (at for at, child in enumerate(root) if local_name(child) in ("TEI", "teiCorpus"))
        root.insert(next(documents, len(root)), stand_off)


def _cut(runs: Sequence[Run], edges: Sequence[int]) -> Iterator[Run]:
    """So that each run is wholly inside a name or wholly outside."""
    for run in runs:
        end = run.start + run.length
        inner = edges[bisect_right(edges, run.start) : bisect_left(edges, end)]
        for start, stop in pairwise(dict.fromkeys([run.start, *inner, end])):
            yield run._replace(start=start, length=stop - start, offset=run.offset + start - run.start)


class _Placer:
    """Finds where the schema lets a name's element go. A name is a range of `runs`."""

    def __init__(self, runs: Sequence[Run], namespace: str | None) -> None:
        self.runs, self.namespace = runs, namespace
        self._lineages: dict[Any, list[Any]] = {}

    def parts(self, held: Sequence[int], depth: int = 0) -> list[_Part]:
        """One if it can be, several where it crosses an element's edge, and none if any of it has no place.

        All of `held` lies in one element, `depth` levels below the root.
        """
        groups = self._by_child(held, depth)
        holds_names = self._holds_names(self._around(held[0], depth), any(c is None for c, _ in groups))
        parts: list[_Part] = []
        may_extend = False
        for child, own in groups:
            whole = self._whole(child, own, depth) if holds_names else None
            inner = [] if child is None else self.parts(own, depth + 1)
            if len(groups) == len(inner) == 1:
                return inner
            if whole is None and not inner:
                return []
            if whole is None:
                parts += inner
            elif may_extend and all(map(self._fits_in_a_name, _between(parts[-1].end, whole.start))):
                parts[-1] = _Part(start=parts[-1].start, end=whole.end)
            else:
                parts.append(whole)
            may_extend = whole is not None
        return parts

    def _by_child(self, held: Sequence[int], depth: int) -> list[tuple[Any, list[int]]]:
        """The runs in each child, and alone, with None, each run of the element's own text."""
        groups: list[tuple[Any, list[int]]] = []
        for child, own in groupby(held, lambda number: self._around(number, depth + 1)):
            numbers = list(own)
            groups += [(None, [number]) for number in numbers] if child is None else [(child, numbers)]
        return groups

    def _whole(self, child: Any, own: Sequence[int], depth: int) -> _Part | None:
        """Around a run of the element's own text, or around a child that has no runs but these."""
        if child is None:
            run = self.runs[own[0]]
            return _Part(
                start=_Edge(run.element, run.in_tail, run.offset),
                end=_Edge(run.element, run.in_tail, run.offset + run.length),
            )
        neighbours = [at for at in (own[0] - 1, own[-1] + 1) if 0 <= at < len(self.runs)]
        if not self._fits_in_a_name(child) or any(self._around(at, depth + 1) is child for at in neighbours):
            return None
        return _Part(start=_before(child), end=_Edge(child, True, 0))

    def _around(self, number: int, depth: int) -> Any:
        """The element at that depth that a run lies in, or None if the run lies higher."""
        run = self.runs[number]
        holder = run.element.getparent() if run.in_tail else run.element
        if holder not in self._lineages:
            self._lineages[holder] = [*reversed(list(holder.iterancestors())), holder]
        lineage = self._lineages[holder]
        return lineage[depth] if depth < len(lineage) else None

    def _holds_names(self, element: Any, has_own_text: bool) -> bool:
        """An element that has text where tei_all allows none follows another schema, and is trusted."""
        name = local_name(element)
        if etree.QName(element).namespace != self.namespace or name in TEXT_WITHOUT_NAMES:
            return False
        return name in TEXT_WITH_NAMES or has_own_text

    def _fits_in_a_name(self, node: Any) -> bool:
        name = local_name(node)
        return not name or (name in INSIDE_NAMES and etree.QName(node).namespace == self.namespace)


def _before(element: Any) -> _Edge:
    previous = element.getprevious()
    if previous is None:
        return _Edge(element.getparent(), False, len(element.getparent().text or ""))
    return _Edge(previous, True, len(previous.tail or ""))


def _between(start: _Edge, end: _Edge) -> Iterator[Any]:
    """The nodes from one edge to a later one in the same element."""
    if start[:2] == end[:2]:
        return
    for node in start.element.itersiblings() if start.in_tail else start.element:
        yield node
        if node is end.element:
            return


def _insert(planned: Sequence[tuple[Entity | Date, list[_Part]]], namespace: str | None) -> list[list[Any]]:
    """Each name's new elements. Each goes in empty, with a stop where it is to end, and is then filled."""
    inserted = []
    stops = []
    cuts: dict[tuple[Any, bool], list[tuple[int, Any]]] = {}
    for entity, parts in planned:
        tag = etree.QName(namespace, element_name(entity))
        inserted.append([etree.Element(tag, attributes(entity)) for _ in parts])
        for part, name in zip(parts, inserted[-1], strict=True):
            stop = etree.Element("stop")
            stops.append((name, stop))
            for edge, new in ((part.start, name), (part.end, stop)):
                cuts.setdefault((edge.element, edge.in_tail), []).append((edge.offset, new))
    for (element, in_tail), own_cuts in cuts.items():
        _put(element, in_tail, own_cuts)
    for name, stop in stops:
        name.text, name.tail = name.tail, None
        while (following := name.getnext()) is not stop:
            name.append(following)
        after = stop.tail
        stop.getparent().remove(stop)
        name.tail = after
    return inserted


def _put(element: Any, in_tail: bool, cuts: Sequence[tuple[int, Any]]) -> None:
    """New elements at rising offsets in one text or tail, which is cut up once for all of them."""
    text = (element.tail if in_tail else element.text) or ""
    offsets = [0, *(offset for offset, _ in cuts), len(text)]
    first, *tails = (text[start:end] or None for start, end in pairwise(offsets))
    elements = [new for _, new in cuts]
    if in_tail:
        element.tail = None
        element.addnext(elements[0])
        element.tail = first
    else:
        element.insert(0, elements[0])
        element.text = first
    for previous, new in pairwise(elements):
        previous.addnext(new)
    for new, tail in zip(elements, tails, strict=True):
        new.tail = tail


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
