"""A bounded store on disk of sentences' word vectors, shared by folds, runs and processes."""

import hashlib
import json
import os
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dem.corpora.files import atomic, cache_folder

LIMIT_BYTES = 4 << 30
_SHELVES = 256  # each is trimmed on its own, so that no write has to list the whole cache

Tokens = tuple[str, ...]


class EncodingCache:
    """One file a sentence: a checksum, then float16 vectors. Those unused for longest make room."""

    def __init__(self, encoder: Sequence[str | int]) -> None:
        self._encoder = encoder
        self._folder = cache_folder() / "encodings"

    def __contains__(self, tokens: Tokens) -> bool:
        return self._path(tokens).is_file()

    def get(self, tokens: Tokens) -> NDArray | None:
        path = self._path(tokens)
        try:
            content = path.read_bytes()
        except OSError:
            return None
        vectors = memoryview(content)[4:]
        if not vectors or content[:4] != _checksum(vectors):
            return None
        with suppress(OSError):
            os.utime(path)
        return np.frombuffer(vectors, "<f2").reshape(len(tokens), -1)

    def put(self, encodings: Mapping[Tokens, NDArray]) -> None:
        shelves = set()
        with suppress(OSError):  # a full or read-only cache costs time, not the result
            for tokens, vectors in encodings.items():
                path, content = self._path(tokens), vectors.astype("<f2").tobytes()
                with atomic(path) as draft:
                    draft.write_bytes(_checksum(content) + content)
                shelves.add(path.parent)
        for shelf in shelves:
            _trim(shelf)

    def _path(self, tokens: Tokens) -> Path:
        key = hashlib.sha256(json.dumps([self._encoder, tokens]).encode()).hexdigest()
        return self._folder / f"{int(key[:8], 16) % _SHELVES:02x}" / key[8:40]


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(4)


def _trim(shelf: Path) -> None:
    files = []
    with suppress(OSError), os.scandir(shelf) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):  # another process got there first
                files.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.name))
    kept = 0
    for _, size, name in sorted(files, reverse=True):
        kept += size
        if kept > LIMIT_BYTES // _SHELVES:
            with suppress(OSError):
                (shelf / name).unlink()
