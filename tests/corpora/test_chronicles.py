from itertools import combinations, pairwise

import pytest

import dem
from dem.corpora import chronicles, store
from dem.corpora.catalogue import CATALOGUE
from dem.corpora.tokenize import is_word

ENTRY = CATALOGUE["chronicles"]


def test_no_book_is_in_two_splits_but_those_of_the_hard_passages():
    books = {split: {download.file for download in files} for split, files in ENTRY.splits.items()}
    assert books.pop("hard-train") == books["train"]
    assert [len(files) for files in books.values()] == [66, 12, 12, 9, 2, 5, 4, 1, 3]
    assert not any(first & second for first, second in combinations(books.values(), 2))


def test_its_name_alone_means_the_three_splits_of_history_and_needs_no_other_books(
    data, tmp_path, monkeypatch
):
    (tmp_path / "chronicles").symlink_to(data / "chronicles")
    monkeypatch.setenv("DEM_DATA", str(tmp_path))
    assert store.is_on_disk("chronicles") and not store.is_on_disk("chronicles", "late-dev")
    assert store.main_splits("chronicles") == ["train", "dev", "test"]


@pytest.mark.parametrize("split", ["dev", "test"])
def test_each_book_gives_its_own_lines_and_each_split_enough_words(data, split):
    corpus = dem.load_corpus(f"chronicles:{split}")
    assert sum(is_word(token) for sentence in corpus for token in sentence.tokens) > 20_000
    assert corpus.types == ("LOC", "ORG", "PERS") and not corpus.io
    by_book = {sentence.source: sentence for sentence in corpus}
    assert len(by_book) == 12
    for book, sentence in by_book.items():
        lines = (data / "chronicles" / book).read_bytes().decode().split("\n")
        assert sentence.tokens[0] in lines[sentence.lines[0] - 1]


@pytest.mark.parametrize(
    ("split", "count"),
    list(zip(ENTRY.splits, [77_939, 4502, 2673, 2024, 4629, 489, 1718, 1680, 64, 1006], strict=True)),
)
def test_a_split_has_its_own_names_which_are_whole_words_and_do_not_overlap(data, split, count):
    excerpts = list(chronicles.excerpts(store.fetch(ENTRY, split), split))
    assert sum(len(excerpt.entities) for excerpt in excerpts) == count
    for excerpt in excerpts:
        assert all(first.end <= second.start for first, second in pairwise(excerpt.entities))
        for name in excerpt.entities:
            assert name.text == name.text.strip() != ""
            assert not "\u0621" <= excerpt.text[name.end : name.end + 1] <= "\u063a"
