"""Tagged passages, or their index, in each format that `dem tag` writes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any

from dem.corpora.arabic.clitics import without_clitics
from dem.corpora.formats import label_studio, markdown
from dem.corpora.formats.records import extra_fields, json_line
from dem.corpora.grouping import grouped
from dem.corpora.passages import Entity, Losses, Passage
from dem.corpora.writing import write_passages, write_rows, write_text
from dem.tagging import reading_view
from dem.tagging.index import Index, IndexEntry

SUFFIXES = {
    "jsonl": ".jsonl",
    "conll": ".conll",
    "hf": ".jsonl",
    "csv": ".csv",
    "xlsx": ".xlsx",
    "html": ".html",
    "doccano": ".jsonl",
    "label-studio": ".json",
    "markdown": ".mARkdown",
}
INDEX_FORMATS = ("csv", "xlsx", "html", "jsonl")
_CONTEXT = 50  # characters on each side
_LONGEST_CELL = 30_000  # spreadsheets hold little more


@dataclass(frozen=True)
class OutputFormat:
    kind: str
    index: bool
    types: Sequence[str]
    model_name: str
    encoding: str  # of the input, which mARkdown keeps

    def write(self, passages: Iterable[Passage], file: IO[bytes], losses: Losses) -> None:
        match self.kind:
            case "html":
                write_text(reading_view.page(passages, self.types, with_text=not self.index), file)
            case "csv" | "xlsx":
                rows = _index_rows(passages) if self.index else _entity_rows(passages)
                write_rows(rows, self.kind, file, guarded=True)
            case "jsonl":
                records = (
                    map(_index_record, _indexed(passages).entries()) if self.index else _records(passages)
                )
                write_text((json_line(record) + "\n" for record in records), file)
            case "label-studio":
                write_text(label_studio.write(passages, self.model_name), file)
            case "markdown":
                write_text(markdown.write(without_clitics(passages), losses), file, self.encoding)
            case _:
                write_passages(passages, self.kind, file, losses)


def _records(passages: Iterable[Passage]) -> Iterator[dict[str, Any]]:
    for passage in passages:
        if passage.prose.strip():
            fields = Entity._fields if passage.masked or passage.pages else Entity._fields[:5]
            yield {
                "source": passage.source,
                "line": passage.line,
                **({} if passage.offset is None else {"offset": passage.offset}),
                **({"markup": "mARkdown"} if passage.masked else {}),
                "text": passage.text if passage.offset is None else passage.text.rstrip("\r\n"),
                "entities": [dict(zip(fields, entity, strict=False)) for entity in passage.entities],
                **extra_fields(passage),
            }


def _entity_rows(passages: Iterable[Passage]) -> Iterator[Sequence[Any]]:
    yield ["text", "label", "confidence", "volume", "page", "context", "source", "line", "start", "end"]
    for passage in passages:
        offset = passage.offset or 0
        for entity, line in zip(passage.entities, passage.entity_lines(), strict=True):
            start, end, label, text, confidence, volume, page = entity
            place = [passage.source, line, offset + start, offset + end]
            yield [text, label, confidence, volume, page, _context(passage.prose, start, end), *place]


def _context(prose: str, start: int, end: int) -> str:
    """Without the word at either end that may have been cut."""
    words = prose[max(0, start - _CONTEXT) : end + _CONTEXT].split()
    return " ".join(words[start > _CONTEXT : len(words) - (end + _CONTEXT < len(prose))])


def _indexed(passages: Iterable[Passage]) -> Index:
    index = Index()
    for passage in passages:
        index.add(passage)
    return index


def _index_record(entry: IndexEntry) -> dict[str, Any]:
    places = [{key: value for key, value in p._asdict().items() if value is not None} for p in entry.places]
    return {**vars(entry), "places": places}


def _index_rows(passages: Iterable[Passage]) -> Iterator[Sequence[Any]]:
    """Pages too many for one cell go on in further rows, which have no count."""
    index = _indexed(passages)
    yield ["name", "label", "count", "confidence", "spellings", "pages"]
    for entry in index.entries():
        spellings = "; ".join(f"{spelling} ({count})" for spelling, count in entry.spellings.items())
        cells: list[Any] = [entry.count, entry.confidence, spellings]
        pages = _pages(entry, index.has_several_sources)
        for group in grouped(pages, lambda page: len(page) + 2, _LONGEST_CELL):
            yield [entry.name, entry.label, *cells, ", ".join(group)]
            cells = [None] * 3


def _pages(entry: IndexEntry, name_sources: bool) -> Iterator[str]:
    # "p." keeps a spreadsheet from taking 1/12 for a date.
    for source, (first, *others) in entry.places_by_source().items():
        yield f"{f'{source}: ' if name_sources else ''}{'' if first.page is None else 'p. '}{first}"
        yield from map(str, others)
