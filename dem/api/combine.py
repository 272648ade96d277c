"""Ensembles of outside taggers, scored by cross-validation on the gold text."""

from dataclasses import KW_ONLY, dataclass, replace
from os import fspath
from pathlib import Path

import numpy as np

from dem.api.command import command_record
from dem.api.keywords import with_arguments
from dem.api.outcome import Run
from dem.corpora.errors import DemError, require_known
from dem.corpora.guard import guarding
from dem.corpora.in_memory import is_path
from dem.corpora.loading import CorpusSource
from dem.corpora.options import option
from dem.experiments.execution.fingerprint import versions
from dem.experiments.execution.folds import contiguous_folds
from dem.experiments.runs.folder import check_destination
from dem.experiments.runs.results import FAIR_BASELINES, HeldOut, System
from dem.learners.prediction import Prediction
from dem.learners.settings import check_value
from dem.learners.workers.progress import with_bars
from dem.models.combination import Combination, panel_of
from dem.models.outputs import (
    Reading,
    Taggers,
    named_taggers,
    outputs_of,
    require_several,
    scored_text,
)
from dem.training.ensembles import cross_validated, fit_ensembles, in_report_order, notes_of, system_of
from dem.training.fitting import settings_record
from dem.training.inputs import describe
from dem.training.leaks import leaks_among
from dem.training.options import EnsembleOptions, FoldCount, PathName

DEFAULT_ENSEMBLES = ("dem", "dem-plus", "c45", "vote", "weighted-vote", *FAIR_BASELINES)
DEFAULT_FOLDS = 5
_WORTH_PROCESSES = 100_000  # tokens
_NO_WORDS = "Only tags were given, so the ensembles can't tell when a name recurs. Give gold its tokens too."


@dataclass(frozen=True)
class CombineArguments(EnsembleOptions):
    """Those of `dem.combine`.

    gold, files: the right tags, and the taggers, in a list or in a dict by name. Each is a file, lists of
        tags, a corpus or a prediction; or a model, a pipeline or a function, which is run on the gold text.
    out, force: the run folder to write, and whether it may replace an earlier run.
    folds: of the cross-validation.
    by_position: whether to pair tokens that differ.
    """

    gold: CorpusSource
    files: Taggers
    _: KW_ONLY
    out: PathName | None = None
    force: bool = False
    folds: int | None = None
    by_position: bool = False

    def ensemble_groups(self) -> dict[str, list[str]]:
        return super().ensemble_groups() | {"default": list(DEFAULT_ENSEMBLES)}


@with_arguments(CombineArguments)
@guarding()
@with_bars()
def combine(given: CombineArguments) -> Run:
    """Fit ensembles on taggers' outputs for the gold text, which none of the taggers may have trained on.

    Each fold of the text is tagged by ensembles fitted on the other folds.
    """
    if given.gold is None:
        raise DemError("dem.combine needs gold labels. dem.aggregate combines files without them.")
    if given.out is not None:
        check_destination(Path(given.out), given.force)
    run = _combined(given)
    if given.out is not None:
        run.save(given.out, given.force)
    return run


def _combined(options: CombineArguments) -> Run:
    named = named_taggers(options.files)
    combiners = options.combiners(adapting=True)  # the gold text is a sample of the text to come
    require_several(named)
    if not combiners:
        raise DemError(f"Name an ensemble, such as {option('ensembles', 'vote')}.")
    options.check_names(list(named), "Give its file another, as in other=FILE.")
    require_known("ensemble in this run", options.settings, combiners)
    reading = Reading(
        mapping=options.mapping,
        encoding=options.encoding,
        by_position=options.by_position,
        progress=options.progress,
    )
    found_by = outputs_of(named, reading, gold=options.gold)
    test, outputs = scored_text(options.gold, found_by, options.mapping), found_by.by_name
    leaks = leaks_among(named, fitted_on=[test])
    panel, notes = panel_of(test, outputs, options.mapping, options.by_position)
    folds = max(2, min(DEFAULT_FOLDS, len(test))) if options.folds is None else options.folds
    check_value("folds", folds, FoldCount)
    if test.token_count < _WORTH_PROCESSES and options.jobs is None:
        options = replace(options, jobs=1)

    everything = HeldOut(panel, Prediction.from_spans(test.sentences))
    sizes = [len(fold) for _, fold in contiguous_folds(test, folds)]
    fold_of = np.repeat(np.arange(folds), sizes)
    predictions = cross_validated(combiners, everything, fold_of, options.workers, options.progress)
    fitted = fit_ensembles(combiners, everything, options.workers, options.progress)
    systems = {
        name: System(
            "learner", panel.members[name], {"file": Path(fspath(given)).name} if is_path(given) else {}
        )
        for name, given in named.items()
    }
    systems |= {name: system_of(ensemble.combiner, predictions[name]) for name, ensemble in fitted.items()}
    learners = {name: {"kind": "file", "settings": systems[name].settings} for name in named}
    info = {
        "settings": settings_record(learners, combiners, options, folds),
        "data": {
            "train": [],
            "dev": None,
            "test": describe(test),
            "members": {name: describe(output.corpus) for name, output in outputs.items()},
            "shared_sentences": 0,
        },
        "versions": versions(),
        **command_record("combine", options),
        "notes": [
            f"The ensembles are scored by {folds}-fold cross-validation on {test.name}.",
            *notes,
            *leaks,
            *([] if found_by.has_words else [_NO_WORDS]),
            *notes_of(fitted),
        ],
    }
    # No held-out panel is kept: it would be the test text, and anything refitted on it would be flattered.
    run = Run(test, in_report_order(systems, panel, everything.gold), None, info)
    ranked = sorted(fitted, key=lambda name: -run.scores[name][run.headline]["f1"])
    members = {name: output.has_confidences for name, output in outputs.items()}
    best_first = {name: fitted[name] for name in ranked}
    combination = Combination(
        members=members,
        ensembles=best_first,
        types=panel.types,
        io=panel.io,
        mapping=options.mapping,
        has_words=found_by.has_words,
    )
    return replace(run, fitted=combination)
