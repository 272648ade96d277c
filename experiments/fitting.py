"""Fitting learners and collecting their predictions, through the cache."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from corpora.errors import DemError
from corpora.model import Corpus, Sentence
from experiments.cache import recall, remember
from experiments.encoding import encode_ahead
from experiments.fingerprint import digest, fingerprint
from experiments.parcels import packed, unpacked
from experiments.workers import Progress, Workers
from learners.base import Learner
from learners.plain import to_plain
from learners.prediction import Prediction
from learners.tagset import offsets_of

State = dict[str, Any] | None


@dataclass(frozen=True, eq=False)
class Job:
    learner: Learner  # unfitted
    train: Corpus
    text: Corpus  # to be tagged; the learner never sees its labels
    keep_learner: bool = False
    start: "Job | None" = None  # a job that keeps its learner, from which this one fits further


@dataclass(frozen=True)
class Outcome:
    prediction: Prediction
    state: State = None  # None if not asked for, or if it isn't plain data
    trained: bool = False


def predict_checked(learner: Learner, sentences: Sequence[Sentence]) -> Prediction:
    prediction = learner.predict(sentences)
    if not (
        isinstance(prediction, Prediction)
        and np.array_equal(prediction.offsets, offsets_of(sentences))
        and np.isfinite(prediction.confidences).all()
    ):
        raise DemError(
            f"{type(learner).__name__}.predict must return a dem.Prediction with finite confidences for "
            "each token. dem.check_learner says more."
        )
    return prediction


def _work(job: Job, state: State, start: State, parcels: dict[str, Any]) -> Outcome:
    with TemporaryDirectory() as scratch:
        settings = copy.deepcopy(job.learner.settings()) | unpacked(parcels, Path(scratch))
        return _fit_and_predict(type(job.learner)(**settings), job, state, start)


def _fit_and_predict(learner: Learner, job: Job, state: State, start: State) -> Outcome:
    if state is not None:
        learner.restore(state)
    elif start is not None:
        learner.restore(copy.deepcopy(start)).fit_further(job.train)
    else:
        learner.fit(job.train)
    prediction = predict_checked(learner, [sentence.unlabelled() for sentence in job.text])
    if state is not None:
        return Outcome(prediction)
    try:
        return Outcome(prediction, to_plain(learner.state()) if job.keep_learner else None, trained=True)
    except TypeError:
        return Outcome(prediction, trained=True)


def _reading(job: Job, trains: bool) -> tuple[Learner, list[Corpus]]:
    return job.learner, [*filter(None, [job.train, job.train.development] if trains else []), job.text]


def run_jobs(jobs: Sequence[Job], workers: Workers, progress: Progress) -> list[Outcome]:
    """Each job's outcome. Each is cached as it arrives, so an interrupted run loses only unfinished jobs."""
    outcomes: dict[Job, Outcome] = {}
    for stage, further in (("Training learners", False), ("Adapting learners", True)):
        if due := [job for job in jobs if (job.start is not None) == further]:
            starts = [outcomes[job.start].state if job.start else None for job in due]
            outcomes |= zip(due, _run_stage(stage, due, starts, workers, progress), strict=True)
    return [outcomes[job] for job in jobs]


def _learned_from(job: Job) -> list[str]:
    return [*(_learned_from(job.start) if job.start else []), job.train.checksum]


def _run_stage(
    stage: str, jobs: Sequence[Job], starts: Sequence[State], workers: Workers, progress: Progress
) -> list[Outcome]:
    learners = {id(job.learner): job.learner for job in jobs}
    prints = {identity: fingerprint(learner) for identity, learner in learners.items()}
    learner_keys = [(key := prints[id(job.learner)]) and digest(key, *_learned_from(job)) for job in jobs]
    text_keys = [key and digest(key, job.text.checksum) for key, job in zip(learner_keys, jobs, strict=True)]
    outcomes: dict[int, Outcome] = {}
    states: dict[int, State] = {}
    for index, job in enumerate(jobs):
        kept = recall("learners", learner_keys[index]) if job.keep_learner else {"state": None}
        states[index] = kept and kept["state"]
        if kept and (predicted := recall("predictions", text_keys[index])):
            outcomes[index] = Outcome(Prediction.restore(predicted), states[index])
    twins: dict[Any, list[int]] = {}  # jobs that come to the same are done once
    for index in sorted({*range(len(jobs))} - outcomes.keys()):
        twins.setdefault((text_keys[index] or index, jobs[index].keep_learner), []).append(index)
    # The largest first, so that no worker is left alone with a long job at the end.
    pending = sorted(twins.values(), key=lambda same: -jobs[same[0]].train.token_count)
    encode_ahead(
        (_reading(jobs[index], trains=states[index] is None) for index, *_ in pending), workers, progress
    )
    progress(stage, len(outcomes), len(jobs))
    parcels = {
        identity: packed(
            {name: getattr(learner, name) for name in learner.file_settings if workers.scheduler}
        )
        for identity, learner in learners.items()
    }
    tasks = [
        (replace(jobs[index], start=None), states[index], starts[index], parcels[id(jobs[index].learner)])
        for index, *_ in pending
    ]
    for position, outcome in workers.each(_work, tasks):
        index, *others = pending[position]
        if outcome.trained and jobs[index].keep_learner:
            remember("learners", learner_keys[index], {"state": outcome.state})
        remember("predictions", text_keys[index], outcome.prediction.state())
        outcomes[index] = outcome if outcome.trained else replace(outcome, state=states[index])
        outcomes |= dict.fromkeys(others, replace(outcomes[index], trained=False))
        progress(stage, len(outcomes), len(jobs))
    return [outcomes[index] for index in range(len(jobs))]
