"""A tree over categories, grown by information gain and cut back by reduced-error pruning."""

import numpy as np

from dem.trees.gain import category_gains
from dem.trees.nodes import TOLERANCE, Cases, Node
from dem.trees.resampling import reweighted, stratified_folds
from dem.trees.tallies import Cells
from dem.trees.tree import Tree

_FOLDS = 3
_MIN_CASES = 2


def rep_tree(cases: Cases, random: np.random.Generator) -> Tree:
    """Grow on two thirds of the cases, prune on the rest, then count all of them in the leaves."""
    held_out = stratified_folds(cases, _FOLDS, random)[-1]
    growing = reweighted(cases, cases.weights - held_out)
    root = _grow(growing, Cells(growing))
    _prune(root, reweighted(cases, held_out))
    return root.freeze(cases.examples)


def _grow(cases: Cases, cells: Cells) -> Node:
    node = Node(cases.counts)
    if node.counts.sum() < 2 * _MIN_CASES or np.count_nonzero(node.counts) < 2:
        return node
    gains, branches = category_gains(
        cells, cells.tally(cases), cases, np.arange(len(cases.examples.attributes))
    )
    best = int(gains.argmax())
    if gains[best] > TOLERANCE and (branches[best] >= _MIN_CASES).sum() >= 2:
        node.tested = best
        node.children = [_grow(part, cells) for part in cases.divide(best, np.nan)]
    return node


def _prune(node: Node, held_out: Cases, parents_class: int = 0) -> float:
    """The held-out errors of the pruned subtree."""
    answer = int(node.counts.argmax()) if node.counts.any() else parents_class
    errors = held_out.counts.sum() - held_out.counts[answer]
    node.counts = node.counts + held_out.counts
    if node.children and errors:
        parts = zip(node.children, held_out.divide(node.tested, np.nan), strict=True)
        errors_below = sum(_prune(child, part, answer) for child, part in parts)
        if errors_below < errors:
            return errors_below
    node.make_leaf()
    return errors
