"""The predictors that have a name."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from numpy.typing import NDArray

from corpora.errors import DemError, unknown_name
from learners.plugins import Registry
from learners.prediction import Prediction
from predictors import sentence, token
from predictors.base import Predictor

PAPER_PREDICTORS = ("MCT", "DCT", "BD", "DCS", "SNN", "SNT", "SLD")  # SNT stands for one count a type
PLUG_INS = Registry("predictor", {})


@dataclass
class _BuiltIn(Predictor):
    name: str
    level: Literal["token", "sentence"]
    function: Callable[[Prediction], NDArray]
    grows_with_length: bool = False

    def measure(self, prediction: Prediction) -> NDArray:
        return self.function(prediction)


_BUILT_IN: dict[str, Predictor] = {
    predictor.name: predictor
    for predictor in (
        _BuiltIn("MCT", "token", token.mct),
        _BuiltIn("DCT", "token", token.dct),
        _BuiltIn("entropy", "token", token.entropy),
        _BuiltIn("BD", "sentence", sentence.bd, grows_with_length=True),
        _BuiltIn("DCS", "sentence", sentence.dcs, grows_with_length=True),
        _BuiltIn("SNN", "sentence", sentence.snn, grows_with_length=True),
        _BuiltIn("SLD", "sentence", sentence.sld),
    )
}
_PAPER_COUNTS = {
    **dict.fromkeys(("per", "pers", "person"), "SNP"),
    **dict.fromkeys(("org", "organization", "organisation"), "SNO"),
    **dict.fromkeys(("loc", "location"), "SNL"),
}


def _type_counts(types: Sequence[str]) -> dict[str, Predictor]:
    counts: dict[str, Predictor] = {}
    for label in types:
        name = _PAPER_COUNTS.get(label.lower())
        name = name if name and name not in counts else f"SN-{label}"
        counts[name] = _BuiltIn(name, "sentence", partial(sentence.type_count, label=label), True)
    return counts


def require_registered(names: Iterable[str]) -> None:
    """For names read from a file, which must not be able to choose what gets imported."""
    for name in names:
        if ":" in name or not (
            name in (*_BUILT_IN, "SNT", *_PAPER_COUNTS.values()) or name.startswith("SN-")
        ):
            PLUG_INS.require_registered(name)


def find_predictors(names: Iterable[str], types: Sequence[str]) -> list[Predictor]:
    """The predictors of these names, for a task with these entity types."""
    counts = _type_counts(types)
    known = _BUILT_IN | counts
    found: list[Predictor] = []
    for name in names:
        if name == "SNT":
            found += counts.values()
        elif name in known:
            found.append(known[name])
        elif ":" not in name and name not in PLUG_INS.registered():
            raise unknown_name("predictor", name, [*known, "SNT", *PLUG_INS.registered()])
        else:
            found.append(_plug_in(name))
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
