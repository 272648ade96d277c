"""What the token classification pipeline of transformers returns, saved beside its text."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from dem.corpora.formats.offsets import Marked
from dem.corpora.formats.records import Record
from dem.corpora.model import OUTSIDE
from dem.corpora.schemes import split_tag


def is_output(value: Any) -> bool:
    return isinstance(value, list) and any(
        isinstance(item, dict) and "score" in item and ("entity_group" in item or "entity" in item)
        for item in value
    )


def spans_of(record: Record, text: str, found: Sequence[Any]) -> list[Marked]:
    """Pieces that the pipeline has not grouped are joined by their tags. Its `word` is not the text's."""
    names: list[tuple[Marked, list[float]]] = []
    for item in found:
        piece = _piece(record, item)
        prefix, label = split_tag(piece.label) if "entity" in item else ("B", piece.label)
        if piece.label == OUTSIDE:
            continue
        last = names[-1][0] if names and "entity" in item else None
        is_in_word = last and last.end == piece.start and text[piece.start - 1 : piece.start + 1].isalnum()
        goes_on = last and prefix not in ("B", "S") and not text[last.end : piece.start].strip()
        if last and last.label == label and (is_in_word or goes_on):
            names[-1] = last._replace(end=piece.end), [*names[-1][1], piece.confidence]
        else:
            names.append((piece._replace(label=label), [piece.confidence]))
    return [name._replace(confidence=fmean(scores)) for name, scores in names]


def _piece(record: Record, item: Any) -> Marked:
    try:
        label = item["entity_group" if "entity_group" in item else "entity"]
        return Marked(int(item["start"]), int(item["end"]), str(label), None, float(item["score"]))
    except (KeyError, TypeError, ValueError, OverflowError):
        raise record.error("each of the pipeline's entities needs a type, a score, start and end") from None
