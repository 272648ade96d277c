"""The text that a network trains on, and the text and score that tell it when to stop."""

from collections.abc import Iterator, Sequence

from dem.corpora.model import Corpus, Sentence, Span
from dem.learners.prediction import Prediction
from dem.learners.scores import tally

_LONGEST = 256  # words: memory for gradients grows with the length of a sentence
_HELD_OUT_EVERY = 10
_RUNS = 100
_FEWEST_ENTITIES = 200


def split(corpus: Corpus) -> tuple[list[Sentence], list[Sentence]]:
    """Training and development sentences. Unless the corpus brings the latter, a tenth is held out."""
    sentences = pieces(corpus)
    if corpus.development is not None:
        return sentences, [sentence for sentence in corpus.development if sentence.tokens]
    # Whole runs, since neighbouring sentences repeat names; from all over, since a corpus may join several.
    held = [i * _RUNS // len(sentences) % _HELD_OUT_EVERY == 5 for i in range(len(sentences))]
    training = [sentence for sentence, out in zip(sentences, held, strict=True) if not out]
    development = [sentence for sentence, out in zip(sentences, held, strict=True) if out]
    if corpus.entity_counts.total() < _FEWEST_ENTITIES or not any(s.spans for s in development):
        return sentences, sentences  # a score on a handful of entities would be noise
    return training, development


def pieces(corpus: Corpus) -> list[Sentence]:
    """Its sentences to train on: none empty, and long ones cut between entities."""
    return [piece for sentence in corpus for piece in _pieces(sentence)]


def _pieces(sentence: Sentence) -> Iterator[Sentence]:
    start = 0
    while start < len(sentence):
        end = start + _LONGEST
        end = next((span.end for span in sentence.spans if span.start < end < span.end), end)
        spans = [Span(a - start, b - start, label) for a, b, label in sentence.spans if start <= a < end]
        yield Sentence(sentence.tokens[start:end], tuple(spans))
        start = end


def f1(prediction: Prediction, sentences: Sequence[Sentence], by_token: bool) -> float:
    return tally(Prediction.from_spans(sentences), prediction, "token" if by_token else "span").f1
