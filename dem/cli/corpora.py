"""`dem corpora`."""

import json
from pathlib import Path
from typing import Any

import click

from dem.cli.common import reading_options
from dem.cli.display import console, print_table
from dem.corpora import store
from dem.corpora.arguments import file_and_column
from dem.corpora.catalogue import CATALOGUE
from dem.corpora.converting import convert
from dem.corpora.destination import check_output, opened
from dem.corpora.detection import FORMATS, format_by_suffix
from dem.corpora.errors import unknown_name
from dem.corpora.files import data_folder
from dem.corpora.loading import load_corpus, require_usable
from dem.corpora.reading import read_file
from dem.corpora.schemes import SCHEMES
from dem.corpora.summary import summary_of
from dem.corpora.writing import TAGGED, WRITABLE

_FLAWS_SHOWN = 50


@click.group()
def command() -> None:
    """List, inspect, fetch, add and convert corpora."""


@command.command("list")
def list_corpora() -> None:
    """The corpora that have a name, and whether each is on this machine."""

    def row(name: str) -> list[str]:
        entry = CATALOGUE.get(name)
        missing = "downloads" if entry and entry.address else "add your copy"
        return [
            name,
            "ready" if store.is_on_disk(name) else missing,
            entry.description if entry else "Added by you",
        ]

    print_table(["name", "state", "what"], [map(row, store.names())], text_columns=3)
    console().print(f"\nThey are kept in {data_folder()} (DEM_DATA).")


def _print_credit(name: str) -> None:
    if entry := CATALOGUE.get(name):
        console().print(f"{entry.description}.\nCite: {entry.citation}.\nTerms: {entry.terms}.")


@command.command()
@click.argument("source", metavar="CORPUS")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every doubtful tag.")
@reading_options
def show(source: str, as_json: bool, **reading: Any) -> None:
    """A corpus's size and classes, and its broken or look-alike tags."""
    summary = summary_of(load_corpus(source, **reading))
    if as_json:
        click.echo(json.dumps(summary, indent=2, ensure_ascii=False))
        return
    rows = [
        [label, f"{count:,}", f"{count / summary['tokens']:.1%}", f"{summary['types'].get(label, 0):,}"]
        for label, count in summary["tokens_by_class"].items()
    ]
    total = ["all", f"{summary['tokens']:,}", "100.0%", f"{summary['entities']:,}"]
    print_table(["class", "tokens", "share", "entities"], [rows, [total]])
    screen = console()
    tags = " IO tags: touching entities of one type count as one." if summary["io"] else ""
    screen.print(f"\n{summary['sentences']:,} sentences; {summary['vocabulary']:,} distinct tokens.{tags}")
    _print_credit(source.partition("[")[0].partition(":")[0])
    for note in summary["notes"]:
        screen.print(note)
    for flaw in summary["flaws"][:_FLAWS_SHOWN]:
        screen.print("{source}, line {line}: {message}.".format_map(flaw))
    if len(summary["flaws"]) > _FLAWS_SHOWN:
        screen.print(f"--json lists all {len(summary['flaws']):,} doubtful tags.")


@command.command()
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
def fetch(names: tuple[str, ...]) -> None:
    """Download corpora now, rather than on first use, and verify them."""
    for name in names:
        if name not in CATALOGUE:
            raise unknown_name("catalogue corpus", name, CATALOGUE)
        for split in store.splits(name):
            if CATALOGUE[name].address:
                for path in store.fetch(CATALOGUE[name], split):
                    console().print(f"Verified {path}")
        _print_credit(name)


@command.command()
@click.argument("name")
@click.argument("arguments", nargs=-1, required=True, metavar="FILE...")
@click.option("--force", is_flag=True, help="Replace what was added under this name.")
@reading_options
def add(name: str, arguments: tuple[str, ...], force: bool, mapping: dict[str, str], encoding: str) -> None:
    """Keep a copy of your file under NAME or NAME:SPLIT, with its --map and --encoding.

    CoNLL-2003's eng.train, eng.testa and eng.testb become the splits train, dev and test.
    """
    files = dict(map(file_and_column, arguments))
    if missing := [file for file in files if not file.exists()]:
        raise click.UsageError(f"There is no file {missing[0]}.")
    if len({store.split_of(name, file) for file in files}) < len(arguments):
        raise click.UsageError(f"Add these files one at a time, each as a split: {name}:train, {name}:test.")
    corpora = [read_file(file, mapping, encoding, column=files[file]).relabelled(mapping) for file in files]
    for corpus in corpora:
        require_usable(corpus)
    for file, corpus in zip(files, corpora, strict=True):
        called = store.add(name, file, mapping, encoding, force, files[file])
        for note in corpus.notes:
            console().print(note)
        console().print(f"Added {called}: {corpus.token_count:,} tokens, with {', '.join(corpus.types)}.")


@command.command("convert")
@click.argument("source", metavar="CORPUS")
@click.argument("target", metavar="[OUT]", required=False, type=click.Path(path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), help="The same as OUT. [default: print]")
@click.option("--to", type=click.Choice(WRITABLE, case_sensitive=False), help="[default: by OUT's suffix]")
@click.option("--from", "kind", type=click.Choice(FORMATS, case_sensitive=False), help="[default: detected]")
@click.option(
    "--scheme", type=click.Choice(SCHEMES, case_sensitive=False), help="[default: io for IO tags, else iob2]"
)
@click.option("--force", is_flag=True, help="Replace OUT if it exists.")
@reading_options
def convert_corpus(
    source: str, target: Path | None, out: Path | None, to: str | None, force: bool, **options: Any
) -> None:
    """Write a corpus in another format or tag scheme, and count what that format can't hold."""
    if target and out:
        raise click.UsageError("Name one output file.")
    out = target or out
    to = to or (format_by_suffix(out) if out and out.suffix.lower() != ".txt" and out.suffix else "conll")
    if to is None:
        raise click.UsageError(f"The suffix of {out} names no format. Give --to: {', '.join(WRITABLE)}.")
    if options["scheme"] and to not in TAGGED:
        raise click.UsageError(f"--scheme is for {', '.join(TAGGED)}. {to} has spans, not tags.")
    check_output(out, to, force)
    with opened(out) as file:
        notes = convert(source, file, to, **options)
    for note in [*notes, *([f"Wrote {out}."] if out else [])]:
        console(stderr=True).print(note)
