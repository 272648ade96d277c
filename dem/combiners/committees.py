"""Static ensembles that are committees of trees: bagging and AdaBoost.M1."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from corpora.errors import DemError
from dem.combiners.label_table import LabelClassifier
from dem.trees.attributes import Attribute
from dem.trees.forest import Forest, random_forest
from dem.trees.indicators import one_hot
from dem.trees.induction import c45_tree
from dem.trees.nodes import TOLERANCE, Cases
from dem.trees.reptree import rep_tree
from dem.trees.resampling import bootstrap
from dem.trees.tree import Tree

# Trees × distinct rows. It bounds the time to fit and the size of the model file.
_FOREST_BUDGET = 2_000_000


@dataclass
class _Committee(LabelClassifier):
    iterations: int = 10

    def validate(self) -> None:
        if self.iterations < 1:
            raise DemError(f"The setting iterations must be at least 1, not {self.iterations}.")


@dataclass
class _Bagging(_Committee):
    seed: int = 0

    def _bags(self, cases: Cases, random: np.random.Generator) -> Iterator[Cases]:
        return (bootstrap(cases, random) for _ in range(self.iterations))


@dataclass
class BaggedC45(_Bagging):
    """The mean of C4.5 trees, each fitted on a bootstrap sample."""

    def _tree(self, bag: Cases, random: np.random.Generator) -> Tree:
        return c45_tree(bag)

    def learn(self, cases: Cases) -> None:
        random = np.random.default_rng(self.seed)
        self.trees_ = [self._tree(bag, random).state() for bag in self._bags(cases, random)]

    def classify(self, votes: NDArray, attributes: tuple[Attribute, ...]) -> NDArray:
        return np.mean([Tree.restore(tree).proba_of(votes) for tree in self.trees_], axis=0)


@dataclass
class BaggedRepTrees(BaggedC45):
    """The mean of trees with reduced-error pruning, each fitted on a bootstrap sample."""

    def _tree(self, bag: Cases, random: np.random.Generator) -> Tree:
        return rep_tree(bag, random)


@dataclass
class BaggedForests(_Bagging):
    """The mean of random forests, each fitted on a bootstrap sample.

    trees: the size of each forest. 0 means 100, or fewer on a table of very many distinct rows.
    """

    trees: int = 0

    def learn(self, cases: Cases) -> None:
        random = np.random.default_rng(self.seed)
        affordable = _FOREST_BUDGET // (self.iterations * len(cases.rows))
        trees = self.trees if self.trees > 0 else min(100, max(5, affordable))
        samples = (bootstrap(bag, random) for bag in self._bags(cases, random) for _ in range(trees))
        self.forest_ = vars(random_forest(cases.examples, samples, random))

    def classify(self, votes: NDArray, attributes: tuple[Attribute, ...]) -> NDArray:
        return Forest(**self.forest_).proba_of(one_hot(votes, attributes), attributes[0].branches)


@dataclass
class BoostedC45(_Committee):
    """Freund and Schapire's AdaBoost.M1, by reweighting."""

    def learn(self, cases: Cases) -> None:
        self.trees_: list[dict] = []
        self.say_: list[float] = []
        for _ in range(self.iterations):
            tree = c45_tree(cases)
            wrong = tree.proba_of(cases.values).argmax(axis=1) != cases.targets
            error = cases.weights[wrong].sum() / cases.weights.sum()
            if not TOLERANCE < error < 0.5 - TOLERANCE:
                self.trees_ = self.trees_ or [tree.state()]
                break
            self.trees_.append(tree.state())
            self.say_.append(float(np.log((1 - error) / error)))
            # The mistakes get half of the weight, and the total stays the number of tokens.
            cases = replace(cases, weights=cases.weights / (2 * np.where(wrong, error, 1 - error)))

    def classify(self, votes: NDArray, attributes: tuple[Attribute, ...]) -> NDArray:
        answers = (Tree.restore(tree).proba_of(votes) for tree in self.trees_)
        if len(self.trees_) == 1:
            return next(answers)
        support = np.zeros((votes.shape[1], attributes[0].branches))
        for proba, say in zip(answers, self.say_, strict=True):
            support[np.arange(len(support)), proba.argmax(axis=1)] += say
        return softmax(support, axis=1)
