"""Compare the polyglot learner with the polyglot3 package as a black box, on model files with random weights.

    python -m venv /tmp/polyglot && /tmp/polyglot/bin/pip install polyglot3
    python benchmarks/polyglot_check.py /tmp/polyglot/bin/python

The package, which is under the GPL, runs in its own interpreter and is asked only for tags.
"""

import io
import json
import os
import pickle
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np

from dem.corpora.model import Corpus, Sentence, Span
from dem.learners.registry import make_learner

ASK = """
import json, sys
from polyglot3.tag import NEChunker
tagger = NEChunker(lang="ar")
print(json.dumps([[tag for _, tag in tagger.annotate(words)] for words in json.load(sys.stdin)]))
"""
LETTERS = list("aAbBéÉ12#٣من-")


def write(path, content):
    path.parent.mkdir(parents=True)
    pickled = pickle.dumps(content, protocol=2)
    member = tarfile.TarInfo("model.pkl")
    member.size = len(pickled)
    with tarfile.open(path, "w:bz2") as archive:
        archive.addfile(member, io.BytesIO(pickled))


def compare(python, home, counted, seed):
    random = np.random.default_rng(seed)

    def words(count):
        return ["".join(random.choice(LETTERS, random.integers(1, 4))) for _ in range(count)]

    vocabulary = ["<UNK>", "<S>", "</S>", "<PAD>", *dict.fromkeys(words(600))]
    counts = list(range(len(vocabulary), 0, -1))
    vectors = random.normal(size=(len(vocabulary), 64)).astype(np.float32)
    folder = home / "polyglot_data"
    write(
        folder / "embeddings2/ar/embeddings_pkl.tar.bz2",
        ((vocabulary, counts) if counted else vocabulary, vectors),
    )
    write(
        folder / "ner2/ar/ar_ner.pkl.tar.bz2",
        (random.normal(size=(4, 30, 321)), random.normal(size=(4, 31)) / 3),
    )
    text = [words(random.integers(1, 20)) for _ in range(1000)]

    environment = os.environ | {"HOME": str(home), "POLYGLOT_DATA_PATH": str(home)}
    answer = subprocess.check_output([python, "-c", ASK], input=json.dumps(text), text=True, env=environment)
    theirs = [tag for tags in json.loads(answer) for tag in tags]
    spans = tuple(Span(i, i + 1, label) for i, label in enumerate(["PER", "LOC", "ORG"]))
    learner = make_learner("polyglot", {"folder": str(folder)}).fit(
        Corpus("types", (Sentence(("a",) * 3, spans),))
    )
    prediction = learner.predict([Sentence(tuple(tokens)) for tokens in text])
    ours = [tag.replace("B-", "I-") for tags in prediction.sentence_tags() for tag in tags]
    same = sum(a == b for a, b in zip(ours, theirs, strict=True))
    print(f"vocabulary {'with' if counted else 'without'} counts: {same:,} of {len(ours):,} tags agree")
    return same == len(ours) and len(set(ours)) == 4


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        agreed = [compare(sys.argv[1], Path(scratch, str(seed)), seed == 1, seed) for seed in (0, 1)]
    sys.exit(not all(agreed))
