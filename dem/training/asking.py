"""Asking trained taggers about whole corpora, each once and in its own order, through the cache."""

from collections.abc import Mapping, Sequence

from dem.corpora.grouping import grouped
from dem.corpora.model import Corpus, Sentence
from dem.experiments.execution.fingerprint import component_version
from dem.learners.base import Tagger, predict_checked
from dem.learners.cache import read_entry, write_entry
from dem.learners.plain import digest
from dem.learners.prediction import Prediction
from dem.learners.workers.pool import Progress

_TOKENS_A_STEP = 4000  # of the progress that is shown


def answers(name: str, tagger: Tagger, corpus: Corpus, progress: Progress) -> Prediction:
    """In the tagger's own types. It is shown nothing but the tokens, as it will be in use."""
    version = tagger.outside_version() and component_version(tagger)
    key = digest(version, [sentence.tokens for sentence in corpus]) if version else None
    if kept := read_entry("predictions", key):
        return Prediction.restore(kept)
    text = [Sentence(sentence.tokens) for sentence in corpus]
    found = _asked(tagger, text, f"Asking {name}", progress)
    write_entry("predictions", key, found.state())
    return found


def _asked(tagger: Tagger, text: Sequence[Sentence], stage: str, progress: Progress) -> Prediction:
    distinct = list(dict.fromkeys(text))
    blocks = [text] if tagger.reads_whole_text else list(grouped(distinct, len, _TOKENS_A_STEP))
    parts: list[Prediction] = []
    progress(stage, 0, len(blocks))
    for block in blocks:
        parts.append(predict_checked(tagger, block))
        progress(stage, len(parts), len(blocks))
    found = Prediction.concatenate(parts)
    if tagger.reads_whole_text:
        return found
    places: Mapping[Sentence, int] = {sentence: index for index, sentence in enumerate(distinct)}
    return found.select([places[sentence] for sentence in text])


def in_order_of(wanted: Corpus, corpora: Sequence[Corpus], found: Sequence[Prediction]) -> Prediction:
    """The answers on these corpora, for the same sentences in another order, as folds leave them."""
    sentences = [sentence for corpus in corpora for sentence in corpus]
    places = {id(sentence): index for index, sentence in enumerate(sentences)}  # equal ones differ in context
    return Prediction.concatenate(found).select([places[id(sentence)] for sentence in wanted])
