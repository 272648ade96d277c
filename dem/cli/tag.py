"""`dem tag`."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import groupby
from pathlib import Path

import click

from dem.cli.common import device_option, ensemble_option, reading_options, worker_options
from dem.cli.destination import check_output, opened
from dem.cli.display import console, showing_progress
from dem.corpora.alignment import loss_notes, relabelled
from dem.corpora.detection import format_by_suffix
from dem.corpora.errors import DemError
from dem.corpora.files import atomic
from dem.corpora.passages import Losses, Passage
from dem.experiments.execution.workers import Workers, silent
from dem.models.model import load
from dem.tagging.outputs import INDEX_FORMATS, SUFFIXES, OutputFormat
from dem.tagging.sources import KINDS, Source, find_sources
from dem.tagging.streaming import StreamTagger


@click.command()
@click.argument("model_file", metavar="MODEL", type=click.Path(path_type=Path))
@click.argument("inputs", nargs=-1, metavar="[FILE]...")
@click.option(
    "--to",
    type=click.Choice(list(SUFFIXES), case_sensitive=False),
    help="[default: by the suffix of --out, else jsonl; csv for an index]",
)
@click.option("--index", is_flag=True, help="Write an index of names instead, with counts and pages.")
@click.option("--out", metavar="PATH", help="A file, or a folder/ for one file an input. [default: print]")
@click.option("--force", is_flag=True, help="Replace output files that exist.")
@click.option("--from", "kind", type=click.Choice(KINDS, case_sensitive=False), help="[default: detected]")
@click.option("--min-confidence", type=click.FloatRange(0, 1), default=0.0, help="Leave out less sure names.")
@ensemble_option
@reading_options
@device_option
@worker_options
def command(
    model_file: Path,
    inputs: tuple[str, ...],
    to: str | None,
    index: bool,
    out: str | None,
    force: bool,
    kind: str | None,
    min_confidence: float,
    ensemble: str | None,
    mapping: dict[str, str],
    encoding: str,
    device: str,
    jobs: int | None,
    threads: int,
    scheduler: str | None,
) -> None:
    """Find the names in text, mARkdown, TEI, HTML, Word, EPUB, tables, folders or standard input.

    MODEL is a model file or a run folder.
    """
    if not inputs and sys.stdin.isatty():
        raise click.UsageError("Name a file or a folder to tag, or - for standard input.")
    left_out: list[str] = []
    sources = find_sources(inputs, kind, encoding, left_out)
    path = Path(out) if out and out != "-" else None
    several = len(sources) > 1 or any(Path(name).is_dir() for name in inputs)
    folder = path if path and _is_folder(str(out), several and not index) else None
    to = _format(to, None if folder else path, index)
    if to == "markdown" and len(sources) > 1 and not folder:
        raise DemError("mARkdown is written one file a book. Name a folder, as in --out tagged/")
    targets = _targets(sources, folder, to) if folder else {}
    for target in targets.values() if folder else [path]:
        check_output(target, to, force)

    model = load(model_file, device)
    model = model.using(ensemble) if ensemble else model
    types = list(
        dict.fromkeys(mapping.get(label, label) for label in model.types if mapping.get(label) != "O")
    )
    output = OutputFormat(to, index, types, model_file.name, encoding)
    tagger = StreamTagger(model, Workers(jobs, threads, scheduler), device)
    counts, losses = Counter[str](), Losses()
    with showing_progress() as progress:
        is_quiet = path is None and sys.stdout.isatty()
        with closing(tagger.tag(sources, silent if is_quiet else progress)) as found:
            tagged = _sure_enough(found, min_confidence, mapping, counts)
            if folder:
                _write_each(tagged, folder, targets, output, losses)
            else:
                with opened(path) as file:
                    output.write((passage for _, passage in tagged), file, losses)
    screen = console(stderr=True)
    by_type = ", ".join(f"{count:,} {label}" for label, count in counts.most_common())
    screen.print(f"Found {counts.total():,} names{f' ({by_type})' if counts else ''}.")
    for note in (*left_out, *loss_notes(losses), *([f"Wrote {path}."] if path else [])):
        screen.print(note)


def _is_folder(out: str, several: bool) -> bool:
    return Path(out).is_dir() or out.endswith(("/", os.sep)) or (several and not Path(out).suffix)


def _format(to: str | None, file: Path | None, index: bool) -> str:
    if not to and file:
        suffix = file.suffix.lower()
        to = {".jsonl": "jsonl", ".html": "html", ".htm": "html"}.get(suffix) or format_by_suffix(file)
        if suffix and not to:
            raise DemError(f"The suffix of {file} names no format. Give --to: {', '.join(SUFFIXES)}.")
    to = to or ("csv" if index else "jsonl")
    if index and to not in INDEX_FORMATS:
        raise DemError(f"An index can't be written as {to}. Give --to: {', '.join(INDEX_FORMATS)}.")
    return to


def _targets(sources: Sequence[Source], folder: Path, to: str) -> dict[Source, Path]:
    """A book's whole name is kept, since OpenITI's have dots in them."""
    owners: dict[Path, Source] = {}
    for source in sources:
        name = source.name if source.in_folder else Path(source.name).name
        target = folder / (name if to == source.kind == "markdown" else name + SUFFIXES[to])
        if owners.setdefault(target, source) != source:
            raise DemError(f"{owners[target].path} and {source.path} would both be written to {target}.")
    return {source: target for target, source in owners.items()}


def _sure_enough(
    tagged: Iterable[tuple[Source, Passage]], least: float, mapping: dict[str, str], counts: Counter[str]
) -> Iterator[tuple[Source, Passage]]:
    for source, passage in tagged:
        if mapping:
            passage = relabelled(passage, mapping)
        if least:
            passage = passage.with_entities(e for e in passage.entities if (e.confidence or 0) >= least)
        for entity in passage.entities:
            counts[entity.label] += 1
        yield source, passage


def _write_each(
    tagged: Iterable[tuple[Source, Passage]],
    folder: Path,
    targets: dict[Source, Path],
    output: OutputFormat,
    losses: Losses,
) -> None:
    """No file appears until all are written."""
    with ExitStack() as drafts:
        new_folder = None if folder.exists() else drafts.enter_context(atomic(folder))
        for source, own in groupby(tagged, key=lambda item: item[0]):
            target = targets[source]
            draft = (
                new_folder / target.relative_to(folder)
                if new_folder
                else drafts.enter_context(atomic(target))
            )
            draft.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                output.write((passage for _, passage in own), file, losses)
