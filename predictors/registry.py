"""The predictors that have a name."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Literal

from numpy.typing import NDArray

from dem.corpora.errors import DemError, unknown_name
from dem.corpora.meanings import GROUP, PERSON, PLACE, meaning_of
from dem.learners.plugins import Plugins, Registry
from dem.learners.prediction import Prediction
from dem.learners.tagset import tag_names
from dem.predictors import context, sentence, span, token
from dem.predictors.base import Predictor
from dem.predictors.candidates import Candidates

PAPER_PREDICTORS = ("MCT", "DCT", "BD", "DCS", "SNN", "SNT", "SLD")
COMPETENCE = "competence"  # an ensemble fits this one itself, so the name stands for no predictor here
PLUG_INS = Registry("predictor", Predictor, {})  # type: ignore[type-abstract]
_PAPER_COUNTS = {PERSON: "SNP", GROUP: "SNO", PLACE: "SNL"}

PredictorList = Sequence[str | Predictor]


@dataclass
class _BuiltIn(Predictor):
    name: str
    level: Literal["token", "sentence"]
    function: Callable[[Prediction], NDArray]
    grows_with_length: bool = False
    on_mean: bool = False

    def measure(self, prediction: Prediction) -> NDArray:
        return self.function(prediction)


@dataclass
class _OfCandidates(Predictor):
    name: str
    function: Callable[[Prediction, Candidates], NDArray]
    on_mean: bool = True

    def measure(self, prediction: Prediction) -> NDArray:
        raise DemError(f"The predictor {self.name} measures candidate names, not tokens or sentences.")

    def candidate_values(self, prediction: Prediction, candidates: Candidates) -> NDArray:
        return self.function(prediction, candidates)


_OF_CANDIDATES: dict[str, list[Predictor]] = {
    **{
        one.__name__: [_OfCandidates(one.__name__, one, on_mean=False)]
        for one in (span.span, span.opening, span.beyond)
    },
    **{
        one.__name__: [_OfCandidates(one.__name__, one)]
        for one in (
            span.before,
            span.after,
            span.elsewhere,
            span.repeats,
            span.mentions,
            span.nearby,
            span.margin,
            span.agreement,
            span.length,
        )
    },
    "neighbours": [
        _OfCandidates("previous", partial(span.neighbours, side=-1)),
        _OfCandidates("next", partial(span.neighbours, side=1)),
    ],
}
SPAN_PREDICTORS = tuple(_OF_CANDIDATES)


def _type_counts(types: Sequence[str]) -> list[Predictor]:
    counts: dict[str, Predictor] = {}
    for label in types:
        name = _PAPER_COUNTS.get(meaning_of(label))
        name = name if name and name not in counts else f"SN-{label}"
        counts[name] = _BuiltIn(name, "sentence", partial(sentence.type_count, label=label), True)
    return list(counts.values())


def _one_a_label(name: str, function: Callable[..., NDArray], labels: Iterable[str]) -> list[Predictor]:
    return [
        _BuiltIn(f"{name}-{label}", "token", partial(function, label=label), on_mean=True) for label in labels
    ]


@lru_cache(maxsize=16)
def _built_in(types: tuple[str, ...], on_spans: bool = False) -> dict[str, list[Predictor]]:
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
        _BuiltIn("entity", "token", context.entity, on_mean=True),
    ]
    of_tokens = {predictor.name: [predictor] for predictor in single} | {
        "SNT": counts,
        COMPETENCE: [],
        "elsewhere": _one_a_label("elsewhere", context.elsewhere, types),
        "before": _one_a_label("before", partial(context.neighbour, distance=-1), tag_names(types)),
        "after": _one_a_label("after", partial(context.neighbour, distance=1), tag_names(types)),
    }
    return of_tokens | _OF_CANDIDATES if on_spans else {name: [] for name in _OF_CANDIDATES} | of_tokens


def predictor_names() -> list[str]:
    """Those that mean the same with any entity types."""
    return [*_built_in((), on_spans=True), *PLUG_INS.registered()]


def find_predictors(
    given: Iterable[str | Predictor], types: Sequence[str], on_spans: bool = False
) -> list[Predictor]:
    """The predictors that these stand for, in a task with these entity types.

    Those that only candidate names have are left out, unless `on_spans`.
    """
    built_in = _built_in(tuple(types), on_spans)
    found: list[Predictor] = []
    for one in given:
        if isinstance(one, Predictor):
            found.append(one)
        elif one in built_in:
            found += built_in[one]
        elif ":" in one or one in PLUG_INS.registered():
            found.append(make_predictor(one))
        else:
            raise unknown_name("predictor", one, [*built_in, *PLUG_INS.registered()])
    return list({predictor.name: predictor for predictor in found}.values())


def make_predictor(given: Any, name: str = "") -> Predictor:
    """A plug-in, from its name, its class or an instance."""
    predictor = copy.copy(given) if isinstance(given, Predictor) else PLUG_INS.make(given)
    predictor.name = name or getattr(predictor, "name", type(predictor).__name__)
    if getattr(predictor, "level", None) not in ("token", "sentence"):
        raise DemError(f'The predictor {predictor.name} needs level = "token" or level = "sentence".')
    return predictor


def stored_predictor(given: str | Predictor) -> str | dict[str, Any]:
    if isinstance(given, str):
        return given
    return {"name": given.name, "kind": PLUG_INS.name_of(type(given)), "settings": given.settings()}


def restored_predictor(stored: str | Mapping[str, Any], plugins: Plugins = ()) -> str | Predictor:
    if not isinstance(stored, str):
        cls = PLUG_INS.find_stored(stored["kind"], plugins)
        return make_predictor(cls(**stored["settings"]), stored["name"])
    is_count = stored in _PAPER_COUNTS.values() or stored.startswith("SN-")
    if ":" not in stored and (is_count or stored in _built_in(())):
        return stored
    return make_predictor(PLUG_INS.find_stored(stored, plugins))
