"""What views share: the folder, and sending a page that was written to stand alone."""

from typing import Any

from flask import Response, current_app, request, url_for

from dem.app.folder import Folder
from dem.app.guards import SANDBOX


def folder() -> Folder:
    return current_app.config["FOLDER"]


def link_to(endpoint: str, **values: Any) -> str:
    """An address without the key, which changes at every start. This is the form to store."""
    return url_for(endpoint, **values).removeprefix(f"{request.script_root}/")


def sandboxed(page: bytes) -> Response:
    """Its scripts run, but can't use the app, as the file may have come from someone else."""
    return Response(page, mimetype="text/html", headers=SANDBOX)
