"""Serving a folder on the loopback address, and opening a browser on it."""

import html
import logging
import os
import secrets
import socket
import sys
import tempfile
import threading
import webbrowser
from contextlib import closing
from pathlib import Path

import waitress

from dem.app import jobs, uploads
from dem.app.folder import open_folder
from dem.app.guards import LOOPBACK, Guard
from dem.app.halves import HALVES
from dem.app.site import make_site
from dem.corpora.errors import DemError
from dem.corpora.files import cache_folder


class Server:
    def __init__(self, path: Path, port: int = 0) -> None:
        """Port 0 is any free one."""
        self._socket = _listening(port)
        steps = {half.blueprint.name: half.steps for half in HALVES}
        self.folder = open_folder(path, {"jobs": jobs.STEPS, **steps})
        self._key = secrets.token_urlsafe(24)
        self._port = self._socket.getsockname()[1]
        self._doorway: Path | None = None
        self.address = f"http://{LOOPBACK}:{self._port}/{self._key}/"

    def open_browser(self) -> None:
        """Through a private file that leads to the address, since every user can read a command line."""
        # A confined Linux browser can't read hidden folders. On Windows, only the user's own are private.
        place = cache_folder() if sys.platform == "win32" else self.folder.scratch
        place.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(".html", "open-", place)
        self._doorway = Path(name).absolute()
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            if sys.platform != "win32" and self._doorway.stat().st_mode & 0o077:
                return  # this disk keeps no permissions
            address = html.escape(self.address)
            file.write(f'<meta http-equiv="refresh" content="0;url={address}"><a href="{address}">Open</a>')
        threading.Thread(target=webbrowser.open, args=(self._doorway.as_uri(),), daemon=True).start()

    def serve(self) -> None:
        """Until Ctrl-C."""
        tempfile.tempdir = str(self.folder.scratch)  # large uploads wait there
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = waitress.create_server(
            Guard(make_site(self.folder), self._key, self._port, self._remove_doorway),
            sockets=[self._socket],
            threads=8,
            max_request_body_size=2 * uploads.LIMIT,  # below this, the site refuses in its own words
            # Requests and pages wait in memory, so that a full disk gets its message.
            inbuf_overflow=2 * uploads.LIMIT,
            outbuf_overflow=uploads.LIMIT,
        )
        # While a connection is open SQLite keeps its side files, which a full disk would have no room for.
        with closing(self.folder.connect()) as db:
            db.execute("SELECT * FROM formats").fetchall()
            try:
                server.run()
            finally:
                self._remove_doorway()

    def _remove_doorway(self) -> None:
        doorway, self._doorway = self._doorway, None
        if doorway:
            doorway.unlink(missing_ok=True)


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise DemError(f"Port {port} can't be used: {reason}. Leave out --port to get a free one.") from None
