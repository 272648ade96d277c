"""The Flask application: its halves, and how errors and redirects reach the page."""

import time
from contextlib import ExitStack
from typing import Any

import jinja2
from flask import Flask, Response, g, jsonify, redirect, render_template, request, url_for
from werkzeug.exceptions import HTTPException

from dem.app import job_views, uploads
from dem.app.failures import UNEXPECTED, plain_message
from dem.app.fields import FIELDS
from dem.app.folder import Folder
from dem.app.halves import HALVES
from dem.corpora.options import named_as_fields

_HTTP_MESSAGES = {
    400: "The request lacked something, or could not be read. Load the page again.",
    404: "There is no such page in this folder.",
    413: uploads.TOO_LARGE,
}


def make_site(folder: Folder) -> Flask:
    site = Flask(__name__)
    site.config.update(
        FOLDER=folder,
        MAX_CONTENT_LENGTH=uploads.LIMIT,
        MAX_FORM_MEMORY_SIZE=uploads.LIMIT,
        MAX_FORM_PARTS=10_000,
    )
    site.jinja_options = {"undefined": jinja2.StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    site.jinja_env.globals.update(halves=HALVES, root=folder.root, uploads=uploads)
    site.jinja_env.filters.update(number="{:,}".format, when=_when)
    for blueprint in (job_views.blueprint, *(half.blueprint for half in HALVES)):
        site.register_blueprint(blueprint)
    site.add_url_rule("/", "home", lambda: redirect(url_for(f"{HALVES[0].blueprint.name}.home")))

    @site.before_request
    def name_fields() -> None:
        half = (request.blueprint or "").partition(".")[0]
        g.naming = ExitStack()
        g.naming.enter_context(named_as_fields(FIELDS.get(half, {})))

    site.teardown_request(lambda _: g.pop("naming", ExitStack()).close())

    @site.errorhandler(Exception)
    def show(error: Exception) -> tuple[Any, int]:
        message, status = plain_message(error, folder), 400
        if isinstance(error, HTTPException):
            status = error.code or 400
            message = _HTTP_MESSAGES.get(status, error.description)
        elif message is None:
            site.logger.exception(UNEXPECTED)
            message, status = f"{UNEXPECTED} The terminal has the details.", 500
        if _is_from_script():
            return {"error": message}, status
        return render_template("error.html", message=message), status

    @site.after_request
    def let_script_follow(response: Response) -> Response:
        return jsonify(go=response.location) if response.location and _is_from_script() else response

    return site


def _is_from_script() -> bool:
    return request.headers.get("Accept") == "application/json"


def _when(seconds: float) -> str:
    return time.strftime("%d %b %Y, %H:%M", time.localtime(seconds)).lstrip("0")
