"""C4.5's error-based pruning, with subtree raising."""

import math
from statistics import NormalDist

import numpy as np

from dem.trees.nodes import TOLERANCE, Cases, Node

# The simpler tree wins unless it is expected to make this many more errors.
_MARGIN = 0.1 + TOLERANCE


def prune(root: Node, cases: Cases, confidence: float, raising: bool) -> None:
    """From the leaves up, replace a subtree by a leaf or by its largest branch if no worse."""
    _Pruner(confidence, raising).prune(root, cases)


def estimated_errors(cases: float, errors: float, confidence: float) -> float:
    """Quinlan's N × U_CF(E, N): the upper confidence limit of a leaf's errors."""
    if cases < TOLERANCE:
        return 0.0
    if errors < 1:
        # The normal approximation fails here, so go linearly from the exact limit for no errors.
        flawless = cases * (1 - confidence ** (1 / cases))
        if errors == 0:
            return flawless
        added_at_one = estimated_errors(cases, 1, confidence) - 1
        return errors + flawless + errors * (added_at_one - flawless)
    if errors + 0.5 >= cases:
        return max(cases, errors)
    z = NormalDist().inv_cdf(1 - confidence)
    rate = (errors + 0.5) / cases
    spread = z * math.sqrt(rate * (1 - rate) / cases + z * z / (4 * cases * cases))
    return cases * (rate + z * z / (2 * cases) + spread) / (1 + z * z / cases)


class _Pruner:
    def __init__(self, confidence: float, raising: bool) -> None:
        self._confidence = confidence
        self._raising = raising
        self._errors: dict[Node, float] = {}

    def prune(self, root: Node, cases: Cases) -> None:
        pending = [(root, cases, False)]
        while pending:
            node, cases, children_pruned = pending.pop()
            node.counts = cases.counts
            if not node.children:
                self._errors[node] = self._as_leaf(node.counts)
            elif not children_pruned:
                pending.append((node, cases, True))
                parts = cases.divide(node.tested, node.threshold)
                pending += [(*pair, False) for pair in zip(node.children, parts, strict=True)]
            elif self._simplify(node, cases):
                pending.append((node, cases, False))

    def _simplify(self, node: Node, cases: Cases) -> bool:
        """Whether a branch was raised, which must then be pruned again with its new cases."""
        as_leaf = self._as_leaf(node.counts)
        as_tree = sum(self._errors[child] for child in node.children)
        weights = np.array([child.counts.sum() for child in node.children])
        branch = int(np.flatnonzero(weights >= weights.max() - TOLERANCE)[-1])
        largest = node.children[branch]
        as_branch = math.inf
        if self._raising and largest.children:
            as_branch = self._if_raised(node, branch, cases)
        if as_leaf <= min(as_tree, as_branch) + _MARGIN:
            node.make_leaf()
            self._errors[node] = as_leaf
        elif as_branch <= as_tree + _MARGIN:
            node.tested, node.threshold = largest.tested, largest.threshold
            node.children = largest.children
            return True
        else:
            self._errors[node] = as_tree
        return False

    def _if_raised(self, parent: Node, branch: int, cases: Cases) -> float:
        """The estimated errors of this branch, were it given all of its parent's cases."""
        # Without missing values the branch's own cases stay put, so only the newcomers are sent.
        afresh = cases.examples.incomplete
        if not afresh:
            cases = cases[cases.branches(parent.tested, parent.threshold) != branch]
        errors = 0.0
        pending = [(parent.children[branch], cases)]
        while pending:
            node, cases = pending.pop()
            if not len(cases.rows):
                errors += 0.0 if afresh else self._errors[node]
            elif node.children:
                parts = cases.divide(node.tested, node.threshold)
                pending += zip(node.children, parts, strict=True)
            else:
                errors += self._as_leaf(cases.counts if afresh else cases.counts + node.counts)
        return errors

    def _as_leaf(self, counts: np.ndarray) -> float:
        weights = counts.tolist()
        return estimated_errors(sum(weights), sum(weights) - max(weights), self._confidence)
