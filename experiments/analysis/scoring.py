"""One tagger's output against gold labels: as conlleval scores it, strictly, and with credit for overlap."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from dem.corpora.labels import agree_on_types
from dem.corpora.model import OUTSIDE, Corpus, Sentence, Span
from dem.corpora.schemes import split_tag, to_spans, to_tags
from dem.corpora.tagger_outputs import TaggerOutput, require_same_tokens
from dem.learners import tagset
from dem.learners.prediction import Prediction, align
from dem.learners.scores import Tally, confusion, tally

MODES = ("conlleval", "strict", "partial")


def score_output(
    gold: TaggerOutput,
    predicted: TaggerOutput,
    mapping: Mapping[str, str],
    *,
    mode: str = "conlleval",
    scheme: str | None = None,
    by_position: bool = False,
) -> dict[str, Any]:
    """`span` has the figures of `mode`. `scheme` is the prediction's, if it is not to be inferred."""
    differing = require_same_tokens(gold, predicted, by_position)
    gold_scheme = scheme_of(gold)
    schemes = gold_scheme, scheme or scheme_of(predicted, gold_scheme)
    (gold_valid, gold_repairs), (valid, repairs) = map(_well_formed, (gold, predicted), schemes)
    offsets, io = tagset.offsets_of(gold.corpus), gold.corpus.io
    corpora = agree_on_types([output.corpus.relabelled(mapping) for output in (gold, predicted)], mapping)
    spelling = {label.casefold(): label for corpus in corpora for label in corpus.types}
    strictly = [corpus.relabelled(mapping) for corpus in (gold_valid, valid)]
    strictly = [corpus.relabelled({t: spelling[t.casefold()] for t in corpus.types}) for corpus in strictly]
    wanted, found, strictly_wanted, strictly_found = align(
        [Prediction.on_breaks(c, offsets) for c in corpora + strictly]
    )
    spans = {
        "conlleval": tally(wanted, found, "span", io).summary(),
        "strict": tally(strictly_wanted, strictly_found, "span", io).summary(),
        "partial": _overlaps(*(p.as_io() if io else p for p in (wanted, found))).summary(),
    }
    return {
        "mode": mode,
        "span": spans[mode],
        "token": tally(wanted, found, "token").summary(),
        **spans,
        "confusion": _confusion(wanted, found),
        "schemes": dict(zip(("gold", "predicted"), schemes, strict=True)),
        "repaired": {"gold": gold_repairs, "predicted": repairs},
        "tokens": int(offsets[-1]),
        "differing_tokens": differing,
        "notes": list(dict.fromkeys([*gold.corpus.notes, *predicted.corpus.notes])),
    }


def _sentence_tags(output: TaggerOutput) -> list[Sequence[str]]:
    return [output.written[a:b] for a, b in pairwise(tagset.offsets_of(output.corpus).tolist())]


def scheme_of(output: TaggerOutput, gold_scheme: str = "io") -> str:
    """A prediction that opens entities with I- is not taken for IO or IOB1 unless the gold file is."""
    prefixes = Counter(split_tag(tag)[0] for tag in output.written)
    if prefixes["E"] or prefixes["S"]:
        return "bioes"
    if prefixes[""] and not prefixes["B"] and not prefixes["I"]:
        return "io"
    if gold_scheme in ("iob2", "bioes"):
        return "iob2"
    if not prefixes["B"]:
        return "io"
    return min(("iob2", "iob1"), key=lambda scheme: _well_formed(output, scheme)[1])


def _well_formed(output: TaggerOutput, scheme: str) -> tuple[Corpus, int]:
    """The entities whose tags are all as the scheme has them, and how many tags are not."""
    sentences, repairs = [], 0
    for sentence, tags in zip(output.corpus, _sentence_tags(output), strict=True):
        spans = to_spans(tags)
        due = to_tags(spans, len(tags), scheme)
        wrong = [(split_tag(a)[0] or "I") != split_tag(b)[0] for a, b in zip(tags, due, strict=True)]
        repairs += sum(wrong)
        sentences.append(
            Sentence(sentence.tokens, tuple(s for s in spans if not any(wrong[s.start : s.end])))
        )
    return replace(output.corpus, sentences=tuple(sentences)), repairs


def _overlaps(gold: Prediction, predicted: Prediction) -> Tally:
    """An exact match counts 1, and an overlap of the right type a half. No entity is matched twice."""
    counts = np.zeros((1, len(gold.types), 3))
    column = {label: index for index, label in enumerate(gold.types)}
    for wanted, found in zip(gold.spans(), predicted.spans(), strict=True):
        for side, spans in ((1, found), (2, wanted)):
            for span in spans:
                counts[0, column[span.label], side] += 1
        for label, credit in _matches(wanted, found):
            counts[0, column[label], 0] += credit
    return Tally(gold.types, counts)


def _matches(wanted: Sequence[Span], found: Sequence[Span]) -> list[tuple[str, float]]:
    matches = []
    for label in {span.label for span in wanted}:
        ours, theirs = ([span for span in reversed(side) if span.label == label] for side in (wanted, found))
        while ours and theirs:
            if ours[-1].end <= theirs[-1].start:
                ours.pop()
            elif theirs[-1].end <= ours[-1].start:
                theirs.pop()
            else:
                matches.append((label, 1.0 if ours.pop() == theirs.pop() else 0.5))
    return matches


def _confusion(gold: Prediction, predicted: Prediction) -> dict[str, dict[str, int]]:
    """Tokens, by gold class and then by predicted class."""
    classes = (OUTSIDE, *gold.types)
    table = confusion(gold, predicted)
    return {
        name: dict(zip(classes, row, strict=True)) for name, row in zip(classes, table.tolist(), strict=True)
    }
