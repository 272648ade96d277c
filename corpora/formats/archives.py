"""Documents that are zip archives, opened within a limit on their unpacked size."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dem.corpora.errors import DemError
from dem.corpora.formats.limits import MAX_UNPACKED, check_size, unpacks_too_far

_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, UnicodeError)


@contextmanager
def opened_archive(
    path: Path, kind: str, damage: tuple[type[Exception], ...] = ()
) -> Iterator[zipfile.ZipFile]:
    """`damage` is what else the reader raises on a broken file."""
    check_size(path)
    caught: tuple[type[Exception], ...] = (*_DAMAGE, *damage)
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
                raise unpacks_too_far(path)
            yield archive
    except DemError:
        raise
    except caught as error:
        raise DemError(f"{path} is not {kind}, or is damaged or locked ({error}).") from None
