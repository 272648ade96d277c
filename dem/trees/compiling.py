"""Compiling loops with numba, which is never let write into the installed package."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba

from dem.corpora.files import cache_folder


def compiled(**options: Any) -> Callable:
    """A decorator. The machine code is kept under DEM_CACHE if that can be written, and else not at all."""

    def decorate(function: Callable) -> Callable:
        config: Any = numba.config
        folder = cache_folder() / "compiled"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        # numba reads its setting as it decorates, so the user's own functions keep theirs.
        users_folder, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            return numba.njit(cache=os.access(folder, os.W_OK), nogil=True, **options)(function)
        finally:
            config.CACHE_DIR = users_folder

    return decorate
