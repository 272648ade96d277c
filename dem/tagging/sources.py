"""What `dem tag` is given: files, folders and standard input, each as a stream of passages."""

import codecs
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import IO

from dem.corpora.errors import DemError
from dem.corpora.formats.limits import refuse_binary
from dem.corpora.guard import note_input
from dem.corpora.labels import looks_like_tag
from dem.corpora.passages import Passage, passage_of
from dem.corpora.reading import TABLES, format_by_opening, format_of, read_table, read_texts
from dem.corpora.writing import write_text
from dem.models.finding import CHUNK, passages_of
from dem.models.model import Model

STANDARD_INPUT = "-"
_STREAMED = ("text", "markdown")
_BESIDE_BOOKS = (".yml", ".yaml", ".md", ".dem")  # as in OpenITI's repositories


@dataclass(frozen=True)
class Source:
    path: Path | None  # None for standard input
    name: str  # below its folder, if it was found in one
    kind: str | None = None  # None if its opening has to tell
    encoding: str = "utf-8"
    in_folder: bool = False

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path else 0

    def check_opening(self) -> None:
        """So that a file that isn't text stops the work before it starts."""
        if self.path and self.path.is_file() and self.kind not in ("xlsx", "tei"):
            with self.path.open("rb") as file:
                refuse_binary(next(_decoded(file, self.encoding, self.name), ""), self.name)

    def passages(self, model: Model) -> Iterator[Passage]:
        if self.path and self.kind not in (None, *_STREAMED):
            yield from _whole(self.path, str(self.kind), self.encoding, self.name)
            return
        if self.kind == "xlsx":
            raise DemError("A workbook can't come from standard input. Name its file.")
        with self.path.open("rb") if self.path else nullcontext(sys.stdin.buffer) as file:
            chunks = _decoded(file, self.encoding, self.name)
            first = next(chunks, "")
            refuse_binary(first, self.name)
            kind = self.kind or format_by_opening(first) or ("conll" if _has_tags(first) else "text")
            if kind in _STREAMED:
                yield from passages_of(model, chain([first], chunks), self.name, kind == "markdown")
            elif self.path and self.path.is_file():
                yield from _whole(self.path, kind, self.encoding, self.name)
            else:
                with tempfile.TemporaryDirectory() as folder:
                    copy = Path(folder) / "standard input"
                    with copy.open("wb") as target:
                        write_text(chain([first], chunks), target)
                    yield from _whole(copy, kind, "utf-8", self.name)


def _decoded(file: IO[bytes], encoding: str, name: str) -> Iterator[str]:
    try:
        b"x".decode(encoding, "ignore")
    except LookupError:
        raise DemError(f"There is no encoding named {encoding!r}.") from None
    line = 1
    try:
        for text in codecs.iterdecode(iter(lambda: file.read(2 * CHUNK), b""), encoding):
            line += text.count("\n")
            yield text
    except UnicodeError as error:
        line += error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
        raise DemError(
            f"{name}, line {line}: this is not {encoding} text. "
            "Name its encoding with --encoding, such as cp1256 or utf-16."
        ) from None


def _has_tags(opening: str) -> bool:
    """Whether most lines are a token and its tag."""
    rows = [fields for line in opening[:4000].splitlines() if (fields := line.split())]
    tagged = sum(1 < len(fields) < 7 and looks_like_tag(fields[-1]) for fields in rows)
    return tagged > 1 and tagged >= len(rows) / 2


def _whole(path: Path, kind: str, encoding: str, name: str) -> Iterator[Passage]:
    """The text of a file that has tokens or annotations, without its labels."""
    if kind in TABLES:
        table = read_table(path, encoding, kind, tagged=False)
        corpus = replace(table, columns=replace(table.columns, tag=None)).corpus({})
        passages = list(map(passage_of, corpus))
    else:
        passages = read_texts(path, kind, encoding)
    return (replace(passage, source=name, entities=()) for passage in passages)


def find_sources(arguments: Sequence[str], kind: str | None, encoding: str) -> list[Source]:
    """A folder stands for the files in and below it, in order of name."""
    sources = []
    for argument in arguments or [STANDARD_INPUT]:
        path = Path(argument)
        if argument == STANDARD_INPUT:
            sources.append(Source(None, "standard input", kind, encoding))
            continue
        if not path.exists():
            raise DemError(f"There is no file or folder {argument}.")
        named = {path: argument}
        if path.is_dir():
            below = {file: file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file()}
            named = {file: inner.as_posix() for file, inner in below.items() if _is_text(inner)}
            if not named:
                raise DemError(f"The folder {argument} holds no files to tag.")
        for file, name in named.items():
            known = kind or (format_of(file, encoding) if file.is_file() else None)  # a pipe is read once
            sources.append(Source(file, name, known, encoding, path.is_dir()))
    for source in sources:
        source.check_opening()
        if source.path:
            note_input(source.path)
    return list(dict.fromkeys(sources))


def _is_text(inner: Path) -> bool:
    hidden = any(part.startswith((".", "~$")) for part in inner.parts)
    return not hidden and inner.suffix.lower() not in _BESIDE_BOOKS
