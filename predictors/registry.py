"""The predictors that have a name."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from numpy.typing import NDArray

from corpora.errors import DemError, unknown_name
from learners.plugins import Registry
from learners.prediction import Prediction
from learners.tagset import tag_names
from predictors import context, sentence, token
from predictors.base import Predictor

PAPER_PREDICTORS = ("MCT", "DCT", "BD", "DCS", "SNN", "SNT", "SLD")
PLUG_INS = Registry("predictor", {})
_PAPER_COUNTS = {
    **dict.fromkeys(("per", "pers", "person"), "SNP"),
    **dict.fromkeys(("org", "organization", "organisation"), "SNO"),
    **dict.fromkeys(("loc", "location"), "SNL"),
}


@dataclass
class _BuiltIn(Predictor):
    name: str
    level: Literal["token", "sentence"]
    function: Callable[[Prediction], NDArray]
    grows_with_length: bool = False
    pooled: bool = False

    def measure(self, prediction: Prediction) -> NDArray:
        return self.function(prediction)


def _type_counts(types: Sequence[str]) -> list[Predictor]:
    counts: dict[str, Predictor] = {}
    for label in types:
        name = _PAPER_COUNTS.get(label.lower())
        name = name if name and name not in counts else f"SN-{label}"
        counts[name] = _BuiltIn(name, "sentence", partial(sentence.type_count, label=label), True)
    return list(counts.values())


def _one_a_label(name: str, function: Callable[..., NDArray], labels: Iterable[str]) -> list[Predictor]:
    return [
        _BuiltIn(f"{name}-{label}", "token", partial(function, label=label), pooled=True) for label in labels
    ]


def _built_in(types: Sequence[str]) -> dict[str, list[Predictor]]:
    """By name. Some names stand for a family, with one predictor a type or a label."""
    counts = _type_counts(types)
    single = [
        _BuiltIn("MCT", "token", token.mct),
        _BuiltIn("DCT", "token", token.dct),
        _BuiltIn("BD", "sentence", sentence.bd, grows_with_length=True),
        _BuiltIn("DCS", "sentence", sentence.dcs, grows_with_length=True),
        _BuiltIn("SNN", "sentence", sentence.snn, grows_with_length=True),
        *counts,
        _BuiltIn("SLD", "sentence", sentence.sld),
        _BuiltIn("entropy", "token", token.entropy),
        _BuiltIn("span", "token", context.span),
        _BuiltIn("entity", "token", context.entity, pooled=True),
    ]
    return {predictor.name: [predictor] for predictor in single} | {
        "SNT": counts,
        "elsewhere": _one_a_label("elsewhere", context.elsewhere, types),
        "before": _one_a_label("before", partial(context.neighbour, distance=-1), tag_names(types)),
        "after": _one_a_label("after", partial(context.neighbour, distance=1), tag_names(types)),
    }


def require_registered(names: Iterable[str]) -> None:
    """For names read from a file, which must not be able to choose what gets imported."""
    built_in = {*_built_in(()), *_PAPER_COUNTS.values()}
    for name in names:
        if ":" in name or not (name in built_in or name.startswith("SN-")):
            PLUG_INS.require_registered(name)


def find_predictors(names: Iterable[str], types: Sequence[str]) -> list[Predictor]:
    """The predictors of these names, for a task with these entity types."""
    built_in = _built_in(types)
    found: list[Predictor] = []
    for name in names:
        if name in built_in:
            found += built_in[name]
        elif ":" in name or name in PLUG_INS.registered():
            found.append(_plug_in(name))
        else:
            raise unknown_name("predictor", name, [*built_in, *PLUG_INS.registered()])
    return list({predictor.name: predictor for predictor in found}.values())


def _plug_in(name: str) -> Predictor:
    cls = PLUG_INS.find(name)
    if not (isinstance(cls, type) and issubclass(cls, Predictor)):
        raise DemError(f"{name} is not a predictor: it must be a subclass of dem.Predictor.")
    predictor = cls()
    if getattr(predictor, "level", None) not in ("token", "sentence"):
        raise DemError(f'The predictor {name} needs level = "token" or level = "sentence".')
    predictor.name = getattr(predictor, "name", cls.__name__)
    return predictor
