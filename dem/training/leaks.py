"""Whether a trained tagger has learned from the text that an ensemble is fitted on, or scored on."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dem.corpora import store
from dem.corpora.errors import DemError
from dem.corpora.loading import Role, load_corpus
from dem.corpora.model import Corpus
from dem.learners.base import Tagger
from dem.learners.cache import read_entry, write_entry
from dem.learners.plain import digest
from dem.learners.prediction import Prediction
from dem.learners.scores import tally
from dem.learners.version import package_version
from dem.models.model import Model
from dem.models.model_tagger import ModelTagger
from dem.models.seen_text import merged_hashes, sentence_hashes, share_seen

_REFUSED, _NOTED = 0.2, 0.05  # shares of a corpus; formulas and reprinted news recur in new text too
_NEAR_PERFECT = 0.96  # F1; the best taggers reach about 0.95 on new text of their own kind
_LEAST_NAMES = 30
_SLICE = re.compile(r"\[[^\[\]]*\]$")


def seen_by(model: Model, at_hand: Sequence[Corpus] = ()) -> NDArray:
    """The hashes of the sentences that it has learned from, as far as they can be told.

    A file of 0.4.0 only names its corpora, so those are read again: the catalogue's, and those `at_hand`.
    """
    if model.seen is not None:
        return model.seen
    data = model.info.get("data", {})
    records: list[tuple[Role, Mapping[str, Any]]] = [("train", record) for record in data.get("train", ())]
    if data.get("adapt"):
        records.append(("adapt", data["adapt"]))
    return merged_hashes(_hashes_of(record, role, at_hand) for role, record in records)


def _hashes_of(record: Mapping[str, Any], role: Role, at_hand: Sequence[Corpus]) -> NDArray:
    same = [corpus for corpus in at_hand if corpus.checksum == record["sha256"]]
    whole = _SLICE.sub("", record["name"])
    name, _, split = whole.partition(":")
    is_stored = name in store.names() and store.is_on_disk(name, split)
    if same or not (is_stored or whole in [_SLICE.sub("", corpus.name) for corpus in at_hand]):
        return sentence_hashes(same)
    key = digest("sentences", package_version(), record, role)
    if kept := read_entry("predictions", key):
        return kept["hashes"]
    try:
        corpus = load_corpus(record["name"], role)
    except DemError:
        return sentence_hashes([])
    if corpus.token_count != record["tokens"]:  # the name now stands for another text
        return sentence_hashes([])
    hashes = sentence_hashes([corpus])
    write_entry("predictions", key, {"hashes": hashes})
    return hashes


def seen_by_tagger(tagger: Tagger, at_hand: Sequence[Corpus]) -> NDArray:
    """Nothing is known of other makers' taggers."""
    if not isinstance(tagger, ModelTagger):
        return sentence_hashes([])
    member = tagger.model.members.get(tagger.learner)
    if member and member.is_trained:  # it came trained, and learned nothing from that model's text
        return seen_by_tagger(member.learner, at_hand)
    return seen_by(tagger.model, at_hand)


def known_leaks(name: str, seen: NDArray, fitted_on: Sequence[Corpus], tests: Sequence[Corpus]) -> list[str]:
    """Refuses a member that has learned much of the text to fit on, and returns notes on lesser leaks."""
    if not len(seen):
        return []
    notes = []
    for corpus in fitted_on:
        share = share_seen(corpus, seen)
        if share > _REFUSED:
            raise DemError(
                f"{name} was trained on {share:.0%} of {corpus.name}, so an ensemble fitted on that text "
                f"would trust it too much. Train on labelled text that {name} has not seen, such as a "
                "development split."
            )
        if share > _NOTED:
            notes.append(f"{name} was trained on {share:.0%} of {corpus.name}, and may be trusted too much.")
    for test in tests:
        share = share_seen(test, seen)
        if share > _NOTED:
            notes.append(
                f"{name} was trained on {share:.0%} of the test text, {test.name}, so its scores and "
                "those of any ensemble over it are too high."
            )
    return notes


def leaks_among(
    taggers: Mapping[str, Any], *, fitted_on: Sequence[Corpus] = (), tests: Sequence[Corpus] = ()
) -> list[str]:
    """As `known_leaks`, for those of the taggers that are our own models."""
    notes = []
    for name, tagger in taggers.items():
        if isinstance(tagger, Model):
            notes += known_leaks(name, seen_by(tagger, [*fitted_on, *tests]), fitted_on, tests)
    return notes


def seeming_leak(name: str, found: Prediction, corpus: Corpus) -> str:
    """A warning if its score, on the types that it has, is too good to be true. Else empty."""
    unknown = [label for label in corpus.types if not found.has_type(label)]
    gold = Prediction.from_spans(corpus.relabelled(dict.fromkeys(unknown, "O")).sentences)
    f1 = tally(gold, found, "span", corpus.io).f1
    if f1 < _NEAR_PERFECT or np.size(gold.entities[0]) < _LEAST_NAMES:
        return ""
    return (
        f"{name} has a span F1 of {100 * f1:.1f} on {corpus.name}, so it seems to have been trained on that "
        "text. If it was, the ensembles trust it too much: fit them on text that it has not seen."
    )
