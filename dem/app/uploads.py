"""Uploaded files: their limit, and names that are safe in a path and in a command."""

import os
import re
import unicodedata
from pathlib import Path, PureWindowsPath

from werkzeug.datastructures import FileStorage

from dem.corpora.files import atomic

LIMIT_MB = 200  # for all the files of one request
LIMIT = LIMIT_MB * 1_000_000
TOO_LARGE = f"That is more than the limit of {LIMIT_MB} MB for one upload."
_LONGEST_STEM = 50  # characters, of up to four bytes


def safe_name(given: str | None) -> str:
    """Letters of any script stay. Folders go, and so do the signs that mean something in a corpus's name."""
    name = PureWindowsPath(unicodedata.normalize("NFC", given or "")).name  # which knows both slashes
    path = Path(re.sub(r"[^\w.-]+", "-", name).strip(".-") or "file")
    name = path.stem[:_LONGEST_STEM] + path.suffix[:10]
    return f"_{name}" if re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name, re.IGNORECASE) else name


def save(upload: FileStorage, directory: Path) -> Path:
    """Write it whole under its safe name. Give each upload a new directory, so that it replaces nothing."""
    path = directory / safe_name(upload.filename)
    with atomic(path) as draft, draft.open("wb") as file:
        upload.save(file)
        file.flush()
        os.fsync(file.fileno())
    return path
