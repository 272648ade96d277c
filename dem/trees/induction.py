"""C4.5's steps in order: grow, collapse, prune."""

from dem.trees import growing, pruning
from dem.trees.nodes import Cases
from dem.trees.tree import Tree


def c45_tree(
    cases: Cases,
    confidence: float = 0.25,
    min_cases: float = 2,
    prune: bool = True,
    subtree_raising: bool = True,
) -> Tree:
    """The C4.5 tree of cases that are already encoded."""
    root = growing.grow(cases, min_cases)
    growing.collapse(root)
    if prune:
        pruning.prune(root, cases, confidence, subtree_raising)
    return root.freeze(cases.examples)
