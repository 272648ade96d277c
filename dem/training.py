"""Training a whole ensemble: members on folds, combiners on their held-out predictions, members on all."""

import copy
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from corpora.errors import DemError
from corpora.loading import Source
from dem.combiners.base import Combiner
from dem.ensemble import Ensemble, fit_ensembles
from dem.inputs import Inputs, load_inputs
from dem.lineup import line_up
from dem.model import Model
from dem.options import Member, Options
from experiments.fingerprint import versions
from experiments.fitting import Job, run_jobs
from experiments.panel import Panel
from experiments.run import HeldOut
from learners.prediction import Prediction
from predictors.registry import find_predictors

_WORTH_PROCESSES = 5000  # tokens; on fewer, starting processes takes longer than the work


@dataclass(frozen=True)
class Trained:
    inputs: Inputs
    members: Mapping[str, Member]  # unfitted
    states: Mapping[str, dict[str, Any] | None]  # of the members, once trained on all their data
    predictions: Mapping[str, Prediction]  # on the test text
    held_out: HeldOut | None
    ensembles: Mapping[str, Ensemble]
    info: Mapping[str, Any]

    def unsavable(self) -> str | None:
        """Why no model can be made of this, if none can."""
        if not self.ensembles:
            return "a model needs an ensemble, such as --ensembles dem"
        for name, state in self.states.items():
            if state is None:
                return f"the state() of {name} is not plain data, which dem.check_learner explains"
        return None

    def model(self) -> Model:
        if reason := self.unsavable():
            raise DemError(f"There is no model to save: {reason}.")
        members = {
            name: member._replace(learner=copy.deepcopy(member.learner).restore(self.states[name] or {}))
            for name, member in self.members.items()
        }
        return Model(members, self.ensembles, self.inputs.types, self.inputs.io, self.info)


def fit_all(train: Source | Sequence[Source], test: Source | None, options: Options) -> Trained:
    learners, combiners = options.members(), options.combiners()
    inputs = load_inputs(train, test, options)
    if inputs.sample:
        combiners = options.combiners(on_sample=True)
    for combiner in combiners.values():
        find_predictors(combiner.settings().get("predictors", ()), inputs.types)
    workers = options.workers
    if inputs.train.token_count < _WORTH_PROCESSES and workers.jobs is None:
        workers = replace(workers, jobs=1)

    lineup = line_up(learners, inputs, options.folds if combiners else None)
    seats = lineup.seats
    jobs = [job for seat in seats.values() for job in (*seat.folds, *seat.shifted, seat.final)]
    outcomes = dict(zip(jobs, run_jobs(jobs, workers, options.progress), strict=True))

    def tagged(own: Sequence[Job]) -> Prediction:
        return Prediction.concatenate([outcomes[job].prediction for job in own])

    held = len(lineup.held_out or ())
    all_text = {name: tagged([*seat.folds, seat.final]) for name, seat in seats.items()}
    on_test = {name: found.select(range(held, len(found.lengths))) for name, found in all_text.items()}
    held_out, ensembles = None, {}
    if lineup.held_out:
        text = lineup.held_out.sentences
        panel = partial(Panel.of, types=inputs.types, io=inputs.io, text=text)
        shifted = {name: tagged(seat.shifted) for name, seat in seats.items() if seat.shifted}
        ordinary = {name: found.select(range(held)) for name, found in all_text.items()}
        held_out = HeldOut(panel(ordinary), Prediction.from_spans(text), panel(shifted) if shifted else None)
        ensembles = fit_ensembles(combiners, held_out, workers, options.progress)
    members = {name: seat.member for name, seat in seats.items()}
    info = {
        "settings": _settings(members, combiners, options),
        "data": inputs.summary(),
        "versions": versions(),
        "fits": {"trained": sum(outcome.trained for outcome in outcomes.values()), "all": len(outcomes)},
        "notes": inputs.notes(),
    }
    return Trained(
        inputs,
        members,
        {name: outcomes[seat.final].state for name, seat in seats.items()},
        on_test,
        held_out,
        ensembles,
        info,
    )


def _settings(
    members: Mapping[str, Member], combiners: Mapping[str, Combiner], options: Options
) -> dict[str, Any]:
    return {
        "learners": {
            name: {"kind": m.kind, "settings": _shown(m.learner.settings())} for name, m in members.items()
        },
        "ensembles": {name: combiner.settings() for name, combiner in combiners.items()},
        "folds": options.folds,
        "seed": options.seed,
        "threads": options.threads,
        "map": dict(options.mapping),
    }


def _shown(settings: Mapping[str, Any]) -> dict[str, Any]:
    return json.loads(json.dumps(settings, default=str))


def train(train: Source | Sequence[Source], **options: Any) -> Model:
    """Train an ensemble on one corpus or several. `options` are those of `dem.run`."""
    chosen = Options(**options)
    if not chosen.ensemble_names():
        raise DemError("A model needs an ensemble, such as --ensembles dem.")
    return fit_all(train, None, chosen).model()
