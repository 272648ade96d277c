"""Long work, each piece in a process of its own.

    def tag(work: Work, book: int) -> dict:  # at the top of a module; its arguments and result are JSON
        dem.tag_book(..., progress=work.progress)  # work.folder is the folder, and the working folder too

    job = jobs.start(folder, tag, {"book": 3}, title="Tagging x", half="books", link="books/3")
    return redirect(url_for("jobs.page", number=job.id))  # or `job_card(job)` of parts.html in any page

What the function prints or logs is the job's log, and a `DemError` is its message. Cancelling raises
KeyboardInterrupt in it. It may be killed at any point, so it must publish its result in one step.

A job outlives the app that started it. It is alive just while its process holds its lock, so every app on the
folder sees its true state, even if nothing could be written when it ended.
"""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Row
from typing import Any

from filelock import FileLock, Timeout

from dem.app.folder import Folder
from dem.corpora.errors import DemError
from dem.corpora.files import cache_folder, data_folder

STEPS = [
    """CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, half TEXT NOT NULL, kind TEXT NOT NULL, title TEXT NOT NULL,
        link TEXT NOT NULL, arguments TEXT NOT NULL, started REAL NOT NULL, ended REAL,
        state TEXT NOT NULL DEFAULT 'running', stage TEXT NOT NULL DEFAULT 'Starting',
        done INTEGER NOT NULL DEFAULT 0, total INTEGER NOT NULL DEFAULT 0,
        message TEXT NOT NULL DEFAULT '', result TEXT NOT NULL DEFAULT 'null',
        dismissed INTEGER NOT NULL DEFAULT 0
    )""",
    """ALTER TABLE jobs ADD command TEXT NOT NULL DEFAULT '';
    ALTER TABLE jobs ADD form TEXT NOT NULL DEFAULT ''""",
]
# A job's files. It is cancelled by deleting the last, which works on a full disk too.
LOG, ALIVE, WANTED = "log.txt", "alive.lock", "wanted"
_LOG_BYTES = 20_000
_INTERRUPTED = (
    "Its process ended before the work was done. It may have been killed, or the memory or the disk may have "
    "been full. Earlier work is safe."
)


@dataclass(frozen=True)
class Job:
    id: int
    half: str
    kind: str  # its function's name
    title: str
    link: str  # the page of its result, from the app's root
    arguments: dict[str, Any]
    started: float
    ended: float | None
    state: str  # running, done, failed, cancelled or interrupted
    stage: str
    done: int
    total: int
    message: str
    result: Any
    dismissed: bool
    command: str  # that does the same in a terminal, if there is one
    form: str  # the page that started it, filled in as it was


def files_of(folder: Folder, number: int) -> Path:
    return folder.inside(folder.own / "jobs" / str(number))


def start(
    folder: Folder,
    function: Callable[..., Any],
    arguments: Mapping[str, Any],
    *,
    title: str,
    half: str,
    link: str = "",
    queue: str = "",
    command: str = "",
    form: str = "",
) -> Job:
    """Jobs that name the same `queue` take turns."""
    with _looking(folder):  # nobody looks between the row's appearing and the process's taking its lock
        with folder.writing() as db:
            number = db.execute(
                "INSERT INTO jobs (half, kind, title, link, arguments, started, command, form) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (half, function.__name__, title, link, json.dumps(arguments), time.time(), command, form),
            ).lastrowid
            assert number is not None
            files = files_of(folder, number)
            files.mkdir(parents=True, exist_ok=True)
            (files / WANTED).touch()
        # The function is named here and not in the table, since a stored file must not choose what runs.
        target = f"{function.__module__}:{function.__name__}"
        with folder.inside(files / LOG).open("wb") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dem.app.worker", str(number), target, queue],
                cwd=folder.root,
                env=_environment(folder),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        assert process.stdout
        with process.stdout:
            process.stdout.readline()  # it closes this once it has its lock
    threading.Thread(target=process.wait, daemon=True).start()
    return get(folder, number)


def _environment(folder: Folder) -> dict[str, str]:
    cache = cache_folder().absolute()
    caches_of_libraries = {"HF_HOME": str(cache / "huggingface"), "MPLCONFIGDIR": str(cache / "matplotlib")}
    return {
        **caches_of_libraries,
        **os.environ,
        # Neither the job nor its workers may import a module that lies in the folder.
        "PYTHONSAFEPATH": "1",
        "PYTHONPATH": os.pathsep.join(path for path in sys.path if Path(path).is_absolute()),
        "PYTHONUNBUFFERED": "1",
        "PYTHONIOENCODING": "utf-8",
        "TMPDIR": str(folder.scratch),
        "DEM_DATA": str(data_folder().absolute()),
        "DEM_CACHE": str(cache),
    }


def get(folder: Folder, number: int) -> Job:
    row = _row(folder, number)
    if row["state"] != "running" or _is_alive(folder, number):
        return _job(row)
    row = _row(folder, number)  # it may have finished meanwhile
    if row["state"] != "running":
        return _job(row)
    if (files_of(folder, number) / WANTED).exists():
        return _job(row, state="interrupted", message=_INTERRUPTED)
    return _job(row, state="cancelled")


def listed(folder: Folder, half: str | None = None) -> list[Job]:
    """The newest first, without those that were dismissed."""
    with folder.reading() as db:
        rows = db.execute(
            "SELECT * FROM jobs WHERE NOT dismissed AND half = coalesce(?, half) ORDER BY id DESC", (half,)
        ).fetchall()
    return [get(folder, row["id"]) if row["state"] == "running" else _job(row) for row in rows]


def latest(folder: Folder, link: str) -> Job | None:
    """The last job whose result is that page."""
    with folder.reading() as db:
        number = db.execute("SELECT max(id) FROM jobs WHERE link = ?", (link,)).fetchone()[0]
    return get(folder, number) if number else None


def cancel(folder: Folder, number: int) -> None:
    if get(folder, number).state == "running":
        (files_of(folder, number) / WANTED).unlink(missing_ok=True)


def dismiss(folder: Folder, number: int) -> None:
    """Leave an ended job out of the lists. What it made stays."""
    if get(folder, number).state == "running":
        raise DemError("This is still going on. Cancel it first.")
    with folder.writing() as db:
        db.execute("UPDATE jobs SET dismissed = 1 WHERE id = ?", (number,))


def log_of(folder: Folder, number: int) -> str:
    """Its last lines."""
    path = folder.inside(files_of(folder, number) / LOG)
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _LOG_BYTES))
        return folder.shortened(file.read().decode(errors="replace"))


def _row(folder: Folder, number: int) -> Row:
    with folder.reading() as db:
        row = db.execute("SELECT * FROM jobs WHERE id = ?", (str(number),)).fetchone()
    if row is None:
        raise DemError(f"There is no job {number} in this folder.")
    return row


def _job(row: Row, **changed: Any) -> Job:
    decoded: dict[str, Any] = {name: json.loads(row[name]) for name in ("arguments", "result")}
    return Job(**dict(row) | decoded | changed)


def _looking(folder: Folder) -> FileLock:
    """To look at a job's lock is to take it, which a second looker would mistake for the job."""
    return FileLock(folder.own / "jobs.lock")


def _is_alive(folder: Folder, number: int) -> bool:
    try:
        with _looking(folder), FileLock(files_of(folder, number) / ALIVE, timeout=0):
            return False
    except Timeout:
        return True
