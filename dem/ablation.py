"""An ensemble fitted again without each of its predictors and each of its learners."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from corpora.errors import DemError, unknown_name
from dem.combiners.registry import COMBINERS, make_combiner
from experiments.panel import Panel
from experiments.run import HeldOut, Run, System
from experiments.workers import Progress, Workers
from learners.prediction import Prediction
from predictors.registry import find_predictors, require_registered


def chosen_ensemble(run: Run, name: str | None) -> str:
    """The named ensemble; by default the run's first that uses predictors, or else its first."""
    names = run.named("static", "dynamic")
    if run.held_out is None or not names:
        raise DemError("This run has no ensemble that was fitted on held-out predictions.")
    if name is None:
        as_given = [name for name in run.info.get("settings", {}).get("ensembles", ()) if name in names]
        name = min(as_given or names, key=lambda name: "predictors" not in run.systems[name].settings)
    if name not in names:
        raise unknown_name("ensemble in this run", name, names)
    COMBINERS.require_registered(name)
    require_registered(run.systems[name].settings.get("predictors", ()))
    return name


def _variants(name: str, settings: Mapping[str, Any], panel: Panel) -> Iterator[tuple[str, Any, list[str]]]:
    members = list(panel.members)
    yield name, settings, members
    predictors = [
        one
        for given in settings.get("predictors", ())
        for one in ([p.name for p in find_predictors([given], panel.types)] if given == "SNT" else [given])
    ]
    for dropped in predictors:
        kept = tuple(one for one in predictors if one != dropped)
        yield f"predictor {dropped}", {**settings, "predictors": kept}, members
    if len(predictors) > 1:
        yield "predictor every", {**settings, "predictors": ()}, members
    for dropped in members if len(members) > 1 else ():
        yield f"learner {dropped}", settings, [member for member in members if member != dropped]


def _refit(
    name: str, settings: Mapping[str, Any], members: Sequence[str], held_out: HeldOut, test: Panel
) -> Prediction:
    combiner = type(make_combiner(name))(**settings)
    panel = held_out.fitting(combiner.shifted).only(members)
    return combiner.fit(panel, panel.codes(held_out.gold)).predict(test.only(members))


def ablated(run: Run, name: str, workers: Workers, progress: Progress) -> Run:
    """A run whose systems are the whole ensemble, then `predictor X` or `learner X` for each X dropped."""
    assert run.held_out is not None
    system = run.systems[name]
    variants = list(_variants(name, system.settings, run.held_out.panel))
    tasks = [(name, settings, members, run.held_out, run.panel) for _, settings, members in variants]
    found: dict[int, Prediction] = {}
    progress("Fitting ablations", 0, len(tasks))
    for index, prediction in workers.each(_refit, tasks):
        found[index] = prediction
        progress("Fitting ablations", len(found), len(tasks))
    systems = {label: System(system.kind, found[index]) for index, (label, _, _) in enumerate(variants)}
    return Run(run.test, systems, None, run.info)
