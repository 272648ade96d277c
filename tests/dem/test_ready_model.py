"""The model `arabic`, as it ships."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

import dem
from dem.corpora.model import join
from dem.learners.encoder.pretrained import SHIPPED
from dem.learners.scores import tally
from dem.models.model import READY
from tests.support.books import write


@pytest.fixture(scope="module")
def arabic():
    return dem.load("arabic")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("ولد ببغداد ثم رحل إلى حلب والقاهرة ونيسابور", "ببغداد LOC, حلب LOC, والقاهرة LOC, ونيسابور LOC"),
        ("ثم مات صلاح الدين", "صلاح الدين PERS"),
        ("فولى عمر سعيد بن عامر", "عمر PERS, سعيد بن عامر PERS"),
        ("وقدم أبو عبيدة [3] بن الجراح الشام في قريش", "أبو عبيدة [3] بن الجراح PERS, الشام LOC, قريش ORG"),
        ("فرماهم بالحجارة وطلبوا الصلح والأمان", ""),
        ("فأحرقوا الدبابة وهدموا الباشورة", ""),
        ("ثم سافر مدحت باشا إلى لندن وباريس", "مدحت باشا PERS, لندن LOC, وباريس LOC"),
        ("وحدث عنه أبو بكر وعثمان ابنا أبي شيبة", "أبو بكر PERS, وعثمان PERS, أبي شيبة PERS"),
    ],
)
def test_it_finds_names(arabic, text, names):
    assert ", ".join(f"{name.text} {name.label}" for name in arabic.tag(text)) == names


def test_it_needs_no_torch_no_data_and_no_cache(tmp_path):
    code = "import sys, dem; print(dem.load('arabic').tag('نزل بدمشق')[0].label, 'torch' in sys.modules)"
    folders = {"DEM_DATA": str(tmp_path / "data"), "DEM_CACHE": str(tmp_path / "cache")}
    assert subprocess.check_output([sys.executable, "-c", code], env=os.environ | folders).split() == [
        b"LOC",
        b"False",
    ]
    assert not list(tmp_path.iterdir())


def test_it_was_trained_on_todays_chronicles_alone_and_is_small(arabic, data):
    trained_on = {corpus["name"]: corpus["sha256"] for corpus in arabic.info["data"]["train"]}
    names = [f"chronicles:{split}" for split in ("train", "hard-train", "late-train", "adab-train")]
    dev = join([dem.load_corpus(f"chronicles:{split}") for split in ("dev", "late-dev", "adab-dev")])
    assert trained_on == {name: replace(dem.load_corpus(name), development=dev).checksum for name in names}
    assert sum(file.stat().st_size for file in [READY["arabic"], *SHIPPED.iterdir()]) < 25_000_000


def test_it_scores_well_on_the_development_books(arabic, data):
    text = dem.load_corpus("chronicles:dev").sentences
    assert tally(dem.Prediction.from_spans(text), arabic.predict(text), "span").f1 > 0.88


def test_the_commands_take_its_name_even_beside_a_folder_of_that_name(command, tmp_path):
    write(tmp_path / "arabic" / "book.txt", "ثم نزل خالد بن الوليد بدمشق")
    [paragraph] = map(json.loads, command("tag", "arabic", "arabic").stdout.splitlines())
    assert [name["label"] for name in paragraph["entities"]] == ["PERS", "LOC"]
    assert "Path: stack." in command("explain", "arabic", "نزل بدمشق", "--ensemble", "dem").stdout
    assert "بدمشق" in command("suggest", "arabic", "arabic/book.txt").stdout


def test_adapting_learns_the_sample_and_leaves_the_rest(arabic, command, data):
    command("train", "--model", "arabic", "--adapt", "chronicles:dev[:2000]", "--out", "better.dem")
    better = dem.load("better.dem")

    def gain(part):
        text = dem.load_corpus(f"chronicles:dev{part}").sentences
        gold = dem.Prediction.from_spans(text)
        return tally(gold, better.predict(text), "span").f1 - tally(gold, arabic.predict(text), "span").f1

    assert gain("[:2000]") > 0.01 and gain("[50%:]") > -0.01
    assert better.tag("فرماهم بالحجارة وطلبوا الصلح والأمان") == []


def test_a_new_type_is_refused_when_adapting_a_model(command, tmp_path):
    write(tmp_path / "books.tsv", "قرأ\tO\nالموطأ\tB-BOOK\n")
    refusal = command("train", "--model", "arabic", "--adapt", "books.tsv", "--out", "x.dem", fails=True)
    assert "has the type BOOK" in refusal.output


def test_on_a_long_text_the_encoder_skips_sentences_and_little_is_lost(arabic, data, monkeypatch):
    sentences = dem.load_corpus("chronicles:dev[:20%]").sentences
    text = "\n\n".join(" ".join(sentence.tokens) for sentence in sentences)
    whole = {name[:3] for name in replace(arabic, skipping=None).tag(text)}
    encoder, read = arabic.members["encoder"].learner, []
    predict = encoder.predict

    def counted(given, student=None):
        read.extend([] if student else given)
        return predict(given, student)

    monkeypatch.setattr(encoder, "predict", counted)
    quick = {name[:3] for name in arabic.tag(text)}
    assert len(read) < 0.6 * len(sentences) and len(quick & whole) > 0.95 * len(whole)


def test_the_more_loss_is_allowed_the_more_is_skipped():
    options = {"learners": "svm,encoder", "ensembles": "tuned-mean"}
    little, much = (dem.train("sample", skip_loss=loss, **options).skipping for loss in (0.01, 50))
    assert (much.scout, much.costly, much.least_doubt) == ("svm", ["encoder"], 0.5)
    assert 0 < little.least_doubt < much.least_doubt
    with pytest.raises(dem.DemError, match="needs both"):
        dem.train("sample", pool="classic", skip_loss=1)


def test_a_neural_student_learns_from_unlabelled_text_and_is_saved(tmp_path):
    sentences = dem.load_corpus("sample:train").sentences
    text = "\n\n".join(" ".join(sentence.tokens) for sentence in sentences * 12)
    options = {"learners": "svm,encoder", "ensembles": "tuned-mean", "skip_loss": 50}
    book = write(tmp_path / "book.txt", text)
    model = dem.train("sample", dev="sample:test", unlabelled=book, **options)
    teacher, skipping = model.members["encoder"].learner, model.skipping
    assert (skipping.scout, skipping.costly) == ("encoder", ["svm", "encoder"])
    taught, learned = teacher.predict(sentences), teacher.predict(sentences, skipping.student)
    assert (taught.tags == learned.tags)[taught.tags > 0].mean() > 0.9
    model.save(tmp_path / "model.dem")
    assert dem.load(tmp_path / "model.dem").tag(text) == model.tag(text)

    with pytest.raises(dem.DemError, match="dev to measure"):
        dem.train("sample", unlabelled=book, **options)
    with pytest.raises(dem.DemError, match="no words to learn from"):
        dem.train("sample", dev="sample:test", unlabelled=write(tmp_path / "empty.txt", "\n"), **options)
    with pytest.raises(dem.DemError, match="needs the learner encoder"):
        dem.train("sample", dev="sample:test", unlabelled=book, pool="classic", skip_loss=1)


@pytest.mark.parametrize("kind", ["arabic", "spans", "io"])
def test_texts_that_are_tagged_together_get_the_names_that_each_gets_alone(arabic, kind):
    model = arabic.using("dem-plus")
    if kind != "arabic":
        corpus = replace(dem.load_corpus("sample:train"), io=kind == "io")
        model = dem.train(corpus, pool="classic", ensembles="dem-plus")
    words = [
        token for sentence in dem.load_corpus("sample:test") for token in sentence.tokens if token != "."
    ]
    texts = [" ".join(words[start : start + size]) for size in (0, 3, 20, 130) for start in range(0, 200, 17)]
    texts.insert(20, " ".join(words * 4))
    together, alone = model.tag(texts), [model.tag(text) for text in texts]
    assert [[name[:4] for name in own] for own in together] == [[name[:4] for name in own] for own in alone]
    confidences = [[name.confidence for own in found for name in own] for found in (together, alone)]
    assert len(confidences[0]) > 100 and confidences[0] == pytest.approx(confidences[1], abs=2e-4)
