"""What `dem tag` is given: files, folders and standard input, each as a stream of passages."""

import codecs
import posixpath
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

from dem.books.sources.book_names import distinct_endings
from dem.books.sources.folders import texts_in
from dem.corpora.alignment import loss_notes
from dem.corpora.arguments import file_and_column
from dem.corpora.detection import BINARY, DOCUMENTS, FORMATS, OCR, format_by_opening, format_of, refuse_unread
from dem.corpora.errors import DemError, require_known
from dem.corpora.files import wrong_encoding
from dem.corpora.formats import markdown, ocr, plain_text
from dem.corpora.formats.layouts import holds_tagged_tokens
from dem.corpora.formats.limits import refuse_binary
from dem.corpora.guard import note_input
from dem.corpora.passages import Losses, Passage
from dem.corpora.reading import read_texts
from dem.corpora.run_on import joined
from dem.corpora.writing import write_text
from dem.models.finding import CHUNK, cut_between_names
from dem.models.model import Model

STANDARD_INPUT = "-"
KINDS = ("text", "lines", *FORMATS, *DOCUMENTS)
_STREAMED = {"text": plain_text.passages, "lines": plain_text.lines, "markdown": markdown.passages}
_SELF_DESCRIBING = (*BINARY, *OCR, "tei", "html")  # these say what their encoding is


@dataclass(frozen=True)
class BookFile:
    path: Path | None  # None for standard input
    name: str  # below its folder, if it was found in one
    kind: str | None = None  # None if its opening has to tell
    encoding: str = "utf-8"
    in_folder: bool = False
    column: str | None = None  # of a table's texts
    distinct_name: str = ""  # with the folders that tell it from another of its name
    scans: tuple[Path, ...] = ()  # the files of its pages, if it is a folder of OCR
    left_out: Losses = field(default_factory=Losses, compare=False)  # counted as it is read

    @property
    def output_name(self) -> str:
        """Below a folder of outputs."""
        return self.name if self.in_folder else self.distinct_name or Path(self.name).name

    @property
    def size(self) -> int:
        return sum(file.stat().st_size for file in self.scans or filter(None, [self.path]))

    def check_opening(self) -> None:
        """So that a file that isn't text stops the work before it starts."""
        if self.path and self.path.is_file() and self.kind not in _SELF_DESCRIBING:
            with self.path.open("rb") as file:
                refuse_binary(next(_decoded(file, self.encoding, self.name), ""), self.name)

    def passages(self, model: Model | None = None) -> Iterator[Passage]:
        """With a model, an overlong paragraph is cut, away from the names that it finds."""
        if self.path and (self.column or self.kind not in (None, *_STREAMED)):
            yield from self._whole(self.path, self.kind or "conll", self.encoding)
            return
        if self.kind in (*BINARY, "brat"):
            raise DemError(f"{self.kind} can't come from standard input. Name its file.")
        with self.path.open("rb") if self.path else nullcontext(sys.stdin.buffer) as file:
            chunks = _decoded(file, self.encoding, self.name)
            first = next(chunks, "")
            refuse_binary(first, self.name)
            kind = (
                self.kind or format_by_opening(first) or ("conll" if holds_tagged_tokens(first) else "text")
            )
            if kind in _STREAMED:
                masking = markdown.mask if kind == "markdown" else str
                cut = partial(cut_between_names, model, masking) if model else None
                yield from _STREAMED[kind](chain([first], chunks), self.name, cut)
            elif self.path and self.path.is_file():
                yield from self._whole(self.path, kind, self.encoding)
            else:
                with tempfile.TemporaryDirectory() as folder:
                    copy = Path(folder) / "standard input"
                    with copy.open("wb") as target:
                        write_text(chain([first], chunks), target)
                    yield from self._whole(copy, kind, "utf-8")

    def _whole(self, path: Path, kind: str, encoding: str) -> Iterator[Passage]:
        """The text of a file that is read whole, without any labels that it has."""
        if self.scans:
            passages = ocr.read(self.scans, self.left_out)
        else:
            passages = read_texts(path, kind, encoding, self.left_out, self.column)
        bare = (replace(passage, source=self.name, entities=()) for passage in passages)
        return joined(bare) if kind in (*DOCUMENTS, "tei") else bare


def _decoded(file: IO[bytes], encoding: str, name: str) -> Iterator[str]:
    try:
        b"x".decode(encoding, "ignore")
    except LookupError:
        raise DemError(f"There is no encoding named {encoding!r}.") from None
    line = 1
    blocks = iter(lambda: file.read(2 * CHUNK), b"")
    first = next(blocks, b"")
    refuse_unread(name, first)
    try:
        for text in codecs.iterdecode(chain([first], blocks), encoding):
            line += text.count("\n")
            yield text
    except UnicodeError as error:
        line += error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
        raise wrong_encoding(name, line, encoding) from None


def _with_scans_bound(sources: Sequence[BookFile]) -> list[BookFile]:
    """OCR gives a file a page, so those of one folder are one book, under the folder's name."""
    books: dict[BookFile | Path, list[BookFile]] = defaultdict(list)
    for source in sources:
        is_scan = source.path is not None and source.kind in OCR
        books[source.path.parent if source.path and is_scan else source].append(source)
    bound = []
    for key, (first, *others) in books.items():
        if not others or not isinstance(key, Path):
            bound.append(first)
            continue
        scans = ocr.in_page_order([page.path for page in (first, *others) if page.path])
        name = posixpath.dirname(Path(first.name).as_posix()) or key.resolve().name
        bound.append(replace(first, path=key, name=name, scans=tuple(scans)))
    return bound


def reading_notes(sources: Sequence[BookFile]) -> list[str]:
    """What the readers left out of these, once they have been read."""
    total = Losses()
    for source in sources:
        total.update(source.left_out)
    return list(loss_notes(total))


def find_sources(
    arguments: Sequence[str], kind: str | None, encoding: str, notes: list[str] | None = None
) -> list[BookFile]:
    """A folder stands for the texts in and below it. `notes` is told of its other files."""
    notes = [] if notes is None else notes
    require_known("kind of input", [kind] if kind else [], KINDS)
    sources = []
    for argument in arguments or [STANDARD_INPUT]:
        if argument == STANDARD_INPUT:
            sources.append(BookFile(path=None, name="standard input", kind=kind, encoding=encoding))
            continue
        path, column = file_and_column(argument)
        if not path.exists():
            raise DemError(f"There is no file or folder {argument}.")
        named = {path: argument}
        if path.is_dir():
            named = {file: file.relative_to(path).as_posix() for file in texts_in(path, encoding, notes)}
            if not named:
                raise DemError(" ".join([f"The folder {argument} holds no files to tag.", *notes]))
        for file, name in named.items():
            known = kind or (format_of(file, encoding) if file.is_file() else None)  # a pipe is read once
            name = name.removesuffix(f":{column}") if column else name
            sources.append(
                BookFile(
                    path=file,
                    name=name,
                    kind=known,
                    encoding=encoding,
                    in_folder=path.is_dir(),
                    column=column,
                )
            )
    # A file that is named twice, or with its folder, is one book.
    by_file: dict[tuple[Path | None, str | None], BookFile] = {}
    for source in sources:
        source.check_opening()
        if source.path:
            note_input(source.path)
        by_file.setdefault((source.path and source.path.resolve(), source.column), source)
    return list(_told_apart(_with_scans_bound(list(by_file.values()))))


def _told_apart(sources: Sequence[BookFile]) -> Iterator[BookFile]:
    """Books that would have one name take as many of their folders into it as tell them apart."""
    namesakes = defaultdict(set)
    for source in sources:
        if source.path:
            namesakes[source.output_name].add(source.path.resolve())
    endings: dict[Path, str] = {}
    for paths in namesakes.values():
        if len(paths) > 1:
            endings |= distinct_endings(paths)
    for source in sources:
        ending = source.path and endings.get(source.path.resolve())
        if not ending:
            yield source
        elif source.in_folder:
            yield replace(source, name=max(ending, source.name, key=len))
        else:
            leads_outside = Path(source.name).anchor or ".." in Path(source.name).parts
            yield replace(source, distinct_name=ending if leads_outside else source.name)


@contextmanager
def rereadable(source: BookFile) -> Iterator[BookFile]:
    """TEI is read a second time to put its names in, which a pipe doesn't allow."""
    if source.scans or (source.path and source.path.is_file()):
        yield source
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "input"
        copy.write_bytes(source.path.read_bytes() if source.path else sys.stdin.buffer.read())
        yield replace(source, path=copy, kind=source.kind or format_of(copy, source.encoding))
