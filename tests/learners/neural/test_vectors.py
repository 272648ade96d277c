import gzip

import numpy as np
import pytest

from dem.corpora.errors import DemError
from dem.corpora.model import Corpus, Sentence, Span
from dem.learners.neural.vectors import read_vectors
from dem.learners.registry import make_learner


@pytest.mark.parametrize(
    "text",
    [
        "the 1 2\n. . . 3 4\nمكة 5 6e0\nthe 7 8\n",
        "4 2\nthe 1 2 \n. . . 3 4 \n  9 9 \nمكة 5 6 \n",
        "\ufeff3 2\r\nthe\t1\t2\r\n. . . 3 4\r\n\r\nمكة 5 6",
    ],
)
def test_formats(tmp_path, text):
    (tmp_path / "v").write_bytes(text.encode())
    words, table = read_vectors(tmp_path / "v", 10)
    assert (words, table.tolist()) == (["the", ". . .", "مكة"], [[1, 2], [3, 4], [5, 6]])
    assert read_vectors(tmp_path / "v", 1, {"مكة"})[0] == ["the", "مكة"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no vectors"),
        (b"a 1 2\nb 1\n", "line 2: a word and 2 numbers"),
        (b"a 1 2\nb 1 2 3\n", "line 2: a word and 2 numbers"),
        (b"a 1 2\nb nan 2\n", "line 2"),
        (b"words\nalone\n", "line 1"),
        (b"1 2\na \x00\x00\x80?\x00\x00\x00@\n", "line 2: this is not a word followed by numbers"),
        (gzip.compress(b"a 1 2\n", mtime=0), "unpacked"),
    ],
)
def test_bad_files(tmp_path, content, message):
    (tmp_path / "v").write_bytes(content)
    with pytest.raises(DemError, match=message):
        read_vectors(tmp_path / "v", 10)


def test_vectors_carry_unseen_words_and_stay_in_the_model(tmp_path):
    path = tmp_path / "v"
    path.write_text("paris 1 0 0\nمكه 1 .1 0\nrain 0 1 0\nsnow .1 1 0\nin 0 0 1\n", encoding="utf-8")
    corpus = Corpus("c", (Sentence(("in", "Paris"), (Span(1, 2, "LOC"),)), Sentence(("in", "rain"))) * 10)
    settings = {"vectors": str(path), "learning_rate": 0.02, "dropout": 0.0}
    state = make_learner("window", settings).fit(corpus).state()
    path.unlink()
    text = [Sentence(("in", word)) for word in ("مَكَّة", "بمكة", "Snow")]
    classes = make_learner("window", settings).restore(state).predict(text).classes
    assert np.array_equal(classes[1::2], [1, 1, 0])


def test_the_command_learns_the_same_vectors_twice_and_reads_no_markup(command, tmp_path):
    (tmp_path / "books").mkdir()
    book = "######OpenITI#\n#META# title\n#META#Header#End#\n" + "# سار إلى مَكَّة PageV01P001\n" * 50
    (tmp_path / "books" / "one").write_text(book, encoding="utf-8")
    (tmp_path / "books" / "two.txt").write_text("Rain fell. " * 50 + "once")
    for out in ("first.vec", "second.vec"):
        result = command("vectors", "books", "--out", out, "--size", 4, "--epochs", 2)
    assert "6 words, from 301 tokens" in result.output
    words, table = read_vectors(tmp_path / "first.vec", 100)
    assert (set(words), table.shape) == ({"سار", "الي", "مكه", "rain", "fell", "."}, (6, 4))
    assert (tmp_path / "first.vec").read_bytes() == (tmp_path / "second.vec").read_bytes()
    assert "--force" in command("vectors", "books", "--out", "first.vec", fails=True).output


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "too little text"),
        ("a.txt", b"\xe3\xdf", "--encoding"),
        ("a.pdf", b"a,O", "a PDF file"),
    ],
)
def test_the_command_refuses_what_it_cannot_learn_from(command, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    assert message in command("vectors", name, "--out", "out.vec", fails=True).output
    assert not (tmp_path / "out.vec").exists()
