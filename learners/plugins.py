"""Finding a built-in or a plug-in by name, and building it from users' settings."""

import importlib
import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any, TypeVar

from corpora.errors import DemError, unknown_name

T = TypeVar("T")
_NEURAL_PACKAGES = ("torch", "transformers", "gensim")


@dataclass(frozen=True)
class Registry:
    kind: str
    built_in: Mapping[str, str]  # name -> module:attribute

    def registered(self) -> dict[str, str]:
        installed = {point.name: point.value for point in entry_points(group=f"dem.{self.kind}s")}
        return {**self.built_in, **installed, **self.built_in}

    def find(self, name: str) -> Any:
        """By a built-in name, an entry point's name, or `module:attribute`."""
        target = name if ":" in name else self.built_in.get(name) or self.registered().get(name)
        if target is None:
            raise unknown_name(self.kind, name, self.registered())
        module, _, attribute = target.partition(":")
        try:
            return getattr(importlib.import_module(module), attribute)
        except (ImportError, AttributeError, ValueError) as error:
            if getattr(error, "name", None) in _NEURAL_PACKAGES:
                raise DemError(
                    f"The {self.kind} {name} needs the extra dem-ner[neural]. In a clone of the project: "
                    "pip install '.[neural]'"
                ) from None
            raise DemError(f"Could not load the {self.kind} {name}: {error}.") from None

    def require_registered(self, name: str) -> None:
        """For names read from a file, which must not be able to choose what gets imported."""
        registered = self.registered()
        if name not in registered and name not in registered.values():
            raise DemError(
                f"This needs the plug-in {self.kind} {name}, which is not registered here. "
                f"Install it with an entry point in the group dem.{self.kind}s."
            )


def build(cls: type[T], name: str, settings: Mapping[str, Any], **offered: Any) -> T:
    """Construct `cls` with checked settings, and with those of `offered` that it takes."""
    parameters = inspect.signature(cls).parameters
    for key, value in settings.items():
        if key not in parameters:
            raise unknown_name(f"setting of {name}", key, parameters)
        kind = type(parameters[key].default)
        if kind in (bool, int, float, str) and type(value) not in (kind, int if kind is float else kind):
            wanted = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}[kind]
            raise DemError(f"The setting {name}.{key} takes {wanted}, not {value!r}.")
    arguments = {key: value for key, value in offered.items() if key in parameters} | dict(settings)
    for key, parameter in parameters.items():
        if key not in arguments and parameter.default is parameter.empty:
            raise DemError(f"{name} needs a setting: give --set {name}.{key}=VALUE.")
    return cls(**arguments)
