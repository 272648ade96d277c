"""The yardstick for `dem run`: its learners, features and folds in plain scikit-learn and CRFsuite, then J48.

python -m benchmarks.plain_script TRAIN TEST

It borrows from the project what isn't being timed: reading, the definition of the features, the
pattern rules and the predictors. It makes one ensemble, where `dem run` makes eight and a report.
"""

import sys
import warnings
from collections import Counter

import numpy as np
from scipy.special import softmax
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn_crfsuite import CRF

import dem
from benchmarks import weka
from benchmarks.run_tables import Judged
from dem.combiners.dem_paper import PaperDem
from dem.experiments.execution.folds import contiguous_folds
from dem.learners.features import COLUMNS, word_features
from dem.learners.panel import Panel
from dem.learners.tagset import targets


def features(sentence: dem.Sentence, counts: Counter) -> list[dict[str, str]]:
    words = [word_features.__wrapped__(token) for token in sentence.tokens]
    words = [(*word[:-1], max(word.bases, key=counts.__getitem__)) for word in words]
    return [
        {
            f"{distance}.{feature}": words[i + distance][feature]
            if 0 <= i + distance < len(words)
            else "<edge>"
            for distance, feature in COLUMNS
        }
        for i in range(len(words))
    ]


def members(train: dem.Corpus, text: dem.Corpus) -> dict[str, dem.Prediction]:
    counts = Counter(token for sentence in train for token in sentence.tokens)
    x, new = ([features(sentence, counts) for sentence in corpus] for corpus in (train, text))
    labels, y = targets(train)
    crf = CRF(c1=0.1, c2=0.1, max_iterations=50, all_possible_transitions=True)
    crf.fit(x, [part.tolist() for part in np.split(np.array(labels)[y], np.cumsum([len(s) for s in x])[:-1])])
    found = {
        "crf": [[row[label] for label in labels] for s in new for row in crf.predict_marginals_single(s)]
    }
    vectorizer = DictVectorizer(dtype=np.float32)
    table = vectorizer.fit_transform(token for sentence in x for token in sentence)
    table.indices, table.indptr = table.indices.astype(np.int32), table.indptr.astype(np.int32)
    rows = vectorizer.transform(token for sentence in new for token in sentence)
    svm = LinearSVC(C=0.1, dual=True, tol=0.1, random_state=0).fit(table, y)
    found["svm"] = softmax(2.5 * svm.decision_function(rows), axis=1)
    found["lr"] = LogisticRegression(max_iter=100).fit(table, y).predict_proba(rows)
    tree = DecisionTreeClassifier(min_samples_leaf=2, max_features=0.1, random_state=0)
    found["dt"] = make_pipeline(SelectKBest(chi2, k=3000), tree).fit(table, y).predict_proba(rows)
    predictions = {
        name: dem.Prediction.from_confidences(text.sentences, labels, p) for name, p in found.items()
    }
    return {"pattern": dem.make_learner("pattern").fit(train).predict(text.sentences), **predictions}


def main() -> None:
    warnings.simplefilter("ignore")
    train, test = dem.load_corpus(sys.argv[1], "train"), dem.load_corpus(sys.argv[2], "test")
    folds = [members(rest, held) for rest, held in contiguous_folds(train, 3)]
    held_out = {name: dem.Prediction.concatenate([fold[name] for fold in folds]) for name in folds[0]}
    fitting, testing = (
        Judged(Panel.of(found, train.types, train.io), dem.Prediction.from_spans(corpus.sentences))
        for found, corpus in ((held_out, train), (members(train, test), test))
    )
    j48 = weka.classify(weka.J48, fitting.labelled(PaperDem().table), testing.labelled(PaperDem().table))
    print(f"J48's accuracy: {np.mean(j48.predicted == testing.gold):.4f}")


if __name__ == "__main__":
    main()
