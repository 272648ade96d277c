"""Pages whose content a job makes, such as a corpus's counts."""

from collections.abc import Callable, Mapping
from typing import Any

from dem.app import jobs
from dem.app.web import folder

HALF = "experiments"


def start_once(function: Callable[..., Any], arguments: Mapping[str, Any], *, title: str, link: str) -> None:
    """Unless another tab has started it."""
    last = jobs.latest(folder(), link)
    if not (last and last.state == "running" and last.arguments == arguments):
        jobs.start(folder(), function, arguments, title=title, half=HALF, link=link)


def unfinished(link: str) -> jobs.Job | None:
    """The job for that page, if it is running or has come to nothing."""
    last = jobs.latest(folder(), link)
    return last if last and last.state != "done" else None
