"""The log of corrections: reading it, undoing, and taking it from and to `--names`."""

import io
import tempfile
import zipfile
from pathlib import Path

from flask import redirect, request, send_file, url_for
from werkzeug import Response

from dem.app import uploads
from dem.app.books import library, log, work
from dem.app.books.rows import write_tables
from dem.app.books.views.common import blueprint, catch_up, number, page, shown, start
from dem.app.web import folder, link_to
from dem.corpora.errors import DemError

_A_PAGE = 50


@blueprint.get("/corrections")
def history() -> str:
    with folder().reading() as db:
        lines = log.history(db, number("from"), _A_PAGE)
        total = log.history_length(db)
    notes = shown().fact("notes")
    return page("history.html", lines=lines, total=total, skipped=number("from"), a_page=_A_PAGE, notes=notes)


@blueprint.post("/undo")
def undo() -> dict[str, str | int]:
    """The reader sends the lines of all its tab's corrections."""
    with folder().writing() as db:
        line, summary = log.undo(db, request.form.getlist("line", type=int))
    catch_up()
    return {"summary": summary, "undone": line}


@blueprint.post("/redo")
def redo() -> dict[str, str | int]:
    with folder().writing() as db:
        line, summary = log.redo(db, number("line"))
    catch_up()
    return {"summary": summary, "line": line}


@blueprint.post("/import")
def import_table() -> Response:
    shown()
    files = request.files.getlist("files")
    if len(files) != 1:
        raise DemError("Give one table at a time.")
    path = uploads.save(files[0], library.new_directory(folder()))
    title = f"Taking in \u2066{path.name}\u2069"
    job = start(work.import_table, title, link_to(".history"), path=folder().relative(path), name=path.name)
    return redirect(url_for("jobs.page", number=job.id))


@blueprint.get("/corrections.zip")
def export() -> Response:
    """The very tables that the pipeline is given."""
    packed = io.BytesIO()
    with folder().reading() as db, tempfile.TemporaryDirectory() as directory:
        tables = write_tables(log.standing_rows(db), Path(directory))
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for table in tables:
                archive.write(table, table.name)
    packed.seek(0)
    return send_file(packed, as_attachment=True, download_name="corrections.zip")
