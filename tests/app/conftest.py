"""`app` is one real `dem app` for all the tests, and `page` is a new tab on its first page.

A test that stops or kills an app starts its own with `start_app(folder)`.
"""

import http.client
import io
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import matplotlib
import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from dem.app import jobs
from dem.app.folder import Folder
from tests.support.processes import DEM, ROOT


@dataclass
class App:
    process: subprocess.Popen
    address: str  # it ends with a slash
    folder: Folder

    def request(self, path="", method="GET", body=None, headers=None):
        """The response, with its `text`. A path that starts with a slash lacks the key."""
        parts = urlsplit(self.address)
        connection = http.client.HTTPConnection(parts.netloc, timeout=120)
        connection.request(method, path if path.startswith("/") else parts.path + path, body, headers or {})
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
        connection.close()
        return response

    def post(self, path, form=None):
        """As a page sends a form. The answer has `error`, or `go` for a redirect."""
        return self._send(path, urlencode(form or {}, doseq=True), "application/x-www-form-urlencoded")

    def upload(self, path, name, content):
        boundary, body = encode_multipart({"files": FileStorage(io.BytesIO(content), name)})
        return self._send(path, body, f"multipart/form-data; boundary={boundary}")

    def _send(self, path, body, kind):
        origin = f"http://{urlsplit(self.address).netloc}"
        headers = {"Origin": origin, "Accept": "application/json", "Content-Type": kind}
        return json.loads(self.request(path, "POST", body, headers).text)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture(scope="session")
def start_app():
    started = []
    fonts = {"MPLCONFIGDIR": matplotlib.get_cachedir()}  # which are slow to list again

    def start(folder, arguments=("--no-browser",), **environment):
        process = subprocess.Popen(
            [*DEM, "app", str(folder), *arguments],
            env={**os.environ, "PYTHONPATH": str(ROOT), **fonts, **environment},
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        address = next(line.strip() for line in process.stdout if line.startswith("http"))
        started.append(App(process, address, Folder(Path(folder).resolve())))
        return started[-1]

    yield start
    for app in started:
        app.kill()
        for job in jobs.listed(app.folder):
            jobs.cancel(app.folder, job.id)


@pytest.fixture(scope="session")
def app(start_app, tmp_path_factory):
    return start_app(tmp_path_factory.mktemp("workbench"))


@pytest.fixture
def page(app, browser):
    """The test fails if a script raises an error, or if the page breaks its Content-Security-Policy."""
    context = browser.new_context()
    context.set_default_timeout(90_000)
    faults = []
    context.on("weberror", lambda fault: faults.append(str(fault.error)))
    context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    tab = context.new_page()
    tab.goto(app.address)
    yield tab
    context.close()
    assert not faults
