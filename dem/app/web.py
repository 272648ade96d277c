"""What views share: the folder, and sending a page that was written to stand alone."""

from pathlib import Path

from flask import Response, current_app, send_file

from dem.app.folder import Folder
from dem.app.guards import SANDBOX


def folder() -> Folder:
    return current_app.config["FOLDER"]


def sandboxed(page: Path) -> Response:
    """Its scripts run, but can't use the app, as the file may have come from someone else."""
    response = send_file(folder().inside(page), mimetype="text/html")
    response.headers.update(SANDBOX)
    return response
