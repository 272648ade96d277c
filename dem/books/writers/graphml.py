"""A network as GraphML."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from dem.books.biographies.network import TeachingLink, TeachingNetwork
from dem.books.index.network import Network
from dem.books.sources.book_names import short_names
from dem.books.sources.references import page_label
from dem.books.writers.xml_text import escaped

_NODE_KEYS = {  # each with its type, and the field of an entry that it holds
    "label": ("string", "name"),  # Gephi shows this one
    "type": ("string", "label"),
    "count": ("int", "count"),
    "confidence": ("double", "confidence"),
    "identifier": ("string", "id"),
    "latitude": ("double", "latitude"),
    "longitude": ("double", "longitude"),
    "located_by": ("string", "located_by"),
}
_PERSON_KEYS = {"label": "string", "person": "string", "born": "int", "died": "int"}
_TEACHING_KEYS = {"weight": "double", "cue": "string", "book": "string", "page": "string", "line": "string"}

_Values = Mapping[str, Any]


def graphml(network: Network) -> Iterator[str]:
    node_keys = {key: kind for key, (kind, _) in _NODE_KEYS.items()}
    nodes = ({key: getattr(node, field) for key, (_, field) in _NODE_KEYS.items()} for node in network.nodes)
    edges = ((pair, {"weight": weight}) for pair, weight in network.weights.items())
    return _document(node_keys, {"weight": "double"}, "undirected", nodes, edges)


def teaching_graphml(network: TeachingNetwork) -> Iterator[str]:
    """Gephi merges parallel edges and keeps only one's data, so each pair has one edge with all its links."""
    numbers = {person: number for number, person in enumerate(network.people)}
    books = short_names(link.source for link in network.links)
    by_pair: dict[tuple[int, int], list[TeachingLink]] = defaultdict(list)
    for link in network.links:
        by_pair[numbers[link.teacher], numbers[link.student]].append(link)
    nodes = (
        {"label": one.name, "person": one.id, "born": one.born, "died": one.died}
        for one in network.people.values()
    )
    edges = ((pair, _evidence(links, books)) for pair, links in by_pair.items())
    return _document(_PERSON_KEYS, _TEACHING_KEYS, "directed", nodes, edges)


def _evidence(links: list[TeachingLink], books: Mapping[str, str]) -> _Values:
    pages = [page_label(link.volume, link.page) for link in links]
    return {
        "weight": len(links),
        "cue": "; ".join(link.cue for link in links),
        "book": "; ".join(books[link.source] for link in links),
        "page": "; ".join(pages) if any(pages) else None,
        "line": "; ".join(str(link.line) for link in links),
    }


def _document(
    node_keys: Mapping[str, str],
    edge_keys: Mapping[str, str],
    direction: str,
    nodes: Iterable[_Values],
    edges: Iterable[tuple[tuple[int, int], _Values]],
) -> Iterator[str]:
    """The keys are given with their types. An edge joins two positions in `nodes`."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for element, keys in (("node", node_keys), ("edge", edge_keys)):
        for key, kind in keys.items():
            yield f'<key id="{key}" for="{element}" attr.name="{key}" attr.type="{kind}"/>\n'
    yield f'<graph edgedefault="{direction}">\n'
    for number, values in enumerate(nodes):
        yield f'<node id="n{number}">{_data(values)}</node>\n'
    for (first, second), values in edges:
        yield f'<edge source="n{first}" target="n{second}">{_data(values)}</edge>\n'
    yield "</graph>\n</graphml>\n"


def _data(values: _Values) -> str:
    given = ((key, value) for key, value in values.items() if value is not None)
    return "".join(f'<data key="{key}">{escaped(str(value))}</data>' for key, value in given)
