"""The blueprint of the experiments, and its first page."""

from flask import Blueprint, render_template

from dem.app import jobs
from dem.app.experiments import audit_views, audits, corpora, corpus_views, pending, run_views, runs
from dem.app.web import folder
from dem.corpora.direction import direction_of

STEPS = [corpora.TABLE, audits.TABLES]

blueprint = Blueprint(pending.HALF, __name__, url_prefix="/experiments", template_folder="templates")
blueprint.add_app_template_global(direction_of)
for part in (corpus_views, run_views, audit_views):
    blueprint.register_blueprint(part.blueprint)


@blueprint.get("/")
def home() -> str:
    started = [job for job in jobs.listed(folder(), pending.HALF) if job.kind == runs.make_run.__name__]
    unfinished = [job for job in started if job.state != "done"]
    return render_template("experiments/runs.html", jobs=unfinished, runs=runs.listed(folder()))
