"""A job's page, and what its card asks for while it runs."""

from typing import Any

from flask import Blueprint, render_template

from dem.app import jobs
from dem.app.web import folder

blueprint = Blueprint("jobs", __name__, url_prefix="/jobs/<int:number>")


@blueprint.get("")
def page(number: int) -> str:
    job = jobs.get(folder(), number)
    return render_template("job.html", job=job, log=jobs.log_of(folder(), number), half=job.half)


@blueprint.get("/state")
def state(number: int) -> dict[str, Any]:
    return vars(jobs.get(folder(), number)) | {"log": jobs.log_of(folder(), number)}


@blueprint.post("/cancel")
def cancel(number: int) -> dict[str, Any]:
    jobs.cancel(folder(), number)
    return {}


@blueprint.post("/dismiss")
def dismiss(number: int) -> dict[str, Any]:
    jobs.dismiss(folder(), number)
    return {}
