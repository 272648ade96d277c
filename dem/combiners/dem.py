"""The dynamic ensemble `dem`: the paper's method, made to hold up on new text. It is still one C4.5 tree."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from annotated_types import Ge, Le
from numpy.typing import NDArray

from dem.combiners.blocked_models import mean_answers
from dem.combiners.evidence import candidate_columns, predictor_columns, telling_rows, votes_and_confidences
from dem.combiners.operating_point import Lesson, OperatingPoint
from dem.combiners.stack import fitted_stack
from dem.combiners.tuned import Tuned, Tuning
from dem.learners.lazy import pd
from dem.learners.panel import POOL, Panel
from dem.learners.settings import NotNegative
from dem.predictors.candidates import Candidates
from dem.predictors.registry import PredictorList
from dem.predictors.span import at_same_name, over_rivals
from dem.trees.attributes import Attribute
from dem.trees.printing import outline
from dem.trees.tree import Tree

VERDICTS, VOTES = ("no", "name"), ("no", "yes")
_BLOCKS = 3
_O_IN_GROWING = 0.5  # pruning goes by the majority, and a case is decided well below one half
_PARENT_WORTH = 20  # cases: a leaf's shares lean this much on those above it
_TIE_BREAK = 0.001  # of the stack's chance, between candidates in one leaf


@dataclass(kw_only=True)
class Dem(Tuned):
    confidence: Annotated[float, Ge(0), Le(0.5)] = 0.0  # 0: by whether its cases are tokens or candidates
    min_cases: NotNegative = 0.0  # 0: by the size of the table
    predictors: PredictorList = (
        *("MCT", "DCT", "span", "entity", "elsewhere", "repeats"),
        *("mentions", "neighbours", "nearby", "margin", "agreement", "length"),
    )

    kind = "dynamic"
    takes_predictors = True

    def token_table(self, panel: Panel) -> "pd.DataFrame":
        categories = dict.fromkeys([*panel.members, f"{POOL}.guess"], panel.labels)
        return _table(self._token_columns(panel), categories)

    def span_table(
        self, panel: Panel, candidates: Candidates, stacked: NDArray | None = None
    ) -> "pd.DataFrame":
        categories = {**dict.fromkeys(panel.members, VOTES), f"{POOL}.type": panel.types}
        return _table(self._span_columns(panel, candidates, None, stacked), categories)

    def _token_columns(self, panel: Panel, only: Container[str] | None = None) -> dict[str, NDArray]:
        columns = {name: panel.codes(member) for name, member in panel.members.items()}
        # The label to give a token that no member tags but that the tree takes for an entity.
        columns[f"{POOL}.guess"] = 1 + panel.mean_confidences[:, 1:].argmax(axis=1)
        return columns | predictor_columns(panel, self.predictors, divided=True, only=only)

    def _span_columns(
        self,
        panel: Panel,
        candidates: Candidates,
        only: Container[str] | None,
        stacked: NDArray | None = None,
    ) -> dict[str, NDArray]:
        """The tree starts from the static stack's chance, and predictors say when to overrule it."""
        if stacked is None:
            stacked = mean_answers(self.stack_, votes_and_confidences(panel, candidates))[:, 1]
        columns = dict(zip(panel.members, candidates.votes.T.astype(int), strict=True))
        columns[f"{POOL}.type"] = candidates.classes - 1
        columns[f"{POOL}.stack"] = stacked
        # These two say more of the stack's chances than of the members' mean.
        if "margin" in self.predictors:
            columns[f"{POOL}.margin"] = over_rivals(candidates, stacked)
        if "repeats" in self.predictors:
            columns[f"{POOL}.repeats"] = at_same_name(panel.mean_by_stem, candidates, stacked)
        others = [one for one in self.predictors if one not in ("margin", "repeats")]
        return columns | candidate_columns(panel, candidates, others, only)

    def cases(self, lesson: Lesson, fitting: bool = True) -> "tuple[pd.DataFrame, pd.Categorical]":
        """The tree's table, and each case's class. When `fitting`, the stack is fitted first."""
        if not lesson.on_spans:
            return self.token_table(lesson.panel), lesson.panel.categorical(lesson.gold)
        stacked = None
        if fitting:
            self.stack_, stacked = fitted_stack(lesson)
        classes = pd.Categorical.from_codes(lesson.right.astype(int), pd.Index(VERDICTS))
        return self.span_table(lesson.panel, lesson.candidates, stacked), classes

    def learn(self, lesson: Lesson) -> NDArray:
        from dem.trees.c45 import C45Classifier

        table, classes = self.cases(lesson)
        block, weights = lesson.blocks(_BLOCKS), np.where(classes.codes == 0, _O_IN_GROWING, 1)
        if not lesson.on_spans:
            weights *= np.bincount(*telling_rows(lesson.panel, lesson.gold), len(table))
        # Names repeat, so a table holds far fewer independent cases than rows.
        min_cases = self.min_cases or max(2, round(len(table) ** 0.5 / (4 if lesson.on_spans else 15)))
        classifier = C45Classifier(self.confidence or (0.25 if lesson.on_spans else 0.05), min_cases)

        def grown(kept: NDArray) -> Tree:
            rows = kept & (weights > 0)
            tree = classifier.fit(table[rows], classes[rows], weights[rows]).tree_
            return tree.recounted(table[kept], classes.codes[kept])

        held_out = np.zeros((len(table), len(classes.categories)))
        if not weights.any() or len(np.unique(block[weights > 0])) < 2:
            return held_out[:, 1] if lesson.on_spans else held_out
        for left_out in np.unique(block):
            tree = grown(block != left_out)
            held_out[block == left_out] = tree.smoothed(_PARENT_WORTH)[
                tree.leaves_of(table[block == left_out])
            ]
        self.tree_ = grown(np.ones(len(table), dtype=bool))
        return _untied(held_out[:, 1], table[f"{POOL}.stack"].to_numpy()) if lesson.on_spans else held_out

    def settle(self, lesson: Lesson, tuning: Tuning) -> None:
        """Where no tree holds up against the best member in cross-validation, the tree just follows it."""
        scores = {name: lesson.f1(member) for name, member in lesson.panel.members.items()}
        best = max(scores, key=scores.__getitem__)
        self.follows_ = (
            best if lesson.first_affordable(np.array([tuning.f1, scores[best]])) or not tuning.f1 else None
        )
        self.point_ = OperatingPoint() if self.follows_ else tuning.point
        if self.follows_:
            self.tree_ = _following(lesson, best)
        self.shares_ = self.tree_.node_proba if self.follows_ else self.tree_.smoothed(_PARENT_WORTH)

    @property
    def gives_chances(self) -> bool:
        return self.on_spans_ and not self.follows_

    def token_shares(self, panel: Panel) -> NDArray:
        columns = self._token_columns(panel, self.tree_.tested_names)
        return self.shares_.take(self.tree_.leaves_of_coded(columns, panel.offsets[-1]), axis=0)

    def span_chances(self, panel: Panel, candidates: Candidates) -> NDArray:
        columns = self._span_columns(panel, candidates, self.tree_.tested_names)
        leaves = self.tree_.leaves_of_coded(columns, len(candidates))
        return _untied(self.shares_[leaves, 1], columns[f"{POOL}.stack"])

    def node_verdicts(self) -> NDArray:
        """The class that each node would give at the operating point."""
        weighted = self.shares_.copy()
        weighted[:, 0] *= self.point_.o_weight
        if not self.on_spans_:
            weighted[:, 1:] *= self.point_.type_weights
        return weighted.argmax(axis=1)

    def note(self) -> str:
        if not self.follows_:
            return ""
        return f"only follows {self.follows_}: no tree held up against that member on the held-out text"

    def describe(self) -> str:
        return outline(self.tree_, self.node_verdicts())

    def state(self) -> dict[str, Any]:
        return super().state() | {"tree": self.tree_.state()}

    def restore(self, state: Mapping[str, Any]) -> Self:
        return super().restore({**state, "tree": Tree.restore(state["tree"])})


def _table(columns: Mapping[str, NDArray], categories: Mapping[str, tuple[str, ...]]) -> "pd.DataFrame":
    named = {
        name: pd.Categorical.from_codes(columns[name], pd.Index(own)) for name, own in categories.items()
    }
    return pd.DataFrame({**columns, **named}, copy=False)


def _untied(chances: NDArray, stacked: NDArray) -> NDArray:
    return chances + _TIE_BREAK * (stacked - chances)


def _following(lesson: Lesson, member: str) -> Tree:
    """The tree of one test that gives one member's answer. Its leaves count how often it gave each."""
    panel, column = lesson.panel, list(lesson.panel.members).index(member)
    said = lesson.candidates.votes[:, column] if lesson.on_spans else panel.votes[:, column]
    answers, classes = (VOTES, VERDICTS) if lesson.on_spans else (panel.labels, panel.labels)
    size = len(classes)
    counts = np.diag(np.maximum(np.bincount(said, minlength=size), 1.0))
    return Tree(
        attributes=(Attribute(member, answers),),
        classes=classes,
        tested=np.array([0, *[-1] * size]),
        threshold=np.full(size + 1, np.nan),
        first_child=np.array([1, *[0] * size]),
        counts=np.vstack([counts.sum(axis=0), counts]),
    )
