"""Fitting learners and collecting their predictions, through the cache."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dem.corpora.model import Corpus
from dem.experiments.execution.encoding import encode_ahead
from dem.experiments.execution.fingerprint import digest, fingerprint
from dem.experiments.execution.shipped_files import packed, unpacked
from dem.learners.base import Learner, predict_checked
from dem.learners.cache import read_entry, write_entry
from dem.learners.plain import is_plain, to_plain
from dem.learners.prediction import Prediction
from dem.learners.version import code_version
from dem.learners.workers.pool import Progress, Workers

State = dict[str, Any] | None


@dataclass(frozen=True, eq=False)
class Job:
    learner: Learner  # unfitted
    train: Corpus
    texts: Sequence[Corpus]  # each is tagged and cached alone; the learner never sees their labels
    keep_learner: bool = False
    start: "Job | None" = None  # a job that keeps its learner, from which this one fits further


@dataclass(frozen=True)
class Outcome:
    predictions: Sequence[Prediction]  # one for each text
    state: State = None  # None if not asked for, or if it can't be copied
    trained: bool = False
    is_stale: bool = False  # made by other code than its keys describe


@dataclass
class _Task:
    """A job that is still to be done, and any others that come to the same."""

    job: Job
    learner_key: str | None
    cached: Sequence[Prediction | None]  # for each text
    state: State  # of its learner, if the cache has that
    start: State  # of the learner that it fits further
    shipped_files: dict[str, Any]
    code: str | None  # the version that its keys describe
    duplicates: list[Job] = field(default_factory=list)

    @property
    def untagged(self) -> list[Corpus]:
        return [text for text, kept in zip(self.job.texts, self.cached, strict=True) if kept is None]

    @property
    def corpora(self) -> list[Corpus]:
        """All that its learner will read."""
        training = [self.job.train, self.job.train.development] if self.state is None else []
        return [*filter(None, training), *self.untagged]


def run_jobs(jobs: Sequence[Job], workers: Workers, progress: Progress) -> dict[Job, Outcome]:
    """Each outcome is cached as it arrives, so an interrupted run loses only unfinished jobs."""
    outcomes: dict[Job, Outcome] = {}
    stages = {
        "Training learners": [job for job in jobs if job.start is None],
        "Adapting learners": [job for job in jobs if job.start is not None],
    }
    for stage, due in stages.items():
        if due:
            outcomes |= _run_stage(stage, due, outcomes, workers, progress)
    return outcomes


def _run_stage(
    stage: str, jobs: Sequence[Job], earlier: dict[Job, Outcome], workers: Workers, progress: Progress
) -> dict[Job, Outcome]:
    outcomes, tasks = _consult_cache(jobs, earlier, ship_files=bool(workers.scheduler))
    # The largest first, so that no worker is left alone with a long job at the end.
    tasks.sort(key=lambda task: -task.job.train.token_count)
    encode_ahead(((task.job.learner, task.corpora) for task in tasks), workers, progress)
    progress(stage, len(outcomes), len(jobs))
    calls = [
        (
            replace(task.job, texts=task.untagged, start=None),
            task.state,
            task.start,
            task.shipped_files,
            task.code,
        )
        for task in tasks
    ]
    for index, outcome in workers.each(_work, calls):
        task = tasks[index]
        if not outcome.trained:
            outcome = replace(outcome, state=task.state)
        if not outcome.is_stale:
            if outcome.trained and task.job.keep_learner and is_plain(outcome.state):
                write_entry("learners", task.learner_key, {"state": outcome.state})
            for text, found in zip(task.untagged, outcome.predictions, strict=True):
                write_entry("predictions", _prediction_key(task.learner_key, text), found.state())
        new = iter(outcome.predictions)
        outcome = replace(outcome, predictions=[next(new) if kept is None else kept for kept in task.cached])
        outcomes[task.job] = outcome
        outcomes |= dict.fromkeys(task.duplicates, replace(outcome, trained=False))
        progress(stage, len(outcomes), len(jobs))
    return outcomes


def _consult_cache(
    jobs: Sequence[Job], earlier: dict[Job, Outcome], ship_files: bool
) -> tuple[dict[Job, Outcome], list[_Task]]:
    """The outcomes that it has, and tasks for the rest."""
    outcomes: dict[Job, Outcome] = {}
    tasks: dict[Any, _Task] = {}
    learner = None
    for job in jobs:
        if job.learner is not learner:  # a learner's jobs come together, and its files may be large
            learner = job.learner
            code, identity = code_version(learner), fingerprint(learner)
            files = packed({name: getattr(learner, name) for name in learner.file_settings if ship_files})
        learner_key = identity and digest(identity, *_learned_from(job))
        prediction_keys = [_prediction_key(learner_key, text) for text in job.texts]
        kept = read_entry("learners", learner_key) if job.keep_learner else None
        state = kept["state"] if kept else None
        must_train = job.keep_learner and not kept
        cached = [None if must_train else _cached_prediction(key) for key in prediction_keys]
        found = [prediction for prediction in cached if prediction is not None]
        same_work = (*prediction_keys, job.keep_learner) if learner_key else job
        if len(found) == len(job.texts):
            outcomes[job] = Outcome(found, state)
        elif same_work in tasks:
            tasks[same_work].duplicates.append(job)
        else:
            start = earlier[job.start].state if job.start else None
            tasks[same_work] = _Task(
                job=job,
                learner_key=learner_key,
                cached=cached,
                state=state,
                start=start,
                shipped_files=files,
                code=code,
            )
    return outcomes, list(tasks.values())


def _prediction_key(learner_key: str | None, text: Corpus) -> str | None:
    return learner_key and digest(learner_key, text.checksum)


def _cached_prediction(key: str | None) -> Prediction | None:
    kept = read_entry("predictions", key)
    return Prediction.restore(kept) if kept else None


def _learned_from(job: Job) -> list[str]:
    return [*(_learned_from(job.start) if job.start else []), job.train.checksum]


def _work(job: Job, state: State, start: State, shipped_files: dict[str, Any], code: str | None) -> Outcome:
    with TemporaryDirectory() as scratch:
        settings = copy.deepcopy(job.learner.settings()) | unpacked(shipped_files, Path(scratch))
        learner = type(job.learner)(**settings)
        if state is not None:
            learner.restore(state)
        elif start is not None:
            learner.restore(copy.deepcopy(start)).fit_further(job.train)
        else:
            learner.fit(job.train)
        predictions = [
            predict_checked(learner, [sentence.unlabelled() for sentence in text]) for text in job.texts
        ]
        # A worker imports the files anew, and they may have been edited since the run's process did.
        is_stale = code_version(learner) != code
        if state is not None:
            return Outcome(predictions, is_stale=is_stale)
        kept = _copied(learner.state()) if job.keep_learner else None
        return Outcome(predictions, kept, trained=True, is_stale=is_stale)


def _copied(state: dict[str, Any]) -> State:
    """As it would come back from a file, if a file can hold it."""
    try:
        return to_plain(state) if is_plain(state) else copy.deepcopy(state)
    except TypeError:  # it holds something like an open file
        return None
