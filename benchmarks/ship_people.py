"""Fit the weights that link mentions within a book, on the development stretches of labels/who_is_who.jsonl.

python -m benchmarks.ship_people
"""

import json
from collections import Counter

import numpy as np
from scipy.optimize import minimize

from benchmarks.labelled_books import books, labels
from dem.books.biographies.reading import find_biographies
from dem.books.people.mentions import mentions_of
from dem.books.people.within import SHAPES, WEIGHTS_FILE, BookLinker, shape_of

SHARED_PENALTY, SHAPE_PENALTY = 0.1, 1.5


class Recorder(BookLinker):
    """It keeps each labelled choice. Without weights it chooses as the labels do."""

    def __init__(self, mentions, weights, gold):
        super().__init__("", mentions, weights)
        self.gold, self.cases = gold, []

    def person_of(self, chain):
        people = Counter(self.gold[one.offset] for one in chain.mentions if one.offset in self.gold)
        return people.most_common(1)[0][0] if people else None

    def choose(self, position, candidates):
        person = self.gold.get(self.mentions[position].offset)
        people = {chain: self.person_of(chain) for chain in candidates} if person is not None else {}
        known = [chain for chain in people if people[chain] is not None]
        if known:
            shape = SHAPES.index(shape_of(self.mentions[position].name))
            self.cases.append((shape, [candidates[c] for c in known], [people[c] == person for c in known]))
        if self.weights:
            return super().choose(position, candidates)
        right = [chain for chain in known if people[chain] == person]
        return (right[0], 1) if right else (None, 0)


def cases_of(stretch, mentions, weights):
    gold = {start: person for start, _, person in stretch["mentions"]}
    recorder = Recorder(mentions, weights, gold)
    first, last = min(gold), max(gold)
    for position, mention in enumerate(mentions):
        if first <= mention.offset <= last:
            recorder.take(position)
    return recorder.cases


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
    """The second round adds the situations that the first round's own mistakes lead to."""
    cases, weights = [], {}
    for _ in range(2):
        cases += [case for one in stretches for case in cases_of(one, mentions[one["file"]], weights)]
        weights = fitted(cases)
    return weights


if __name__ == "__main__":
    dev = labels("who_is_who", "dev")
    shipped = train(dev, {file: mentions_in(file) for file in dict.fromkeys(one["file"] for one in dev)})
    lines = [f" {json.dumps(shape)}: {json.dumps(own)}" for shape, own in shipped.items()]
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
