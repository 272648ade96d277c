"""The pages that start a run, show one, and compare several."""

import io
import re
import shlex
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from markupsafe import Markup

from dem.app import jobs, uploads
from dem.app.experiments import comparisons, pending, runs
from dem.app.models import list_models
from dem.app.web import folder, link_to, sandboxed
from dem.corpora.errors import DemError, require_known

_IN_LISTS = ",=@"  # signs that would keep a run's model out of a list of learners
_REPORTS_LOGO = b"<nav><b>dem</b>"

blueprint = Blueprint("runs", __name__)


@blueprint.get("/new")
def new() -> str:
    from dem.app.experiments import choices, run_form  # these load the bench, which is slow

    is_filled = "train" in request.args
    form = request.args if is_filled else run_form.first_form(folder(), request.args.get("corpus"))
    return render_template(
        "experiments/new_run.html",
        form=form,
        run_form=run_form,
        corpora=run_form.usable_corpora(folder()),
        choices=choices.all_choices(folder()),
        settings_of=choices.settings_of,
    )


@blueprint.get("/settings/<kind>/<name>")
def settings(kind: str, name: str) -> dict[str, str]:
    """On demand, since a neural learner's settings need PyTorch loaded."""
    from dem.app.experiments.choices import settings_of

    found = settings_of(kind, name)
    return {
        "html": render_template("experiments/settings.html", kind=kind, name=name, settings=found, typed={})
    }


@blueprint.post("/new")
def start() -> Any:
    from dem.api.command import command_words
    from dem.app.experiments.run_form import keywords_of

    keywords = keywords_of(folder(), request.form)
    name = _free_name(uploads.as_seen(request.form.get("name", "")), keywords["train"][0])
    filled = {field: values for field, values in request.form.lists() if any(values) and field != "name"}
    job = jobs.start(
        folder(),
        runs.make_run,
        {"name": name, "keywords": keywords},
        title=f"The run {Path(name).name}",
        half=pending.HALF,
        link=link_to(".show", run=name),
        queue="runs",
        command=shlex.join(command_words("run", keywords)),
        form=f"{link_to('.new')}?{urlencode(filled, doseq=True)}",
    )
    return redirect(url_for("jobs.page", number=job.id))


def _free_name(typed: str, corpus: str) -> str:
    """Of the run's folder. Without a typed name, it is the corpus's with a number."""
    if typed and (fault := uploads.fault_of(typed, _IN_LISTS)):
        raise DemError(f"The run can't be named \u2068{typed}\u2069. {fault}, so choose another.")
    of_corpus = Path(re.split(r"[:\[]", corpus)[0]).stem[:40]
    stem = typed or uploads.safe_name(re.sub(f"[{_IN_LISTS}]", "", of_corpus))
    names = [f"runs/{stem}"] if typed else (f"runs/{stem}-{number}" for number in count(1))
    for name in names:
        last = pending.unfinished(link_to(".show", run=name))
        if not folder().inside(name).exists() and not (last and last.state == "running"):
            return name
    raise DemError(f"There is already a run named {stem}. Choose another name.")


@blueprint.get("/run")
def show() -> str:
    run = runs.find(folder(), request.args["run"])
    command, is_recorded = runs.command_of(run)
    made_by = jobs.latest(folder(), link_to(".show", run=run.name))
    model = f"{run.name}/model.dem"
    return render_template(
        "experiments/run.html",
        run=run,
        command=command,
        is_recorded=is_recorded,
        form=made_by.form if made_by else "",
        files=[file for file in runs.FILES if (folder().root / run.name / file).is_file()],
        model=model if run.train and model in [one.name for one in list_models(folder())] else "",
        **_comparison([run.name], {}),
    )


@blueprint.get("/run/report")
def report() -> Any:
    """With a link back to the run, which the file itself can't have."""
    page = _file_of_run("report.html").read_bytes()
    back = Markup('<nav><a href="{}" style="margin-right: .75rem">← Back to the run</a><b>dem</b>')
    link = back.format(url_for(".show", run=request.args["run"]))
    return sandboxed(page.replace(_REPORTS_LOGO, link.encode(), 1))


@blueprint.get("/run/files/<file>")
def download(file: str) -> Any:
    return send_file(_file_of_run(file), "application/octet-stream", as_attachment=True)


def _file_of_run(file: str) -> Path:
    require_known("file of a run", [file], runs.FILES)
    path = folder().inside(Path(runs.find(folder(), request.args["run"]).name, file))
    return path if path.is_file() else abort(404)


def _chosen() -> tuple[list[str], dict[str, Any]]:
    """The runs to compare, and the keywords of `dem.compare`."""
    names = [runs.find(folder(), name).name for name in dict.fromkeys(request.args.getlist("run"))]
    if not names:
        raise DemError("Tick the runs to compare.")
    options: dict[str, Any] = {
        key: request.args[key] for key in ("against", "level") if request.args.get(key)
    }
    return names, options | ({"ablate": True} if request.args.get("ablate") else {})


def _comparison(names: list[str], options: dict[str, Any]) -> dict[str, Any]:
    """What the templates need to show it, or to have it made."""
    return {
        "found": comparisons.stored(folder(), names, options),
        "job": pending.unfinished(link_to(".compare", run=names, **options)),
        "query": {"run": names, **options},
        "formats": comparisons.FORMATS,
    }


@blueprint.get("/compare")
def compare() -> str:
    from dem.api.command import as_argument, command_words

    names, options = _chosen()
    chosen = [runs.find(folder(), name) for name in names]
    scores = [pair for run in chosen for pair in run.record.get("scores", {}).items()]
    return render_template(
        "experiments/compare.html",
        runs=chosen,
        options=options,
        systems=list(dict.fromkeys(name for name, own in scores if own["kind"] != "oracle")),
        command=shlex.join([*command_words("compare", options), *map(as_argument, names)]),
        **_comparison(names, options),
    )


@blueprint.post("/compare")
def start_comparison() -> dict[str, str]:
    names, options = _chosen()
    link, arguments = link_to(".compare", run=names, **options), {"names": names, "options": options}
    pending.start_once(comparisons.compare_runs, arguments, title="Comparing runs", link=link)
    return {}


@blueprint.get("/compare/<table>.<to>")
def export(table: str, to: str) -> Any:
    found = comparisons.stored(folder(), *_chosen()) or {}
    text = found.get("exports", {}).get(table, {}).get(to) or abort(404)
    name = table + comparisons.FORMATS[to][1]
    return send_file(io.BytesIO(text.encode()), "text/plain", as_attachment=True, download_name=name)
