"""Sentences or passages to a file in any format."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from dem.corpora.alignment import whole_sentences
from dem.corpora.errors import DemError
from dem.corpora.formats import conll, csv, doccano, hugging_face, label_studio, markdown, xlsx
from dem.corpora.formats.rows import numbered_rows
from dem.corpora.model import Sentence, merge_neighbours
from dem.corpora.passages import Losses, Passage, passage_of

TAGGED = ("conll", "csv", "xlsx", "hf")  # the others have spans
WRITABLE = (*TAGGED, "doccano", "label-studio", "markdown")


def write_text(pieces: Iterable[str], file: IO[bytes], encoding: str = "utf-8") -> None:
    encoder = codecs.getincrementalencoder(encoding)()
    try:
        for piece in pieces:
            file.write(encoder.encode(piece))
    except UnicodeEncodeError as error:
        raise DemError(f"{error.object[error.start]!r} can't be written as {encoding}.") from None


def write_rows(rows: Iterable[Sequence[Any]], kind: str, file: IO[bytes], guarded: bool = False) -> None:
    if kind == "xlsx":
        xlsx.write(rows, file)
    else:
        write_text(csv.write(rows, guarded), file)


def write_sentences(
    sentences: Iterable[Sentence], kind: str, file: IO[bytes], losses: Losses, scheme: str = "iob2"
) -> None:
    if kind not in TAGGED:
        write_passages(map(passage_of, _without_pos(sentences, losses)), kind, file, losses)
    elif kind == "conll":
        write_text(conll.write(_counted(sentences, kind, scheme, losses), scheme), file)
    elif kind == "hf":
        write_text(hugging_face.write(_counted(sentences, kind, scheme, losses), scheme), file)
    else:
        write_rows(numbered_rows(_counted(sentences, kind, scheme, losses), scheme), kind, file)


def write_passages(
    passages: Iterable[Passage], kind: str, file: IO[bytes], losses: Losses, scheme: str = "iob2"
) -> None:
    match kind:
        case "doccano":
            write_text(doccano.write(passages), file)
        case "label-studio":
            write_text(label_studio.write(passages), file)
        case "markdown":
            write_text(markdown.write(passages, losses), file)
        case _:
            write_sentences(whole_sentences(passages, losses), kind, file, losses, scheme)


def _without_pos(sentences: Iterable[Sentence], losses: Losses) -> Iterator[Sentence]:
    for sentence in sentences:
        losses["parts of speech were left out"] += len(sentence.pos or ())
        yield sentence


def _counted(sentences: Iterable[Sentence], kind: str, scheme: str, losses: Losses) -> Iterator[Sentence]:
    for sentence in sentences:
        if scheme == "io":
            joined = len(sentence.spans) - len(merge_neighbours(sentence.spans))
            losses["entities were joined to a neighbour, as IO tags can't part them"] += joined
        if kind == "csv":
            signs = sum(len(t) > 1 and t.startswith(csv.FORMULA_SIGNS) for t in sentence.tokens)
            losses["tokens would be formulas to a spreadsheet; to edit them in one, convert to xlsx"] += signs
        yield sentence
