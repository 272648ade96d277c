"""Extremely randomised trees that each leave out a contiguous block, and so give held-out answers as well."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dem.combiners.evidence import telling_rows
from dem.combiners.operating_point import Lesson
from dem.trees.forest import Forest

BLOCKS = 4


@dataclass(frozen=True)
class BlockedRows:
    table: NDArray
    targets: NDArray  # numbers below `classes`
    classes: int
    block: NDArray
    weights: NDArray  # 0 for a row that is only to be answered

    @classmethod
    def of(cls, lesson: Lesson, table: NDArray) -> "BlockedRows":
        """`table` has a row for each of the lesson's candidates or tokens."""
        if lesson.on_spans:
            return cls(table, lesson.right.astype(int), 2, lesson.blocks(BLOCKS), np.ones(len(table)))
        rows, weights = telling_rows(lesson.panel, lesson.gold)
        classes = len(lesson.panel.labels)
        return cls(table, lesson.gold, classes, lesson.blocks(BLOCKS), np.bincount(rows, weights, len(table)))


def grow_forest(
    rows: BlockedRows, trees: int, leaf_size: int, random: np.random.Generator
) -> tuple[Forest, NDArray]:
    """The forest, and rows × classes from the trees that didn't see each row."""
    from sklearn.tree import ExtraTreeClassifier

    forest, held_out = [], np.zeros((len(rows.table), rows.classes))
    for left_out in np.unique(rows.block):
        unseen, telling = rows.block == left_out, rows.weights > 0
        kept = telling & ~unseen if (telling & ~unseen).any() else telling
        seen = np.asfortranarray(rows.table[kept]), rows.targets[kept], rows.weights[kept]
        grown = [
            ExtraTreeClassifier(min_samples_leaf=leaf_size, random_state=seed).fit(*seen, check_input=False)
            for seed in random.integers(2**31, size=-(-trees // BLOCKS))
        ]
        answers = [tree.predict_proba(rows.table[unseen]) for tree in grown]
        held_out[np.ix_(unseen, grown[0].classes_)] = np.mean(answers, axis=0)
        forest += grown
    return Forest.of(forest), held_out
