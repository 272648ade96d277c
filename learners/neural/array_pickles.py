"""Reading pickles of arrays and plain containers without running anything that they name.

Even NumPy's own constructors stay out of reach, since they can be made to take bytes for object pointers.
"""

import pickle
import re
from collections.abc import Callable
from typing import IO, Any

import numpy as np


class _Type:
    def __init__(self, code: str | bytes, *_: Any) -> None:
        self.code, self.order = _text(code), "="

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.order = _text(state[1])

    def read(self, content: Any) -> Any:
        if self.code.startswith("O"):
            return np.array([_plain(item) for item in content], dtype=object)
        if not re.fullmatch(r"[<>=|][fiuSU]\d+", self.order + self.code):
            raise pickle.UnpicklingError(f"it holds an array of the type {self.code}")
        return np.frombuffer(content, self.order + self.code)


class _Array:
    values: Any = None

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        shape, kind, by_column, content = state[-4:]
        self.values = kind.read(content).reshape(shape, order="F" if by_column else "C")


_STAND_INS: dict[tuple[str, str], Callable[..., Any]] = {
    ("numpy", "dtype"): _Type,
    ("numpy", "ndarray"): _Array,
    ("numpy.core.multiarray", "_reconstruct"): lambda *_: _Array(),
    ("numpy.core.multiarray", "scalar"): lambda kind, content: kind.read(content).item(),
    ("numpy.core.numeric", "_frombuffer"): lambda content, kind, shape, order: kind.read(content).reshape(
        shape, order=order
    ),
    ("_codecs", "encode"): lambda text, _: text.encode("latin1"),  # Python 3's bytes in the old protocols
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        stand_in = _STAND_INS.get((module.replace("numpy._core", "numpy.core"), name))
        if stand_in is None:
            raise pickle.UnpicklingError(
                f"it asks for {module}.{name}, and only arrays and lists are admitted"
            )
        return lambda *arguments: stand_in(*arguments)  # a new one each time: a pickle can set attributes


def load_arrays(file: IO[bytes]) -> Any:
    """Tuples come back as lists, and Python 2's byte strings as UTF-8 text."""
    return _plain(_Unpickler(file, encoding="bytes").load())


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value.values if isinstance(value, _Array) else _text(value)


def _text(value: Any) -> Any:
    return value.decode(errors="replace") if isinstance(value, bytes) else value
