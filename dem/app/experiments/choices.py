"""What can be ticked for a run, and the fields of each one's settings.

A request chooses among these names and sets only numbers, switches and listed words. So it can't name a
module, a file, a model on a hub or a server.
"""

import inspect
import re
from importlib.util import find_spec
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from dem.app.experiments.setting_hints import hint_for
from dem.app.folder import Folder
from dem.app.models import list_models
from dem.combiners.registry import COMBINERS
from dem.corpora.errors import DemError, require_known
from dem.learners.plugins import Registry
from dem.learners.registry import LEARNERS
from dem.predictors.descriptions import describe_predictor
from dem.predictors.registry import predictor_names

_LEARNERS = {
    "pattern": "The commonest words of each type, and a few rules",
    "crf": "A conditional random field",
    "svm": "A linear support vector machine",
    "lr": "Logistic regression",
    "dt": "A decision tree",
    "gazetteer": "The names of the training text, as a list",
    "encoder": "Our pretrained encoder, for Arabic text only",
}
_NEURAL = {
    "window": "A small network that reads five words at a time",
    "lstm-softmax": "A BiLSTM under a softmax",
    "lstm-crf": "A BiLSTM under a CRF",
    "lstm-pn": "A BiLSTM under a pointer decoder",
    "ba-bnn": "A BiLSTM under two pointer decoders",
    "transformer": "XLM-R, which is downloaded on first use",
}
_DYNAMIC = {
    "dem": "One readable tree that says whom to trust where",
    "dem-plus": "Small networks or a forest, over the predictors",
}
_BASELINES = {
    "tuned-member": "The best member on held-out text",
    "tuned-mean": "A weighted mean of the confidences",
    "stack": "Logistic regression over votes and confidences",
    "stack-plus": "dem-plus without its predictors",
    "vote": "One vote for each member",
    "c45": "One C4.5 tree over the members' labels",
}
_PUBLISHED = {
    "dem-paper": "Majadly and Sagi's method, to the letter",
    "ola": "The member that is most often right in similar cases",
    "knora-e": "The members that are right in all similar cases",
    "knora-u": "A vote for each similar case that a member got right",
    "meta-des": "The members that a meta-classifier expects to be right",
    "weighted-vote": "Votes weighted by held-out F1",
    "mean": "The plain mean of the confidences",
    "nb": "Naive Bayes",
    "smo": "A support vector machine for each pair of labels",
    "lmt": "A logistic model tree",
    "bag-reptree": "Bagged trees with reduced-error pruning",
    "bag-forest": "Bagged random forests",
    "bag-c45": "Bagged C4.5 trees",
    "adaboost-c45": "AdaBoost.M1 over C4.5 trees",
}
_REGISTRIES: dict[str, Registry] = {"learner": LEARNERS, "ensemble": COMBINERS}
# In a list of learners, these signs would give a model's path a second meaning, as in hf:NAME.
_PLAIN_PATH = re.compile(r"\w[^,=@:]*")


class Choice(NamedTuple):
    name: str
    description: str
    is_main: bool = True  # the others are folded away
    is_available: bool = True


class Setting(NamedTuple):
    name: str
    default: bool | int | float | str
    words: tuple[str, ...]  # all its values, unless it is a number
    limits: str
    hint: str

    @property
    def shown_default(self) -> str:
        return str(self.default).lower() if isinstance(self.default, bool) else str(self.default)

    def value_of(self, text: str, owner: str) -> Any:
        if self.words:
            require_known(f"value of {owner}.{self.name}", [text], self.words)
            return text == "true" if isinstance(self.default, bool) else text
        return number_in(text, f"The setting {owner}.{self.name}", type(self.default))


def number_in(text: str, what: str, kind: type = int) -> Any:
    """Python reads Arabic-Indic digits too."""
    try:
        return kind(text.replace("\N{ARABIC DECIMAL SEPARATOR}", "."))
    except ValueError:
        wanted = "a whole number" if kind is int else "a number, such as 0.5"
        raise DemError(f"{what} must be {wanted}, not {text!r}.") from None


def all_choices(folder: Folder) -> dict[str, list[Choice]]:
    """By the name of their field in the form."""
    models = [model for model in list_models(folder) if _PLAIN_PATH.fullmatch(model.name)]
    return {
        "learner": _learners(),
        "tagger": [Choice(model.name, model.title, is_main=n < 3) for n, model in enumerate(models)],
        "ensemble": _ensembles(),
        "predictor": [Choice(name, describe_predictor(name) or "A plug-in") for name in predictor_names()],
    }


def _learners() -> list[Choice]:
    has_torch = find_spec("torch") is not None
    needs = "" if has_torch else ". It needs pip install '.[neural]'"
    return [
        *(Choice(name, text) for name, text in _LEARNERS.items()),
        *_plug_ins("learner"),
        *(
            Choice(name, text + needs, is_main=False, is_available=has_torch)
            for name, text in _NEURAL.items()
        ),
    ]


def _ensembles() -> list[Choice]:
    return [
        *(Choice(name, text) for name, text in (_DYNAMIC | _BASELINES).items()),
        *_plug_ins("ensemble"),
        *(Choice(name, text, is_main=False) for name, text in _PUBLISHED.items()),
    ]


def _plug_ins(kind: str) -> list[Choice]:
    registry = _REGISTRIES[kind]
    return [Choice(name, "A plug-in") for name in registry.registered() if name not in registry.built_in]


def parameters_of(kind: str, name: str) -> dict[str, inspect.Parameter]:
    """`kind` is learner or ensemble."""
    require_known("kind", [kind], _REGISTRIES)
    require_known(kind, [name], _REGISTRIES[kind].registered())
    return dict(inspect.signature(_REGISTRIES[kind].find(name)).parameters)


def settings_of(kind: str, name: str) -> dict[str, Setting]:
    settings = {}
    for key, parameter in parameters_of(kind, name).items():
        annotation, default = parameter.annotation, parameter.default
        words = get_args(annotation) if get_origin(annotation) is Literal else ()
        hint = hint_for(name, key)
        if isinstance(default, bool):
            settings[key] = Setting(key, default, ("true", "false"), "", hint)
        elif words and isinstance(default, str):
            settings[key] = Setting(key, default, words, "", hint)
        elif isinstance(default, int | float) and key != "seed":
            settings[key] = Setting(key, default, (), _limits(annotation), hint)
    return settings


def _limits(annotation: Any) -> str:
    wording = {"gt": "above {}", "ge": "{} or more", "lt": "below {}", "le": "at most {}"}
    bounds = get_args(annotation)[1:] if get_origin(annotation) is Annotated else ()
    return " and ".join(
        phrase.format(getattr(bound, key))
        for bound in bounds
        for key, phrase in wording.items()
        if getattr(bound, key, float("inf")) != float("inf")
    )
