import hashlib
import json
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dem
from dem.corpora.catalogue import CATALOGUE, WHOLE, Download
from dem.corpora.schemes import to_spans
from dem.corpora.splitting import MAX_SENTENCE, sentence_ends, with_sentence_breaks, with_whole_entities

FILE = "قال\tO\nزيد\tB-PERS\n\nفي\tO\nمكة\tB-LOC\n\nجاء\tO\nعمرو\tB-PERS\n".encode()


class Unsteady(SimpleHTTPRequestHandler):
    """Answers 503 once for each file named *.busy in its folder, and nothing if there is one named silent."""

    def do_GET(self):
        if busy := list(Path(self.directory).glob("*.busy")):
            busy[0].unlink()
            self.send_error(503)
        elif Path(self.directory, "silent").exists():
            self.rfile.read()  # until the client gives up
        else:
            super().do_GET()


@pytest.fixture
def own_data(tmp_path, monkeypatch):
    monkeypatch.setenv("DEM_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def published(tmp_path, monkeypatch, own_data):
    """The file that a loopback server offers as the catalogue's bedaya."""
    file = tmp_path / "site" / "book.tsv"
    file.parent.mkdir()
    file.write_bytes(FILE)
    monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Unsteady, directory=file.parent)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        splits = {WHOLE: [Download(file.name, hashlib.sha256(FILE).hexdigest())]}
        address = f"http://127.0.0.1:{server.server_port}/"
        monkeypatch.setitem(CATALOGUE, "bedaya", replace(CATALOGUE["bedaya"], address=address, splits=splits))
        yield file
        server.shutdown()


def test_a_corpus_is_downloaded_on_first_use_only(published, own_data, command):
    assert dem.load_corpus("bedaya").token_count == 6
    assert (own_data / "bedaya" / "book.tsv").read_bytes() == FILE
    published.unlink()
    output = command("corpora", "fetch", "bedaya").output
    assert "Majadly and Sagi" in output and "Terms:" in output


@pytest.mark.parametrize(
    "damage", [lambda file: file.write_bytes(FILE + b"x\tO\n"), lambda file: file.unlink()]
)
def test_a_wrong_or_missing_download_is_not_kept(published, own_data, command, damage):
    damage(published)
    assert "Could not download bedaya" in command("corpora", "fetch", "bedaya", fails=True).output
    assert not list(own_data.glob("bedaya/*"))


def test_a_download_outlasts_a_busy_server(published):
    for name in ("1.busy", "2.busy", "3.busy"):
        published.with_name(name).touch()
    assert dem.load_corpus("bedaya").token_count == 6


def test_a_download_gives_up_on_a_silent_server(published, monkeypatch):
    monkeypatch.setattr("dem.corpora.downloads.TIMEOUT", 0.05)
    published.with_name("silent").touch()
    with pytest.raises(dem.DemError, match=r"Could not download.*timed out"):
        dem.load_corpus("bedaya")


def test_a_changed_local_copy_is_refused_and_kept(published, own_data):
    dem.load_corpus("bedaya")
    (own_data / "bedaya" / "book.tsv").write_bytes(b"mine\tB-X\n")
    with pytest.raises(dem.DemError, match="checksum differs"):
        dem.load_corpus("bedaya")
    assert (own_data / "bedaya" / "book.tsv").read_bytes() == b"mine\tB-X\n"


def test_noor_stops_with_both_commands_until_it_is_added(own_data, command, tmp_path):
    output = command("run", "--train", "noor", "--test", "sample", "--seed", 4, fails=True).output
    assert "NoorCorp is not published" in output
    assert "dem corpora add noor FILE" in output
    assert "dem run --train caner --test sample --seed 4" in output
    (tmp_path / "noor.txt").write_bytes(FILE.replace(b"PERS", b"Person"))
    command("corpora", "add", "noor", "noor.txt", "--map", "Person=PERS")
    (tmp_path / "noor.txt").unlink()
    assert "Trained on noor" in command("run", "--train", "noor", "--test", "sample").output


def test_conll2003s_files_become_its_splits(own_data, command, tmp_path):
    for name, word in (("eng.train", "Paris"), ("eng.testa", "Rome"), ("eng.testb", "Oslo")):
        text = f"-DOCSTART- -X- O O\n\nin IN I-PP O\n{word} NNP I-NP I-LOC\n{word} NNP I-NP B-LOC\n"
        (tmp_path / name).write_text(text)
    command("corpora", "add", "conll2003", "eng.train", "eng.testa", "eng.testb")
    (sentence,) = dem.load_corpus("conll2003", "test")
    assert (sentence.tokens[1], sentence.pos, len(sentence.spans)) == ("Oslo", ("IN", "NNP", "NNP"), 2)
    assert "--force" in command("corpora", "add", "conll2003", "eng.train", fails=True).output


@pytest.mark.parametrize("name", ["caner", "../escape", "sample"])
def test_a_file_cannot_take_a_public_corpus_name_or_leave_the_folder(own_data, command, tmp_path, name):
    (tmp_path / "mine.tsv").write_bytes(FILE)
    command("corpora", "add", name, "mine.tsv", fails=True)
    assert not own_data.exists()


def test_show_gives_the_papers_table_2(data, command):
    shown = json.loads(command("corpora", "show", "bedaya", "--json").output)
    assert shown["tokens_by_class"] == {"LOC": 328, "ORG": 336, "PERS": 2840, "O": 17016}
    assert shown["tokens"] == 20520


@pytest.mark.parametrize(
    ("name", "sentences", "entities"),
    [
        ("wnut17:train", 3394, 1975),
        ("wnut17:dev", 1009, 836),
        ("wnut17:test", 1287, 1079),
        ("jnlpba:dev", 1739, 4551),
    ],
)
def test_published_counts(data, name, sentences, entities):
    corpus = dem.load_corpus(name)
    assert (len(corpus), corpus.entity_counts.total()) == (sentences, entities)


@pytest.mark.parametrize(("name", "tokens"), [("caner", 258_240), ("aner", 150_122)])
def test_arabic_corpora_have_the_three_classes(data, name, tokens):
    corpus = dem.load_corpus(name, "train")
    assert (corpus.token_count, corpus.types) == (tokens, ("LOC", "ORG", "PERS"))


def test_aner_is_whole_in_every_role_unless_a_split_is_named(data):
    sizes = [dem.load_corpus(name, "test").token_count for name in ("aner:train", "aner:test", "aner")]
    assert sizes == [125_114, 25_008, 150_122]


def test_slices_meet_at_a_sentence_end():
    first, rest, whole = (dem.load_corpus(f"sample:train{part}") for part in ("[:25%]", "[25%:]", ""))
    assert first.sentences + rest.sentences == whole.sentences
    assert first.token_count - len(first.sentences[-1]) < whole.token_count / 4 <= first.token_count
    assert dem.load_corpus("sample:train[:1]").sentences == whole.sentences[:1]


def test_sentences_end_at_punctuation_with_its_closing_marks():
    assert list(sentence_ends(["قال", "«", "نعم", "؟", "!", "»", "ثم", "ذهب", ".", "فمات"])) == [6, 9, 10]


TOKENS = st.lists(
    st.tuples(
        st.sampled_from(["w"] * 30 + [".", "،"]), st.sampled_from(["O", "B-X", "I-X", "I-X", "I-X", "I-Y"])
    ),
    min_size=1,
    max_size=40,
).map(lambda rows: rows * 5)


@given(TOKENS)
def test_test_text_is_split_blindly_and_training_text_never_inside_an_entity(rows):
    words, tags = zip(*rows, strict=True)
    text = dem.Sentence(words, to_spans(tags))
    blind = with_sentence_breaks(dem.Corpus("text", (text,)))
    unlabelled = with_sentence_breaks(dem.Corpus("text", (text.unlabelled(),)))
    assert [s.tokens for s in blind] == [s.tokens for s in unlabelled]
    assert max(map(len, blind)) <= MAX_SENTENCE
    training = with_whole_entities(blind)
    bounds = pairwise(dem.Prediction.from_spans(training.sentences).offsets)
    spans = [(a + at, b + at, t) for s, (at, _) in zip(training, bounds, strict=True) for a, b, t in s.spans]
    assert spans == list(text.spans)
    assert sum((s.tokens for s in training), ()) == words
