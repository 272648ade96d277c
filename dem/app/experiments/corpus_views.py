"""The pages of the corpora."""

import shlex
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for

from dem.app import uploads
from dem.app.experiments import audits, corpora, pending
from dem.app.web import folder, link_to
from dem.corpora.catalogue import CATALOGUE
from dem.corpora.errors import DemError

blueprint = Blueprint("corpora", __name__)
blueprint.add_app_template_filter(corpora.title_of, "corpus_title")


@blueprint.get("/corpora")
def home() -> str:
    return render_template(
        "experiments/corpora.html",
        corpora=list(corpora.listed(folder()).values()),
        refused=_refusals(request.args.getlist("refused")),
    )


def _refusals(names: list[str]) -> list[str]:
    faults = {name: uploads.fault_of(name) for name in names}
    return [
        f"\u2066{name}\u2069 was not added. {fault}, so rename it and add it again."
        for name, fault in faults.items()
        if fault
    ]


@blueprint.post("/corpora")
def upload() -> Any:
    """A file whose name can't be kept is refused, and the others are added."""
    files = [file for file in request.files.getlist("files") if file.filename]
    refused = list(filter(uploads.fault_of, map(uploads.name_of, files)))
    files = [file for file in files if uploads.name_of(file) not in refused]
    if refused and not files:
        raise DemError("\n".join(_refusals(refused)))
    if len({uploads.name_of(file).casefold() for file in files}) < len(files):
        raise DemError("Two of these files have the same name. Add them one at a time.")
    with TemporaryDirectory(dir=folder().scratch) as scratch:
        saved = Path(scratch, "files")
        for file in files:
            uploads.save(file, saved)
        names = corpora.take_in(folder(), saved)
    if len(names) == 1 and not refused:
        return redirect(url_for(".show", name=names[0]))
    return redirect(url_for(".home", refused=refused))


@blueprint.get("/corpus")
def show() -> str:
    corpus = corpora.find(folder(), request.args["name"])
    return render_template(
        "experiments/corpus.html",
        corpus=corpus,
        entry=CATALOGUE.get(corpus.name),
        job=pending.unfinished(link_to(".show", name=corpus.name)),
        command=shlex.join(["dem", "corpora", "show", corpus.argument, *corpus.reading.options()]),
        encodings=corpora.ENCODINGS,
        is_upload=corpus.name.startswith(f"{corpora.UPLOADS}/"),
        audits=audits.listed(folder(), corpus.name),
    )


@blueprint.post("/corpus")
def read() -> dict[str, str]:
    name = corpora.find(folder(), request.args["name"]).name
    if "renames" in request.form:
        given = {key: request.form[key].strip() for key in corpora.Reading._fields if key in request.form}
        corpora.set_reading(folder(), name, corpora.Reading(**given).checked())
    link = link_to(".show", name=name)
    pending.start_once(
        corpora.count_corpus, {"name": name}, title=f"Reading {corpora.title_of(name)}", link=link
    )
    return {}


@blueprint.post("/corpus/remove")
def remove() -> Any:
    corpora.remove(folder(), corpora.find(folder(), request.args["name"]))
    return redirect(url_for(".home"))
