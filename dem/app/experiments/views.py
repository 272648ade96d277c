"""The pages of the experiments."""

from flask import Blueprint, render_template

from dem.app import jobs
from dem.app.web import folder

blueprint = Blueprint("experiments", __name__, url_prefix="/experiments", template_folder="templates")


@blueprint.get("/")
def home() -> str:
    return render_template("experiments/runs.html", jobs=jobs.listed(folder(), "experiments"))
