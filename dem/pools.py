"""Pools: named lists of learners."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from corpora.errors import unknown_name

CLASSIC = ("pattern", "crf", "svm", "lr", "dt")
POOLS = ("classic", "paper", "best")
_LARGE = {"model": "FacebookAI/xlm-roberta-large", "layer": 12}  # higher layers are slower, and no better


class Entry(NamedTuple):
    name: str
    kind: str
    settings: Mapping[str, Any] = {}
    one_a_corpus: bool = False


def _on_large_encoder(name: str, head: str, settings: Mapping[str, Mapping[str, Any]]) -> Entry:
    """A user who chooses the encoder or the mode gets the learner's own defaults, which suit any."""
    given = settings.get(name, {})
    chosen = "model" in given or given.get("mode", "frozen") != "frozen"
    return Entry(name, "transformer", {"head": head, **({} if chosen else _LARGE)}, one_a_corpus=True)


def pool_entries(pool: str, settings: Mapping[str, Mapping[str, Any]]) -> list[Entry]:
    match pool:
        case "classic":
            return [Entry(name, name) for name in CLASSIC]
        case "paper":
            windowed = "polyglot" if "folder" in settings.get("polyglot", {}) else "window"
            return [Entry(name, name) for name in (*CLASSIC, "lstm-crf", windowed)]
        case "best":
            return [
                *(Entry(name, name, one_a_corpus=name in ("crf", "svm")) for name in CLASSIC),
                _on_large_encoder("transformer", "mlp", settings),
                _on_large_encoder("transformer-lstm", "lstm", settings),
            ]
    raise unknown_name("pool", pool, POOLS)
