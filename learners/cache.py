"""Results stored under the digest of what made them. Any number of runs may share the folder."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from dem.corpora.errors import DemError
from dem.corpora.files import cache_folder
from dem.learners.archive import read_archive, write_archive


def _path(kind: str, key: str) -> Path:
    return cache_folder() / kind / f"{key}.zip"


def read_entry(kind: str, key: str | None) -> dict[str, Any] | None:
    """None for an entry that is missing or damaged, so that it is computed again."""
    try:
        return read_archive(_path(kind, key), "cache") if key else None
    except (FileNotFoundError, DemError):
        return None


def write_entry(kind: str, key: str | None, content: Mapping[str, Any], compress: bool = True) -> None:
    try:
        if key:
            write_archive(_path(kind, key), "cache", content, compress)
    except OSError as error:
        raise DemError(
            f"Could not write to the cache, {cache_folder()}: {error.strerror}. "
            "`dem cache --clear` frees its space, and DEM_CACHE names another folder."
        ) from None


def remove_entry(kind: str, key: str) -> None:
    with suppress(OSError):
        _path(kind, key).unlink()
