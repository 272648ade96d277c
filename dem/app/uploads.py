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
_LONGEST_NAME = 200  # bytes, which leaves room for a number and for the name of a draft
_SIGNS = r'/\\:*?"<>|\[\]\x00-\x1f\x7f'  # Windows refuses most, and [ ] would mean a part of a corpus
_DIRECTION_MARKS = r"[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]"
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


def as_seen(name: str) -> str:
    """Without the unseen marks that Windows puts into Arabic names."""
    return re.sub(_DIRECTION_MARKS, "", unicodedata.normalize("NFC", name)).strip()


def name_of(upload: FileStorage) -> str:
    return as_seen(PureWindowsPath(upload.filename or "").name)  # which knows both slashes


def fault_of(name: str, other_signs: str = "") -> str:
    """Why a file or a folder can't have this name. It is empty if it can."""
    if signs := re.findall(f"[{_SIGNS}{other_signs}]", name):
        shown = (sign if sign.isprintable() else "control characters" for sign in signs)
        return f"A name can't contain {' '.join(dict.fromkeys(shown))}"
    if not name or name != name.strip("."):
        return "A name can't begin or end with a full stop"
    if _DEVICE.match(name):
        return "Windows keeps this name for a device"
    return "The name is too long" if len(name.encode()) > _LONGEST_NAME else ""


def safe_name(name: str) -> str:
    """The name itself, unless it has a fault."""
    if not fault_of(name):
        return name
    path = Path(re.sub(f"[{_SIGNS}]+", "-", name).strip(". ") or "file")
    name = path.stem[:40] + path.suffix[:10]  # characters, of up to four bytes
    return f"_{name}" if _DEVICE.match(name) else name


def save(upload: FileStorage, directory: Path) -> Path:
    """Write it whole under its safe name. Give each upload a new directory, so that it replaces nothing."""
    path = directory / safe_name(name_of(upload))
    with atomic(path) as draft, draft.open("wb") as file:
        upload.save(file)
        file.flush()
        os.fsync(file.fileno())
    return path
