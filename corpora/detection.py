"""A file's format, by how it opens and by its suffix."""

from pathlib import Path, PurePath

import regex

from dem.corpora.errors import DemError
from dem.corpora.formats import markdown, records, webanno

TABLES = ("conll", "csv", "xlsx", "hf", "conllu", "spacy")  # these have tags on tokens
OCR = ("alto", "page")
DOCUMENTS = ("html", "docx", "epub", *OCR)  # and these have no labels
FORMATS = (*TABLES, "doccano", "label-studio", "markdown", "webanno", "tei", "brat")
BINARY = ("xlsx", "spacy", "docx", "epub")

_WRITTEN = {
    **dict.fromkeys((".conll", ".tsv", ".bio", ".iob", ".iob2"), "conll"),
    **dict.fromkeys(markdown.SUFFIXES, "markdown"),
    ".csv": "csv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".jsonl": "doccano",
    ".json": "label-studio",
}
_ONLY_READ = {
    **dict.fromkeys((".xml", ".tei"), "tei"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".conllu", ".conllup"), "conllu"),
    **dict.fromkeys((".docx", ".docm"), "docx"),
    ".bmes": "conll",
    ".ndjson": "doccano",
    ".md": "markdown",
    ".ann": "brat",
    ".spacy": "spacy",
    ".epub": "epub",
}
_NOT_READ = (  # what it is, its suffixes, how it opens, and what to do
    ("a PDF file", ".pdf .djvu", (b"%PDF-",), "Save its text as plain text or .docx"),
    ("an RTF file", ".rtf", (b"{\\rtf",), "Save it as .docx"),
    ("an old or locked Office file", ".doc .xls .ppt", (b"\xd0\xcf\x11\xe0",), "Save it as .docx or .xlsx"),
    ("an office file", ".odt .ods .pages .numbers .pptx .xlsb", (), "Save it as .docx or .xlsx"),
    ("an e-book", ".mobi .azw .azw3 .bok .chm .mht .mhtml", (), "Save it as EPUB, HTML or plain text"),
    ("a LaTeX file", ".tex", (b"\\documentclass",), "Save its text as plain text or .docx"),
    ("a Parquet or Arrow table", ".parquet .arrow", (b"PAR1",), "Save it as JSONL, with Dataset.to_json"),
    ("a database", ".db .sqlite .mdb", (b"SQLite format",), "Export its table as CSV"),
    ("a map or a graph", ".geojson .graphml", (), "Name the text that it was made from"),
    ("a model", ".dem", (), "Name a text"),
    (
        "an image",
        ".png .jpg .jpeg .gif .tif .tiff .webp .svg",
        (b"\x89PNG", b"\xff\xd8\xff"),
        "Run OCR first",
    ),
    ("an archive", ".zip .gz .bz2 .xz .tar .7z .rar", (b"PK\x03\x04", b"\x1f\x8b"), "Unpack it"),
)
_PROLOGUE = r"(?:<\?[^>]*>\s*|<!--.*?-->\s*)*+"
_HTML = regex.compile(
    rf"(?is){_PROLOGUE}<(?:!doctype\s+html|(?:html|head|meta)\b|(?:body|div|p|h1)\b[^>]*>(?!\t| O\b))"
)
_XML = regex.compile(rf"(?s)<\?xml|{_PROLOGUE}<(?:!DOCTYPE\s+)?(?:\w+:)?(?:TEI|teiCorpus)\b")
_OCR_ROOT = regex.compile(rf"(?s){_PROLOGUE}(?:<!DOCTYPE[^>]*>\s*)?<(?:\w+:)?(alto|PcGts)\b")
_HEAD = 8192


class UnreadFormat(DemError):
    """A file of a known kind that we don't read."""

    def __init__(self, source: object, kind: str, advice: str) -> None:
        self.kind = kind
        super().__init__(f"{source} is {kind}, which can't be read. {advice}.")


def format_by_suffix(path: PurePath) -> str | None:
    """Of the formats that are written."""
    return _WRITTEN.get(path.suffix.lower())


def format_named_by(path: PurePath) -> str | None:
    """By its suffix, of all the formats that are read."""
    return format_by_suffix(path) or _ONLY_READ.get(path.suffix.lower())


def format_by_opening(text: str) -> str | None:
    opening = text[:_HEAD].lstrip("\ufeff \t\r\n")
    if opening.startswith(markdown.MAGIC):
        return "markdown"
    if opening.startswith(webanno.MAGIC):
        return "webanno"
    if json_format := records.format_of_json(opening):
        return json_format
    if root := _OCR_ROOT.match(opening):
        return "alto" if root[1] == "alto" else "page"
    if _HTML.match(opening):
        return "html"
    return "tei" if _XML.match(opening) else None


def refuse_unread(source: object, head: bytes, suffix: str = "") -> None:
    for kind, suffixes, _, advice in _NOT_READ:
        if suffix in suffixes.split():
            raise UnreadFormat(source, kind, advice)
    for kind, _, openings, advice in _NOT_READ:
        if head.startswith(openings):
            raise UnreadFormat(source, kind, advice)


def format_of(path: Path, encoding: str = "utf-8") -> str | None:
    """By how it opens, else by its suffix. doccano and Label Studio are read alike."""
    suffix = path.suffix.lower()
    by_suffix = format_named_by(path)
    if by_suffix in BINARY:
        return by_suffix
    with path.open("rb") as file:
        head = file.read(_HEAD)
    refuse_unread(path, head, suffix)
    try:
        by_opening = format_by_opening(head.decode(encoding, "ignore"))
    except LookupError:
        raise DemError(f"There is no encoding named {encoding!r}.") from None
    if by_opening == "html" and by_suffix in ("conll", "csv", "markdown"):  # these may hold a tag as text
        return by_suffix
    return by_opening or by_suffix
