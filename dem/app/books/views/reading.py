"""Reading a book part by part, and correcting its names in place."""

import sqlite3
from typing import Any

import regex
from flask import abort, redirect, request, url_for
from markupsafe import Markup
from werkzeug import Response

from dem.app.books import library, log
from dem.app.books.log import Correction, Record
from dem.app.books.mention_edits import MentionEditor
from dem.app.books.pieces import line_at
from dem.app.books.snapshot import text_of
from dem.app.books.views.common import NUMBER, blueprint, found, number, page, save, shown, version
from dem.app.books.views.entries import about
from dem.app.books.views.lists import map_of
from dem.app.books.wording import quoted
from dem.app.web import folder
from dem.books.pages.blocks import Block, block_of
from dem.books.pages.rendering import DOUBTFUL, parts
from dem.books.writers.marks import Cutter
from dem.corpora.arabic.spelling import normalise
from dem.corpora.errors import DemError
from dem.corpora.passages import Passage
from dem.corpora.tokenize import locate_tokens

_BOOK = f"/<{NUMBER}:book>"
_PART = f"{_BOOK}/<{NUMBER}:part>"
_NEAR_HEADINGS = 6  # on each side


@blueprint.get(f"{_BOOK}/")
def go(book: int) -> Response:
    """To a part, a printed page, a line or an offset, or else to the part that was last read."""
    asked, parts_in_book = request.args, found(shown().books().get(book))["parts"]
    if "part" in asked:
        return redirect(url_for(".read", book=book, part=max(1, min(number("part"), parts_in_book))))
    if "page" in asked:
        position = _start_of_page(book, asked["page"])
    elif "line" in asked:
        position = _start_of_line(book, number("line"))
    elif "at" in asked:
        position = number("at")
    else:
        with folder().reading() as db:
            position = library.bookmark(db, book)
    first = shown().one("SELECT * FROM pieces WHERE book = ? LIMIT 1", book)
    piece = shown().piece_at(book, position) or found(first)
    anchor = f"at{position}" if position and asked else None
    return redirect(url_for(".read", book=book, part=piece["part"], _anchor=anchor))


def _start_of_page(book: int, label: str) -> int:
    label = "".join(str(int(sign)) if sign.isdecimal() else sign for sign in label.replace(" ", ""))
    pages = shown().all("SELECT * FROM pages WHERE book = ? ORDER BY start", book)
    meant = [
        one for one in pages if normalise(label) in (normalise(one["page"]), one["page"].partition("/")[2])
    ]
    if not meant:
        raise DemError(f"This book has no page {label}. Write a page as 20, or with its volume as 1/20.")
    return meant[0]["start"]


def _start_of_line(book: int, line: int) -> int:
    query = "SELECT * FROM pieces WHERE book = ? AND json_extract(passage, '$.line') <= ? ORDER BY start"
    pieces = shown().all(f"{query} DESC LIMIT 1", book, line)
    if not pieces:
        return 0
    passage = text_of(pieces[0])
    if passage.line == line:  # which may have been cut into several pieces
        return shown().all(f"{query.replace('<=', '=')} LIMIT 1", book, line)[0]["start"]
    return pieces[0]["start"] + max(
        (at for at, own in _line_starts(passage).items() if own <= line), default=0
    )


def _line_starts(passage: Passage) -> dict[int, int]:
    """The line of the file, by the position of its first word."""
    starts: dict[int, int] = {}
    for opening in regex.finditer(r"(?:^|[\r\n])\s*(?=\S)", passage.prose):
        starts.setdefault(line_at(passage, opening.end()), opening.end())
    return {position: line for line, position in starts.items()}


def _has_pages(book: int) -> bool:
    return bool(shown().one("SELECT 1 FROM pages WHERE book = ?", book))


@blueprint.post(f"{_PART}/bookmark")
def bookmark(book: int, part: int) -> dict[str, str]:
    start = _pieces(book, part)[0]["start"]
    with folder().writing() as db:
        library.set_bookmark(db, book, start)
    return {}


@blueprint.get(_PART)
def read(book: int, part: int) -> str:
    current = shown()
    query = "SELECT start, heading, level, part FROM pieces WHERE book = ? AND heading IS NOT NULL AND start"
    start = _pieces(book, part)[0]["start"]
    before = current.all(f"{query} < ? ORDER BY start DESC LIMIT ?", book, start, _NEAR_HEADINGS)
    after = current.all(f"{query} >= ? ORDER BY start LIMIT ?", book, start, 2 * _NEAR_HEADINGS)
    return page(
        "reader.html",
        book=current.books()[book],
        part=part,
        state=_state(book, part),
        types=current.fact("types"),
        headings=[*reversed(before), *after],
        has_pages=_has_pages(book),
    )


@blueprint.get(f"{_BOOK}/contents")
def contents(book: int) -> str:
    query = (
        "SELECT start, heading, level, part FROM pieces WHERE book = ? AND heading IS NOT NULL ORDER BY start"
    )
    return page("contents.html", book=found(shown().books().get(book)), headings=shown().all(query, book))


def _pieces(book: int, part: int) -> list[Record]:
    return shown().pieces_of(book, part) or abort(404)


@blueprint.get(f"{_PART}/state")
def state(book: int, part: int) -> dict[str, Any]:
    return _state(book, part)


def _state(book: int, part: int) -> dict[str, Any]:
    current, cutter, pieces = shown(), Cutter(), _pieces(book, part)
    macros, blocks = parts(tuple(current.fact("types"))), []
    has_pages = _has_pages(book)
    for piece in pieces:
        passage = current.passage(piece)
        block = block_of(passage, cutter.pieces(passage))
        first = piece["start"] + len(passage.prose) - len(passage.prose.lstrip())
        lines = {} if has_pages else {piece["start"] + at: line for at, line in _line_starts(passage).items()}
        if lines and not block.keeps_lines:  # its lines run on, so their numbers would pile up
            lines = {first: lines[first]}
        blocks.append(macros.block(_with_words(block, first, lines), lambda entity: entity.id))
    with folder().reading() as db:
        is_checked = _check_of(db, book, pieces[0]["start"]) is not None
    return {
        "text": Markup("\n").join(blocks),
        "isChecked": is_checked,
        "doubtful": current.count("mentions WHERE confidence < ?", DOUBTFUL),
        "version": version(),
    }


def _with_words(block: Block, position: int, lines: dict[int, int]) -> Block:
    """Each word in an element with its offsets. `position` is that of the block's first."""
    word, pieces = Markup('{}<span class="word" data-start="{}" data-end="{}"{}>{}</span>'), []
    numbered = {at: Markup(' data-line="{}"').format(line) for at, line in lines.items()}
    for piece in block.pieces:
        tokens, edges = locate_tokens(piece.text)
        starts, ends = edges[::2], edges[1::2]
        words = (
            word.format(
                piece.text[done:start],
                position + start,
                position + end,
                numbered.get(position + start, ""),
                token,
            )
            for token, done, start, end in zip(tokens, [0, *ends], starts, ends, strict=False)
        )
        pieces.append(piece._replace(text=Markup().join([*words, piece.text[ends[-1] if ends else 0 :]])))
        position += len(piece.text)
    return block._replace(pieces=pieces)


def _check_of(db: sqlite3.Connection, book: int, start: int) -> int | None:
    return next((one.id for one in log.checked(db) if (one.book, one.start) == (book, start)), None)


@blueprint.post(f"{_PART}/name")
def name(book: int, part: int) -> dict[str, Any]:
    start, end, label = number("start"), number("end"), request.form.get("label") or None
    is_for_all = bool(request.form.get("all"))
    correction = save(lambda db: MentionEditor(db, shown()).correction(book, start, end, label, is_for_all))
    return _state(book, part) | {"summary": correction.summary, "line": correction.line}


@blueprint.post(f"{_PART}/check")
def check(book: int, part: int) -> dict[str, Any]:
    """Or, with `no`, take that back."""
    pieces, title = _pieces(book, part), shown().books()[book]["title"]
    start, end = pieces[0]["start"], pieces[-1]["end"]
    saved = {}
    with folder().writing() as db:
        line = _check_of(db, book, start)
        if line and "no" in request.form:
            log.undo(db, [line])
        elif not line and "no" not in request.form:
            summary = f"Checked part {part} of {quoted(title)}"
            saved["line"] = log.append(
                db, Correction(summary=summary, book=book, start=start, checked_to=end)
            )
    return _state(book, part) | saved


@blueprint.get("/doubtful")
def doubtful() -> Response:
    """The next in all the books, or with `back` the one before. After the last comes the first."""
    sign, order = ("<", "DESC") if "back" in request.args else (">", "ASC")
    query = f"SELECT * FROM mentions WHERE +confidence < ? {{}} ORDER BY book {order}, start {order} LIMIT 1"
    beyond = shown().one(
        query.format(f"AND (book, start) {sign} (?, ?)"), DOUBTFUL, number("book"), number("at")
    )
    mention = beyond or shown().one(query.format(""), DOUBTFUL)
    if not mention:
        raise DemError("No doubtful name is left.")
    book, start = mention["book"], mention["start"]
    return redirect(
        url_for(".read", book=book, part=found(shown().piece_at(book, start))["part"], _anchor=f"at{start}")
    )


@blueprint.get(f"{_BOOK}/card")
def card(book: int) -> dict[str, str]:
    mention = found(shown().mention(book, number("at")))
    return {"html": page("card.html", mention=mention, **about(found(shown().entry(mention["entry"]))))}


@blueprint.get(f"{_PART}/map")
def map_of_part(book: int, part: int) -> dict[str, str]:
    pieces = _pieces(book, part)
    places = shown().all(
        "SELECT entries.*, count(*) AS mentions, min(start) AS first "
        "FROM mentions JOIN entries ON entry = key "
        "WHERE book = ? AND start >= ? AND start < ? AND latitude IS NOT NULL GROUP BY key",
        *(book, pieces[0]["start"], pieces[-1]["end"]),
    )
    drawn = map_of(places, lambda place: f"#at{place['first']}")
    return {"html": parts(()).map(drawn) if drawn else ""}
