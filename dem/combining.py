"""Ensembles of outside taggers, scored by cross-validation on the gold text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpora.errors import DemError, unknown_name
from corpora.labels import agree_on_types
from corpora.loading import load_corpus
from corpora.model import Corpus
from corpora.outputs import Output, read_member, require_same_tokens
from dem.combination import Combination, Files, member_prediction, named_files, renaming
from dem.combiners.base import Combiner
from dem.combiners.registry import COMBINERS
from dem.ensemble import fit_ensembles, in_report_order
from dem.inputs import describe
from dem.options import Options
from experiments.fingerprint import versions
from experiments.folds import contiguous_folds
from experiments.panel import Panel
from experiments.run import HeldOut, Run, System
from experiments.run_folder import MODEL, check_destination, save_run
from learners import tagset
from learners.prediction import Prediction

DEFAULT_ENSEMBLES = ("dem", "dem-plus", "dem-paper", "c45", "vote", "weighted-vote")
DEFAULT_FOLDS = 5
_WORTH_PROCESSES = 100_000  # tokens


@dataclass(frozen=True, repr=False)
class CombinedRun(Run):
    combination: Combination | None = None

    def save(self, folder: str | PathLike[str], force: bool = False) -> None:
        save_run(self, Path(folder), {MODEL: self.combination.save} if self.combination else {}, force)


def combine(
    gold: str | PathLike[str],
    files: Files,
    *,
    out: str | PathLike[str] | None = None,
    force: bool = False,
    ensembles: str | Sequence[str] = "default",
    folds: int | None = None,
    by_position: bool = False,
    **options: Any,
) -> CombinedRun:
    """Fit ensembles on taggers' outputs for the gold text, which none of the taggers may have trained on.

    Each fold of the text is tagged by ensembles fitted on the other folds. `options` are `predictors`,
    `settings`, `seed`, `mapping`, `encoding`, `jobs`, `threads`, `scheduler` and `progress`, as for `run`.
    """
    if out is not None:
        check_destination(Path(out), force)
    given = ensembles.split(",") if isinstance(ensembles, str) else ensembles
    defaults = [name for name in DEFAULT_ENSEMBLES if name in COMBINERS.built_in]
    names = [name for one in given for name in (defaults if one.strip() == "default" else [one])]
    chosen = Options(ensembles=",".join(names), **options)
    combiners, named = chosen.combiners(), named_files(files)
    _check(named, combiners, chosen)
    test = load_corpus(fspath(gold), "test", mapping=chosen.mapping, encoding=chosen.encoding)
    outputs = {name: read_member(file, chosen.mapping, chosen.encoding) for name, file in named.items()}
    panel, notes = _panel(test, outputs, chosen.mapping, by_position)
    sizes = [len(fold) for _, fold in contiguous_folds(test, folds or max(2, min(DEFAULT_FOLDS, len(test))))]
    if test.token_count < _WORTH_PROCESSES and chosen.jobs is None:
        chosen = replace(chosen, jobs=1)

    everything = HeldOut(panel, Prediction.from_spans(test.sentences))
    predictions = _cross_validated(combiners, everything, np.repeat(np.arange(len(sizes)), sizes), chosen)
    fitted = fit_ensembles(combiners, everything, chosen.workers, chosen.progress)
    systems = {
        name: System("learner", panel.members[name], {"file": Path(named[name]).name}) for name in named
    }
    systems |= {name: ensemble.system(predictions[name]) for name, ensemble in fitted.items()}
    learners = {name: {"kind": "file", "settings": systems[name].settings} for name in named}
    info = {
        "settings": {
            "learners": learners,
            "ensembles": {name: combiner.settings() for name, combiner in combiners.items()},
            "folds": len(sizes),
            "seed": chosen.seed,
            "threads": chosen.threads,
            "map": dict(chosen.mapping),
        },
        "data": {
            "train": [],
            "dev": None,
            "test": describe(test),
            "members": {name: describe(output.corpus) for name, output in outputs.items()},
            "shared_sentences": 0,
        },
        "versions": versions(),
        "notes": [f"The ensembles are scored by {len(sizes)}-fold cross-validation on {test.name}.", *notes],
    }
    # No held-out panel is kept: it would be the test text, and anything refitted on it would be flattered.
    run = CombinedRun(test, in_report_order(systems, panel, everything.gold), None, info)
    ranked = sorted(fitted, key=lambda name: -run.scores[name][run.headline]["f1"])
    members = {name: output.has_confidences for name, output in outputs.items()}
    best_first = {name: fitted[name] for name in ranked}
    run = replace(run, combination=Combination(members, best_first, panel.types, panel.io, chosen.mapping))
    if out is not None:
        run.save(out, force)
    return run


def _check(named: Mapping[str, str], combiners: Mapping[str, Combiner], options: Options) -> None:
    if len(named) < 2:
        raise DemError("Combining takes the files of two taggers or more. `dem score` scores one.")
    if not combiners:
        raise DemError("Name an ensemble, such as --ensembles vote.")
    for name in named.keys() & {*combiners, "oracle", "pool", "token", "gold"}:
        raise DemError(f"The name {name} is taken. Give its file another, as in other={named[name]}")
    for name in named:
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise DemError(f"{name!r} can't name a tagger: use letters, digits, - and _.")
    for name in options.settings.keys() - combiners.keys():
        raise unknown_name("ensemble in this run", name, combiners)


def _panel(
    gold: Corpus, outputs: Mapping[str, Output], mapping: Mapping[str, str], by_position: bool
) -> tuple[Panel, list[str]]:
    notes, members = list(gold.notes), {}
    differing = {name: require_same_tokens(Output(gold, []), o, by_position) for name, o in outputs.items()}
    agreed = agree_on_types([gold, *(o.corpus.relabelled(mapping) for o in outputs.values())], mapping)
    types = [label for corpus in agreed for label in corpus.types]
    for name, output in outputs.items():
        members[name] = member_prediction(output, renaming(output, mapping, types), tagset.offsets_of(gold))
        notes += output.corpus.notes
        if differing[name]:
            notes.append(f"{name} is paired by position: {differing[name]:,} of its tokens differ.")
        if own := [label for label in members[name].types if label not in gold.types]:
            notes.append(
                f"{name} has {', '.join(own)} and {gold.name} doesn't. That counts against it and in votes, "
                f"though a tree can learn what it means. --map {own[0]}=TYPE renames a type."
            )
    return Panel.of(members, gold.types, gold.io, gold.sentences), notes


def _fold(combiner: Combiner, rest: HeldOut, fold: Panel) -> Prediction:
    fresh = type(combiner)(**combiner.settings())
    return fresh.fit(rest.panel, rest.panel.codes(rest.gold)).predict(fold)


def _folds(everything: HeldOut, fold_of: NDArray) -> Iterator[tuple[HeldOut, Panel]]:
    for fold in np.unique(fold_of):
        rest, held = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        yield (
            HeldOut(everything.panel.select(rest), everything.gold.select(rest)),
            everything.panel.select(held),
        )


def _cross_validated(
    combiners: Mapping[str, Combiner], everything: HeldOut, fold_of: NDArray, options: Options
) -> dict[str, Prediction]:
    folds = list(_folds(everything, fold_of))
    tasks = [(combiner, *fold) for combiner in combiners.values() for fold in folds]
    done: dict[int, Prediction] = {}
    options.progress("Cross-validating", 0, len(tasks))
    for index, prediction in options.workers.each(_fold, tasks):
        done[index] = prediction
        options.progress("Cross-validating", len(done), len(tasks))
    return {
        name: Prediction.concatenate([done[number * len(folds) + fold] for fold in range(len(folds))])
        for number, name in enumerate(combiners)
    }
