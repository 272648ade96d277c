"""A corpus from rows of cells, one token a row: what CoNLL, CSV and spreadsheet files have in common."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from corpora.errors import DemError
from corpora.labels import read_tags
from corpora.model import OUTSIDE, Corpus, Flaw, Sentence
from corpora.schemes import is_io, to_spans

Row = tuple[int, list[str]]  # a line number and its cells; no cells is a sentence break

_TOKEN_NAMES = ("token", "tokens", "word", "words", "form", "الكلمة", "كلمة")
_TAG_NAMES = ("gold", "ner", "ner_tag", "ner_tags", "ne", "entity", "label", "labels", "class", "tag", "tags")
_POS_NAMES = ("pos", "upos", "pos_tag", "pos_tags")
_SENTENCE_NAMES = ("sentence", "sentence #", "sentence_id", "sent_id")
_HEADER_REACH = 10


@dataclass(frozen=True)
class Columns:
    width: int
    token: int
    tag: int
    pos: int | None = None
    sentence: int | None = None


class _Token(NamedTuple):
    line: int
    text: str
    tag: str
    pos: str


def _find(header: list[str], names: Sequence[str]) -> int | None:
    return next((header.index(name) for name in names if name in header), None)


def find_columns(rows: list[Row]) -> tuple[Columns, list[Row]]:
    """The columns by the header's names, else token first and tag last; and the rows below the header."""
    for index, (_, cells) in enumerate(rows[:_HEADER_REACH]):
        header = [cell.strip().casefold() for cell in cells]
        token, tag = _find(header, _TOKEN_NAMES), _find(header, _TAG_NAMES)
        last_is_unique = (
            not any(below[-1:] == cells[-1:] for _, below in rows[index + 1 :])
            if token == index == 0
            else False
        )
        if token is not None and (tag is not None or (last_is_unique and len(cells) > 1)):
            tag = len(cells) - 1 if tag is None else tag
            pos, sentence = _find(header, _POS_NAMES), _find(header, _SENTENCE_NAMES)
            return Columns(len(cells), token, tag, pos, sentence), rows[index + 1 :]
    widths = Counter(len(cells) for _, cells in rows if cells and cells[0] != "-DOCSTART-")
    width = max(2, max(widths, key=widths.__getitem__, default=2))
    return Columns(width, 0, width - 1, pos=1 if width > 2 else None), rows


def _blocks(path: Path, columns: Columns, rows: list[Row], empty: list[int]) -> Iterator[list[_Token]]:
    block: list[_Token] = []
    sentence_id = ""
    for line, cells in rows:
        is_break = not cells or cells[0] == "-DOCSTART-"
        if not is_break and len(cells) != columns.width:
            raise DemError(
                f"{path}, line {line}: expected {columns.width} columns, with a token and its tag, "
                f"but found {len(cells)}: {' | '.join(cells)[:80]}"
            )
        next_id = "" if is_break or columns.sentence is None else cells[columns.sentence]
        if block and (is_break or next_id not in ("", sentence_id)):
            yield block
            block = []
        if is_break:
            continue
        sentence_id = next_id or sentence_id
        text, tag = cells[columns.token], cells[columns.tag].strip()
        if text:
            block.append(_Token(line, text, tag, "" if columns.pos is None else cells[columns.pos]))
        elif tag.upper() == OUTSIDE:
            empty.append(line)
        else:
            raise DemError(f"{path}, line {line}: the tag {tag!r} has no token.")
    if block:
        yield block


def corpus_from_rows(path: Path, rows: list[Row], mapping: Mapping[str, str]) -> Corpus:
    empty: list[int] = []
    blocks = list(_blocks(path, *find_columns(rows), empty))
    tokens = [token for block in blocks for token in block]
    readings = read_tags(Counter(token.tag for token in tokens), mapping)
    has_pos = len({token.pos for token in tokens}) > 1
    sentences = []
    for block in blocks:
        lines, words, tags, pos = zip(*block, strict=True)
        spans = to_spans([readings[tag] or OUTSIDE for tag in tags])
        sentences.append(Sentence(words, spans, pos if has_pos else None, str(path), lines))
    return Corpus(
        name=path.name,
        sentences=tuple(sentences),
        io=is_io(tag for tag in readings.values() if tag),
        flaws=tuple(_flaw(path, t, readings[t.tag]) for t in tokens if _is_doubtful(t.tag, readings[t.tag])),
        notes=(f"{path.name}: left out {len(empty)} rows that have no token.",) if empty else (),
    )


def _is_doubtful(tag: str, reading: str | None) -> bool:
    return reading is None or (reading != tag and reading.casefold() == tag.casefold())


def _flaw(path: Path, token: _Token, reading: str | None) -> Flaw:
    if reading:
        return Flaw(str(path), token.line, f"the tag {token.tag} is read as {reading}")
    if not token.tag:
        return Flaw(str(path), token.line, f"the token {token.text!r} has no tag", fatal=True)
    advice = f"Correct it, or say what it means with --map {token.tag}=TAG"
    return Flaw(str(path), token.line, f"the tag {token.tag!r} is broken. {advice}", fatal=True)
