"""What the pages share: the snapshot, saving a correction, starting work, and the written pages' parts."""

import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

import regex
from flask import Blueprint, Response, abort, g, redirect, render_template, request, send_file, url_for

from dem.app import jobs
from dem.app.books import log, snapshot
from dem.app.books.log import Correction, Record
from dem.app.books.snapshot import Snapshot
from dem.app.books.work import QUEUE
from dem.app.web import folder
from dem.books.pages import rendering

HALF = "books"
NUMBER = "int(max=999999999999)"  # in an address; SQLite holds no number that is much larger
_A_DAY = 86_400

blueprint = Blueprint(
    HALF, __name__, url_prefix="/books", template_folder="../templates", static_folder="../static"
)


def snapshot_if_any() -> Snapshot | None:
    if "snapshot" not in g:
        g.opened = ExitStack()
        g.snapshot = g.opened.enter_context(snapshot.latest(folder()))
    return g.snapshot


@blueprint.teardown_request
def _close(_: BaseException | None) -> None:
    g.pop("opened", ExitStack()).close()


def shown() -> Snapshot:
    """Until there is one, every page leads to the first."""
    current = snapshot_if_any()
    if current is None or not current.books():
        abort(redirect(url_for(".home")))
    return current


def page(template: str, **values: Any) -> str:
    current = snapshot_if_any()
    types = current.fact("types") if current else []
    shared = {"parts": rendering.parts(tuple(types)), "kinds": rendering.kinds_of(types)}
    books = current.books() if current else {}
    return render_template(f"books/{template}", books=books, version=version(), **shared, **values)


def version() -> str:
    """It changes when a page may."""
    current = snapshot_if_any()
    return f"{current.name} {current.fact('patched_to')}" if current else ""


def save(make: Callable[[sqlite3.Connection], Correction]) -> Correction:
    """The correction is made from the newest state, and is on the disk before anything shows it."""
    current = shown()
    with folder().writing() as db:
        current.catch_up(db)
        correction = make(db)
        correction.line = log.append(db, correction)
    catch_up()
    return correction


def catch_up() -> None:
    """If this fails the log has the correction all the same, and a later page shows it."""
    with suppress(sqlite3.OperationalError), folder().reading() as db:
        if current := snapshot_if_any():
            current.catch_up(db)


def start(function: Callable[..., Any], title: str, link: str, /, **arguments: Any) -> jobs.Job:
    return jobs.start(folder(), function, arguments, title=title, half=HALF, link=link, queue=QUEUE)


def number(name: str, default: int = 0) -> int:
    """From the address or the form."""
    return max(0, min(request.values.get(name, default, type=int), 10**12))


def found(record: Record | None) -> Record:
    return record or abort(404)


@blueprint.app_template_filter()
def isolated(text: str) -> str:
    """So that a run of Arabic words doesn't reorder the numbers and brackets around it."""
    return regex.sub(r"\p{Arabic}(?:[\p{Arabic}\p{M} ،؛:]*\p{Arabic}\p{M}*)?", "\u2068\\g<0>\u2069", text)


@blueprint.get("/shared/<name>")
def shared_file(name: str) -> Response:
    files = {path.name: path for path in rendering.FOLDER.iterdir() if path.suffix in (".js", ".css")}
    return send_file(files.get(name) or abort(404), max_age=_A_DAY)  # the address is new at every start


@blueprint.get("/colours.css")
def colours() -> Response:
    current = snapshot_if_any()
    types = current.fact("types") if current else ()
    return Response(rendering.parts(tuple(types)).colours(), mimetype="text/css")
