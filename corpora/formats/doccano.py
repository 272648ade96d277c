"""doccano's JSONL in each of its shapes, which include the one that `dem tag` writes."""

from collections.abc import Iterable, Iterator
from typing import Any

from dem.corpora.formats.markdown import with_markup_masked
from dem.corpora.formats.records import TOKEN_EDGES, Marked, Record, extra_fields, json_line, passage_from
from dem.corpora.passages import Losses, Passage

_SPAN_FIELDS = ("label", "labels", "entities", "annotations", "spans")


def read(record: Record, losses: Losses) -> Passage:
    fields = {key.casefold(): value for key, value in record.fields.items()}
    text = fields.get("text", fields.get("data"))
    if not isinstance(text, str):
        raise record.error('it has no "text"')
    lists = [fields[name] for name in _SPAN_FIELDS if name in fields]
    if not lists or not all(isinstance(spans, list) for spans in lists):
        raise record.error(f"expected a list of spans under one of {', '.join(_SPAN_FIELDS)}")
    marked = [_marked(record, span) for spans in lists for span in spans]
    if fields.get("markup") == "mARkdown":  # from `dem tag`: a name's text leaves the markup out
        bare = [span._replace(surface=None) for span in marked]
        return with_markup_masked(passage_from(record, text, bare, losses, None))
    return passage_from(record, text, marked, losses, fields.get(TOKEN_EDGES))


def read_text(record: Record) -> Passage:
    fields = {key: value for key, value in record.fields.items() if key.casefold() not in _SPAN_FIELDS}
    return read(record._replace(fields={**fields, "label": []}), Losses())


def _marked(record: Record, span: Any) -> Marked:
    match span:
        case [start, end, label]:
            return Marked(start, end, label)
        case {"start_offset": start, "end_offset": end, "label": label}:
            return Marked(start, end, label)
        case {"start": start, "end": end, "label": label}:
            return Marked(start, end, label, span.get("text"), span.get("confidence"))
    raise record.error(f"{json_line(span)[:60]} is not a span: [start, end, label]")


def write(passages: Iterable[Passage]) -> Iterator[str]:
    for passage in map(Passage.without_markup, passages):
        if passage.prose.strip() or passage.edges:
            spans = [entity[:3] for entity in passage.entities]
            record = {"text": passage.text, "label": spans, **extra_fields(passage)}
            yield json_line(record) + "\n"
