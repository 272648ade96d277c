"""What `dem` and `dem-plus` add to the paper's method, and adapting to a new text."""

from itertools import count
from pathlib import Path

import numpy as np
import pytest

import dem
from dem.combiners.evidence import telling_rows
from dem.combiners.registry import make_combiner
from dem.inputs import load_inputs
from dem.lineup import line_up
from dem.options import Member, Options
from dem.suggesting import most_informative
from experiments.folds import contiguous_folds, sharing_few_names
from experiments.panel import Panel
from experiments.scores import tally
from learners.tagset import without_orphans
from predictors import context
from tests.test_scores import prediction


def one_sure_member_a_token(seed, tokens=3000):
    """Two members. For each token one of them is sure and right, and the other guesses."""
    random = np.random.default_rng(seed)
    offsets, gold = np.arange(0, tokens + 1, 10), random.integers(3, size=tokens)
    knows, members = random.integers(2, size=tokens), {}
    for index, name in enumerate("ab"):
        sure = np.where(knows == index, 0.9, 0.4)[:, None]
        said = np.eye(3)[np.where(knows == index, gold, random.integers(3, size=tokens))]
        members[name] = dem.Prediction.from_confidences(
            offsets, ["O", "X", "Y"], said * sure + (1 - said) * (1 - sure) / 2
        )
    return Panel.of(members, (), io=True), gold


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [("c45", 0, 0.8), ("dem-paper", 0.98, 1), ("dem", 0.98, 1), ("dem-plus", 0.98, 1)],
)
def test_dynamic_combiners_learn_whom_to_trust_when(name, low, high):
    panel, gold = one_sure_member_a_token(1)
    combiner = make_combiner(name).fit(*one_sure_member_a_token(0))
    assert low <= np.mean(combiner.predict(panel).classes == gold) <= high


def test_dem_follows_its_best_member_where_no_tree_holds_up():
    panel, gold = one_sure_member_a_token(0, tokens=60)
    right = dem.Prediction.from_tags(panel.types, 2 * gold, panel.offsets)
    panel = Panel.of({**panel.members, "right": right}, (), io=True)
    combiner = make_combiner("dem", {"min_cases": 100}).fit(panel, gold)
    assert combiner.describe().startswith("right = O")
    assert tally(right, combiner.predict(panel), "token").f1 == 1


@pytest.mark.parametrize("name", ["dem", "dem-plus"])
def test_a_lower_weight_of_o_finds_more(name):
    panel, gold = one_sure_member_a_token(0)
    found = [
        np.count_nonzero(
            make_combiner(name, {"o_weight": weight}).fit(panel.only("a"), gold).predict(panel.only("a")).tags
        )
        for weight in (0.3, 3)
    ]
    assert found[0] > 1.1 * found[1]


def test_thinned_rows_keep_each_labels_weight():
    gold = np.array([0] * 95 + [1] * 4 + [2])
    panel = Panel.of({"a": dem.Prediction.from_tags(("X", "Y"), 2 * gold, np.array([0, 100]))}, (), io=True)
    rows, weights = telling_rows(panel, gold)
    assert len(rows) == 12 and np.bincount(gold[rows], weights).tolist() == [95, 4, 1]


def test_whole_spans_drop_an_entity_that_never_began():
    tags, offsets = np.array([2, 2, 1, 2, 4, 1, 2, 0]), np.array([0, 6, 8])
    assert without_orphans(tags, offsets).tolist() == [0, 0, 1, 2, 0, 1, 0, 0]


def test_context_predictors():
    text = [dem.Sentence(("علي", "بن", "زيد")), dem.Sentence(("عَلِي", "قال", "علي"))]
    sure = np.array([0.9, 0.6, 0.8, 0.3, 0.1, 0.0])
    member = dem.Prediction.from_confidences(text, ["O", "PERS"], np.column_stack([1 - sure, sure]))
    pool = Panel.of({"a": member}, (), io=True, text=text).pool
    assert context.span(member) == pytest.approx([0.6, 0.6, 0.6, 0.7, 0.9, 1])
    assert context.entity(pool) == pytest.approx(sure)
    assert context.elsewhere(pool, "PERS") == pytest.approx([0.15, 0.6, 0.8, 0.45, 0.1, 0.6])
    assert context.neighbour(pool, "I-PERS", -1) == pytest.approx([0, 0.9, 0.6, 0, 0.3, 0.1])
    assert context.neighbour(pool, "I-PERS", 1) == pytest.approx([0.6, 0.8, 0, 0.1, 0, 0])


def test_confidence_in_a_bare_type_is_in_the_tag_that_was_given():
    found = dem.Prediction.from_confidences([dem.Sentence(("a", "b"))], ["O", "X"], [[0.2, 0.8], [0.3, 0.7]])
    assert found.sentence_tags() == prediction("X X").sentence_tags()
    assert found.confidences[[0, 1], found.tags] == pytest.approx([0.8, 0.7])


@pytest.mark.parametrize("adapt", [None, "sample:test[:50%]"])
def test_no_member_tags_held_out_text_that_it_trained_on(adapt):
    inputs = load_inputs(
        ["sample:train[:50%]", "sample:train[50%:]"], "sample:test[50%:]", Options(adapt=adapt)
    )
    lineup = line_up({"svm": Member("svm", dem.make_learner("svm"), one_a_corpus=True)}, inputs, 3)
    assert len(lineup.seats) == (4 if adapt else 3)
    for seat in lineup.seats.values():
        jobs = [*seat.folds, seat.final]
        assert (
            sum((job.text.sentences for job in jobs), ()) == lineup.held_out.sentences + inputs.test.sentences
        )
        assert not any({*job.train} & {*job.text} for job in jobs)
    assert [seat.final.train.checksum for seat in lineup.seats.values()][1:3] == [
        p.checksum for p in inputs.parts
    ]


def test_folds_that_repeat_their_names_also_get_members_that_saw_fewer(tmp_path):
    serial = count()

    def sentence(name):
        return dem.Sentence(
            ("and", "then", "said", "the", "wise", f"n{name}", "to", "us", str(next(serial)), "."),
            (dem.Span(5, 6, "X"),),
        )

    repeating = dem.Corpus("repeating", tuple(sentence(n % 2100) for n in range(6300)))
    rest, fold = contiguous_folds(repeating, 3)[0]
    assert len(sharing_few_names(rest, fold)) == len(rest) // 4
    fresh = dem.Corpus("fresh", tuple(map(sentence, range(5000, 5100))))
    assert sharing_few_names(rest, fresh) is rest
    dem.run(repeating, fresh, learners="gazetteer", ensembles="dem,c45", jobs=1, out=tmp_path / "out")
    held_out = dem.open_run(tmp_path / "out").held_out
    assert held_out.fitting(make_combiner("dem").shifted) is held_out.shifted is not None
    assert held_out.fitting(make_combiner("c45").shifted) is held_out.panel


def test_adapting_learns_the_new_texts_conventions_and_types(command):
    lines = [
        f"{token}\t{'B-LINK' if token == 'بن' else tag}\n" if token else "\n"
        for sentence in dem.load_corpus("sample:test")
        for token, tag in zip([*sentence.tokens, ""], [*prediction_tags(sentence), ""], strict=True)
    ]
    Path("book.tsv").write_text("".join(lines), encoding="utf-8")
    command(
        "run", "--train", "sample", "--adapt", "book.tsv[:60%]", "--test", "book.tsv[60%:]", "--out", "out"
    )
    run, model = dem.open_run("out"), dem.load("out")
    assert run.scores["svm"]["token"]["types"]["LINK"]["f1"] == 0
    assert run.scores["dem-plus"]["token"]["types"]["LINK"]["f1"] > 0.9
    assert np.array_equal(model.predict(run.test.sentences).tags, run.systems["dem-plus"].prediction.tags)


def prediction_tags(sentence):
    return dem.Prediction.from_spans([sentence]).sentence_tags()[0]


@pytest.mark.parametrize("adapt", ["sample:test[:50%]", "sample:train[:50%]"])
def test_a_sample_from_the_test_or_training_text_is_refused(adapt):
    with pytest.raises(dem.DemError, match="largely the same text"):
        dem.run("sample", "sample", adapt=adapt)


def test_suggestions_go_for_doubt_and_then_for_something_new():
    sentences = [["a", "x"], ["a", "y"], ["a", "x"], ["b", "z"], ["c", "d"], []]
    doubt = np.array([0.5, 0, 0.49, 0, 0.5, 0, 0.6, 0, 0, 0])
    assert list(most_informative(sentences, doubt)) == [0, 3, 1, 4]


@pytest.mark.parametrize("out", ["todo.jsonl", "todo.xlsx", "todo.conll"])
def test_suggestions_are_the_books_own_sentences_and_can_be_adapted_to(command, out):
    book = "\n\n".join("  ".join(sentence.tokens) for sentence in dem.load_corpus("sample:test"))
    Path("book.txt").write_text(book, encoding="utf-8")
    command("train", "--train", "sample", "--out", "m.dem")
    command("suggest", "m.dem", "book.txt", "--sentences", 12, "--out", out)
    chosen = dem.load_corpus(out)
    assert len(chosen) == 12 and {s.tokens for s in chosen} < {
        s.tokens for s in dem.load_corpus("sample:test")
    }
    assert [tuple(p.text.split()) for p in dem.suggest(dem.load("m.dem"), book, 12)] == [
        s.tokens for s in chosen
    ]
    command("train", "--train", "sample", "--adapt", out, "--out", "adapted.dem")
    assert "svm@adapt" in dem.load("adapted.dem").members


def test_entity_confidences_are_calibrated_on_like_text(data):
    run = dem.run("jnlpba:dev[:50%]", "jnlpba:dev[50%:]", learners="svm,dt", ensembles="dem", jobs=1)
    found = run.systems["dem"].prediction
    confidences = run.model.ensemble.calibration.confidences(run.panel, found)
    right = np.array(
        [span in s.spans for s, spans in zip(run.test, found.spans(), strict=True) for span in spans]
    )
    for half in (confidences < np.median(confidences), confidences >= np.median(confidences)):
        assert confidences[half].mean() == pytest.approx(right[half].mean(), abs=0.08)
