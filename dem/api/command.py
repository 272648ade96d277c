"""The command that does the same as a call of a public function."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, fields
from os import PathLike, fspath
from typing import Any

from dem.corpora.options import flag_of
from dem.training.naming import named

COMMAND = "command"  # its key in a run's record
_NOT_OF_THE_RESULT = ("out", "force", "jobs", "scheduler", "progress")
_LISTS = ("learners", "ensembles", "predictors")


def command_record(verb: str, arguments: Any) -> dict[str, list[str]]:
    """From a dataclass of arguments. It is empty if one of them is an object, which no command can name."""
    chosen = {}
    for one in sorted(fields(arguments), key=lambda one: bool(one.kw_only)):  # the corpora first
        default = one.default if one.default_factory is MISSING else one.default_factory()
        value = getattr(arguments, one.name)
        is_default = type(value) is type(default) and value == default
        if not is_default and one.name not in _NOT_OF_THE_RESULT:
            chosen[one.name] = value
    try:
        return {COMMAND: command_words(verb, chosen)}
    except TypeError:
        return {}


def command_words(verb: str, keywords: Mapping[str, Any]) -> list[str]:
    """Raises TypeError for a value that can't be typed."""
    words = ["dem", verb]
    for keyword, value in keywords.items():
        if keyword == "files":
            words += [as_argument(file) for file in _named_items(value)]
        elif isinstance(value, bool):
            words += [flag_of(keyword)] if value else []
        else:
            words += [word for text in _texts(keyword, value) for word in (flag_of(keyword), text)]
    return words


def as_argument(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path


def _texts(keyword: str, value: Any) -> Iterator[str]:
    """One for each time that the option is given."""
    if keyword in _LISTS:
        items = _named_items(value)
        if any("," in item for item in items):
            raise TypeError(keyword)
        if items or keyword != "learners":
            yield ",".join(items) or "none"
    elif keyword == "mapping":
        yield from (f"{old}={new}" for old, new in value.items())
    elif keyword in ("settings", "tune"):
        for name, own in value.items():
            pairs = own.items() if isinstance(own, Mapping) else [("", own)]
            for setting, given in pairs:
                text = json.dumps(list(given))[1:-1] if keyword == "tune" else _setting_text(given)
                yield f"{name}.{setting}={text}" if setting else f"{name}={text}"
    elif isinstance(value, int | float):
        yield str(value)
    else:
        yield from map(_path_text, value if isinstance(value, list | tuple) else [value])


def _named_items(given: Any) -> list[str]:
    return [f"{name}={_path_text(item)}" if name else _path_text(item) for name, item in named(given)]


def _path_text(given: Any) -> str:
    if not isinstance(given, str | PathLike):
        raise TypeError(given)
    return fspath(given)


def _setting_text(value: Any) -> str:
    """Text goes without JSON's quotes, unless it would then be read as JSON."""
    if isinstance(value, str):
        try:
            json.loads(value)
        except ValueError:
            return value
    return json.dumps(value, ensure_ascii=False)
