"""The learning curve: span F1 of `encoder` on chronicles:dev, by the words of chronicles:train that it gets.

python -m benchmarks.labelled_words
"""

import dem
from dem.corpora.tokenize import is_word
from dem.learners.scores import tally

RUN = 10  # sentences that stay together, since the encoder reads across their breaks


def main() -> None:
    train, test = dem.load_corpus("chronicles", "train"), dem.load_corpus("chronicles:dev", "test")
    gold = dem.Prediction.from_spans(test.sentences)
    for one_in in (64, 16, 4, 2, 1):
        part = train.with_sentences(s for index, s in enumerate(train) if index // RUN % one_in == 0)
        words = sum(is_word(token) for sentence in part for token in sentence.tokens)
        scores = tally(gold, dem.make_learner("encoder").fit(part).predict(test.sentences), "span").summary()
        by_type = ", ".join(
            f"{label} {100 * figures['f1']:.1f}" for label, figures in scores["types"].items()
        )
        print(f"{words:,} words: {100 * scores['f1']:.1f} ({by_type})", flush=True)


if __name__ == "__main__":
    main()
