"""The `dem` command. Each subcommand is the `command` of the module that has its name."""

import io
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from dem.cli.repeats import refuse_second_values
from dem.corpora.collector import collector_paused
from dem.corpora.errors import DemError
from dem.corpora.guard import guarding
from dem.corpora.options import named_as_flags

_STOPS = ("SIGTERM", "SIGHUP", "SIGBREAK")  # by name, as no system has them all

# The summaries stand here so that --help need not import the commands.
_COMMANDS = {
    "app": "Open the workbench in a browser, for books and experiments.",
    "run": "Train learners and ensembles on one corpus and score them on another.",
    "train": "Train an ensemble and write it to a model file.",
    "compare": "Set a run's systems side by side, with intervals and tests.",
    "correlate": "Correlate predictors with results, and learners with each other.",
    "experiment": "Run a grid of runs or a cross-validation from a file.",
    "curve": "Draw a learning curve: F1 by the size of the training text.",
    "export": "Write tables as CSV, Markdown, LaTeX or ARFF, and plots as SVG or PDF.",
    "tag": "Find the names in books, and write them out or index them.",
    "explain": "Show why a model found each name in a short text.",
    "suggest": "Pick the sentences of a book that are most worth labelling.",
    "audit": "List the labels of a corpus that are likeliest to be wrong.",
    "score": "Score a tagger's output against gold labels.",
    "combine": "Make ensembles of other taggers' output files.",
    "corpora": "List, inspect, fetch, add and convert corpora.",
    "vectors": "Learn word vectors from unlabelled text.",
    "pretrain": "Make an encoder from unlabelled text.",
    "cache": "Show the size of the cache, or clear it.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        with collector_paused():
            return import_module(f"dem.cli.{cmd_name}").command if cmd_name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["arguments"] = list(args)  # for messages that show the command again
        return super().parse_args(ctx, args)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name, command, arguments = super().resolve_command(ctx, args)
        if command:
            refuse_second_values(command, arguments)
        return name, command, arguments

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with guarding(), named_as_flags():
                return super().invoke(ctx)
        except DemError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dem-ner", prog_name="dem")
def cli() -> None:
    """Dynamic ensembles of named-entity taggers. `dem run` alone is a short demonstration."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    for stop in signal.Signals:
        if stop.name in _STOPS and signal.getsignal(stop) != signal.SIG_IGN:  # as nohup has it
            signal.signal(stop, signal.default_int_handler)  # clean up as after Ctrl-C
    sys.path.append(os.curdir)  # so that module:Class finds a file in the working folder
    cli()
