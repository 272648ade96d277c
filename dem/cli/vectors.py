"""`dem vectors`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from dem.cli.common import encoding_option, seed_option
from dem.cli.display import showing_progress
from dem.corpora.errors import DemError
from dem.corpora.files import check_new_file
from dem.corpora.formats import markdown
from dem.corpora.formats.limits import read_whole
from dem.corpora.tokenize import tokenize
from dem.learners.neural.vector_learning import learn_vectors
from dem.tagging.sources import Source, find_sources

_COUNT = click.IntRange(1)


def _paragraphs(source: Source) -> Iterator[list[str]]:
    if source.path is None or source.kind not in (None, "markdown"):
        raise DemError(f"{source.name}: vectors are learned from files of plain text or OpenITI mARkdown.")
    if source.kind == "markdown":
        return markdown.words(source.path, source.encoding)
    return iter([tokenize(read_whole(source.path, source.encoding))])


@click.command()
@click.argument("texts", nargs=-1, required=True)
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The file of vectors.")
@click.option("--force", is_flag=True, help="Replace that file if it exists.")
@click.option("--size", type=click.IntRange(2, 1000), default=100, show_default=True, help="Numbers a word.")
@click.option("--epochs", type=_COUNT, default=8, show_default=True)
@click.option("--min-count", type=_COUNT, default=2, show_default=True, help="Rarer words get no vector.")
@click.option("--threads", type=_COUNT, default=1, show_default=True, help="Only 1 repeats exactly.")
@seed_option
@encoding_option
def command(texts: tuple[str, ...], out: Path, force: bool, encoding: str, **options: Any) -> None:
    """Learn fastText word vectors from unlabelled files or folders, in plain text or OpenITI mARkdown.

    Give the result to a learner, as in --set lstm-crf.vectors=FILE.
    """
    check_new_file(out, force)
    sources = find_sources(texts, None, encoding)
    with showing_progress():
        tokens, words = learn_vectors((p for source in sources for p in _paragraphs(source)), out, **options)
    click.echo(f"Wrote vectors for {words:,} words, from {tokens:,} tokens, to {out}.")
