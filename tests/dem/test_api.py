"""The calls that a Python user tries first."""

import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB

import dem

TEXT = "نزل خالد بن الوليد بدمشق"


@dataclass
class Guesses(dem.Learner):
    sure: float = 0.9
    seed: int = 0

    def fit(self, corpus):
        self.words_ = sorted({s.tokens[span.start] for s in corpus for span in s.spans})
        return self

    def predict(self, sentences):
        shares = [self.sure if t in self.words_ else 1 - self.sure for s in sentences for t in s.tokens]
        return dem.Prediction.from_confidences(sentences, ["PERS", "O"], [[p, 1 - p] for p in shares])


@dataclass
class Longer(dem.Predictor):
    than: int = 5
    level = "sentence"

    def measure(self, prediction):
        return prediction.lengths > self.than


@dataclass
class Follows(dem.Combiner):
    member: int = 0

    def fit(self, panel, gold):
        return self

    def probabilities(self, panel):
        return np.eye(len(panel.labels))[panel.votes[:, self.member]]


def run(**options):
    return dem.run("sample", "sample", **{"learners": "svm,dt", "ensembles": "vote", **options})


@pytest.mark.parametrize(
    ("learners", "names"),
    [
        (Guesses, ["Guesses"]),
        (Guesses(0.8), ["Guesses"]),
        (["svm", Guesses, dem.make_learner("dt")], ["svm", "Guesses", "dt"]),
        ({"a": Guesses(0.8), "b": Guesses, "c": "svm"}, ["a", "b", "c"]),
    ],
)
def test_learners_are_names_classes_instances_or_a_dict(learners, names):
    assert run(learners=learners).named("learner") == names


def test_settings_and_the_seed_reach_instances_without_changing_them():
    first, second = Guesses(), Guesses(0.6, seed=7)
    found = run(learners={"a": first, "b": second}, settings={"a": {"sure": 0.7}}, seed=3)
    assert found.systems["a"].settings == {"sure": 0.7, "seed": 3}
    assert found.systems["b"].settings == {"sure": 0.6, "seed": 7}
    assert found.systems["a"].prediction.confidences.max() == pytest.approx(0.7)
    assert first == Guesses()


def test_two_variants_of_an_ensemble_are_run_saved_and_ablated(tmp_path):
    settings = {"bare": {"predictors": []}}
    found = run(ensembles="dem-paper,bare=dem-paper", settings=settings, out=tmp_path / "run")
    assert "MCT" in found.systems["dem-paper"].settings["predictors"]
    assert found.systems["bare"].settings["predictors"] == []
    model = dem.open_run(tmp_path / "run").model
    assert (
        model.using("bare").predict(found.test.sentences).spans() == found.systems["bare"].prediction.spans()
    )
    assert "svm" in set(dem.compare(tmp_path / "run", ensemble="bare")["ablation"]["without"])


def test_combiners_and_predictors_are_classes_instances_or_a_dict(tmp_path):
    found = run(
        learners=["svm", Guesses],
        ensembles={"first": Follows, "second": Follows(1), "tree": "dem"},
        predictors={"long": Longer(20), "short": Longer},
        out=tmp_path / "run",
    )
    assert found.scores["first"]["token"] == found.scores["svm"]["token"]
    assert found.scores["second"]["token"] == found.scores["Guesses"]["token"]
    with pytest.raises(dem.DemError, match=r"plugins=\[Guesses\]"):
        dem.load(tmp_path / "run")
    model = dem.load(tmp_path / "run", plugins=[Guesses, Longer, Follows])
    assert [(p.name, p.than) for p in model.ensembles["tree"].combiner.predictors] == [
        ("long", 20),
        ("short", 5),
    ]
    for name in model.ensembles:
        assert model.using(name).tag(TEXT) == found.model.using(name).tag(TEXT)


def test_no_predictors_means_none():
    assert run(ensembles="dem", predictors=[]).systems["dem"].settings["predictors"] == []


@pytest.mark.parametrize(
    "classifier", [LogisticRegression, RidgeClassifier(), GaussianNB(), dem.C45Classifier()]
)
def test_any_classifier_is_a_learner(classifier):
    found = run(learners={"mine": classifier})
    assert found.scores["mine"]["token"]["f1"] > 0.3
    assert found.model.tag(TEXT)


def test_a_classifier_takes_settings_and_the_seed_but_cannot_be_saved(tmp_path):
    settings = {"RandomForestClassifier": {"n_estimators": 3}}
    model = dem.train(
        "sample", learners=RandomForestClassifier(), ensembles="vote", settings=settings, seed=4
    )
    forest = model.members["RandomForestClassifier"].learner.fitted_
    assert (len(forest.estimators_), forest.random_state) == (3, 4)
    with pytest.raises(dem.DemError, match="plain data"):
        model.save(tmp_path / "model.dem")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learners": [3]}, "not a learner"),
        ({"learners": [Follows]}, "not a learner"),
        ({"learners": [LinearRegression()]}, "not a learner"),
        ({"learners": [dem.Learner]}, "must define fit and predict"),
        ({"learners": [Guesses(), Guesses(0.5)]}, "is taken"),
        ({"learners": {"a b": Guesses}}, "can't name"),
        ({"learners": LogisticRegression(C=-1)}, "could not be fitted"),
        ({"ensembles": [Guesses]}, "not an ensemble"),
        ({"ensembles": "dem", "predictors": [len]}, "not a predictor"),
        ({"settings": {"svm": 3}}, "settings"),
        ({"settings": {"svm": {"c": "1"}}}, "svm.c"),
        ({"folds": "3"}, "folds"),
        ({"seed": -1}, "seed"),
        ({"jobs": 0}, "jobs"),
        ({"dev": 5}, "A corpus is"),
    ],
)
def test_what_cannot_work_is_a_dem_error(options, message):
    with pytest.raises(dem.DemError, match=message):
        run(**options)


def test_a_keyword_that_a_function_lacks_is_refused():
    with pytest.raises(TypeError, match="pool"):
        dem.combine("sample", ["a", "b"], pool="nonsense")


def test_tagging_explaining_and_scoring():
    found = run(ensembles="dem")
    names = found.model.tag(TEXT)
    assert names and found.model.tag([TEXT, "", TEXT]) == [names, [], names]
    with pytest.raises(dem.DemError, match="must be a str"):
        found.model.tag(TEXT.encode())
    assert [one.entity for one in dem.explain(found.model, TEXT)] == names
    spans = found.systems["dem"].prediction.spans()
    predicted = found.test.with_sentences(map(dem.Sentence, (s.tokens for s in found.test), spans))
    assert dem.score("sample:test", predicted)["span"] == found.scores["dem"]["span"]


def test_loading_a_model_imports_neither_the_bench_nor_the_report(tmp_path):
    run(ensembles="default").model.save(tmp_path / "model.dem")
    code = f"import sys, dem; dem.load(sys.argv[1]).tag({TEXT!r}); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, tmp_path / "model.dem"], text=True).split()
    assert not {"dem.experiments", "dem.training", "jinja2", "sklearn"} & {*modules}
