"""Choosing among candidates, or none, by a conditional logit. `python -m benchmarks.ship_people` fits it."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from math import exp
from operator import mul
from pathlib import Path

from dem.books.people.chains import Chain
from dem.books.people.mentions import Mention
from dem.books.people.names import Name

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
SHAPES = ISM, KUNYA, BYNAME, SON_OF, TWO_PARTS, FULL = "ism", "kunya", "byname", "son of", "two parts", "full"

Candidates = dict[Chain, list[float]]  # with their features


def shape_of(name: Name) -> str:
    if len(name.parts) > 1:
        return TWO_PARTS if len(name.parts) == 2 else FULL
    return ISM if name.ism else KUNYA if name.kunyas else SON_OF if name.fathers else BYNAME


class Chooser:
    """Each shape of name has its own weights."""

    def __init__(self, weights: Mapping[str, Sequence[float]]) -> None:
        self.weights = weights

    def choose(self, name: Name, mentions: Sequence[Mention], candidates: Candidates) -> tuple[Chain, float]:
        """The likeliest person of these mentions, and its probability. Someone else has the odds 1."""
        weights = self.weights[shape_of(name)]
        odds = {chain: exp(min(sum(map(mul, weights, row)), 50)) for chain, row in candidates.items()}
        best = max(odds, key=odds.__getitem__)
        return best, odds[best] / (1 + sum(odds.values()))


@cache
def shipped_choosers() -> dict[str, Chooser]:
    """For `mentions` and for `chains`."""
    return {step: Chooser(weights) for step, weights in json.loads(WEIGHTS_FILE.read_bytes()).items()}
