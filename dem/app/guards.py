"""Who is let in: only a browser that has the key, and only from the app's own pages.

The key is the first part of every path, so make addresses with `url_for`. It is in no cookie, since a browser
sends those to every port of a host. Pages may load scripts and styles only as files of the app: no inline
script, `style` attribute or `<style>` works, though a script may set `element.style`.
"""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wrappers import Response

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # under no-referrer, our own forms would send no Origin
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# For a page with its scripts inside, such as a report. It gets an origin of its own, which the app refuses.
SANDBOX = {
    "Content-Security-Policy": "sandbox allow-scripts allow-downloads; default-src 'none'; "
    "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:; form-action 'none'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "unsafe-none",  # browsers refuse a sandboxed page with any other
    "Referrer-Policy": "no-referrer",
}
_REFUSAL = (
    "This address doesn't open the workbench.\n"
    "Use the whole address that `dem app` printed. It is a new one each time that the app starts.\n"
)


@dataclass(frozen=True)
class Guard:
    """It stands before the whole application, so that no route can forget it."""

    application: WSGIApplication
    key: str
    port: int
    on_entry: Callable[[], object]

    def __call__(self, request: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], error: Any = None) -> Any:
            given = {name for name, _ in headers}
            added = [(name, value) for name, value in _HEADERS.items() if name not in given]
            return start_response(status, headers + added, error)

        key, _, path = request["PATH_INFO"].removeprefix("/").partition("/")
        if not (secrets.compare_digest(key.encode(), self.key.encode()) and self._is_own(request)):
            return Response(_REFUSAL, 403)(request, start)
        self.on_entry()
        return self.application(request | {"SCRIPT_NAME": f"/{key}", "PATH_INFO": f"/{path}"}, start)

    def _is_own(self, request: WSGIEnvironment) -> bool:
        host = request.get("HTTP_HOST")
        if host not in (f"{LOOPBACK}:{self.port}", f"localhost:{self.port}"):
            return False
        if request["REQUEST_METHOD"] in ("GET", "HEAD") and "HTTP_ORIGIN" not in request:
            return True
        return request.get("HTTP_ORIGIN") == f"http://{host}"
