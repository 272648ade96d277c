"""The halves of the app, in the order of the navigation. The app opens on the first.

A half is a Flask blueprint with a view named `home`, and the steps that make its tables (see `folder.py`).
Its views get the folder from `web.folder()`, raise `DemError` for bad input, and change things only on POST.
Its templates extend `base.html`, and `static/app.css` and `static/app.js` say what they can use.
"""

from collections.abc import Sequence
from typing import NamedTuple

from flask import Blueprint

from dem.app.books import tables, views
from dem.app.experiments import views as experiments
from dem.app.folder import Step


class Half(NamedTuple):
    title: str
    blueprint: Blueprint
    steps: Sequence[Step]


HALVES = [
    Half("Books", views.blueprint, tables.STEPS),
    Half("Experiments", experiments.blueprint, experiments.STEPS),
]
