"""Rows of cells, one token a row: what CoNLL, CSV and spreadsheet files have in common."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from pathlib import Path

from dem.corpora.errors import DemError
from dem.corpora.formats.columns import (
    DOCUMENT_START,
    Columns,
    Row,
    find_columns,
    is_comment,
    numbers_sentences,
)
from dem.corpora.formats.limits import MAX_COLUMNS
from dem.corpora.labels import bare_tag, read_tags
from dem.corpora.model import OUTSIDE, Corpus, Flaw, Sentence
from dem.corpora.schemes import is_io, to_spans, to_tags


@dataclass(frozen=True)
class Table:
    path: Path
    columns: Columns
    lines: list[int]  # of each token
    rows: list[list[str]]
    offsets: list[int]  # sentence i is rows offsets[i] to offsets[i + 1]
    notes: tuple[str, ...] = ()

    def column(self, index: int) -> list[str]:
        return [cells[index].strip(" ") or cells[index] for cells in self.rows]

    def tags(self, mapping: Mapping[str, str], index: int | None = None) -> tuple[list[str], list[Flaw]]:
        """Each token's tag with its spelling mended, O for a broken one; and the doubtful tags."""
        index = self.columns.tag if index is None else index
        written = [OUTSIDE] * len(self.rows) if index is None else [cells[index] for cells in self.rows]
        counts, trimmed = Counter(written), Counter[str]()
        for cell, count in counts.items():
            trimmed[bare_tag(cell)] += count
        meanings = read_tags(trimmed, mapping)
        readings = {cell: meanings[bare_tag(cell)] for cell in counts}
        doubtful = {cell for cell in counts if _is_doubtful(bare_tag(cell), readings[cell], mapping)}
        flawed = [row for row, cell in enumerate(written) if cell in doubtful] if doubtful else []
        flaws = [self._flaw(row, bare_tag(written[row]), readings[written[row]]) for row in flawed]
        return [readings[cell] or OUTSIDE for cell in written], flaws

    def _flaw(self, row: int, tag: str, reading: str | None) -> Flaw:
        place = str(self.path), self.lines[row]
        if reading:
            return Flaw(*place, f"the tag {tag} is read as {reading}")
        if not tag:
            return Flaw(*place, f"the token {self.rows[row][self.columns.token]!r} has no tag", fatal=True)
        advice = f"Correct it, or say what it means with --map {tag}=TAG"
        return Flaw(*place, f"the tag {tag!r} is broken. {advice}", fatal=True)

    def corpus(self, mapping: Mapping[str, str], tag_column: int | None = None) -> Corpus:
        tags, flaws = self.tags(mapping, tag_column)
        tokens, lines, source = tuple(self.column(self.columns.token)), tuple(self.lines), str(self.path)
        pos = () if self.columns.pos is None else tuple(self.column(self.columns.pos))
        has_pos = len(set(pos)) > 1
        sentences = tuple(
            Sentence(tokens[a:b], to_spans(tags[a:b]), pos[a:b] if has_pos else None, source, lines[a:b])
            for a, b in pairwise(self.offsets)
        )
        return Corpus(self.path.name, sentences, is_io(set(tags)), tuple(flaws), self.notes)


def _is_doubtful(tag: str, reading: str | None, mapping: Mapping[str, str]) -> bool:
    if reading is None:
        return True
    return reading != tag and not mapping.keys() & {tag, reading, reading[2:]}


def table_of(path: Path, rows: Sequence[Row], tagged: bool = True) -> Table:
    """Without `tagged`, the rows may be tokens alone."""
    for line, cells in rows[:100]:
        if len(cells) > MAX_COLUMNS:
            raise DemError(f"{path}, line {line}: it has more than the limit of {MAX_COLUMNS:,} columns.")
    columns = find_columns(rows, tagged)
    width, token, numbered, header = columns.width, columns.token, columns.sentence, list(columns.header)
    lines: list[int] = []
    kept: list[list[str]] = []
    breaks, sentence_id, empty = [0], "", 0
    for line, cells in islice(rows, columns.first_row, None):
        if not cells or cells[0] == DOCUMENT_START or cells == header:
            if numbered is None or cells:
                breaks.append(len(kept))
            continue
        if cells[0][:1] == "#" and is_comment(cells):
            continue
        if len(cells) != width:
            cells = _fitted(path, line, cells, columns)
        if numbered is not None and cells[numbered].strip() not in ("", sentence_id):
            sentence_id = cells[numbered].strip()
            breaks.append(len(kept))
        text = cells[token]
        if "\n" in text:
            raise DemError(f'{path}, line {line}: a token runs over several lines. Is a " unmatched?')
        if text and text != DOCUMENT_START:
            lines.append(line)
            kept.append(cells)
        elif text:
            breaks.append(len(kept))
        elif columns.tag is None or bare_tag(cells[columns.tag]).upper() in ("", OUTSIDE):
            empty += 1
        else:
            raise DemError(f"{path}, line {line}: the tag {cells[columns.tag]!r} has no token.")
    if not kept:
        raise DemError(f"{path} is empty: it holds no tokens.")
    notes = [f"{path.name}: line {line} is taken for a title or a header." for line in columns.guessed_titles]
    notes += [f"{path.name}: left out {empty} rows that have no token."] * bool(empty)
    opening = [cells[token] for cells in kept[:200]]
    if len(opening) > 20 and all(map(str.isdecimal, opening)) and numbers_sentences(opening):
        raise DemError(f"{path} has no column of tokens. Name that column token in a header.")
    table = Table(path, columns, lines, kept, sorted({*breaks, len(kept)}), tuple(notes))
    return table if columns.tag is None else _without_stray_breaks(table, columns.tag)


def _without_stray_breaks(table: Table, tag: int) -> Table:
    """Empty rows are no sentence breaks if one follows every token, or, in a spreadsheet, inside a name."""
    rows, inner = table.rows, table.offsets[1:-1]

    def continues(row: int) -> bool:
        this, before = rows[row][tag].strip().upper(), rows[row - 1][tag].strip().upper()
        return this[:2] == "I-" and before[:2] in ("B-", "I-") and before[2:] == this[2:]

    stray: list[int] = []
    if len(inner) == len(rows) - 1 > 50:
        stray = inner
    elif table.path.suffix.lower() in (".csv", ".xlsx") and table.columns.sentence is None:
        stray = list(filter(continues, inner))
        inside = (row for row in range(len(rows)) if rows[row][tag].strip().upper()[:2] == "I-")
        if stray and not all(row and continues(row) for row in inside):  # in IO and IOB1, I- opens names
            stray = []
    if not stray:
        return table
    note = (
        f"{table.path.name}: {len(stray):,} empty rows are not taken for sentence breaks, "
        f"such as the one above line {table.lines[stray[0]]}."
    )
    return replace(table, offsets=sorted({*table.offsets} - {*stray}), notes=(*table.notes, note))


def _fitted(path: Path, line: int, cells: list[str], columns: Columns) -> list[str]:
    """A row may have empty cells to spare, and under a header it may leave off those that aren't needed."""
    needed = max(columns.token, columns.tag or 0) + 1 if columns.header else columns.width
    if len(cells) < needed or any(cell.strip() for cell in cells[columns.width :]):
        raise DemError(
            f"{path}, line {line}: expected {columns.width} columns, with a token and its tag, "
            f"but found {len(cells)}: {' | '.join(cells)[:80]}"
        )
    return (cells + [""] * columns.width)[: columns.width]


def corpus_from_rows(path: Path, rows: Sequence[Row], mapping: Mapping[str, str]) -> Corpus:
    return table_of(path, rows).corpus(mapping)


def token_rows(sentence: Sentence, scheme: str) -> Iterator[tuple[str, ...]]:
    """Each token, its part of speech if it has one, and its tag."""
    tags = to_tags(sentence.spans, len(sentence), scheme)
    for index, token in enumerate(sentence.tokens):
        if token == DOCUMENT_START or token != (token.strip(" ") or token) or {*token} & {*"\r\n\0"}:
            raise unwritable(sentence, index)
    return zip(sentence.tokens, *([sentence.pos] if sentence.pos else []), tags, strict=True)


def unwritable(sentence: Sentence, index: int) -> DemError:
    place = f"{sentence.source}, line {sentence.lines[index]}: " if sentence.lines else ""
    return DemError(
        f"{place}the token {sentence.tokens[index]!r} could not be read back from this format. "
        "doccano's holds any text."
    )


def numbered_rows(sentences: Iterable[Sentence], scheme: str) -> Iterator[Sequence[object]]:
    """A header, then a row a token. Sentences have numbers, which survive sorting and filtering."""
    for number, sentence in enumerate(sentences, 1):
        if number == 1:
            yield ["sentence", "token", *(["pos"] if sentence.pos else []), "tag"]
        yield from ([number, *row] for row in token_rows(sentence, scheme))
