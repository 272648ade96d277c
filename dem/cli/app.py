"""`dem app`."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import click

_DEFAULT = "~/dem-workbench"


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), default=_DEFAULT)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: a free one]")
def command(folder: Path, no_browser: bool, port: int) -> None:
    """Open the workbench in a browser, to tag and correct books and to run experiments.

    Your work is kept in FOLDER, by default dem-workbench in your home folder. Only this computer can reach
    the app, and only by the address that is printed.
    """
    with suppress(ValueError):
        sys.path.remove(os.curdir)  # the app imports nothing of the user's

    from dem.app import jobs
    from dem.app.server import Server

    server = Server(folder, port)
    click.echo(f"Your work is kept in {server.folder.root}. Ctrl-C stops the app. Its address is:")
    click.echo(server.address)
    if not no_browser:
        server.open_browser()
    server.serve()
    for job in jobs.listed(server.folder):
        if job.state == "running":
            click.echo(f"This goes on, and the app will show it when you start it again: {job.title}")
