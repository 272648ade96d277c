"""The first page: adding and removing books. Also keeping the snapshot up to date."""

import io
import json
import shutil
from collections import Counter
from pathlib import Path, PureWindowsPath
from typing import Any

import regex
from flask import redirect, request, url_for
from werkzeug import Response
from werkzeug.datastructures import FileStorage

from dem.app import jobs, uploads
from dem.app.books import library, log, work
from dem.app.books.running import inputs_of
from dem.app.books.views.common import HALF, NUMBER, blueprint, page, snapshot_if_any, start, version
from dem.app.web import folder, link_to
from dem.books.pages.rendering import DOUBTFUL
from dem.books.sources.book_names import without_extension
from dem.books.sources.files import find_sources
from dem.corpora.errors import DemError, require_known

_SAMPLE = Path(work.__file__).with_name("sample.mARkdown")
_ENCODINGS = {"utf-8": "UTF-8", "cp1256": "Windows Arabic (cp1256)", "utf-16": "UTF-16"}
_LISTED_JOBS = (work.add_books.__name__, work.tag_again.__name__, work.fetch_places.__name__)
_REFRESH = "books/#refresh"  # the link by which its last job is found


@blueprint.get("/")
def home() -> str | Response:
    if model := request.args.get("model"):
        return redirect(url_for(".teach", model=model, _anchor="model"))
    with folder().reading() as db:
        stored, removed = library.stored_books(db), library.stored_books(db, removed=True)
        checked = Counter(part.book for part in log.checked(db))
    counts, doubtful, paged = [], 0, []
    if current := snapshot_if_any():
        counts = current.all("SELECT label, count(*) AS entries FROM entries WHERE count GROUP BY label")
        doubtful = current.count("mentions WHERE confidence < ?", DOUBTFUL)
        paged = [row["book"] for row in current.all("SELECT DISTINCT book FROM pages")]
    own = [job for job in jobs.listed(folder(), HALF) if job.kind in _LISTED_JOBS]
    return page(
        "home.html",
        stored=stored,
        notes={book.id: json.loads(book.notes) for book in stored},
        removed=removed,
        checked=checked,
        counts={row["label"]: row["entries"] for row in counts},
        doubtful=doubtful,
        jobs=[job for job in own if job.state != "done"],
        with_refusals=[job for job in own if job.state == "done" and job.result],
        paged=paged,
        without_extension=without_extension,
        encodings=_ENCODINGS,
    )


@blueprint.post("/add")
def add() -> Response:
    encoding = request.form.get("encoding", "utf-8")
    require_known("encoding", [encoding], _ENCODINGS)
    return _add([file for file in request.files.getlist("files") if file.filename], encoding)


@blueprint.post("/paste")
def paste() -> Response:
    if not request.form["text"].strip():
        raise DemError("Paste some text first.")
    name = regex.sub(r"[/\\]", " ", request.form.get("title", "")).strip() or "Pasted text"
    text = request.form["text"].replace("\r\n", "\n")
    return _add([FileStorage(io.BytesIO(text.encode()), f"{name}.txt")], "utf-8")


@blueprint.post("/sample")
def sample() -> Response:
    return _add([FileStorage(io.BytesIO(_SAMPLE.read_bytes()), _SAMPLE.name)], "utf-8")


def _add(files: list[FileStorage], encoding: str) -> Response:
    if not files:
        raise DemError("Choose a file first.")
    saved: dict[Path, str] = {}
    refused = []
    for file in files:
        path = uploads.save(file, library.new_directory(folder()))
        name = _book_name(file.filename or "") or path.name
        try:
            find_sources([str(path)], None, encoding)
        except DemError as error:
            refused.append(work.in_the_users_words(error, path, name))
            shutil.rmtree(path.parent)
        else:
            saved[path] = name
    if not saved:
        raise DemError("\n".join(refused))
    first, *others = map(without_extension, saved.values())
    title = f"Adding {len(saved)} books" if others else f"Adding \u2068{first}\u2069"
    listed = [[folder().relative(path), name] for path, name in saved.items()]
    start(work.add_books, title, link_to(".home"), files=listed, encoding=encoding, refused=refused)
    return redirect(url_for(".home"))


def _book_name(given: str) -> str:
    """As near to the file's as a correction can name it, so that the corrections fit that file too."""
    return " ".join(regex.sub(r"[\p{C}:;؛|]", " ", PureWindowsPath(given).name).split())[:150].strip(". ")


@blueprint.post(f"/<{NUMBER}:book>/remove")
def remove(book: int) -> Response:
    """Its file and its corrections stay, so it can be put back."""
    with folder().writing() as db:
        db.execute("UPDATE books SET removed = ? WHERE id = ?", ("back" not in request.form, book))
    return redirect(url_for(".home"))


@blueprint.post("/refresh")
def refresh() -> dict[str, Any]:
    """Every page asks this. It starts the pipeline if the snapshot is behind, and says how things stand."""
    with folder().reading() as db:
        inputs, has_books = inputs_of(db), bool(library.stored_books(db))
    current = snapshot_if_any()
    answer = {"version": version(), "state": "current", "message": ""}
    if current.fact("inputs") == inputs if current else not has_books:
        return answer
    if any(job.state == "running" for job in jobs.listed(folder(), HALF)):
        return answer | {"state": "updating"}
    last = jobs.latest(folder(), _REFRESH)
    if last and last.state != "done" and last.arguments["inputs"] == inputs and "again" not in request.args:
        return answer | {"state": "failed", "message": last.message or "It was cancelled."}
    start(work.refresh, "Bringing the index up to date", _REFRESH, inputs=inputs)
    if last and last.state != "running":
        jobs.dismiss(folder(), last.id)
    return answer | {"state": "updating"}
