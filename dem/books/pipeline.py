"""From files to tagged books: finding the names, and then each stage in turn."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from os import PathLike
from pathlib import Path

from dem.books.biographies.corrections import BiographyCorrections
from dem.books.biographies.edited_rows import is_table_of_biographies
from dem.books.biographies.reading import find_biographies
from dem.books.book import Book, Filing, Stage, with_ids
from dem.books.gazetteers.loading import load_gazetteer
from dem.books.people.linking import PeopleLinker
from dem.books.sources.files import BookFile
from dem.books.stages.correct.corrector import Corrector
from dem.books.stages.correct.edited_index import read_indexes
from dem.books.stages.correct.local_corrector import LocalCorrector, YearCorrector
from dem.books.stages.dates.dater import Dater
from dem.books.stages.locate.locator import Locator
from dem.corpora.alignment import relabelled
from dem.corpora.arabic.clitics import stretches
from dem.corpora.arabic.headings import Headings, Named, type_and_spelling
from dem.corpora.arabic.usage import Usage
from dem.corpora.collector import collector_paused
from dem.corpora.meanings import is_place
from dem.corpora.model import OUTSIDE
from dem.corpora.passages import Entity, Identity, Passage

File = str | PathLike[str]


class Pipeline:
    """`types` are the model's. The other arguments are those of `dem.tag_book`."""

    def __init__(
        self,
        types: Sequence[str],
        *,
        names: File | Sequence[File] | None = None,
        places: File | None = None,
        dates: bool = False,
        people: bool = False,
        mapping: Mapping[str, str] | None = None,
        min_confidence: float = 0,
    ) -> None:
        names = [names] if isinstance(names, str | PathLike) else names or []
        of_biographies = [file for file in names if is_table_of_biographies(Path(file))]
        self.biography_corrections = BiographyCorrections(list(map(Path, of_biographies)))
        names = [file for file in names if file not in of_biographies]
        self.mapping, self.min_confidence = mapping or {}, min_confidence
        renamed = dict.fromkeys(self.mapping.get(label, label) for label in types)
        types = [label for label in renamed if label != OUTSIDE]
        self.gazetteer = None if places is None else load_gazetteer(places)
        edited = read_indexes(list(map(Path, names)), types, self.gazetteer)
        self._index_notes = edited.notes
        self.corrector = Corrector(edited.names, types, self.gazetteer)
        self.local_corrector = LocalCorrector(edited.local, self.corrector)
        self.linker = PeopleLinker(edited.people, self.corrector)
        local_types = (row.label for row in edited.local if row.label and not row.is_never)
        self.types = list(dict.fromkeys([*types, *self.corrector.new_types, *local_types]))
        self.counts = Counter[str]()  # of the names that have come out, by type

        sets_years = any(row.sets_year for row in edited.local)
        self.has_people = people or bool(edited.people) or any(row.person for row in edited.local)
        self.has_dates = dates or self.has_people or sets_years
        self.has_identities = bool(names) or places is not None
        self.stages: list[Stage] = []
        has_other_rows = bool(edited.local or edited.people)
        if names and (not has_other_rows or any(row.is_edited or row.is_unsure for row in edited.names)):
            self.stages.append(self.corrector)
        if edited.local:
            self.stages.append(self.local_corrector)
        if self.has_identities:
            self.stages.append(Locator(self.gazetteer))
        if self.has_dates:
            self.stages.append(Dater())
        if sets_years:
            self.stages.append(YearCorrector(self.local_corrector))

    def books(self, tagged: Iterable[tuple[BookFile, Passage]]) -> Iterator[Book]:
        """Nothing is done until it is asked for. Read each book's passages before taking the next book."""
        by_file = groupby(tagged, key=lambda pair: pair[0].path)  # a table's columns are one book
        books = (self._book(own) for _, own in by_file)
        yield from self._with_people(books) if self.has_people else books

    def notes(self) -> list[str]:
        notes = [note for stage in self.stages for note in stage.notes()]
        return [*self._index_notes, *notes, *self.biography_corrections.notes(), *self.linker.notes()]

    def _with_people(self, streamed: Iterable[Book]) -> list[Book]:
        """Who is who depends on all the books, so they are held in memory."""
        books = [book.in_memory() for book in streamed]
        with collector_paused():
            for book in books:
                book.biographies = find_biographies(list(book.passages), book.heading_of)
            self.biography_corrections.apply(books)
            self.linker.link(books)
        return books

    def _book(self, tagged: Iterator[tuple[BookFile, Passage]]) -> Book:
        file, first = next(tagged)
        passages = map(self._chosen, chain([first], (passage for _, passage in tagged)))
        book = Book(file=file, passages=())
        book.passages = self._counted(self._staged(book, passages) if self.stages else passages)
        return book

    def _chosen(self, passage: Passage) -> Passage:
        if not self.mapping and not self.min_confidence:
            return passage
        sure = (entity for entity in passage.entities if (entity.confidence or 0) >= self.min_confidence)
        return relabelled(passage.with_entities(sure), self.mapping)

    def _counted(self, passages: Iterable[Passage]) -> Iterator[Passage]:
        for passage in passages:
            self.counts.update(entity.label for entity in passage.entities)
            yield passage

    def _staged(self, book: Book, passages: Iterable[Passage]) -> Iterator[Passage]:
        """The book's words are read once. Its names are filed again only if a stage may have changed them."""
        usage, offset = Usage(), 0
        as_found, as_changed = Headings(usage), Headings(usage)
        for stretch in stretches(passages):
            for passage in stretch:
                usage.read(passage)
                as_found.read(passage)
            book.headings = as_found.filed()
            filing = Filing(headings={**book.headings, **self._place_headings(as_found)}, evidence=as_found)
            for stage in self.stages:
                with collector_paused():
                    stretch = stage(list(with_ids(stretch, offset)), filing)
            book.corrected = self.corrector.applied[stretch[0].source].keys()
            offset += sum(passage.length for passage in stretch)
            if any(stage.changes_names for stage in self.stages):
                for passage in stretch:
                    as_changed.read(passage)
                book.headings = as_changed.filed()
            for passage in stretch:
                yield passage.with_entities(_filed(one, filing, book.headings) for one in passage.entities)

    def _place_headings(self, headings: Headings) -> dict[Named, str]:
        """The gazetteer's names show where a place's name begins."""
        guided = headings.filed(self.gazetteer.names) if self.gazetteer else {}
        return {(label, spelling): name for (label, spelling), name in guided.items() if is_place(label)}


def _filed(entity: Entity, filing: Filing, final_headings: Mapping[Named, str]) -> Entity:
    """A name keeps the heading that it was found with, which another name's correction could move."""
    named = type_and_spelling(entity)
    heading = filing.headings.get(named)
    if entity.identity or heading is None or heading == final_headings[named]:
        return entity
    return entity._replace(identity=Identity(name=heading))
