"""Small networks, and Polyglot files with random weights."""

import io
import pickle
import tarfile

import numpy as np

LSTM = {"hidden": 24, "word_size": 16, "character_size": 8, "case_size": 4}
NETWORKS = {
    "window": ("window", {"hidden": 8, "word_size": 16}),
    "lstm-softmax": ("lstm-softmax", LSTM),
    "lstm-crf": ("lstm-crf", LSTM),
    "lstm-pn": ("lstm-pn", LSTM),
    "ba-bnn": ("ba-bnn", LSTM),
    "frozen": ("transformer", {"model": "BERT", "hidden": 32}),
    "frozen-lstm": ("transformer", {"model": "BERT", "hidden": 32, "head": "lstm"}),
    "fine-tuned": ("transformer", {"model": "BERT", "mode": "fine-tuned", "layer": 1}),
    "ba-bnn-encoder": ("ba-bnn", LSTM | {"encoder": "BERT", "strategy": "sg"}),
}
TAGS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-MISC", "I-MISC"]
WORDS = ["<UNK>", "<S>", "</S>", "<PAD>", "محمد", "Paris", "PARIS", "##", "a1"]
RANDOM = np.random.default_rng(0)
VECTORS = RANDOM.normal(size=(len(WORDS), 64)).astype(np.float32)
HIDDEN, OUTPUT = RANDOM.normal(size=(4, 7, 321)), RANDOM.normal(size=(4, 8))
EMBEDDINGS, NER = "embeddings2/ar/embeddings_pkl.tar.bz2", "ner2/ar/ar_ner.pkl.tar.bz2"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    pickled = pickle.dumps(content, protocol=2)
    with tarfile.open(path, "w:bz2") as archive:
        member = tarfile.TarInfo("content.pkl")
        member.size = len(pickled)
        archive.addfile(member, io.BytesIO(pickled))
