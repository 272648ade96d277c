"""spaCy's DocBin, read with spaCy."""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from dem.corpora.errors import DemError
from dem.corpora.formats.columns import Row
from dem.corpora.formats.limits import MAX_UNPACKED, check_size, unpacks_too_far
from dem.corpora.formats.rows import Table, table_of_sentences
from dem.corpora.model import OUTSIDE


def read_table(path: Path, mapping: Mapping[str, str], tagged: bool) -> Table:
    """A token's line is its document's number."""
    documents = list(enumerate(_documents(path), 1))
    kept = [(number, doc) for number, doc in documents if not tagged or doc.has_annotation("ENT_IOB")]
    if documents and not kept:
        raise DemError(f"{path}: no document has entities in doc.ents. Span groups are not read.")
    sentences = [sentence for number, doc in kept for sentence in _sentences(doc, number)]
    table = table_of_sentences(path, ["token", "pos", "ner"], sentences, mapping)
    if len(kept) == len(documents):
        return table
    note = f"{path.name}: {len(documents) - len(kept):,} documents without entity annotation were left out."
    return replace(table, notes=(*table.notes, note))


def _documents(path: Path) -> list[Any]:
    try:
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab
    except ImportError:
        raise DemError(f"{path} is a DocBin, which needs spaCy: pip install spacy") from None
    check_size(path)
    data = path.read_bytes()
    try:
        if len(zlib.decompressobj().decompress(data, MAX_UNPACKED + 1)) > MAX_UNPACKED:
            raise unpacks_too_far(path)
        return list(DocBin().from_bytes(data).get_docs(Vocab()))
    except DemError:
        raise
    except (zlib.error, ValueError, KeyError, TypeError) as error:
        raise DemError(f"{path} is not a spaCy DocBin, or is damaged ({error}).") from None


def _sentences(doc: Any, number: int) -> Iterator[list[Row]]:
    """Without spaCy's tokens of white space, and with no break inside an entity."""
    tags = {}
    for entity in doc.ents:
        words = [token.i for token in entity if token.text.strip()]
        tags.update({index: f"{'I' if index > words[0] else 'B'}-{entity.label_}" for index in words})
    sentence: list[Row] = []
    for token in doc:
        if token.is_sent_start and token.ent_iob_ != "I":
            yield sentence
            sentence = []
        if token.text.strip():
            sentence.append((number, [token.text, token.pos_ or token.tag_, tags.get(token.i, OUTSIDE)]))
    yield sentence
