"""A model's decision on each token of some passages, with the names on forced sentence breaks kept whole."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from dem.corpora.arabic.clitics import conjoined
from dem.corpora.model import Sentence
from dem.corpora.passages import Passage
from dem.corpora.splitting import MAX_SENTENCE, sentence_ends
from dem.corpora.tokenize import is_word
from dem.learners.panel import Panel
from dem.learners.prediction import Prediction
from dem.learners.tagset import is_begin, is_inside, repaired
from dem.models.tagger import Tagger

_REACH = MAX_SENTENCE // 2  # tokens on each side of a seam, when it is read again
_PARTING = frozenset("،؛:")
_PARTNERS = dict(zip("()[]", ")(][", strict=True))
_MARKS = frozenset([*_PARTING, *_PARTNERS, *',;.!?؟…«»"“”{}-–—/', "..", "..."])


@dataclass(frozen=True)
class Decision:
    """Tokens are counted through all the passages."""

    tokens: list[str]
    edges: NDArray  # tokens × (start, end), each within its passage
    offsets: NDArray  # passage i is tokens offsets[i] to offsets[i + 1]
    prediction: Prediction  # of whole passages
    confidences: NDArray  # one for each of `prediction.entities`
    panels: tuple[Panel, ...]  # of the sentences, then of any seams
    rows: NDArray  # the row that decided each token, counted through the panels


def decide(model: Tagger, passages: Sequence[Passage]) -> Decision:
    tokens: list[str] = []
    all_edges: list[list[int]] = []
    offsets, breaks, seams = [0], [0], []
    for passage in passages:
        words, edges = passage.tokens()
        ends = [len(tokens) + end for end in ([len(words)] if passage.is_sentence else sentence_ends(words))]
        tokens += words
        seams += [(end, offsets[-1], len(tokens)) for end in ends[:-1] if is_word(tokens[end - 1])]
        breaks += ends
        offsets.append(len(tokens))
        all_edges.append(edges)
    tidy = any(passage.edges is None for passage in passages)  # a token file is tagged as a test corpus is
    panel, types, tags, confidence = _read(model, [tokens[a:b] for a, b in pairwise(breaks)], tidy)
    panels, rows = [panel], np.arange(len(tokens))

    # Where a name lies by a break that only the length limit made, read again with the break in the middle.
    windows = [
        (max(first, seam - _REACH), seam, min(last, seam + _REACH))
        for seam, first, last in seams
        if tags[seam - 2] or tags[seam - 1] or tags[seam]
    ]
    if windows:
        panel, _, again, their_confidence = _read(
            model, [tokens[start:end] for start, _, end in windows], tidy
        )
        panels.append(panel)
        for (start, seam, end), row in zip(windows, panel.offsets.tolist(), strict=False):
            second = again[row : row + end - start]
            low, high = _disputed(tags[start:end], second, seam - start)
            taken, into = slice(row + low, row + high), slice(start + low, start + high)
            tags[into], confidence[into] = again[taken], their_confidence[taken]
            rows[into] = len(tokens) + np.arange(taken.start, taken.stop)

    prediction = Prediction.from_tags(types, tags, np.array(offsets))
    if tidy and model.io:
        prediction = _parted_at_conjunctions(prediction, tokens)
    starts = prediction.entities[0]
    weakest = np.minimum.reduceat(np.where(tags > 0, confidence, 1), starts) if len(starts) else np.zeros(0)
    edge_table = np.fromiter(chain.from_iterable(all_edges), np.int64, 2 * len(tokens)).reshape(-1, 2)
    return Decision(tokens, edge_table, prediction.offsets, prediction, weakest, tuple(panels), rows)


def _read(
    model: Tagger, sentences: Sequence[list[str]], tidy: bool
) -> tuple[Panel, tuple[str, ...], NDArray, NDArray]:
    """The members' panel, the types, each token's tag, and the confidence of the entity that it is in."""
    panel = model.panel([Sentence(tuple(tokens)) for tokens in sentences])
    prediction = model.ensemble.combiner.predict(panel).over(panel.types)
    if tidy:
        prediction = _without_punctuation(prediction, list(chain.from_iterable(sentences)))
    confidences = model.ensemble.confidences(panel, prediction)
    entity_of_token = np.cumsum(is_begin(prediction.tags))
    return panel, prediction.types, prediction.tags.copy(), np.append(1.0, confidences)[entity_of_token]


def _without_punctuation(prediction: Prediction, tokens: list[str]) -> Prediction:
    """No name begins or ends with a mark of punctuation, or holds an Arabic comma or a colon.

    A model can't know that if its corpus had no punctuation.
    """
    tags = prediction.tags.copy()
    for start, end in zip(*(edges.tolist() for edges in prediction.entities), strict=True):
        name = tokens[start:end]
        if _MARKS.isdisjoint(name):
            continue
        parting = [index for index, token in enumerate(name) if token in _PARTING]
        tags[start:end] = 0
        for before, after in pairwise([-1, *parting, len(name)]):
            part = name[before + 1 : after]
            kept = [i for i, token in enumerate(part) if token not in _MARKS or _is_paired(part, i)]
            if any(map(is_word, part)):
                piece = slice(start + before + 1 + kept[0], start + before + 2 + kept[-1])
                tags[piece] = prediction.tags[piece]
    return replace(prediction, tags=repaired(tags, prediction.offsets))


def _parted_at_conjunctions(prediction: Prediction, tokens: list[str]) -> Prediction:
    """IO tags make one name of زيد وعمرو."""
    starts, ends = (edges.tolist() for edges in prediction.entities)
    classes = prediction.classes[starts].tolist()
    names = [(prediction.types[c - 1], tokens[a:b]) for a, b, c in zip(starts, ends, classes, strict=True)]
    tags = prediction.tags.copy()
    for number, index in conjoined(names):
        tags[starts[number] + index] = tags[starts[number]]
    return replace(prediction, tags=tags)


def _is_paired(name: list[str], index: int) -> bool:
    """Whether it is a bracket whose partner is well inside the name."""
    return _PARTNERS.get(name[index]) in name[1:-1]


def _disputed(first: NDArray, second: NDArray, seam: int) -> tuple[int, int]:
    """The tokens to take from the second reading: those around the seam, out to where the two agree."""
    differs = first != second
    inside = is_inside(second)
    low, high = seam - 1, seam + 1
    while low > 1 and (differs[low] or inside[low]):
        low -= 1
    while high < len(first) and (differs[high] or inside[high]):
        high += 1
    return low, high
