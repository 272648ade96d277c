import random

import numpy as np
import pytest

import dem
from tests.support.books import content, write
from tests.support.tags import tagger_file

QUICK = ["--ensembles", "c45,vote,mean"]


@pytest.fixture
def taggers(tmp_path):
    """For a split of the sample: one knows only people, and the other only the rest, by names of its own."""

    def make(split):
        corpus = dem.load_corpus(f"sample:{split}")
        return [
            tagger_file(
                tmp_path / split / "people.tsv", corpus, lambda t: f"{t if 'PERS' in t else 'O'}\t0.9"
            ),
            tagger_file(
                tmp_path / split / "rest.tsv",
                corpus,
                lambda t: "O" if "PERS" in t else t.replace("LOC", "GPE"),
            ),
        ]

    return make


def test_ensembles_are_fitted_scored_saved_and_applied(command, taggers, tmp_path):
    said = command("combine", "--gold", "sample:train", *taggers("train"), "--out", "run", *QUICK).stdout
    assert "5-fold cross-validation" in said and "rest has GPE" in said
    run = dem.open_run("run")
    assert list(run.systems) == ["people", "rest", "vote", "mean", "c45", "oracle"]
    assert run.scores["c45"]["span"]["f1"] == 1 > run.scores["vote"]["span"]["f1"]
    command("compare", "run")
    command("correlate", "run")
    command("combine", "--apply", "run", *reversed(taggers("test")), "--out", "new.conll")
    assert content(dem.load_corpus("new.conll")) == content(dem.load_corpus("sample:test"))
    people, rest = taggers("test")
    for files, message in [
        ([people], "combines 2 taggers"),
        ([f"people={rest}", f"rest={people}"], "people had confidences"),
        ([rest, f"other={people}"], "in the order people, rest"),
        ([people, taggers("train")[1]], "The tokens differ"),
    ]:
        assert message in command("combine", "--apply", "run", *files, fails=True).output


def test_no_ensemble_is_scored_on_what_it_was_fitted_on(tmp_path):
    """Each fold has a type of its own, which an honest tree can't have learned."""
    rows = {"gold": "B-{}", "a": "B-Z{}", "b": "O"}
    for name, tag in rows.items():
        write(tmp_path / name, "".join(f"x {tag.format(t)}\ny O\n\n" * 20 for t in ("AAA", "BBB")))
    mapping = {"ZAAA": "ZAAA", "ZBBB": "ZBBB"}
    run = dem.combine(
        tmp_path / "gold", [tmp_path / "a", tmp_path / "b"], ensembles="c45", folds=2, mapping=mapping
    )
    assert run.scores["c45"]["span"]["f1"] == 0 and run.held_out is None
    assert run.combination.apply([tmp_path / "a", tmp_path / "b"]).entity_counts == {"AAA": 20, "BBB": 20}


def test_confidences_in_each_form(tmp_path):
    texts = {
        "gold": "x\tB-PER\n\ny\tO\n",
        "one.csv": "Token;Score;Label\nx;0,8;B-PER\n\ny;60%;O\n",
        "all.tsv": "token\ttag\tO\tb-per\tB-MISC\nx\tB-PER\t0.1\t0.7\t0.2\n\ny\tO\t0.9\t0.1\t0\n",
    }
    gold, *files = (write(tmp_path / name, text) for name, text in texts.items())
    members = dem.combine(gold, files, ensembles="mean", mapping={"MISC": "O"}).panel.members
    assert np.allclose(members["one"].confidences, [[0.1, 0.8, 0.1], [0.6, 0.2, 0.2]])
    assert np.allclose(members["all"].confidences, [[0.3, 0.7, 0], [0.9, 0.1, 0]])
    write(files[0], "x,B-PER,0.8\n\ny,O,-3.2\n")
    with pytest.raises(dem.DemError, match=r"one\.csv, line 3: '-3\.2' is not a confidence"):
        dem.combine(gold, files)


def test_holds_for_members_and_nothing_is_written(command, taggers, tmp_path):
    people, _ = taggers("train")
    said = command(
        "combine", "--gold", "sample:train", people, taggers("test")[1], "--out", "run", fails=True
    ).output
    assert "rest.tsv, line" in said and not (tmp_path / "run").exists()
    assert "two taggers or more" in command("combine", "--gold", "sample:train", people, fails=True).output


def test_the_default_ensembles_run_on_files_of_one_name(tmp_path):
    corpus, draw = dem.load_corpus("sample:test"), random.Random(0)
    files = [
        tagger_file(tmp_path / n / "out.tsv", corpus, lambda t: t if draw.random() < 0.9 else "O")
        for n in "abc"
    ]
    run = dem.combine("sample:test", files, folds=2)
    assert run.named("learner") == ["a", "b", "c"] and {"dem", "vote"} <= run.systems.keys()
    assert run.scores["vote"]["span"]["f1"] > run.scores[run.best("learner")]["span"]["f1"]


def test_voting_beats_the_best_wnut_submission(data):
    files = [
        file for file in sorted((data / "wnut17" / "submissions").iterdir()) if "mic-cis" not in file.name
    ]
    run = dem.combine("wnut17:test", files, ensembles="weighted-vote")
    assert run.scores["weighted-vote"]["span"]["f1"] > run.scores["uh_ritual"]["span"]["f1"] + 0.02
