"""Pools: named lists of learners."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from corpora.errors import unknown_name

CLASSIC = ("pattern", "crf", "svm", "lr", "dt")
POOLS = ("classic", "paper", "best")


class Entry(NamedTuple):
    name: str
    kind: str
    settings: Mapping[str, Any] = {}
    one_a_corpus: bool = False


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
                Entry("transformer", "transformer", one_a_corpus=True),
                Entry("transformer-lstm", "transformer", {"head": "lstm"}, one_a_corpus=True),
            ]
    raise unknown_name("pool", pool, POOLS)
