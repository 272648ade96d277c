"""Writing tagged books, or their index, in any format: to one file, or to a folder with a file for each."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from dem.books.biographies.network import teaching_network
from dem.books.biographies.summary import biography_notes
from dem.books.biographies.table import biography_records, biography_rows
from dem.books.book import Book
from dem.books.index.entries import Index
from dem.books.index.network import network_of, node_types
from dem.books.index.table import index_records, index_rows
from dem.books.pipeline import File, Pipeline
from dem.books.sources.files import BookFile
from dem.books.stages.correct.rows import RULES
from dem.books.writers.geojson import feature_collection
from dem.books.writers.graphml import graphml, teaching_graphml
from dem.books.writers.itinerary import dated_collection
from dem.books.writers.mentions import mention_rows, passage_records
from dem.books.writers.tei import plain_tei
from dem.corpora.alignment import loss_notes
from dem.corpora.arabic.clitics import without_clitics
from dem.corpora.destination import check_output, opened
from dem.corpora.detection import format_by_suffix
from dem.corpora.errors import DemError, require_known
from dem.corpora.files import atomic
from dem.corpora.formats import label_studio, markdown, xlsx
from dem.corpora.formats.records import json_line
from dem.corpora.options import option
from dem.corpora.passages import Losses
from dem.corpora.writing import write_passages, write_rows, write_text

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
    "tei": ".xml",
    "geojson": ".geojson",
    "graphml": ".graphml",
}
_INDEX_FORMATS = ("csv", "xlsx", "html", "jsonl", "geojson")
_BIOGRAPHY_FORMATS = ("csv", "xlsx", "jsonl")
BY_TEACHING, BY_MENTION = "teaching", "mention"
_ONE_BOOK_FORMATS = {"markdown": "mARkdown", "tei": "TEI"}
_BY_SUFFIX = {
    **{SUFFIXES[kind]: kind for kind in ("jsonl", "html", "tei", "geojson", "graphml")},
    ".htm": "html",
    ".tei": "tei",
}


@dataclass(kw_only=True)
class Output:
    """It refuses what can't be written before any work is done. `dem.tag_book` describes the options."""

    files: Sequence[BookFile]
    out: File
    to: str | None
    index: bool
    biographies: bool
    by: str | None
    nodes: str | Sequence[str]
    force: bool

    def __post_init__(self) -> None:
        self._path = None if self.out == "-" else Path(self.out)
        is_folder = self._path and (self._path.is_dir() or os.fspath(self.out).endswith(("/", os.sep)))
        self.kind = _format(self.to, None if is_folder else self._path, self.index or self.biographies)
        self._check_contents()
        if self.kind in _ONE_BOOK_FORMATS and len(self.files) > 1 and not is_folder:
            name = _ONE_BOOK_FORMATS[self.kind]
            raise DemError(f"{name} is written one file a book. Name a folder: {option('out', 'tagged/')}")
        self.targets = _targets(self.files, Path(self.out), self.kind) if is_folder else []
        for target in self.targets if is_folder else (self._path,):
            check_output(target, self.kind, self.force)
        self.losses = Losses()

    def _check_contents(self) -> None:
        if self.index and self.biographies:
            raise DemError(f"Give {option('index')} or {option('biographies')}. Each is a file of its own.")
        if self.index and self.kind not in _INDEX_FORMATS:
            raise _wrong_format("An index", self.kind, _INDEX_FORMATS)
        if self.biographies and self.kind not in _BIOGRAPHY_FORMATS:
            raise _wrong_format("Biographies", self.kind, _BIOGRAPHY_FORMATS)
        if self.by == BY_MENTION and (self.kind != "geojson" or self.index or self.nodes):
            raise DemError(
                f"{option('by', BY_MENTION)} is for a map. Give {option('to', 'geojson')} with it."
            )
        if self.by == BY_TEACHING and self.nodes:
            raise DemError(f"The nodes of a network by teaching are people. Leave out {option('nodes')}.")
        if self.by != BY_MENTION and (self.by or self.nodes) and self.kind != "graphml":
            raise DemError(
                f"{option('by')} and {option('nodes')} are for a network. Give {option('to', 'graphml')}."
            )

    def write(self, books: Iterable[Book], pipeline: Pipeline, model_name: str = "dem") -> list[str]:
        """No file appears until all are written. Returns notes on what the format couldn't hold."""
        self.losses = Losses()
        self._notes: list[str] = []
        if self.kind == "geojson":
            require_locations(pipeline)
        if self.biographies or self.by in (BY_TEACHING, BY_MENTION):
            require_people(pipeline)
        if self.biographies or self.by == BY_TEACHING:
            books = list(books)
            self._notes += biography_notes(books)
        if self.targets:
            with self._drafts() as drafts:
                for book, draft in zip(books, drafts, strict=True):
                    with draft.open("wb") as file:
                        self._write([book], pipeline, model_name, file, self.losses)
        else:
            with opened(self._path) as file:
                self._write(books, pipeline, model_name, file, self.losses)
        return [*self._notes, *loss_notes(self.losses)]

    @property
    def is_book_by_book(self) -> bool:
        """Whether it is one file a book, or just such files one after another."""
        return bool(self.targets) or (self.kind == "jsonl" and not self.index and not self.biographies)

    def write_contents(self, contents: Iterable[bytes]) -> list[str]:
        """As `write`, from each book's output, which was made elsewhere."""
        if self.targets:
            with self._drafts() as drafts:
                for content, draft in zip(contents, drafts, strict=True):
                    draft.write_bytes(content)
        else:
            with opened(self._path) as file:
                file.writelines(contents)
        return list(loss_notes(self.losses))

    @contextmanager
    def _drafts(self) -> Iterator[Iterator[Path]]:
        """One for each target. They all take their places at the end."""
        folder = Path(self.out)
        with ExitStack() as stack:
            new_folder = None if folder.exists() else stack.enter_context(atomic(folder))

            def draft_of(target: Path) -> Path:
                if not new_folder:
                    return stack.enter_context(atomic(target))
                draft = new_folder / target.relative_to(folder)
                draft.parent.mkdir(parents=True, exist_ok=True)
                return draft

            yield map(draft_of, self.targets)

    def _write(
        self, books: Iterable[Book], pipeline: Pipeline, model_name: str, file: IO[bytes], losses: Losses
    ) -> None:
        passages = (passage for book in books for passage in book.passages)
        match self.kind:
            case "html":
                from dem.books.pages import reading_view  # Jinja is slow to import

                credit = pipeline.gazetteer.credit if pipeline.gazetteer else ""
                write_text(reading_view.page(books, pipeline.types, not self.index, credit), file)
            case "csv" | "xlsx" if self.biographies:
                write_rows(
                    biography_rows(books, pipeline.biography_corrections), self.kind, file, guarded=True
                )
            case "jsonl" if self.biographies:
                write_text((json_line(record) + "\n" for record in biography_records(books)), file)
            case "xlsx" if self.index:
                rows = index_rows(Index(books), pipeline)
                xlsx.write(rows, file, choices={"label": pipeline.types, "rule": RULES})
            case "csv" if self.index:
                write_rows(index_rows(Index(books), pipeline), "csv", file, guarded=True)
            case "csv" | "xlsx":
                write_rows(mention_rows(passages, pipeline), self.kind, file, guarded=True)
            case "jsonl":
                records = index_records(Index(books)) if self.index else passage_records(passages)
                write_text((json_line(record) + "\n" for record in records), file)
            case "geojson" if self.by == BY_MENTION:
                write_text([json_line(dated_collection(books)), "\n"], file)
            case "geojson":
                write_text([json_line(feature_collection(Index(books))), "\n"], file)
            case "graphml" if self.by == BY_TEACHING:
                network = teaching_network(books)
                write_text(teaching_graphml(network), file)
                self._notes.append(network.note())
            case "graphml":
                types = node_types(self.nodes, pipeline.types)
                write_text(graphml(network_of(books, self.by or "biography", types)), file)
            case "label-studio":
                write_text(label_studio.write(passages, model_name), file)
            case "markdown":
                write_text(markdown.write(without_clitics(passages), losses), file, self.files[0].encoding)
            case "tei":
                for book in books:  # the only one
                    _write_tei(book, file, losses)
            case _:
                write_passages(passages, self.kind, file, losses)


def require_locations(pipeline: Pipeline) -> None:
    if not pipeline.has_identities:
        raise DemError(
            f"A map needs coordinates. Give {option('places', 'thurayya')}, or your own table or GeoJSON."
        )


def require_people(pipeline: Pipeline) -> None:
    if not pipeline.has_people:
        raise DemError(f"This text was tagged without {option('people')}. Tag it again with that.")


def _format(to: str | None, file: Path | None, is_table: bool) -> str:
    if not to and file:
        to = _BY_SUFFIX.get(file.suffix.lower()) or format_by_suffix(file)
        if file.suffix and not to:
            raise DemError(
                f"The suffix of {file} names no format. Give {option('to')}: {', '.join(SUFFIXES)}."
            )
    to = to or ("csv" if is_table else "jsonl")
    require_known("format", [to], SUFFIXES)
    return to


def _wrong_format(what: str, kind: str, formats: Sequence[str]) -> DemError:
    return DemError(f"{what} can't be written as {kind}. Give {option('to')}: {', '.join(formats)}.")


def _targets(files: Sequence[BookFile], folder: Path, kind: str) -> list[Path]:
    """A book's whole name is kept, since OpenITI's have dots in them."""
    owners: dict[Path, BookFile] = {}
    for file in files:
        suffix = "" if kind == file.kind and kind in _ONE_BOOK_FORMATS else SUFFIXES[kind]
        target = folder / (file.output_name + suffix)
        if owners.setdefault(target, file) != file:
            raise DemError(f"{owners[target].path} and {file.path} would both be written to {target}.")
    return list(owners)


def _write_tei(book: Book, file: IO[bytes], losses: Losses) -> None:
    if book.file.kind == "tei" and book.file.path:
        from dem.books.writers.tei_insertion import with_names  # lxml is slow to import

        file.write(with_names(book.file.path, book.file.encoding, book.passages, losses, book.people))
    else:
        write_text(plain_tei(book.passages, book.people), file)
