"""CART's cost-complexity pruning, for nodes whose errors are given."""

import numpy as np

from dem.trees.tree import Tree


def collapse_prices(tree: Tree, errors: np.ndarray) -> np.ndarray:
    """For each node, the lowest price of a leaf (alpha) at which it is a leaf or is cut away.

    errors: the error rate that each node would contribute as a leaf.
    """
    inner = tree.tested >= 0
    errors_below = np.where(inner, 0.0, errors)
    leaves = (~inner & tree.counts.any(axis=1)).astype(np.float64)
    for node in np.flatnonzero(inner)[::-1]:
        children = tree.children(node)
        errors_below[node], leaves[node] = errors_below[children].sum(), leaves[children].sum()
    prices, price = np.zeros(tree.size), 0.0
    while len(standing := np.flatnonzero(inner)):
        worth = (errors - errors_below)[standing] / (leaves[standing] - 1)
        weakest = standing[worth.argmin()]
        price = max(price, round(float(worth.min()), 12))
        cut = [weakest]
        for node in cut:
            cut.extend(child for child in tree.children(node) if inner[child])
        inner[cut], prices[cut] = False, price
        added, lost = errors[weakest] - errors_below[weakest], leaves[weakest] - 1
        ancestor = weakest
        while ancestor:
            ancestor = tree.parent[ancestor]
            errors_below[ancestor] += added
            leaves[ancestor] -= lost
    return prices


def leaves_at(tree: Tree, prices: np.ndarray, price: float) -> np.ndarray:
    """Which nodes are the leaves of the tree pruned at this price."""
    parent_stands = prices[tree.parent] > price
    parent_stands[0] = True
    return parent_stands & (prices <= price)
