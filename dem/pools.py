"""Pools: named lists of learners."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from corpora.errors import unknown_name

CLASSIC = ("pattern", "crf", "svm", "lr", "dt")
POOLS = ("classic", "paper")


class Entry(NamedTuple):
    name: str
    kind: str
    settings: Mapping[str, Any] = {}


def pool_entries(pool: str, settings: Mapping[str, Mapping[str, Any]]) -> list[Entry]:
    match pool:
        case "classic":
            return [Entry(name, name) for name in CLASSIC]
        case "paper":
            windowed = "polyglot" if "folder" in settings.get("polyglot", {}) else "window"
            return [Entry(name, name) for name in (*CLASSIC, "lstm-crf", windowed)]
    raise unknown_name("pool", pool, POOLS)
