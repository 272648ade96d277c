"""Label Studio's JSON: tasks with annotations or predictions, and its JSON-MIN export."""

import re
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import Any

from dem.corpora.formats.records import (
    TOKEN_EDGES,
    Marked,
    Record,
    extra_fields,
    json_line,
    objects,
    passage_from,
)
from dem.corpora.passages import Entity, Losses, Passage

_ANNOTATIONS = ("annotations", "completions")
_ADDRESS = re.compile(r"/data/\S+|\w+://\S+\.txt")


def is_task(record: Record) -> bool:
    return isinstance(record.fields.get("data"), dict)


def is_minimal(record: Record) -> bool:
    spans = record.fields.get("label")
    return isinstance(spans, list) and any(isinstance(span, dict) and "labels" in span for span in spans)


def read_minimal(record: Record, losses: Losses) -> Passage:
    fields = record.fields
    values = objects(record, fields.get("label", []), "label")  # a task without spans has no such field
    marked = [span for value in values for span in _marked(record, value)]
    return passage_from(record, _text(record, fields, []), marked, losses, fields.get(TOKEN_EDGES))


def annotations_of(record: Record) -> list[dict[str, Any]]:
    given = (objects(record, record.fields.get(name) or [], name) for name in _ANNOTATIONS)
    return [one for some in given for one in some if not one.get("was_cancelled")]


def read(record: Record, losses: Losses, predictions: bool = False) -> Passage | None:
    """The annotation marked as ground truth, else the last. None for a task that has none."""
    data = record.fields["data"]
    given = annotations_of(record)
    if predictions:
        given = objects(record, record.fields.get("predictions") or [], "predictions")
    if not given:
        losses["tasks without an annotation were left out"] += 1
        return None
    losses["further annotations of a task were left out"] += len(given) - 1
    chosen = next((one for one in given if one.get("ground_truth")), given[-1])
    results = objects(record, chosen.get("result"), "result")
    labelled = [result for result in results if result.get("type") == "labels"]
    losses["results that are not labelled spans were left out"] += len(results) - len(labelled)
    marked = [span for r in labelled for span in _marked(record, r.get("value"), r.get("score"))]
    text = _text(record, data, [str(result.get("to_name")) for result in labelled])
    return passage_from(record, text, marked, losses, data.get(TOKEN_EDGES))


def read_text(record: Record) -> Passage:
    data = record.fields["data"]
    return passage_from(record, _text(record, data, []), [], Losses(), data.get(TOKEN_EDGES))


def _text(record: Record, data: dict[str, Any], hints: list[str]) -> str:
    texts = {key: value for key, value in data.items() if isinstance(value, str) and key != TOKEN_EDGES}
    keys = [key for key in (*hints, "text") if key in texts][:1] or list(texts)
    if len(keys) != 1:
        raise record.error(
            f'can\'t tell which field is the text ({", ".join(keys) or "none"}). Name it "text"'
        )
    text = texts[keys[0]]
    if _ADDRESS.fullmatch(text):
        raise record.error(f"the task holds only the address of its text, {text}. Import the text itself")
    return text


def _marked(record: Record, value: Any, score: Any = None) -> list[Marked]:
    match value:
        case {"start": start, "end": end, "labels": [_, *_] as labels}:
            return [Marked(start, end, label, value.get("text"), score) for label in labels]
    raise record.error("a span needs start, end and labels")


def write(passages: Iterable[Passage], model: str | None = None) -> Iterator[str]:
    """Annotations, or the predictions of `model`, for Label Studio's named-entity template."""
    yield "["
    separator = "\n"
    for passage in map(Passage.without_markup, passages):
        if not (passage.prose.strip() or passage.edges):
            continue
        body: dict[str, Any] = {"result": [_result(passage, *item) for item in enumerate(passage.entities)]}
        if model:
            scores = [entity.confidence for entity in passage.entities if entity.confidence is not None]
            body |= {"model_version": model} | ({"score": round(fmean(scores), 4)} if scores else {})
        data = {"text": passage.text, **extra_fields(passage)}
        task = {"data": data, "predictions" if model else "annotations": [body]}
        yield separator + json_line(task)
        separator = ",\n"
    yield "\n]\n"


def _result(passage: Passage, number: int, entity: Entity) -> dict[str, Any]:
    start, end, label = entity[:3]
    value = {"start": start, "end": end, "text": passage.text[start:end], "labels": [label]}
    result = {"id": f"e{number}", "from_name": "label", "to_name": "text", "type": "labels", "value": value}
    return result if entity.confidence is None else {**result, "score": entity.confidence}
