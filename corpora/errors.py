"""The error that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class DemError(ValueError):
    """Bad input or settings. The message names the cause, and the command line shows it alone."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> DemError:
    names = list(known)
    guess = "".join(f" Did you mean {close}?" for close in get_close_matches(name, names, n=1))
    return DemError(f"There is no {kind} named {name!r}.{guess} Choose from: {', '.join(names) or 'none'}.")


def require_known(kind: str, names: Iterable[str], known: Iterable[str]) -> None:
    choices = list(known)
    unknown = [name for name in names if name not in choices]
    if unknown:
        raise unknown_name(kind, unknown[0], choices)
