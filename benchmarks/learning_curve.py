"""Adapting to sentences that `dem suggest` picks, against sentences picked at random.

python -m benchmarks.learning_curve

Both pick from Bedaya's first quarter, whose labels stand in for an annotator, up to the same number of
tokens. The scores are those of dem-plus on the other three quarters.
"""

import numpy as np

import dem
from dem.suggesting import doubt_of, most_informative
from experiments.run import Run

BUDGETS = (500, 1000, 2000, 3500)  # tokens
SEEDS = range(3)


def main() -> None:
    train, test = dem.load_corpus("caner", "train"), dem.load_corpus("bedaya[25%:]", "test")
    book = dem.load_corpus("bedaya[:25%]", "adapt")

    def f1(run: Run) -> np.ndarray:
        return 100 * np.array([run.scores["dem-plus"]["token"][measure] for measure in ("f1", "macro_f1")])

    def adapted(order: np.ndarray, budget: int) -> np.ndarray:
        affordable = np.cumsum([len(book.sentences[index]) for index in order]) <= budget
        sample = book.with_sentences(book.sentences[index] for index in order[affordable])
        return f1(dem.run(train, test, adapt=sample, ensembles="dem-plus", jobs=1))

    unadapted = dem.run(train, test, ensembles="dem-plus", jobs=1)
    print("micro and macro F1, unadapted:", f1(unadapted).round(1))
    doubt = doubt_of(unadapted.model.panel(book.sentences))
    suggested = np.array(list(most_informative([sentence.tokens for sentence in book], doubt)))
    for budget in BUDGETS:
        chance = np.array(
            [adapted(np.random.default_rng(seed).permutation(len(book)), budget) for seed in SEEDS]
        )
        spread = f"{chance[:, 0].min():.1f} to {chance[:, 0].max():.1f}"
        print(
            budget,
            "suggested",
            adapted(suggested, budget).round(1),
            "random",
            chance.mean(axis=0).round(1),
            spread,
        )


if __name__ == "__main__":
    main()
