"""A corpus from a file, in whichever format it has."""

from collections.abc import Mapping
from pathlib import Path

from corpora.errors import DemError
from corpora.formats import conll, csv, xlsx
from corpora.formats.rows import corpus_from_rows
from corpora.model import Corpus


def read_file(path: Path, mapping: Mapping[str, str], encoding: str = "utf-8") -> Corpus:
    """The file's own sentences and types. `mapping` serves here only to mend broken tags."""
    match path.suffix.lower():
        case ".xlsx":
            rows = xlsx.read_rows(path)
        case ".csv":
            rows = csv.read_rows(path, encoding)
        case _:
            rows = conll.read_rows(path, encoding)
    corpus = corpus_from_rows(path, rows, mapping)
    if not corpus.sentences:
        raise DemError(f"{path} is empty: it holds no tokens.")
    return corpus
