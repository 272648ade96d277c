"""Downloading what `dem tag` writes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from flask import abort, redirect, request, send_file, url_for
from werkzeug import Response

from dem.app import jobs
from dem.app.books import work
from dem.app.books.views.common import NUMBER, blueprint, page, shown, start
from dem.app.web import folder, link_to
from dem.books.index.network import UNITS
from dem.books.writers.output import BY_MENTION, BY_TEACHING, SUFFIXES
from dem.corpora.errors import require_known


class Download(NamedTuple):
    title: str
    hint: str
    formats: tuple[str, ...]
    options: Mapping[str, Any] = {}


_DOWNLOADS = {
    "index": Download(
        "The index",
        "One row a person, place or group. It carries your corrections.",
        ("xlsx", "csv", "html", "jsonl"),
        {"index": True},
    ),
    "biographies": Download(
        "The biographies",
        "One row a biography. It carries your corrections of them.",
        ("xlsx", "csv", "jsonl"),
        {"biographies": True},
    ),
    "mentions": Download(
        "The mentions", "One row a mention, with its page, year and context.", ("xlsx", "csv", "jsonl")
    ),
    "books": Download(
        "The books with their names",
        "A web page to read and share, or an edition.",
        ("html", "tei", "markdown"),
    ),
    "places": Download("The map", "One point a place, for QGIS.", ("geojson",)),
    "dated-places": Download(
        "The dated map", "One point a mention, for a time slider.", ("geojson",), {"by": BY_MENTION}
    ),
    "teaching": Download("Who taught whom", "A network for Gephi.", ("graphml",), {"by": BY_TEACHING}),
    **{
        f"together-by-{unit}": Download(
            f"Who is named together, by {unit}", "A network for Gephi.", ("graphml",), {"by": unit}
        )
        for unit in UNITS
        if unit != "section"  # the same as a biography
    },
    "labels": Download(
        "Labelled text", "For other taggers and annotation tools.", ("conll", "hf", "doccano", "label-studio")
    ),
}
_FORMATS = {
    **{
        "xlsx": "Excel",
        "csv": "CSV",
        "html": "Web page",
        "jsonl": "JSONL",
        "tei": "TEI",
        "markdown": "mARkdown",
    },
    **{
        "geojson": "GeoJSON",
        "graphml": "GraphML",
        "conll": "CoNLL",
        "hf": "Hugging Face",
        "doccano": "doccano",
    },
    "label-studio": "Label Studio",
}


@blueprint.get("/download")
def downloads() -> str:
    shown()
    job = jobs.latest(folder(), link_to(".downloads"))
    return page("downloads.html", downloads=_DOWNLOADS, formats=_FORMATS, job=job)


@blueprint.post("/download")
def start_download() -> Response:
    what, _, kind = request.form["what"].partition(" ")
    require_known("download", [what], _DOWNLOADS)
    require_known("format", [kind], _DOWNLOADS[what].formats)
    name = file_name(what, kind, len(shown().books()))
    options = {**_DOWNLOADS[what].options, "to": kind}
    start(work.write_download, f"Writing {name}", link_to(".downloads"), name=name, options=options)
    return redirect(url_for(".downloads"))


def file_name(what: str, kind: str, books: int) -> str:
    """With the format's name where the suffix doesn't tell it."""
    if books > 1 and kind in ("tei", "markdown"):
        return f"{what}-{kind}.zip"
    suffixes = [SUFFIXES[one] for one in _DOWNLOADS[what].formats]
    return (f"{what}-{kind}" if suffixes.count(SUFFIXES[kind]) > 1 else what) + SUFFIXES[kind]


@blueprint.get(f"/download/<{NUMBER}:job>")
def download(job: int) -> Response:
    name = jobs.get(folder(), job).arguments.get("name", "")
    path = folder().inside(work.download_directory(folder(), job) / name)
    return send_file(path, as_attachment=True) if path.is_file() else abort(404)
