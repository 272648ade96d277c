"""Pools: named lists of learners."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from corpora.errors import unknown_name

CLASSIC = ("pattern", "crf", "svm", "lr", "dt")
POOLS = ("classic", "paper", "best")
_LARGE = "FacebookAI/xlm-roberta-large"


class Entry(NamedTuple):
    name: str
    kind: str
    settings: Mapping[str, Any] = {}
    one_a_corpus: bool = False


def _on_large_encoder(name: str, head: str, layer: int, settings: Mapping[str, Mapping[str, Any]]) -> Entry:
    """A user who chooses the encoder or the mode gets the learner's own defaults, which suit any."""
    given = settings.get(name, {})
    chosen = "model" in given or given.get("mode", "frozen") != "frozen"
    encoder = {} if chosen else {"model": _LARGE, "layer": layer}
    return Entry(name, "transformer", {"head": head, **encoder}, one_a_corpus=True)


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
                # Heads on different layers fail differently. Layers above 18 are slower, and no better.
                _on_large_encoder("transformer", "mlp", 18, settings),
                _on_large_encoder("transformer-lstm", "lstm", 12, settings),
            ]
    raise unknown_name("pool", pool, POOLS)
