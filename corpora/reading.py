"""A file's format, and a corpus from a file in any of them."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import regex

from dem.corpora.alignment import loss_notes, relabelled, sentences_of
from dem.corpora.collector import collector_paused
from dem.corpora.errors import DemError
from dem.corpora.formats import conll, csv, doccano, label_studio, markdown, tei, webanno, xlsx
from dem.corpora.formats.records import Record, read_records
from dem.corpora.formats.rows import Table, table_of
from dem.corpora.guard import note_input
from dem.corpora.labels import type_spellings
from dem.corpora.model import Corpus
from dem.corpora.passages import Losses, Passage

TABLES = ("conll", "csv", "xlsx")
FORMATS = (*TABLES, "doccano", "label-studio", "markdown", "webanno", "tei")

_BY_SUFFIX = {
    **dict.fromkeys((".conll", ".tsv", ".bio", ".iob", ".iob2"), "conll"),
    **dict.fromkeys(markdown.SUFFIXES, "markdown"),
    ".csv": "csv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".jsonl": "doccano",
    ".json": "label-studio",
    ".xml": "tei",
    ".tei": "tei",
}
_JSON = regex.compile(r'(?:\[\s*)?\{\s*"[^"\t\n]*"\s*:')
_TEI = regex.compile(r"(?s)(?:<[?!].*?)?<(?:\w+:)?(?:TEI|teiCorpus)\b")
_OTHER_KINDS = (".xls", ".ods", ".doc", ".docx", ".odt", ".rtf", ".pdf", ".epub", ".zip", ".gz")
_HEAD = 8192


def format_by_suffix(path: Path) -> str | None:
    return _BY_SUFFIX.get(path.suffix.lower())


def format_by_opening(text: str) -> str | None:
    opening = text[:_HEAD].lstrip("\ufeff \t\r\n")
    if opening.startswith(markdown.MAGIC):
        return "markdown"
    if opening.startswith(webanno.MAGIC):
        return "webanno"
    if _TEI.match(opening):
        return "tei"
    return "doccano" if _JSON.match(opening) else None


def format_of(path: Path, encoding: str = "utf-8") -> str | None:
    """By how it opens, else by its suffix. The two JSON formats are read alike, so either may be named."""
    if path.suffix.lower() in _OTHER_KINDS:
        raise DemError(f"{path}: {path.suffix} files can't be read. Unpack it, or save it as text or xlsx.")
    with path.open("rb") as file:
        head = file.read(_HEAD)
    try:
        return format_by_opening(head.decode(encoding, "ignore")) or format_by_suffix(path)
    except LookupError:
        raise DemError(f"There is no encoding named {encoding!r}.") from None


@collector_paused()
def read_table(path: Path, encoding: str = "utf-8", kind: str | None = None, tagged: bool = True) -> Table:
    note_input(path)
    match kind or format_by_suffix(path):
        case "xlsx":
            rows = xlsx.read_rows(path)
        case "csv":
            rows = csv.read_rows(path, encoding)
        case _:
            rows = conll.read_rows(path, encoding)
    return table_of(path, rows, tagged)


def read_passages(
    path: Path, kind: str, mapping: Mapping[str, str], encoding: str, losses: Losses
) -> list[Passage]:
    """The texts of a file that marks entities by characters. Types that differ in case alone are one."""
    if kind == "markdown":
        passages = markdown.read(path, encoding, losses)
    elif kind == "webanno":
        passages = webanno.read(path, encoding, losses)
    elif kind == "tei":
        passages = tei.read(path, encoding, losses)
    else:
        passages = _from_records(read_records(path, encoding), losses)
    counts = Counter(entity.label for passage in passages for entity in passage.entities)
    respelled = {label: meant for label, meant in type_spellings(counts, mapping).items() if meant != label}
    return [relabelled(passage, respelled) for passage in passages] if respelled else passages


def read_texts(path: Path, kind: str, encoding: str) -> list[Passage]:
    """The texts of an annotation tool's file, which need not have been annotated."""
    if kind == "webanno":
        return webanno.read(path, encoding, None)
    if kind == "tei":
        return tei.read(path, encoding, Losses())
    return [
        (label_studio if label_studio.is_task(record) else doccano).read_text(record)
        for record in read_records(path, encoding)
    ]


def _from_records(records: list[Record], losses: Losses) -> list[Passage]:
    tasks = [record for record in records if label_studio.is_task(record)]
    predicted = not any(map(label_studio.annotations_of, tasks))
    losses["tasks were read from predictions, as no task has an annotation"] += len(tasks) * predicted
    minimal = any(map(label_studio.is_minimal, records))

    def read(record: Record) -> Passage | None:
        if label_studio.is_task(record):
            return label_studio.read(record, losses, predicted)
        return label_studio.read_minimal(record, losses) if minimal else doccano.read(record, losses)

    passages = list(filter(None, map(read, records)))
    losses["texts repeat an earlier one"] += len(passages) - len({passage.text for passage in passages})
    return passages


@collector_paused()
def read_file(
    path: Path, mapping: Mapping[str, str], encoding: str = "utf-8", kind: str | None = None
) -> Corpus:
    """The file's own sentences and types. `mapping` serves here only to mend broken tags."""
    note_input(path)
    kind = kind or format_of(path, encoding) or "conll"
    if kind in TABLES:
        return read_table(path, encoding, kind).corpus(mapping)
    losses = Losses()
    dropped = {label: meant for label, meant in mapping.items() if meant == "O"}  # so they win no overlap
    passages = (relabelled(p, dropped) for p in read_passages(path, kind, mapping, encoding, losses))
    sentences = tuple(sentence for passage in passages for sentence in sentences_of(passage, losses))
    if not sentences:
        raise DemError(" ".join([f"{path} is empty: it holds no tokens.", *loss_notes(losses)]))
    return Corpus(path.name, sentences, notes=loss_notes(losses, path.name))
