"""The sentences of a text that are most worth labelling."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dem.books.sources.references import PageReference
from dem.corpora.arabic.clitics import is_inside_a_name
from dem.corpora.notes import mask_notes
from dem.corpora.passages import Passage, count_lines
from dem.corpora.splitting import MAX_SENTENCE, sentence_ends
from dem.corpora.tokenize import locate_tokens
from dem.learners.features import plain_form
from dem.learners.panel import Panel
from dem.learners.tagset import is_inside
from dem.models.deciding import Decision, decide
from dem.models.finding import batches, found_in, with_entities
from dem.models.model import Model
from dem.predictors.token import mct

DEFAULT_SENTENCES = 100
_SENTENCE_COST = 10  # in tokens: what it costs an annotator to take in one more sentence
_LONGEST_SENTENCE = 2 * MAX_SENTENCE  # tokens; a reader takes in more than a learner does
_CONTEXT = 20  # words on each side


def doubt_of(panel: Panel) -> NDArray:
    """For each token: high where the members are unsure, or disagree."""
    return 1 - mct(panel.mean)


def most_informative(sentences: Sequence[Sequence[str]], doubt: NDArray) -> Iterator[int]:
    """The sentences' indices, best first, by doubt for each token to be read.

    A doubtful word counts more the commoner it is, and half as much each time that it has been chosen.
    """
    numbers: dict[str, int] = {}
    words = [numbers.setdefault(plain_form(t), len(numbers)) for tokens in sentences for t in tokens]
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


class Suggestion(NamedTuple):
    sentence: Passage  # without markup, and with the model's entities
    book: str  # its title or its file's whole name, which is part of the key to work kept in a browser
    page: str  # or its line, in words
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class _Candidate:
    passage: Passage  # with its entities
    tokens: Sequence[str]
    edges: NDArray

    def suggestion(self, previous: "_Candidate | None", following: "_Candidate | None") -> Suggestion:
        sentence, passage = self._cut_out(), self.passage
        start, end = int(self.edges[0, 0]), int(self.edges[-1, 1])
        volume, page = passage.page_at(start)
        place = PageReference(source=passage.source, volume=volume, page=page, line=sentence.line)
        before = f"{self._prose_of(previous)} {passage.prose[:start]}".rsplit(maxsplit=_CONTEXT)[-_CONTEXT:]
        after = f"{passage.prose[end:]} {self._prose_of(following)}".split(maxsplit=_CONTEXT)[:_CONTEXT]
        return Suggestion(
            sentence=sentence,
            book=passage.title or PurePath(passage.source).name,
            page=place.cited(),
            before=" ".join(before),
            after=" ".join(after),
        )

    def _prose_of(self, neighbour: "_Candidate | None") -> str:
        """Of its paragraph, if that is another one of the same book."""
        other = neighbour.passage if neighbour else self.passage
        return other.prose if other is not self.passage and other.source == self.passage.source else ""

    def _cut_out(self) -> Passage:
        passage, start, end = self.passage, int(self.edges[0, 0]), int(self.edges[-1, 1])
        entities = tuple(
            entity._replace(start=entity.start - start, end=entity.end - start)
            for entity in passage.entities
            if start <= entity.start and entity.end <= end
        )
        line = passage.line + (0 if passage.offset is None else count_lines(passage.text, 0, start))
        sentence = Passage(text=passage.text[start:end], entities=entities, source=passage.source, line=line)
        if passage.edges is not None:
            return replace(sentence, edges=tuple((self.edges - start).ravel().tolist()))
        sentence = replace(sentence, masked=passage.prose[start:end]).without_markup()
        # With its edges it stays one sentence, as the model read it.
        _, edges = locate_tokens(mask_notes(sentence.text))
        return replace(sentence, edges=tuple(edges))


def _breaks(passage: Passage, tokens: Sequence[str], inside: NDArray) -> list[int]:
    """Around its sentences. A break that falls inside a name moves to the name's end."""
    breaks = {0, len(tokens)}
    for end in () if passage.is_sentence else sentence_ends(tokens, _LONGEST_SENTENCE):
        while end < len(tokens) and (inside[end] or is_inside_a_name(tokens[end - 1], tokens[end])):
            end += 1
        breaks.add(end)
    return sorted(breaks)


def _candidates(batch: Sequence[Passage], decision: Decision) -> Iterator[_Candidate]:
    inside = is_inside(decision.prediction.tags)
    tagged = with_entities(batch, found_in(decision))
    for passage, (first, last) in zip(tagged, pairwise(decision.offsets.tolist()), strict=True):
        tokens, edges = decision.tokens[first:last], decision.edges[first:last]
        for start, end in pairwise(_breaks(passage, tokens, inside[first:last])):
            yield _Candidate(passage=passage, tokens=tokens[start:end], edges=edges[start:end])


def suggest_among(model: Model, passages: Iterable[Passage], sentences: int) -> list[Suggestion]:
    candidates: list[_Candidate] = []
    doubts = [np.zeros(0)]
    model = replace(model, skipping=None)  # doubt is measured on what every member says
    for batch in batches(passage for passage in passages if passage.prose.strip()):
        decision = decide(model, batch)
        candidates += _candidates(batch, decision)
        doubts.append(doubt_of(decision.panels[0]))
    ranked = most_informative([candidate.tokens for candidate in candidates], np.concatenate(doubts))
    padded = [None, *candidates, None]
    return [
        candidates[index].suggestion(padded[index], padded[index + 2]) for index in islice(ranked, sentences)
    ]
