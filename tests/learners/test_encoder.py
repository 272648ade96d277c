from dataclasses import replace

import numpy as np
import pytest
from scipy.special import log_softmax

import dem
from dem.corpora.schemes import to_spans
from dem.corpora.tokenize import is_word
from dem.learners.encoder import head_training
from dem.learners.encoder.head import activations, new_head
from dem.learners.encoder.pretrained import shipped
from dem.learners.encoder.running import HeadRunner
from dem.learners.encoder.subwords import CLUES, WINDOW, Splitter
from dem.learners.scores import tally
from dem.training.options import Options
from tests.support.books import write


def test_it_conforms():
    dem.check_learner(dem.make_learner("encoder", {"epochs": 0.1}))


def test_it_finds_names_that_training_never_saw():
    train, test = dem.load_corpus("sample:train"), dem.load_corpus("sample:test")
    gold = dem.Prediction.from_spans(test.sentences)
    f1 = {
        name: tally(gold, dem.make_learner(name).fit(train).predict(test.sentences), "span").f1
        for name in ("encoder", "crf")
    }
    assert f1["encoder"] > f1["crf"] + 0.05


def test_the_heads_gradients_are_its_losses_slopes(monkeypatch):
    monkeypatch.setattr(head_training, "DROPOUT", 0.0)
    random = np.random.default_rng(0)
    head = {name: w + random.normal(0, 0.1, w.shape) for name, w in new_head(6, 5, 3, random).items()}
    states, clues = random.integers(-20, 20, (12, 6)), random.integers(0, 2, (12, CLUES))
    examples = head_training.Examples(states, clues, random.integers(0, 3, 12))
    found = head_training.gradients(head, examples, np.arange(12).reshape(2, 6), random)

    def loss(weights):
        scores, _, _ = activations(
            weights, states @ weights["projection"] / head_training.STEPS_A_UNIT, clues
        )
        return -log_softmax(scores, axis=1)[np.arange(12), examples.tags].mean()

    for name, weights in head.items():
        step = 1e-6 * random.normal(size=weights.shape)
        slope = loss(head | {name: weights + step}) - loss(head)
        assert slope == pytest.approx((found[name] * step).sum(), rel=1e-3), name


def test_the_head_in_8_bits_and_in_blocks_gives_the_scores_that_it_was_trained_to():
    random = np.random.default_rng(0)
    head = {
        name: values + random.normal(0, 0.05, values.shape).astype(np.float32)
        for name, values in new_head(4, 32, 3, random).items()
    }
    for count in (1, 2, 1300):
        projected = random.normal(size=(count, 32)).astype(np.float32)
        clues = random.integers(2, size=(count, CLUES)).astype(np.float32)
        trained, _, _ = activations(head, projected, clues)
        assert np.allclose(HeadRunner(head).scores(projected, clues), trained, atol=0.06)


def test_windows_cover_every_token_once_and_fit_the_encoder():
    sentences = [dem.Sentence(("قال", "(", "12", ")", "الأصطرلابيات") * n) for n in (0, 3, 90, 1, 20, 0)]
    text = Splitter(shipped().tokenizer).split(sentences)
    windows = text.windows()
    assert [token for window in windows for token in range(*window)] == list(range(5 * 114))
    assert max(map(text.length, windows)) <= WINDOW


def test_it_learns_a_new_type_from_a_sample():
    train = dem.load_corpus("sample:train")
    learner = dem.make_learner("encoder").fit(train.relabelled({"LOC": "O"}))
    found = learner.fit_further(train).predict(train.sentences)
    assert (
        tally(dem.Prediction.from_spans(train.sentences), found, "span").summary()["types"]["LOC"]["f1"] > 0.7
    )


def test_the_default_pool_has_it_for_arabic_only():
    assert "encoder" in Options().members("arabic")
    assert "encoder" not in Options(pool="classic").members("arabic")
    latin = dem.load_corpus("sample:train")
    latin = latin.with_sentences(
        replace(s, tokens=tuple(f"w{t.encode().hex()}" for t in s.tokens)) for s in latin
    )
    assert list(dem.train(latin, ensembles="vote").members) == ["pattern", "crf", "svm", "lr", "dt"]


def test_a_folder_that_holds_no_such_encoder_is_refused(tmp_path):
    with pytest.raises(dem.DemError, match=r"has no config\.json"):
        dem.train("sample", settings={"encoder": {"model": str(tmp_path)}})
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        write(tmp_path / name, '{"model_type": "bert"}')
    with pytest.raises(dem.DemError, match="The learner transformer"):
        dem.train("sample", settings={"encoder": {"model": str(tmp_path)}})


def test_a_corpus_without_punctuation_gives_no_names_that_hold_any():
    def plain(sentence):
        tags = dem.Prediction.from_spans([sentence]).sentence_tags()[0]
        kept = [(token, tag) for token, tag in zip(sentence.tokens, tags, strict=True) if is_word(token)]
        return dem.Sentence(tuple(token for token, _ in kept), to_spans([tag for _, tag in kept]))

    train = dem.load_corpus("sample:train")
    learner = dem.make_learner("encoder").fit(train.with_sentences(map(plain, train)))
    found = learner.predict([dem.Sentence(("عن", "أحمد", "بن", "،", "يوسف", ".")), dem.Sentence(("...",))])
    assert found.sentence_tags() == [["O", "B-PERS", "I-PERS", "O", "B-PERS", "O"], ["O"]]
