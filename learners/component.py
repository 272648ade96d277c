"""What learners, predictors and combiners have in common: settings, and a fitted state."""

import inspect
from collections.abc import Mapping
from typing import Any, Self

from dem.corpora.errors import DemError
from dem.learners.source_code import source_of


class Component:
    """Something with settings and a fitted state, both plain data so that storing it needs no pickle.

    The constructor only stores its arguments, under their own names; a dataclass does just that.
    Plain data is None, numbers, strings and NumPy arrays, in lists and in dicts with string keys.
    """

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not cls.__module__.startswith("dem."):
            source_of(cls.__module__)  # now, as a plug-in's file may be edited before it is used

    def settings(self) -> dict[str, Any]:
        """The constructor's arguments."""
        names = inspect.signature(type(self)).parameters
        missing = [name for name in names if not hasattr(self, name)]
        if missing:
            raise DemError(f"{type(self).__name__} must keep its argument {missing[0]} as self.{missing[0]}.")
        return {name: getattr(self, name) for name in names}

    def chosen_settings(self) -> dict[str, Any]:
        """Those that were not left at their defaults."""
        parameters = inspect.signature(type(self)).parameters
        return {
            name: value
            for name, value in self.settings().items()
            if type(value) is not type(parameters[name].default) or value != parameters[name].default
        }

    def validate(self) -> None:
        """Raise DemError for settings that can't work. Called before anything is trained."""

    def state(self) -> dict[str, Any]:
        """What fitting learned: by default, the attributes whose names end in an underscore."""
        return {name[:-1]: value for name, value in vars(self).items() if name.endswith("_")}

    def restore(self, state: Mapping[str, Any]) -> Self:
        """Take back what `state` gave. Tuples come back as lists."""
        for name, value in state.items():
            setattr(self, f"{name}_", value)
        return self
