"""Training a whole ensemble: members on folds, combiners on their held-out predictions, members on all."""

import copy
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from corpora.errors import DemError
from corpora.loading import Source
from corpora.model import Corpus, join
from dem.ensemble import Ensemble, fit_ensembles
from dem.inputs import Inputs, load_inputs
from dem.model import Model
from dem.options import Member, Options
from experiments.fingerprint import versions
from experiments.fitting import Job, Outcome, run_jobs
from experiments.folds import contiguous_folds
from experiments.panel import Panel
from experiments.run import HeldOut
from learners.prediction import Prediction
from predictors.registry import find_predictors

_WORTH_PROCESSES = 5000  # tokens; on fewer, starting processes takes longer than the work


@dataclass(frozen=True)
class Trained:
    inputs: Inputs
    members: Mapping[str, Member]  # unfitted
    outcomes: Mapping[str, Outcome]  # of training on everything and tagging the test text
    held_out: HeldOut | None
    ensembles: Mapping[str, Ensemble]
    info: Mapping[str, Any]

    def unsavable(self) -> str | None:
        """Why no model can be made of this, if none can."""
        if not self.ensembles:
            return "a model needs an ensemble, such as --ensembles dem"
        for name, outcome in self.outcomes.items():
            if outcome.state is None:
                return f"the state() of {name} is not plain data, which dem.check_learner explains"
        return None

    def model(self) -> Model:
        if reason := self.unsavable():
            raise DemError(f"There is no model to save: {reason}.")
        members = {
            name: Member(kind, copy.deepcopy(learner).restore(self.outcomes[name].state or {}))
            for name, (kind, learner) in self.members.items()
        }
        return Model(members, self.ensembles, self.inputs.train.types, self.inputs.train.io, self.info)


def _folds(parts: Sequence[Corpus], count: int) -> list[tuple[Corpus, Corpus]]:
    """Each fold takes its share of every training corpus."""
    by_fold = zip(*(contiguous_folds(part, count) for part in parts), strict=True)
    return [(join([rest for rest, _ in fold]), join([held for _, held in fold])) for fold in by_fold]


def fit_all(train: Source | Sequence[Source], test: Source | None, options: Options) -> Trained:
    members, combiners = options.members(), options.combiners()
    inputs = load_inputs(train, test, options)
    corpus = inputs.train
    for combiner in combiners.values():
        find_predictors(combiner.settings().get("predictors", ()), corpus.types)
    workers = options.workers
    if corpus.token_count < _WORTH_PROCESSES and workers.jobs is None:
        workers = replace(workers, jobs=1)

    folds = _folds(inputs.parts, options.folds) if combiners else []
    text = inputs.test or corpus.with_sentences(())
    jobs = {
        (name, -1): Job(member.learner, corpus, text, keep_learner=True) for name, member in members.items()
    }
    jobs |= {
        (name, index): Job(member.learner, rest, held)
        for name, member in members.items()
        for index, (rest, held) in enumerate(folds)
    }
    outcomes = dict(zip(jobs, run_jobs(list(jobs.values()), workers, options.progress), strict=True))

    held_out, ensembles = None, {}
    if folds:
        predictions = {
            name: Prediction.concatenate([outcomes[name, index].prediction for index in range(len(folds))])
            for name in members
        }
        gold = Prediction.from_spans([sentence for _, held in folds for sentence in held])
        held_out = HeldOut(Panel.of(predictions, corpus.types, corpus.io), gold)
        ensembles = fit_ensembles(combiners, held_out, workers, options.progress)
    info = {
        "settings": {
            "learners": {
                name: {"kind": m.kind, "settings": _shown(m.learner.settings())}
                for name, m in members.items()
            },
            "ensembles": {name: combiner.settings() for name, combiner in combiners.items()},
            "folds": options.folds,
            "seed": options.seed,
            "threads": options.threads,
            "map": dict(options.mapping),
        },
        "data": inputs.summary(),
        "versions": versions(),
        "fits": {"trained": sum(outcome.trained for outcome in outcomes.values()), "all": len(outcomes)},
        "notes": inputs.notes(),
    }
    return Trained(inputs, members, {name: outcomes[name, -1] for name in members}, held_out, ensembles, info)


def _shown(settings: Mapping[str, Any]) -> dict[str, Any]:
    return json.loads(json.dumps(settings, default=str))


def train(train: Source | Sequence[Source], **options: Any) -> Model:
    """Train an ensemble on one corpus or several. `options` are those of `dem.run`."""
    chosen = Options(**options)
    if not chosen.ensemble_names():
        raise DemError("A model needs an ensemble, such as --ensembles dem.")
    return fit_all(train, None, chosen).model()
