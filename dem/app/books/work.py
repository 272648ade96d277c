"""The jobs of the Books half. All but `explain` take turns, so each sees what the one before has made."""

import json
import logging
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from dem.app.books import library, log, snapshot
from dem.app.books.building import write_snapshot
from dem.app.books.importing import imported
from dem.app.books.log import Checked, Correction
from dem.app.books.running import inputs_of, run_pipeline
from dem.app.books.wording import counted
from dem.app.folder import Folder
from dem.app.models import checked_model
from dem.app.worker import Work
from dem.books.gazetteers import thurayya
from dem.books.sources.book_names import without_extension
from dem.books.sources.files import BookFile, find_sources, reading_notes
from dem.books.tagging import tagged_passages
from dem.books.writers.output import Output
from dem.corpora.errors import DemError
from dem.corpora.files import sha256
from dem.corpora.passages import Passage
from dem.learners.workers.pool import Workers
from dem.models.loading import load
from dem.models.model import Model

QUEUE = "books"


def refresh(work: Work, inputs: str = "") -> None:
    """`inputs` are only a record of what it was started for."""
    with work.folder.reading() as db, snapshot.latest(work.folder) as old:
        is_current = old and old.fact("inputs") == inputs_of(db)
    if not is_current:
        write_snapshot(work, run_pipeline(work))


def add_books(work: Work, files: Sequence[Sequence[str]], encoding: str, refused: Sequence[str]) -> list[str]:
    """Each of `files` is a path and a name. A bad one doesn't keep the others out.

    Returns why each bad one was left out, after the messages of those that were `refused` at once.
    """
    with work.folder.reading() as db:
        model_name = library.setting(db, "model")
    model, faults = load(checked_model(work.folder, model_name)), []
    for path, name in files:
        try:
            _add_book(work, work.folder.inside(path), name, encoding, model, model_name)
        except DemError as error:
            faults.append(in_the_users_words(error, work.folder.root / path, name))
            shutil.rmtree(work.folder.inside(path).parent)
    if len(faults) == len(files):
        raise DemError("\n".join([*refused, *faults]))
    _download_places(work)
    refresh(work)
    return [*refused, *faults]


def in_the_users_words(error: DemError, path: Path, name: str) -> str:
    """With an upload under its own name, which reads from the left so that its extension comes last."""
    message, shown = str(error).replace(str(path), name), f"\u2066{name}\u2069"
    return message.replace(name, shown, 1) if name in message else f"{shown}: {message}"


def _add_book(work: Work, path: Path, name: str, encoding: str, model: Model, model_name: str) -> None:
    folder, checksum = work.folder, sha256(path)
    with folder.writing() as db:
        same = "checksum = ? AND encoding = ?"
        is_known = db.execute(f"UPDATE books SET removed = 0 WHERE {same}", (checksum, encoding)).rowcount
        name = _free_name(name, {row[0] for row in db.execute("SELECT name FROM books")})
    if is_known:
        shutil.rmtree(path.parent)
        return
    [source] = find_sources([str(path)], None, encoding)
    file = BookFile(path=path, name=name, kind=source.kind, encoding=encoding)
    passages = _tagged(work, model, file)
    if not any(passage.prose.strip() for passage in passages):
        raise DemError(f"{name} holds no text.")
    found, notes = library.save_found(folder, passages), json.dumps(reading_notes([file]))
    with folder.writing() as db:
        db.execute(
            "INSERT INTO books (name, path, checksum, kind, encoding, model, types, found, notes) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(name, folder.relative(path), checksum, file.kind, encoding),
                *(model_name, json.dumps(model.types), found, notes),
            ),
        )


def _free_name(name: str, taken: set[str]) -> str:
    free, number = name, 1
    while free in taken:
        number += 1
        free = Path(name).with_stem(f"{Path(name).stem}-{number}").name
    return free


def _tagged(work: Work, model: Model, file: BookFile) -> list[Passage]:
    def progress(stage: str, done: int, total: int) -> None:
        work.progress(f"Finding the names in \u2068{without_extension(file.name)}\u2069, in kB", done, total)

    with closing(tagged_passages(model, [file], Workers(None), "auto", progress)) as tagged:
        return [passage for _, passage in tagged]


def _download_places(work: Work) -> None:
    with work.folder.reading() as db:
        is_wanted = library.setting(db, "places") == thurayya.NAME
    if is_wanted and not thurayya.path().exists():
        work.progress("Downloading the gazetteer")
        try:
            thurayya.features()
        except DemError as error:  # all but the map works without it
            logging.getLogger("dem").warning(error)


def fetch_places(work: Work) -> None:
    work.progress("Downloading the gazetteer")
    thurayya.features()
    refresh(work)


def tag_again(work: Work, model: str) -> None:
    folder = work.folder
    opened = load(checked_model(folder, model))
    with folder.reading() as db:
        books = library.stored_books(db)
    for book in books:
        passages = _tagged(work, opened, book.file(folder))
        with folder.reading() as db:
            checked = [one for one in log.checked(db) if one.book == book.id]
        old = list(book.passages(folder))
        if _text(old) != _text(passages):
            raise DemError(
                f"{book.name} is now read differently, so its corrections would not fit. Add it anew."
            )
        found = library.save_found(folder, _keeping_checked(old, passages, checked))
        types = dict.fromkeys([*opened.types, *(json.loads(book.types) if checked else ())])
        with folder.writing() as db:
            values = found, model, json.dumps(list(types)), book.id
            db.execute("UPDATE books SET found = ?, model = ?, types = ? WHERE id = ?", values)
        folder.inside(book.found).unlink()
    with folder.writing() as db:
        library.set_setting(db, "model", model)
    refresh(work)


def _text(book: Iterable[Passage]) -> str:
    return "".join(passage.text for passage in book)


def _keeping_checked(
    old: Iterable[Passage], new: Iterable[Passage], checked: Sequence[Checked]
) -> Iterator[Passage]:
    """Checked text keeps the names that it was checked with."""

    def is_checked(start: int, end: int) -> bool:
        return any(one.start < end and start < one.end for one in checked)

    kept, offset = [], 0
    for passage in old:
        names = ((offset + one.start, offset + one.end, one) for one in passage.entities)
        kept += [name for name in names if is_checked(*name[:2])]
        offset += passage.length
    offset = 0
    for passage in new:
        end = offset + passage.length
        if is_checked(offset, end):
            own = [
                passage.entity(first - offset, last - offset, one.label, one.confidence)
                for first, last, one in kept
                if offset <= first and last <= end
            ]
            found = (one for one in passage.entities if not is_checked(offset + one.start, offset + one.end))
            free = [one for one in found if not any(k.start < one.end and one.start < k.end for k in own)]
            passage = passage.with_entities(sorted([*own, *free], key=lambda one: one.start))
        yield passage
        offset = end


def import_table(work: Work, path: str, name: str) -> None:
    """It enters the log only once the pipeline has taken it with all the other corrections."""
    rows, edits = imported(run_pipeline(work), work.folder.inside(path), f"imported-{work.number}", name)
    run_pipeline(work, rows)
    what = f"with {counted(edits, 'edited row')}" if edits else "which has no edits, to keep its identifiers"
    with work.folder.writing() as db:
        log.append(db, Correction(summary=f"Took in \u2066{name}\u2069, {what}", rows=rows))
    refresh(work)


def download_directory(folder: Folder, job: int) -> Path:
    return library.directory(folder, "downloads") / str(job)


def write_download(work: Work, name: str, options: dict[str, Any]) -> list[str]:
    """`name` ends in .zip where each book has a file of its own. Returns the writer's notes."""
    result = run_pipeline(work)
    work.progress("Writing")
    shutil.rmtree(library.directory(work.folder, "downloads"), ignore_errors=True)
    target = download_directory(work.folder, work.number) / name
    books = target.with_suffix("")
    defaults: dict[str, Any] = {"index": False, "biographies": False, "by": None, "nodes": (), "force": True}
    out = f"{books}/" if target.suffix == ".zip" else target
    output = Output(files=[book.file for book in result.books], out=out, **defaults | options)
    notes = output.write(result.books, result.pipeline)
    if target.suffix == ".zip":
        shutil.make_archive(str(books), "zip", books)
    return notes


def explain(work: Work, book: int, start: int) -> dict[str, Any]:
    """What the model makes of the words there, when it reads their paragraph alone."""
    from dem.models.explaining import explanations_of, with_tree

    work.progress("Asking the model")
    with work.folder.reading() as db, snapshot.latest(work.folder) as shown:
        names = {one.id: one.model for one in library.stored_books(db)}
        piece, mention = (shown.piece_at(book, start), shown.mention(book, start)) if shown else (None, None)
    if not (piece and mention and book in names):
        raise DemError("That name is no longer there.")
    model, text = load(checked_model(work.folder, names[book])), snapshot.text_of(piece).prose
    first, last = start - piece["start"], mention["end"] - piece["start"]

    def cases(model: Model) -> list[dict[str, Any]]:
        near = [
            one for one in explanations_of(model, text) if one.entity.start < last and first < one.entity.end
        ]
        return [
            vars(case) | {"accepted": one.accepted, "confidence": one.entity.confidence}
            for one in near
            for case in ([one.candidate] if one.candidate else one.tokens)
        ]

    tree = with_tree(model)
    paths = [one for one in cases(tree) if one["path"]]
    return {"cases": cases(model), "tree": paths, "tree_decides": tree.ensemble is model.ensemble}
