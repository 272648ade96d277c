"""Running the pipeline over what the model found, with the log's corrections as its `--names`."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from dem.app.books import library, log
from dem.app.books.library import StoredBook
from dem.app.books.rows import Row, write_tables
from dem.app.folder import Folder
from dem.app.worker import Work
from dem.books.book import Book
from dem.books.gazetteers import thurayya
from dem.books.pipeline import Pipeline
from dem.books.sources.files import BookFile
from dem.corpora.errors import DemError
from dem.corpora.passages import Passage


class Result(NamedTuple):
    inputs: str
    last_line: int  # of the log, as it was read
    stored: list[StoredBook]
    pipeline: Pipeline
    books: list[Book]


def inputs_of(db: Connection) -> str:
    """It changes whenever the pipeline's result may."""
    places = library.setting(db, "places")
    has_places = places != thurayya.NAME or thurayya.path().exists()
    found = [book.found for book in library.stored_books(db)]
    return json.dumps([found, places, has_places, log.last_change(db)])


def run_pipeline(work: Work, added: Sequence[Row] = ()) -> Result:
    folder = work.folder
    with folder.reading() as db:
        inputs, last_line, rows = inputs_of(db), log.last_line(db), log.standing_rows(db, added)
        stored, places = library.stored_books(db), places_of(folder, db)
    with tempfile.TemporaryDirectory() as directory:
        try:
            names = write_tables(rows, Path(directory))
            pipeline = Pipeline(library.types_of(stored), names=names, places=places, people=True)
            books = list(pipeline.books(_found(work, stored))) if stored else []
        except DemError as error:
            raise DemError(str(error).replace(directory, "corrections")) from None
    return Result(inputs=inputs, last_line=last_line, stored=stored, pipeline=pipeline, books=books)


def places_of(folder: Folder, db: Connection) -> str | Path | None:
    """al-Thurayya is downloaded when books are added, so that no correction waits for the network."""
    places = library.setting(db, "places")
    if places != thurayya.NAME:
        return folder.inside(places)
    return places if thurayya.path().exists() else None


def _found(work: Work, stored: Sequence[StoredBook]) -> Iterator[tuple[BookFile, Passage]]:
    for done, book in enumerate(stored):
        work.progress("Reading places, dates and biographies, by book", done, len(stored))
        file = book.file(work.folder)
        yield from ((file, passage) for passage in book.passages(work.folder))
    work.progress("Telling who is who")
