"""The sentences of a text that are most worth labelling."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dem.corpora.passages import Passage
from dem.learners.features import word_features
from dem.learners.panel import Panel
from dem.models.deciding import Decision, decide
from dem.models.finding import batches, found_in, with_entities
from dem.models.model import Model
from dem.predictors.token import mct

DEFAULT_SENTENCES = 100
_SENTENCE_COST = 10  # in tokens: what it costs an annotator to take in one more sentence


def doubt_of(panel: Panel) -> NDArray:
    """For each token: high where the members are unsure, or disagree."""
    return 1 - mct(panel.mean)


def most_informative(sentences: Sequence[Sequence[str]], doubt: NDArray) -> Iterator[int]:
    """The sentences' indices, best first, by doubt for each token to be read.

    A doubtful word counts more the commoner it is, and half as much each time that it has been chosen.
    """
    numbers: dict[str, int] = {}
    words = [numbers.setdefault(word_features(t).word, len(numbers)) for tokens in sentences for t in tokens]
    lengths = np.array([len(tokens) for tokens in sentences], dtype=int)
    table = sparse.csr_array((doubt, words, np.append(0, lengths.cumsum())), (len(sentences), len(numbers)))
    worth = 1 + np.log(np.bincount(np.array(words, dtype=int)))
    seen, left = set(), lengths > 0
    while left.any():
        best = int(np.argmax(np.where(left, table @ worth / (lengths + _SENTENCE_COST), -1)))
        left[best] = False
        if (tokens := tuple(sentences[best])) not in seen:
            seen.add(tokens)
            worth[table.indices[table.indptr[best] : table.indptr[best + 1]]] /= 2
            yield best


@dataclass(frozen=True, slots=True)
class _Candidate:
    passage: Passage  # with its entities
    tokens: Sequence[str]
    edges: NDArray

    def cut_out(self) -> Passage:
        passage, start, end = self.passage, int(self.edges[0, 0]), int(self.edges[-1, 1])
        entities = tuple(
            entity._replace(start=entity.start - start, end=entity.end - start)
            for entity in passage.entities
            if start <= entity.start and entity.end <= end
        )
        line = passage.line + (0 if passage.offset is None else passage.text.count("\n", 0, start))
        sentence = Passage(passage.text[start:end], entities, passage.source, line)
        if passage.edges is not None:
            return replace(sentence, edges=tuple((self.edges - start).ravel().tolist()))
        return replace(sentence, masked=passage.prose[start:end]).without_markup()


def _candidates(batch: Sequence[Passage], decision: Decision) -> Iterator[_Candidate]:
    tagged = with_entities(batch, found_in(decision))
    for start, end in pairwise(decision.panels[0].offsets.tolist()):
        if end > start:
            passage = tagged[decision.prediction.sentence_of_token[start]]
            yield _Candidate(passage, decision.tokens[start:end], decision.edges[start:end])


def suggest_among(model: Model, passages: Iterable[Passage], sentences: int) -> list[Passage]:
    candidates: list[_Candidate] = []
    doubts = [np.zeros(0)]
    for batch in batches(passage for passage in passages if passage.prose.strip()):
        decision = decide(model, batch)
        candidates += _candidates(batch, decision)
        doubts.append(doubt_of(decision.panels[0]))
    ranked = most_informative([candidate.tokens for candidate in candidates], np.concatenate(doubts))
    return [candidates[index].cut_out() for _, index in zip(range(sentences), ranked, strict=False)]
