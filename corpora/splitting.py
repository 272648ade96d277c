"""Sentence breaks for text that has none, and slices that end on one."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise

from dem.corpora.model import Corpus, Sentence, Span

MAX_SENTENCE = 50
_UNSPLIT_MEAN_LENGTH = 200  # blocks this long are chapters or documents, not sentences
_ENDERS = ".!?؟…۔"
_CLOSERS = "\"'»”’)]}"
_PAUSES = frozenset(",،;؛:")


@lru_cache(maxsize=1 << 16)
def _is_ender(token: str) -> bool:
    core = token.strip(_CLOSERS)
    return bool(core) and not core.strip(_ENDERS)


def sentence_ends(tokens: Sequence[str], limit: int = MAX_SENTENCE) -> Iterator[int]:
    """Where sentences end, from the words alone: at an end mark, else at a late pause or the limit."""
    start, pause, ended = 0, 0, False
    for position, token in enumerate(tokens):
        if token.isalpha() and not ended and position - start < limit:  # the common case, for speed
            continue
        is_ender = _is_ender(token)
        if ended and not is_ender and token not in ("»", "”", ")", "]", "}"):
            start, ended = position, False
            yield start
        elif position - start >= limit:
            start = pause if pause - start > limit // 2 else position
            yield start
        ended = ended or is_ender
        if token in _PAUSES:
            pause = position + 1
    if start < len(tokens):
        yield len(tokens)


def _cut(sentence: Sentence, ends: Sequence[int]) -> Iterator[Sentence]:
    span_starts = [span.start for span in sentence.spans]
    span_ends = [span.end for span in sentence.spans]
    for start, end in pairwise([0, *ends]):
        spans = sentence.spans[bisect_right(span_ends, start) : bisect_left(span_starts, end)]
        yield Sentence(
            tokens=sentence.tokens[start:end],
            spans=tuple(Span(max(s.start, start) - start, min(s.end, end) - start, s.label) for s in spans),
            pos=sentence.pos and sentence.pos[start:end],
            source=sentence.source,
            lines=sentence.lines[start:end],
            opens_inside_entity=spans[0].start < start
            if start and spans
            else sentence.opens_inside_entity and not start,
        )


def with_sentence_breaks(corpus: Corpus) -> Corpus:
    """Split a corpus that has no sentence breaks of its own, without looking at its labels."""
    if len(corpus) > 1 and corpus.token_count < _UNSPLIT_MEAN_LENGTH * len(corpus):
        return corpus
    return corpus.with_sentences(
        piece for block in corpus for piece in _cut(block, list(sentence_ends(block.tokens)))
    )


def _rejoin(first: Sentence, second: Sentence) -> Sentence:
    shifted = [Span(s.start + len(first), s.end + len(first), s.label) for s in second.spans]
    return replace(
        first,
        tokens=first.tokens + second.tokens,
        spans=(*first.spans[:-1], first.spans[-1]._replace(end=shifted[0].end), *shifted[1:]),
        pos=first.pos + second.pos if first.pos and second.pos else None,
        lines=first.lines + second.lines,
    )


def with_whole_entities(corpus: Corpus) -> Corpus:
    """For training: move each break that fell inside an entity to that entity's end."""
    sentences: list[Sentence] = []
    for sentence in corpus:
        if not sentence.opens_inside_entity:
            sentences.append(sentence)
        elif sentences and _ends_in(sentences[-1], sentence.spans[0].label):
            end = len(sentences[-1]) + sentence.spans[0].end
            both = _rejoin(sentences.pop(), sentence)
            sentences += _cut(both, sorted({end, len(both)}))
        else:  # the first half was sliced away
            sentences.append(replace(sentence, opens_inside_entity=False))
    return corpus.with_sentences(sentences)


def _ends_in(sentence: Sentence, label: str) -> bool:
    return bool(sentence.spans) and sentence.spans[-1][1:] == (len(sentence), label)


def sentence_at(corpus: Corpus, tokens: float) -> int:
    """How many sentences it takes to cover the first `tokens` tokens."""
    return min(bisect_left([0, *accumulate(map(len, corpus))], tokens), len(corpus))
