"""Named lists: the pools of learners, and the groups of ensembles."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from dem.combiners.registry import COMBINERS
from dem.corpora.errors import unknown_name
from dem.training.naming import ORACLE

CLASSIC = ("pattern", "crf", "svm", "lr", "dt")
POOLS = ("default", "classic", "paper", "best")
FAIR_BASELINES = ("tuned-member", "tuned-mean", "stack")
DEFAULT_ENSEMBLES = ("dem", "dem-plus", "dem-paper", "c45", "vote", *FAIR_BASELINES)
_LARGE = "FacebookAI/xlm-roberta-large"


class PoolMember(NamedTuple):
    name: str
    kind: Any  # a name in the registry, module:Class, a class or an instance
    settings: Mapping[str, Any] = {}
    one_a_corpus: bool = False


def _on_large_encoder(
    name: str, head: str, layer: int, settings: Mapping[str, Mapping[str, Any]]
) -> PoolMember:
    """A user who chooses the encoder or the mode gets the learner's own defaults, which suit any."""
    given = settings.get(name, {})
    chosen = "model" in given or given.get("mode", "frozen") != "frozen"
    encoder = {} if chosen else {"model": _LARGE, "layer": layer}
    return PoolMember(name, "transformer", {"head": head, **encoder}, one_a_corpus=True)


def pool_members(pool: str, settings: Mapping[str, Mapping[str, Any]], arabic: bool) -> list[PoolMember]:
    """`arabic` is whether the training text is. Other text gets `encoder` if the user has made one for it."""
    encoder = [PoolMember("encoder", "encoder")] if arabic or "model" in settings.get("encoder", {}) else []
    match pool:
        case "default":
            return [*(PoolMember(name, name) for name in CLASSIC), *encoder]
        case "classic":
            return [PoolMember(name, name) for name in CLASSIC]
        case "paper":
            windowed = "polyglot" if "folder" in settings.get("polyglot", {}) else "window"
            return [PoolMember(name, name) for name in (*CLASSIC, "lstm-crf", windowed)]
        case "best":
            return [
                *(PoolMember(name, name, one_a_corpus=name in ("crf", "svm")) for name in CLASSIC),
                *encoder,
                # Heads on different layers fail differently. Layers above 18 are slower, and no better.
                _on_large_encoder("transformer", "mlp", 18, settings),
                _on_large_encoder("transformer-lstm", "lstm", 12, settings),
            ]
    raise unknown_name("pool", pool, POOLS)


def ensemble_groups(adapting: bool) -> dict[str, list[str]]:
    """A model tags with the first of a group. A labelled sample is too small for the one tree of `dem`."""
    first = "dem-plus" if adapting else "dem"
    return {
        "all": [first, *COMBINERS.built_in],
        "default": [first, *DEFAULT_ENSEMBLES],
        "none": [],
        ORACLE: [],
    }
