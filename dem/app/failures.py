"""What the user is told when a request or a job fails."""

import errno
import sqlite3

from dem.app.folder import Folder
from dem.corpora.errors import DemError

_FULL = "The disk is full, so this was not saved. Earlier work is safe. Free some space and try again."
UNEXPECTED = "Something went wrong that is a fault of dem's, and not of your files."


def plain_message(error: BaseException, folder: Folder) -> str | None:
    """None for an error that is our own fault."""
    if isinstance(error, DemError):
        return folder.shortened(str(error))
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return _FULL
        place = f"{error.filename}: " if error.filename else ""
        return folder.shortened(f"{place}{error.strerror or error}. This was not saved.")
    kind = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the higher bits give detail
    if kind == sqlite3.SQLITE_FULL:
        return _FULL
    if kind == sqlite3.SQLITE_BUSY:
        return "Other work in this folder kept it busy, so this was not saved. Try again."
    if kind in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
        return f"The folder can't be written to ({error}), so this was not saved. Is the disk full?"
    return None
