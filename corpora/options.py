"""Options as a message names them: as flags in a command, as fields in a form, and else as keywords."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_FLAGS = {"mapping": "map", "settings": "set", "kind": "from"}  # those that differ from their keyword
_in_command = ContextVar("in_command", default=False)
_fields: ContextVar[Mapping[str, str] | None] = ContextVar("fields", default=None)


@contextmanager
def named_as_flags() -> Iterator[None]:
    token = _in_command.set(True)
    try:
        yield
    finally:
        _in_command.reset(token)


@contextmanager
def named_as_fields(titles: Mapping[str, str]) -> Iterator[None]:
    """`titles` are those of the form's fields, by keyword."""
    token = _fields.set(titles)
    try:
        yield
    finally:
        _fields.reset(token)


def can_be_given(keyword: str) -> bool:
    titles = _fields.get()
    return titles is None or keyword in titles


def flag_of(keyword: str) -> str:
    return f"--{_FLAGS.get(keyword, keyword.replace('_', '-'))}"


def option(keyword: str, value: str | int | bool | None = None) -> str:
    """`value` is as a command has it, such as `PER=PERS,MISC=O` or `crf.c2=0.5`. True is a switch."""
    if (titles := _fields.get()) is not None:
        if keyword not in titles:
            return f"{_as_flag(keyword, value)} (in a terminal)"
        field = f"“{titles[keyword]}”"
        return field if value is None or value is True else f"{value} (under {field})"
    if _in_command.get():
        return _as_flag(keyword, value)
    if value is None:
        return keyword
    if not isinstance(value, str):
        return f"{keyword}={value}"
    return f"{keyword}={json.dumps(_in_python(keyword, value), ensure_ascii=False)}"


def _as_flag(keyword: str, value: str | int | bool | None) -> str:
    flag = flag_of(keyword)
    return flag if value is None or value is True else f"{flag} {_quoted(str(value))}"


def _quoted(value: str) -> str:
    """For a shell, which needs no quotes around Arabic letters."""
    return value if re.fullmatch(r"[\w=,.:/-]+", value) else shlex.quote(value)


def _in_python(keyword: str, value: str) -> object:
    if keyword == "mapping":
        return dict(pair.partition("=")[::2] for pair in value.split(","))
    if keyword == "settings":
        target, _, text = value.partition("=")
        name, _, setting = target.rpartition(".")
        return {name: {setting: text}}
    return value
