"""Teaching a model, and choosing the one that tags the books."""

import io

from flask import redirect, request, send_file, url_for
from werkzeug import Response

from dem.app import jobs
from dem.app.books import library, log, teaching, work
from dem.app.books.log import Checked
from dem.app.books.views.common import blueprint, page, shown, snapshot_if_any, start
from dem.app.models import TAUGHT, list_models
from dem.app.web import folder, link_to
from dem.corpora.errors import DemError, require_known
from dem.corpora.passages import Losses
from dem.corpora.writing import write_sentences


def _checked() -> list[Checked]:
    current = snapshot_if_any()
    books = current.books() if current else {}
    with folder().reading() as db:
        return [part for part in log.checked(db) if part.book in books]


@blueprint.get("/teach")
def teach() -> str:
    with folder().reading() as db:
        in_use = library.setting(db, "model")
    models = list_models(folder())
    return page(
        "teach.html",
        checked=len(_checked()),
        fewest=teaching.FEWEST_PARTS,
        job=jobs.latest(folder(), link_to(".teach")),
        models=models,
        # A taught model has learned some of the text that it would be scored on.
        untaught=[model for model in models if not model.name.startswith(TAUGHT)],
        in_use=in_use,
        offered=request.args.get("model", in_use),
    )


def _model() -> str:
    require_known(
        "model in this folder", [request.form["model"]], [one.name for one in list_models(folder())]
    )
    return request.form["model"]


@blueprint.post("/teach")
def start_teaching() -> dict[str, str]:
    if len(_checked()) < teaching.FEWEST_PARTS:
        raise DemError(teaching.TOO_FEW)
    start(teaching.teach, "Teaching the model", link_to(".teach"), model=_model())
    return {}


@blueprint.post("/tag")
def tag_again() -> Response:
    start(work.tag_again, "Tagging the books again", link_to(".home"), model=_model())
    return redirect(url_for(".home"))


@blueprint.get("/checked.conll")
def checked_text() -> Response:
    file = io.BytesIO()
    write_sentences(teaching.checked_corpus(shown(), _checked(), "checked"), "conll", file, Losses())
    file.seek(0)
    return send_file(file, as_attachment=True, download_name="checked.conll")
