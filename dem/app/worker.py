"""The process of one job. `jobs.py` starts it, and gives the job's function a `Work`."""

import json
import logging
import os
import signal
import sqlite3
import sys
import threading
import time
import traceback
from contextlib import ExitStack, suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from filelock import FileLock

from dem.app import jobs
from dem.app.failures import UNEXPECTED, plain_message
from dem.app.fields import FIELDS
from dem.app.folder import Folder
from dem.corpora.options import named_as_fields

_PAUSE = 0.2  # seconds between two reports of progress, and two looks for a cancellation
_GRACE = 5  # seconds in which a cancelled job may clean up


class Work:
    def __init__(self, folder: Folder, number: int) -> None:
        self.folder = folder
        self.number = number
        self._stage = ""
        self._reported_at = 0.0

    def progress(self, stage: str, done: int = 0, total: int = 0) -> None:
        """As the public functions take it. It writes to the database: don't call it inside `writing`."""
        if stage != self._stage:
            logging.getLogger("dem").info(stage)
        elif done < total and time.monotonic() - self._reported_at < _PAUSE:
            return
        self._stage, self._reported_at = stage, time.monotonic()
        with suppress(sqlite3.OperationalError):  # the work may succeed all the same
            self.record(stage=stage, done=int(done), total=int(total))

    def record(self, **values: Any) -> None:
        columns = ", ".join(f"{name} = ?" for name in values)
        with self.folder.writing() as db:
            db.execute(f"UPDATE jobs SET {columns} WHERE id = ?", (*values.values(), self.number))


def _stop_when_cancelled(wanted: Path) -> None:
    while wanted.exists():
        time.sleep(_PAUSE)
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        os.kill(os.getpid(), signal.SIGINT)
    time.sleep(_GRACE)
    os._exit(1)


def _result(work: Work, target: str, queue: str) -> Any:
    with work.folder.reading() as db:
        half, arguments = db.execute(
            "SELECT half, arguments FROM jobs WHERE id = ?", (work.number,)
        ).fetchone()
    with ExitStack() as turn:
        if queue:
            work.record(stage="Waiting for other work to end")
            turn.enter_context(FileLock(work.folder.own / f"{queue}.queue.lock"))
            work.record(stage="Starting")
        turn.enter_context(named_as_fields(FIELDS.get(half, {})))
        return resolve_name(target)(work, **json.loads(arguments))


def _outcome(work: Work, target: str, queue: str) -> dict[str, str]:
    wanted = jobs.files_of(work.folder, work.number) / jobs.WANTED
    try:
        threading.Thread(target=_stop_when_cancelled, args=(wanted,), daemon=True).start()
        return {"state": "done", "result": json.dumps(_result(work, target, queue))}
    except (Exception, KeyboardInterrupt) as error:
        if isinstance(error, KeyboardInterrupt) or not wanted.exists():
            return {"state": "cancelled"}
        message = plain_message(error, work.folder)
        if message is None:
            traceback.print_exc()
        return {"state": "failed", "message": message or f"{UNEXPECTED} The log has the details."}
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def main(number: str, target: str, queue: str) -> None:
    work = Work(Folder(Path.cwd().resolve()), int(number))
    signal.signal(signal.SIGINT, signal.default_int_handler)  # an app in the background ignores it
    logging.basicConfig(format="%(asctime)s  %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("dem").setLevel(logging.INFO)
    with FileLock(jobs.files_of(work.folder, work.number) / jobs.ALIVE):
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        work.record(**_outcome(work, target, queue), ended=time.time())


if __name__ == "__main__":
    main(*sys.argv[1:])
