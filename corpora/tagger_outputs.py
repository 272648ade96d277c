"""Taggers' output files: tokens with their tags as written, any confidences, and whether the tokens match."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from os import fspath
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dem.corpora.errors import DemError, unknown_name
from dem.corpora.formats.columns import holds_tags, is_numeric
from dem.corpora.formats.rows import Table
from dem.corpora.labels import looks_like_tag, read_tags
from dem.corpora.loading import Source, load_corpus
from dem.corpora.model import OUTSIDE, Corpus
from dem.corpora.reading import TABLES, format_of, read_file, read_table
from dem.corpora.schemes import to_tags

_CONFIDENCE_NAMES = ("confidence", "conf", "score", "probability", "prob", "p")


@dataclass(frozen=True)
class TaggerOutput:
    corpus: Corpus
    written: list[str]  # each token's tag before any repair or renaming
    confidence: NDArray | None = None  # in each token's own tag
    distribution: list[tuple[str, NDArray]] | None = None  # each tag's confidences

    @property
    def tokens(self) -> list[str]:
        return list(chain.from_iterable(sentence.tokens for sentence in self.corpus))

    @property
    def has_confidences(self) -> bool:
        return self.confidence is not None or self.distribution is not None

    def place(self, token: int) -> str:
        for sentence in self.corpus:
            if token < len(sentence):
                line = f", line {sentence.lines[token]}" if sentence.lines else ""
                return f"{sentence.source or self.corpus.name}{line}: {sentence.tokens[token]!r}"
            token -= len(sentence)
        return f"{self.corpus.name} has ended"


def read_output(
    source: Source, mapping: Mapping[str, str], encoding: str = "utf-8", column: str | None = None
) -> TaggerOutput:
    """A file as it stands, or anything else that names a corpus. Types are not yet renamed."""
    if isinstance(source, Corpus):
        return _from_corpus(source)
    argument = fspath(source)
    path = Path(argument).expanduser()
    kind = (format_of(path, encoding) or "conll") if path.is_file() else None
    if kind in TABLES:
        table = read_table(path, encoding, kind)
        return _from_table(table, mapping, _named(table, column) if column else None, argument)
    if kind:
        return _from_corpus(read_file(path, mapping, encoding, kind))
    return _from_corpus(load_corpus(argument, "test", encoding=encoding))


def _from_corpus(corpus: Corpus) -> TaggerOutput:
    scheme = "io" if corpus.io else "iob2"
    return TaggerOutput(corpus, [tag for s in corpus for tag in to_tags(s.spans, len(s), scheme)])


def read_pair(
    path: Path, mapping: Mapping[str, str], encoding: str = "utf-8", column: str | None = None
) -> tuple[TaggerOutput, TaggerOutput]:
    """Gold and predicted tags from one file: its last two columns of tags, unless a header says `gold`."""
    if not path.is_file():
        raise DemError(f"There is no file {path}.")
    table = read_table(path, encoding)
    columns = table.columns
    cells = {i: table.column(i)[:2000] for i in range(columns.width) if i != columns.token}
    tagged = [i for i, values in cells.items() if holds_tags(values)]
    tagged = tagged if len(tagged) > 1 else [i for i, values in cells.items() if not is_numeric(values)]
    gold = columns.named(("gold", "true", "reference"))
    others = [index for index in tagged if index != gold]
    if len(tagged) < 2 or (
        gold is None and not holds_tags(cells[tagged[-2]]) and holds_tags(cells[tagged[-1]])
    ):
        raise DemError(f"{path} needs gold and predicted tags in its last two columns. Or name two files.")
    if gold is not None and len(others) > 1 and not column:
        names = ", ".join(columns.header[index] for index in others)
        raise DemError(f"{path} holds several systems. Choose one with --column: {names}.")
    predicted = _named(table, column) if column else others[-1]
    first = _from_table(table, mapping, tagged[-2] if gold is None else gold, "the gold column")
    return first, _from_table(table, mapping, predicted, "the predicted column")


def _named(table: Table, column: str) -> int:
    header = [name.strip() for name in table.columns.header]
    if column not in header:
        raise unknown_name(f"column in {table.path}", column, header)
    return header.index(column)


def _from_table(table: Table, mapping: Mapping[str, str], tag_column: int | None, name: str) -> TaggerOutput:
    tags, flaws = table.tags(mapping, tag_column)
    if fatal := [flaw for flaw in flaws if flaw.fatal]:
        raise DemError(f"{fatal[0]}.")
    return TaggerOutput(replace(table.corpus(mapping, tag_column), name=name), tags)


def read_member(argument: str, mapping: Mapping[str, str], encoding: str = "utf-8") -> TaggerOutput:
    """With confidences from a column for each tag, or from one that is named so or follows the tags."""
    path = Path(argument).expanduser()
    if not path.is_file():
        raise DemError(f"There is no file {argument}.")
    kind = format_of(path, encoding) or "conll"
    if kind not in TABLES:
        return read_output(argument, mapping, encoding)
    table = read_table(path, encoding, kind)
    output, columns = _from_table(table, mapping, None, argument), table.columns
    by_tag = {name.strip(): index for index, name in enumerate(columns.header) if looks_like_tag(name)}
    if by_tag:
        readings = read_tags(Counter(list(by_tag)), mapping)
        distribution = [(readings[tag] or OUTSIDE, _shares(table, index)) for tag, index in by_tag.items()]
        return replace(output, distribution=distribution)
    column = columns.named(_CONFIDENCE_NAMES)
    following = (columns.tag or 0) + 1
    if not columns.header and following < columns.width and _has_fractions(table.column(following)[:2000]):
        column = following
    return output if column is None else replace(output, confidence=_shares(table, column))


def _has_fractions(values: list[str]) -> bool:
    return is_numeric(values) and not all(value.isdecimal() or not value for value in values)


def _shares(table: Table, column: int) -> NDArray:
    shares = np.empty(len(table.rows), dtype=np.float32)
    for row, cell in enumerate(table.column(column)):
        try:
            share = float(cell.replace(",", ".").removesuffix("%")) / (100 if cell.endswith("%") else 1)
        except ValueError:
            share = -1
        if not 0 <= share <= 1.001:
            raise DemError(
                f"{table.path}, line {table.lines[row]}: {cell!r} is not a confidence from 0 to 1."
            )
        shares[row] = min(share, 1)
    return shares


def require_same_tokens(first: TaggerOutput, second: TaggerOutput, by_position: bool = False) -> int:
    """How many tokens differ, which is 0 unless `by_position` allows it."""
    ours, theirs = first.tokens, second.tokens
    differing = [index for index, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b]
    if len(ours) == len(theirs) and (by_position or not differing):
        return len(differing)
    at = differing[0] if differing else min(len(ours), len(theirs))
    advice = (
        f"Both have {len(ours):,} tokens, of which {len(differing):,} differ. --by-position pairs them."
        if len(ours) == len(theirs)
        else f"The first has {len(ours):,} tokens and the second {len(theirs):,}, so no option can pair them."
    )
    raise DemError(f"The tokens differ:\n  {first.place(at)}\n  {second.place(at)}\n{advice}")
