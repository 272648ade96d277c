"""Fit the weights that link mentions within a book, on the development stretches of labels/who_is_who.jsonl.

python -m benchmarks.ship_people
"""

import json
from collections import Counter

import numpy as np
from scipy.optimize import minimize

from benchmarks.labelled_books import books, labels
from dem.books.biographies.reading import find_biographies
from dem.books.people.choice import SHAPES, WEIGHTS_FILE, Chooser, shape_of
from dem.books.people.following import Follower
from dem.books.people.mentions import mentions_of
from dem.books.people.within import chains_of, rarity_in

SHARED_PENALTY, SHAPE_PENALTY = 0.1, 1.5


class Recorder(Chooser):
    """It keeps each labelled choice in `cases`. Without weights it chooses as the labels do."""

    def __init__(self, weights, stretch, cases):
        super().__init__(weights)
        self.gold, self.cases = {start: person for start, _, person in stretch["mentions"]}, cases

    def person_of(self, mentions):
        people = Counter(self.gold[one.offset] for one in mentions if one.offset in self.gold)
        return people.most_common(1)[0][0] if people else None

    def choose(self, name, mentions, candidates):
        person = self.person_of(mentions)
        people = {} if person is None else {chain: self.person_of(chain.mentions) for chain in candidates}
        known = [chain for chain in people if people[chain] is not None]
        if known:
            rows, is_right = [candidates[one] for one in known], [people[one] == person for one in known]
            self.cases.append((SHAPES.index(shape_of(name)), rows, is_right))
        if self.weights:
            return super().choose(name, mentions, candidates)
        right = [chain for chain in known if people[chain] == person]
        return (right[0], 1) if right else (None, 0)


def fitted(cases):
    """Each shape of name has the shared weights plus a small change of its own."""
    rows = np.array([row for _, own, _ in cases for row in own], float)
    is_right = np.array([right for *_, own in cases for right in own])
    case = np.repeat(np.arange(len(cases)), [len(own) for _, own, _ in cases])
    shape = np.array([shape for shape, *_ in cases])[case]
    is_new = np.bincount(case, is_right) == 0
    penalties = np.array([SHARED_PENALTY, *[SHAPE_PENALTY] * len(SHAPES)])[:, None]
    by_shape = np.eye(len(SHAPES))[shape]

    def loss(flat):
        weights = flat.reshape(len(penalties), -1)
        odds = np.exp(np.minimum((rows * (weights[0] + weights[1:])[shape]).sum(axis=1), 50))
        total, right = 1 + np.bincount(case, odds), is_new + np.bincount(case, odds * is_right)
        slopes = (by_shape * (odds / total[case] - odds * is_right / right[case])[:, None]).T @ rows
        gradient = np.vstack([slopes.sum(axis=0), slopes]) + 2 * penalties * weights
        return np.log(total / right).sum() + (penalties * weights**2).sum(), gradient.ravel()

    start = np.zeros(len(penalties) * rows.shape[1])
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    weights = found.x.reshape(len(penalties), -1)
    return dict(zip(SHAPES, (weights[0] + weights[1:]).round(3).tolist(), strict=True))


def mentions_in(file):
    [book] = books([file], dates=True).values()
    book.biographies = list(find_biographies(book.passages, book.heading_of))
    return list(mentions_of(book))


def train(stretches, mentions):
    """Each step has a second round, which adds the situations that its own mistakes lead to."""
    cases, following = [], {}
    for _ in range(2):
        for stretch in stretches:
            own, first, last = mentions[stretch["file"]], stretch["mentions"][0], stretch["mentions"][-1]
            follower = Follower("", own, rarity_in(own), Recorder(following, stretch, cases))
            for mention in own:
                if first[0] <= mention.offset <= last[0]:
                    follower.take(mention)
        following = fitted(cases)
    cases, joining = [], {}
    for _ in range(2):
        for stretch in stretches:
            choosers = {"mentions": Chooser(following), "chains": Recorder(joining, stretch, cases)}
            chains_of("", mentions[stretch["file"]], choosers)
        joining = fitted(cases)
    return {"mentions": following, "chains": joining}


if __name__ == "__main__":
    dev = labels("who_is_who", "dev")
    shipped = train(dev, {file: mentions_in(file) for file in dict.fromkeys(one["file"] for one in dev)})
    WEIGHTS_FILE.write_text(json.dumps(shipped).replace("], ", "],\n") + "\n")
