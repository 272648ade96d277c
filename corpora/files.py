"""Where files are kept, and how they are read and written safely."""

import errno
import hashlib
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from dem.corpora.errors import DemError
from dem.corpora.guard import ABSENT, is_clutter, note_input, note_output, refuse_if_input, stamp, take_stamp
from dem.corpora.options import option


def data_folder() -> Path:
    return Path(os.environ.get("DEM_DATA") or platformdirs.user_data_path("dem")).expanduser()


def cache_folder() -> Path:
    return Path(os.environ.get("DEM_CACHE") or platformdirs.user_cache_path("dem")).expanduser()


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """The file's text without a byte-order mark. Line ends are left as they are."""
    note_input(path)
    try:
        return path.read_bytes().decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise DemError(f"There is no encoding named {encoding!r}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise wrong_encoding(path, line, encoding) from None


def wrong_encoding(source: object, line: int, encoding: str) -> DemError:
    return DemError(
        f"{source}, line {line}: this is not {encoding} text. "
        f"Name its encoding, such as {option('encoding', 'cp1256')} or utf-16. "
        "That holds for all the files given with it, so give it apart from any in another encoding."
    )


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_in(folder: Path) -> list[Path]:
    """In and below it, in the same order on every system: Windows sorts paths without regard to case."""
    files = (path for path in folder.rglob("*") if path.is_file() and not is_clutter(path))
    return sorted(files, key=lambda path: path.parts)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a draft path for a file or folder, which becomes `path` only if the block succeeds.

    An input is never replaced. Nor is an output that has changed since it was checked.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        yield draft
        refuse_if_input(path)
        _publish(draft, path)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)


def final_path(path: Path) -> Path:
    """What a draft of `atomic` was to become. Any other path is returned as it is."""
    draft = re.fullmatch(r"\.(.+)\.[0-9a-f]{8}\.part", path.name)
    return path.with_name(draft[1]) if draft else path


def _publish(draft: Path, path: Path) -> None:
    before = take_stamp(path)
    try:
        if before not in (None, stamp(path)):
            raise FileExistsError
        if draft.is_dir():
            _publish_folder(draft, path, may_replace=before not in (None, ABSENT))
            return
        if before == ABSENT and not path.is_symlink():
            path.touch(exist_ok=False)  # of two commands that get here at once, one succeeds
        draft.replace(path)
    except FileExistsError:
        kept = path.with_stem(f"{path.stem}-{uuid.uuid4().hex[:4]}")
        draft.rename(kept)
        raise DemError(
            f"Something else wrote {path} in the meantime, and that was kept. This result is in {kept}."
        ) from None


def _publish_folder(draft: Path, path: Path, may_replace: bool) -> None:
    replaced = draft.with_suffix(".replaced")
    try:
        if may_replace:
            path.rename(replaced)
        draft.rename(path)
    except OSError as error:
        if error.errno == errno.ENOTEMPTY:
            raise FileExistsError from None
        raise
    finally:
        if replaced.exists() and path.exists():
            shutil.rmtree(replaced)
        elif replaced.exists():
            replaced.rename(path)


def check_writable(path: Path) -> None:
    parent = next(folder for folder in path.resolve().parents if folder.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise DemError(f"{path} can't be made: {parent} is not a folder that you can write to.")


def check_new_file(path: Path, force: bool) -> None:
    """Refuse, before any work is done, a file that can't be written or that would be lost."""
    if path.is_dir():
        raise DemError(f"{path} is a folder. Name a file.")
    check_writable(path)
    note_output(path)
    if path.exists() and not force:
        raise DemError(f"{path} exists. Name a new file, or give {option('force', True)} to replace it.")
