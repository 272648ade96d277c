import os

import pytest

from dem.corpora.loading import load_corpus
from dem.corpora.model import Corpus, Sentence, Span

try:
    import torch
except ImportError:
    collect_ignore_glob = ["test_*.py"]
else:
    torch.set_num_threads(1)  # the tests' processes already fill the cores


@pytest.fixture(scope="session")
def tiny():
    """Touching entities of one type, entities at both ends of a sentence, and a sentence with none."""

    def sentence(text, *spans):
        return Sentence(tuple(text.split()), tuple(Span(*span) for span in spans))

    sentences = (
        sentence("Michelle Harper lived in New York", (0, 2, "person"), (4, 6, "place")),
        sentence("she sent Tom Ann a letter from Paris", (2, 3, "person"), (3, 4, "person"), (7, 8, "place")),
        sentence("nothing happened"),
        sentence("the Bay of Naples is far", (1, 4, "place")),
        sentence("Tom", (0, 1, "person")),
    )
    return Corpus("tiny", sentences * 2)


@pytest.fixture(scope="session")
def make_transformer(tmp_path_factory, tiny):
    """Builds a folder with a small BERT that has random weights and takes 64 positions."""
    import transformers

    def make(kind="BertModel", seed=0, family="Bert", **config):
        folder = tmp_path_factory.mktemp("bert")
        words = {token for sentence in (*tiny, *load_corpus("sample:train")) for token in sentence.tokens}
        letters = sorted(set("".join(words)))
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
        pieces += sorted(word for word in words if 1 < len(word) < 5)
        vocabulary = {piece: index for index, piece in enumerate(pieces)}
        transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
        sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32}
        settings = getattr(transformers, f"{family}Config")(
            vocab_size=len(pieces), pad_token_id=0, max_position_embeddings=64, **sizes, **config
        )
        torch.manual_seed(seed)
        getattr(transformers, kind)(settings).save_pretrained(folder)
        return str(folder)

    return make


@pytest.fixture(scope="session")
def bert(make_transformer):
    return make_transformer()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DEM_CACHE", os.fspath(tmp_path / "cache"))
    return tmp_path / "cache"
