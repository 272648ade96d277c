from itertools import combinations, pairwise

import pytest

import dem
from dem.corpora import chronicles, store
from dem.corpora.catalogue import CATALOGUE
from dem.corpora.tokenize import is_word

ENTRY = CATALOGUE["chronicles"]


def test_no_book_is_in_two_splits():
    books = {split: {download.file for download in files} for split, files in ENTRY.splits.items()}
    assert [len(files) for files in books.values()] == [66, 12, 12]
    assert not any(first & second for first, second in combinations(books.values(), 2))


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


def test_names_are_whole_words_and_do_not_overlap(data):
    for excerpt in chronicles.excerpts(
        [path for split in ENTRY.splits for path in store.fetch(ENTRY, split)]
    ):
        assert all(first.end <= second.start for first, second in pairwise(excerpt.entities))
        for name in excerpt.entities:
            assert name.text == name.text.strip() != ""
            assert not "\u0621" <= excerpt.text[name.end : name.end + 1] <= "\u063a"
