"""`dem.tag_book`, which `dem tag` also runs."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path
from typing import Any

from dem.books.biographies.biography import Biography
from dem.books.biographies.network import TeachingNetwork, teaching_network
from dem.books.book import Book
from dem.books.index.entries import Index, IndexEntry
from dem.books.index.network import Network, network_of, node_types
from dem.books.library import suits_whole_books, write_whole_books
from dem.books.people.person import Person
from dem.books.pipeline import File, Pipeline
from dem.books.sources.files import find_sources, reading_notes, rereadable
from dem.books.stages.dates.actions import Action, actions
from dem.books.tagging import tagged_passages
from dem.books.writers.geojson import feature_collection
from dem.books.writers.itinerary import dated_collection
from dem.books.writers.output import BY_MENTION, BY_TEACHING, Output, require_locations, require_people
from dem.corpora.dates import Date
from dem.corpora.errors import DemError, require_known
from dem.corpora.guard import guarding, inputs_so_far
from dem.corpora.labels import parse_map
from dem.corpora.options import option
from dem.corpora.passages import Entity, Passage
from dem.learners.workers.pool import Progress, Workers
from dem.learners.workers.progress import on_screen, with_bars
from dem.models.loading import load
from dem.models.model import Model

_SHOWN_NAMES = 10


class TaggedBook:
    """A book or several with their names, from `dem.tag_book`.

    `counts` are of its names, by type, and `notes` says what `dem tag` would print.
    """

    def __init__(self, books: list[Book] | None, pipeline: Pipeline, notes: list[str]) -> None:
        self.counts, self.notes = pipeline.counts, notes
        self._kept, self._pipeline, self._inputs = books, pipeline, inputs_so_far()

    def __repr__(self) -> str:
        return f"<TaggedBook: {self.counts.total():,} mentions>"

    def _repr_html_(self) -> str:
        from dem.corpora.views import Cell, Grid, counted, view  # Jinja is slow to import

        entries = [] if self._kept is None else sorted(self.index, key=lambda entry: -entry.count)
        rows = [
            [Cell(text=entry.name), Cell(text=entry.label), Cell(text=f"{entry.count:,}", is_number=True)]
            for entry in entries[:_SHOWN_NAMES]
        ]
        headings = [Cell(text="name"), Cell(text="type"), Cell(text="mentions", is_number=True)]
        grids = [Grid(title="The commonest names", headings=headings, blocks=[rows])] if rows else []
        mentions = counted(self.counts.total(), "mention")
        return view("Tagged book", mentions, counts=self.counts.most_common(), grids=grids, notes=self.notes)

    @property
    def _books(self) -> list[Book]:
        if self._kept is None:
            raise DemError(f"This text was written out and not kept. To keep it, leave out {option('out')}.")
        return self._kept

    @cached_property
    def passages(self) -> list[Passage]:
        return [passage for book in self._books for passage in book.passages]

    @cached_property
    def mentions(self) -> list[Entity]:
        """In order. The offsets of each point into its passage."""
        return [entity for passage in self.passages for entity in passage.entities]

    @cached_property
    def index(self) -> list[IndexEntry]:
        """An entry's `mentions` are positions in this book's."""
        return Index(self._books).entries()

    @cached_property
    def entry_of(self) -> dict[str | None, IndexEntry]:
        """Each mention's entry in the index, by the mention's `id`."""
        return {self.mentions[number].id: entry for entry in self.index for number in entry.mentions}

    @cached_property
    def biographies(self) -> list[Biography]:
        return [biography for book in self._with_people() for biography in book.biographies]

    @cached_property
    def people(self) -> dict[str, Person]:
        """By the identifier that mentions and biographies have as their `person`."""
        return dict(self._with_people()[0].people)

    def _with_people(self) -> list[Book]:
        require_people(self._pipeline)
        return self._books

    @cached_property
    def dates(self) -> list[Date]:
        """In order. The offsets of each point into its passage."""
        if not self._pipeline.has_dates:
            raise DemError(f"This text was tagged without {option('dates')}. Tag it again with that.")
        return [date for passage in self.passages for date in passage.dates]

    @cached_property
    def action_of(self) -> dict[str | None, Action]:
        """The verb and subject of each mention that has them, by the mention's `id`."""
        pairs = (pair for one in self.passages for pair in zip(one.entities, actions(one), strict=True))
        return {mention.id: action for mention, action in pairs if action}

    def geojson(self, by: str | None = None) -> dict[str, Any]:
        """A FeatureCollection of the located places, or with `by="mention"` of their dated mentions."""
        require_locations(self._pipeline)
        if by is not None:
            require_known("kind of map", [by], [BY_MENTION])
            return dated_collection(self._with_people())
        return feature_collection(Index(self._books))

    def network(self, by: str = "biography", nodes: str | Sequence[str] = ()) -> Network:
        """Who appears with whom, by biography, paragraph or page. `nodes` are types: by default, people."""
        if by == BY_TEACHING:
            raise DemError("A network by teaching has directed links. Call teaching_network() for it.")
        return network_of(self._books, by, node_types(nodes, self._pipeline.types))

    def teaching_network(self, person: str | None = None) -> TeachingNetwork:
        """Who taught whom. With a person's identifier, only his own teachers and students."""
        return teaching_network(self._with_people(), person)

    def save(
        self,
        path: File,
        to: str | None = None,
        *,
        index: bool = False,
        biographies: bool = False,
        by: str | None = None,
        nodes: str | Sequence[str] = (),
        force: bool = False,
    ) -> list[str]:
        """Write it as `dem.tag_book` does with `out`. Returns notes on what the format couldn't hold."""
        files = [book.file for book in self._books]
        with guarding(self._inputs):
            output = Output(
                files=files,
                out=path,
                to=to,
                index=index,
                biographies=biographies,
                by=by,
                nodes=nodes,
                force=force,
            )
            return output.write(self._books, self._pipeline)


@guarding()
@with_bars()
def tag_book(
    model: Model | File,
    *files: File,
    names: File | Sequence[File] | None = None,
    places: File | None = None,
    dates: bool = False,
    people: bool = False,
    min_confidence: float = 0.0,
    mapping: Mapping[str, str] | None = None,
    ensemble: str | None = None,
    kind: str | None = None,
    encoding: str = "utf-8",
    out: File | None = None,
    to: str | None = None,
    index: bool = False,
    biographies: bool = False,
    by: str | None = None,
    nodes: str | Sequence[str] = (),
    force: bool = False,
    device: str = "auto",
    llm_url: str | None = None,
    jobs: int | None = None,
    threads: int = 1,
    scheduler: str | None = None,
    progress: Progress = on_screen,
) -> TaggedBook:
    """Tag files or folders. The result is kept in memory, or else written to `out` as it is made.

    names: your corrections, in one or more edited copies of the index or of the table of biographies.
    places: "thurayya", or your own table or GeoJSON.
    dates, people: read the dates; and tell who is who, for which dates and biographies are read too.
    min_confidence, mapping: leave out less sure names, and rename types, as in `{"PERS": "PER"}`.
    ensemble, device: which of the model's ensembles to use, and where a model file's neural learners run.
    llm_url: the server of a model file's `llm:` members, to which the text will be sent.
    kind, encoding: of the files. The kind is told from each file by default.
    out, to, force: a file, a folder/ or "-" to print; its format; and whether to replace what is there.
    index, biographies: write the index of names instead, or one row a biography.
    by, nodes: what joins names in a network, or "mention" for a dated map; and the types of the nodes.
    jobs, threads, scheduler: where the work runs. A `Model` that is already open runs here by default.
    progress: called with a stage's name, how much of it is done, and its size.
    """
    if not files or not all(isinstance(file, str | os.PathLike) for file in files):
        raise DemError("Name the files or folders to tag, one an argument. For a string, use Model.tag.")
    if not 0 <= min_confidence <= 1:
        raise DemError(f"min_confidence must be from 0 to 1, not {min_confidence}.")
    if threads < 1 or (jobs is not None and jobs < 1):
        raise DemError("jobs and threads must be 1 or more.")
    if out is None and (to or index or by or nodes):
        raise DemError("to, index, by and nodes say what to write. Give out as well.")
    people = people or biographies or by in (BY_TEACHING, BY_MENTION)
    mapping = parse_map(f"{old}={new}" for old, new in (mapping or {}).items())
    notes: list[str] = []
    sources = find_sources([os.fspath(file) for file in files], kind, encoding, notes)
    output = None
    if out is not None:
        is_one_table = index or biographies or by in (BY_TEACHING, BY_MENTION)
        if (
            (len(sources) > 1 or sources[0].in_folder)
            and not is_one_table
            and out != "-"
            and not Path(out).suffix
        ):
            out = f"{os.fspath(out)}/"
        output = Output(
            files=sources,
            out=out,
            to=to,
            index=index,
            biographies=biographies,
            by=by,
            nodes=nodes,
            force=force,
        )

    if isinstance(model, Model):  # it may hold the user's own classes, which another process lacks
        opened, model_name, jobs = model, "dem", jobs or 1
    else:
        opened, model_name = load(model, device, llm_url=llm_url), Path(model).name
    opened = opened.using(ensemble) if ensemble else opened
    pipeline = Pipeline(
        opened.types,
        names=names,
        places=places,
        dates=dates,
        people=people,
        mapping=mapping,
        min_confidence=min_confidence,
    )
    with guarding(opened.inputs), ExitStack() as stack:
        if output and output.kind == "tei":
            sources = [stack.enter_context(rereadable(source)) for source in sources]
        workers = Workers(jobs, threads, scheduler)
        if output and suits_whole_books(opened, workers, pipeline, output):
            kept = None
            losses = write_whole_books(opened, model_name, workers, device, pipeline, output, progress)
        else:
            tagged = tagged_passages(opened, sources, workers, device, progress)
            books = pipeline.books(stack.enter_context(closing(tagged)))
            kept = None if output else [book.in_memory() for book in books]
            losses = output.write(books, pipeline, model_name) if output else []
    return TaggedBook(kept, pipeline, [*notes, *reading_notes(sources), *pipeline.notes(), *losses])
