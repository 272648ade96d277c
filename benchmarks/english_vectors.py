"""Write spaCy's English vectors in GloVe's text format, for the words of some corpora.

    python benchmarks/english_vectors.py en_core_web_lg-3.8.0/vocab english.txt wnut17 jnlpba

Needs spaCy. No label is read, and leaving out the words that no corpus has only makes the file quick to load.
"""

import sys
from pathlib import Path

from spacy.vocab import Vocab

from dem.corpora.loading import load_corpus
from dem.learners.neural.vectors import forms

folder, output, *names = sys.argv[1:]
vocabulary = Vocab().from_disk(folder)
tokens = {token for name in names for sentence in load_corpus(name) for token in sentence.tokens}
words = sorted({form for token in tokens for form in forms(token) if form and vocabulary.has_vector(form)})
with Path(output).open("w", encoding="utf-8") as file:
    for word in words:
        print(word, *(f"{value:.5g}" for value in vocabulary.get_vector(word).tolist()), file=file)
print(f"{len(words):,} words")
