"""Why a model found each entity: what its members said, the predictors' values, and the tree's path."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dem.combiners.c45 import StaticTree
from dem.corpora.errors import DemError
from dem.corpora.passages import Entity
from dem.models.deciding import Decision, decide
from dem.models.finding import found_in, text_passages
from dem.models.model import Model

MAX_TEXT = 100_000  # characters


@dataclass(frozen=True)
class TokenExplanation:
    token: str
    label: str  # the ensemble's
    members: dict[str, dict[str, Any]]  # each one's label, its confidence in that class, and its predictors
    other_predictors: dict[str, Any]  # that belong to no one member
    path: list[str] | None  # None if the ensemble has no single tree
    leaf: str | None  # the tree's label, which making whole spans may have changed


@dataclass(frozen=True)
class Explanation:
    """Why a model took some words for a name, or didn't."""

    entity: Entity
    accepted: bool  # False for words that a member proposed and the ensemble did not take
    tokens: list[TokenExplanation]


def has_tree(model: Model) -> bool:
    return isinstance(model.ensemble.combiner, StaticTree)


def explanations_of(model: Model, text: str) -> list[Explanation]:
    if len(text) > MAX_TEXT:
        raise DemError(f"The text is past the limit of {MAX_TEXT:,} characters. Explain a passage of it.")
    passages = list(text_passages(model, text))
    if not any(passage.prose.strip() for passage in passages):
        raise DemError("There is no text to explain.")
    decision = decide(model, passages)
    combiner = model.ensemble.combiner
    tables = [combiner.table(p) if isinstance(combiner, StaticTree) else None for p in decision.panels]
    offsets = np.cumsum([0, *(len(passage.text) for passage in passages)]).tolist()

    def explained(first: int, end: int, label: str, confidence: float | None) -> Explanation:
        index = int(decision.prediction.sentence_of_token[first])
        start, stop = int(decision.edges[first, 0]), int(decision.edges[end - 1, 1])
        entity = passages[index].entity(start, stop, label, confidence)
        entity = entity._replace(start=offsets[index] + start, end=offsets[index] + stop)
        tokens = [_token(model, decision, tables, token) for token in range(first, end)]
        return Explanation(entity, confidence is not None, tokens)

    spans = zip(*decision.prediction.entities, found_in(decision), strict=True)
    explanations = [explained(first, end, label, confidence) for first, end, (*_, label, confidence) in spans]
    explanations += [explained(token, token + 1, "O", None) for token in _overruled(decision)]
    return sorted(explanations, key=lambda one: one.entity.start)


def _overruled(decision: Decision) -> list[int]:
    proposed = np.concatenate([panel.votes.any(axis=1) for panel in decision.panels])[decision.rows]
    return np.flatnonzero(proposed & (decision.prediction.tags == 0)).tolist()


def _token(
    model: Model, decision: Decision, tables: list[pd.DataFrame | None], token: int
) -> TokenExplanation:
    which = int(decision.rows[token] >= len(decision.tokens))  # 1 if it was read again across a seam
    row = int(decision.rows[token]) - which * len(decision.tokens)
    panel, table, combiner = decision.panels[which], tables[which], model.ensemble.combiner
    members: dict[str, dict[str, Any]] = {}
    for column, (name, member) in enumerate(panel.members.items()):
        vote = panel.votes[row, column]
        confidence = round(float(member.class_confidences[row, member.classes[row]]), 4)
        members[name] = {"label": panel.labels[vote], "confidence": confidence, "predictors": {}}
    others: dict[str, Any] = {}
    for column, value in () if table is None else table.iloc[row].items():
        owner, _, predictor = str(column).rpartition(".")
        shown = value if isinstance(value, str) else round(float(value), 4)
        if owner in members:
            members[owner]["predictors"][predictor] = shown
        elif column not in members:
            others[str(column)] = shown
    path = leaf = None
    if isinstance(combiner, StaticTree) and table is not None:
        tree = combiner.tree_
        path, leaf = tree.path(table, row), tree.classes[tree.predict_proba(table.iloc[[row]]).argmax()]
    prediction = decision.prediction
    code = (prediction.classes if panel.io else prediction.tags)[token]
    return TokenExplanation(decision.tokens[token], panel.labels[code], members, others, path, leaf)
