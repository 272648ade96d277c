import os
import signal

import pytest

from dem.app import jobs
from dem.app.folder import open_folder
from tests.app import work
from tests.support.processes import wait_for


@pytest.fixture
def folder(tmp_path):
    return open_folder(tmp_path, {"jobs": jobs.STEPS})


def start(folder, function, queue="", **arguments):
    return jobs.start(folder, function, arguments, title="<b>Work</b>", half="experiments", queue=queue).id


def ended(folder, number):
    wait_for(lambda: jobs.get(folder, number).state != "running")
    return jobs.get(folder, number)


def process_of(folder, number):
    """Once it is waiting."""
    wait_for(lambda: jobs.get(folder, number).stage == "Waiting")
    return jobs.get(folder, number).done


def test_a_job_is_watched_and_cancelled_in_the_page(app, page):
    number = start(app.folder, work.wait)
    page.goto(f"{app.address}jobs/{number}")
    page.locator("[data-log]", has_text="مرحبا <i>").wait_for()
    assert page.locator("h1").inner_text() == "<b>Work</b>"
    page.get_by_role("button", name="Cancel").click()
    page.locator(".badge", has_text="Cancelled").wait_for()
    assert "cleaned up" in page.locator("[data-log]").inner_text()


def test_a_killed_job_is_interrupted_and_the_next_in_its_queue_starts(folder):
    first = start(folder, work.wait, queue="one")
    process = process_of(folder, first)
    second = start(folder, work.wait, queue="one")
    wait_for(lambda: "other work" in jobs.get(folder, second).stage)
    os.kill(process, signal.SIGKILL)
    assert ended(folder, first).state == "interrupted"
    (folder.root / "go").touch()
    assert ended(folder, second).result == {"went": True}
