"""The page of an audit."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for

from dem.app.experiments import audits, corpora, pending
from dem.app.web import folder, link_to
from dem.corpora.errors import DemError, require_known
from dem.corpora.views import Piece, pieces_of_tokens

blueprint = Blueprint("audits", __name__, url_prefix="/audits")
_ON_A_PAGE = 50
_CONTEXT = 6  # words on each side


@blueprint.post("")
def start() -> Any:
    corpus = corpora.find(folder(), request.form["corpus"])
    require_known("part of this corpus", [request.form["source"]], corpus.sources)
    return make(audits.add(folder(), corpus, request.form["source"]))


@blueprint.post("/<int:number>")
def make(number: int) -> Any:
    audit, link = audits.find(folder(), number), link_to(".show", number=number)
    if audit["notes"] is None:
        pending.start_once(
            audits.make_audit,
            {"number": number},
            title=f"Auditing {corpora.title_of(audit['source'])}",
            link=link,
        )
    return redirect(url_for(".show", number=number))


@blueprint.get("/<int:number>")
def show(number: int) -> str:
    audit, suspects = audits.find(folder(), number), audits.suspects_of(folder(), number)
    first = max(0, request.args.get("after", 0, type=int))
    return render_template(
        "experiments/audit.html",
        audit=audit,
        notes=json.loads(audit["notes"] or "null"),
        command=audits.command_of(audit),
        job=pending.unfinished(link_to(".show", number=number)),
        total=len(suspects),
        accepted=sum(suspect["accepted"] for suspect in suspects),
        suspects=suspects[first : first + _ON_A_PAGE],
        first=first,
        step=_ON_A_PAGE,
        marked=_marked,
        files=audits.FILES,
    )


def _marked(suspect: Mapping[str, Any], names: Sequence[Sequence[Any]]) -> list[Piece]:
    """The words around the suspect, with just these names marked."""
    first = max(0, suspect["extent"][0] - _CONTEXT)
    tokens = suspect["answer"]["tokens"][first : suspect["extent"][1] + _CONTEXT]
    return pieces_of_tokens(tokens, [(start - first, end - first, label) for start, end, label in names])


@blueprint.post("/<int:number>/suspects/<int:suspect>")
def accept(number: int, suspect: int) -> dict[str, int]:
    audits.accept(folder(), number, suspect, request.get_json() == {"accepted": True})
    return {"accepted": sum(one["accepted"] for one in audits.suspects_of(folder(), number))}


@blueprint.post("/<int:number>/corrected")
def correct(number: int) -> dict[str, str]:
    audit, link = audits.find(folder(), number), link_to(".show", number=number)
    if not any(suspect["accepted"] for suspect in audits.suspects_of(folder(), number)):
        raise DemError("Accept at least one proposal first.")
    pending.start_once(
        audits.write_corrected,
        {"number": number},
        title=f"Correcting {corpora.title_of(audit['source'])}",
        link=link,
    )
    return {}


@blueprint.get("/<int:number>/files/<file>")
def download(number: int, file: str) -> Any:
    require_known("file of an audit", [file], audits.FILES)
    path = audits.file_of(folder(), number, file)
    return send_file(path, "application/octet-stream", as_attachment=True) if path.is_file() else abort(404)
