"""A tree as text."""

import numpy as np

from dem.trees.attributes import condition
from dem.trees.tree import Tree


def outline(tree: Tree, verdicts: np.ndarray | None = None) -> str:
    """One line a branch. A leaf shows its class, then its training cases / those it gets wrong.

    `verdicts` are the nodes' classes, if those are not their commonest.
    """
    verdicts = tree.node_proba.argmax(axis=1) if verdicts is None else verdicts
    if tree.size == 1:
        return _leaf(tree, 0, verdicts[0])
    lines = []
    pending = [(0, -1, "")]
    while pending:
        node, depth, test = pending.pop()
        if tree.tested[node] < 0:
            lines.append(f"{'|   ' * depth}{test}: {_leaf(tree, node, verdicts[node])}")
            continue
        if node:
            lines.append(f"{'|   ' * depth}{test}")
        attribute = tree.attributes[tree.tested[node]]
        for branch, child in reversed(list(enumerate(tree.children(node)))):
            pending.append((child, depth + 1, condition(attribute, tree.threshold[node], branch)))
    return "\n".join(lines)


def _leaf(tree: Tree, leaf: int, best: int) -> str:
    cases = tree.counts[leaf].sum()
    wrong = round(cases - tree.counts[leaf, best], 2)
    figures = (cases, wrong) if wrong else (cases,)
    shown = "/".join(np.format_float_positional(n, precision=2, trim="-") for n in figures)
    return f"{tree.classes[best]} ({shown})"
