"""Each mention of a name, as a row of a table or within its paragraph's record."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from dem.books.index.table import IDENTITY_COLUMNS, identity_cells, identity_fields
from dem.books.pipeline import Pipeline
from dem.books.sources.book_names import names_for
from dem.books.stages.correct.extents import mention_extent
from dem.books.stages.dates.actions import actions
from dem.books.writers.date_fields import (
    ACTION_COLUMNS,
    YEAR_COLUMNS,
    action_fields,
    date_record,
    year_fields,
)
from dem.corpora.formats.records import extra_fields
from dem.corpora.passages import Entity, Passage

_COLUMNS = (
    *("text", "label", "confidence", "volume", "page", "context"),
    *("source", "line", "start", "end", "section"),
)
_CONTEXT = 50  # characters on each side


def mention_rows(passages: Iterable[Passage], pipeline: Pipeline) -> Iterator[Sequence[Any]]:
    columns = list(_COLUMNS)
    if pipeline.has_identities or pipeline.has_people:
        columns += ["name", *IDENTITY_COLUMNS]
    if pipeline.has_people:
        columns.append("person")
    yield [*columns, *YEAR_COLUMNS, *ACTION_COLUMNS, "where"] if pipeline.has_dates else columns
    for passage in passages:
        offset = passage.offset or 0
        done = actions(passage) if pipeline.has_dates else [None] * len(passage.entities)
        for entity, action, line in zip(passage.entities, done, passage.entity_lines(), strict=True):
            row = [entity.text, entity.label, entity.confidence, entity.volume, entity.page]
            row.append(context_of(passage.prose, entity.start, entity.end))
            row += [passage.source, line, offset + entity.start, offset + entity.end, entity.section]
            if entity.identity:
                row += [entity.identity.name, *identity_cells(entity.identity)]
            row += [None] * (len(columns) - len(row))
            if entity.person:
                row[columns.index("person")] = entity.person
            if pipeline.has_dates:
                row += [*year_fields(entity.date).values(), *action_fields(action).values()]
                row.append(_where(entity))
            yield row


def _where(mention: Entity) -> str:
    source, _, offsets = (mention.id or "").rpartition(":")
    return mention_extent(names_for(source)[0], *map(int, offsets.split("-")))


def passage_records(passages: Iterable[Passage]) -> Iterator[dict[str, Any]]:
    for passage in passages:
        if passage.prose.strip():
            yield {
                "source": passage.source,
                "line": passage.line,
                **({} if passage.offset is None else {"offset": passage.offset}),
                **({"markup": "mARkdown"} if passage.masked else {}),
                "text": passage.text if passage.offset is None else passage.text.rstrip("\r\n"),
                "entities": [_entity_record(entity, passage) for entity in passage.entities],
                **({"dates": list(map(date_record, passage.dates))} if passage.dates else {}),
                **extra_fields(passage),
            }


def _entity_record(entity: Entity, passage: Passage) -> dict[str, Any]:
    record = {field: getattr(entity, field) for field in ("start", "end", "label", "text", "confidence")}
    if passage.masked or passage.pages:
        record |= {"volume": entity.volume, "page": entity.page}
    if passage.section_number:
        record |= {"section": entity.section, "section_number": passage.section_number}
    if entity.identity:
        record |= {"name": entity.identity.name, **identity_fields(entity.identity)}
    if entity.person:
        record["person"] = entity.person
    if entity.date:
        record |= year_fields(entity.date)
    return record


def context_of(prose: str, start: int, end: int) -> str:
    """Without the word at either end that may have been cut."""
    words = prose[max(0, start - _CONTEXT) : end + _CONTEXT].split()
    return " ".join(words[start > _CONTEXT : len(words) - (end + _CONTEXT < len(prose))])
