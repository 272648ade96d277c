"""A tree as text."""

import numpy as np

from dem.trees.attributes import condition
from dem.trees.tree import Tree


def outline(tree: Tree) -> str:
    """One line a branch. A leaf shows its class, then its training cases / those it gets wrong."""
    if tree.size == 1:
        return _verdict(tree, 0)
    lines = []
    pending = [(0, -1, "")]
    while pending:
        node, depth, test = pending.pop()
        if tree.tested[node] < 0:
            lines.append(f"{'|   ' * depth}{test}: {_verdict(tree, node)}")
            continue
        if node:
            lines.append(f"{'|   ' * depth}{test}")
        attribute = tree.attributes[tree.tested[node]]
        for branch, child in reversed(list(enumerate(tree.children(node)))):
            pending.append((child, depth + 1, condition(attribute, tree.threshold[node], branch)))
    return "\n".join(lines)


def _verdict(tree: Tree, leaf: int) -> str:
    best = int(tree.node_proba[leaf].argmax())
    cases = tree.counts[leaf].sum()
    wrong = round(cases - tree.counts[leaf, best], 2)
    figures = (cases, wrong) if wrong else (cases,)
    shown = "/".join(np.format_float_positional(n, precision=2, trim="-") for n in figures)
    return f"{tree.classes[best]} ({shown})"
