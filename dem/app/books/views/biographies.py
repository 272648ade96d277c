"""The table of biographies, and correcting one."""

import json

from flask import redirect, request, url_for
from werkzeug import Response

from dem.app.books.entry_edits import biography_correction
from dem.app.books.log import Record
from dem.app.books.views.common import NUMBER, blueprint, found, number, page, save, shown
from dem.corpora.arabic.spelling import normalise

_BIOGRAPHY = f"/<{NUMBER}:book>/biography/<{NUMBER}:start>"
_A_PAGE = 50
_OPENING = 1500  # characters of an entry that are shown beside its form
_SORTED_BY = {
    "name": "name",
    "born": "born",
    "died": "died",
    "origin": "nullif(json_extract(cells, '$.origin'), '')",
    "died_in": "nullif(json_extract(cells, '$.died_in'), '')",
}


@blueprint.get("/biographies")
def biographies() -> str:
    words = normalise(request.args.get("words", "")).split()[:20]
    filters: list[tuple[str, str | int]] = [("instr(words, ?)", word) for word in words]
    for name, condition in (("book", "book = ?"), ("first", "died >= ?"), ("last", "died <= ?")):
        if number(name):
            filters.append((condition, number(name)))
    rows = f"biographies WHERE {' AND '.join(condition for condition, _ in filters) or 1}"
    values, sort, skipped = [value for _, value in filters], request.args.get("sort", ""), number("from")
    order = "book, start"
    if column := _SORTED_BY.get(sort.removeprefix("-")):
        order = f"{column} {'DESC' if sort.startswith('-') else 'ASC'} NULLS LAST, {order}"
    listed = shown().all(f"SELECT * FROM {rows} ORDER BY {order} LIMIT ? OFFSET ?", *values, _A_PAGE, skipped)
    return page(
        "biographies.html",
        rows=[row | {"cells": json.loads(row["cells"])} for row in listed],
        total=shown().count(rows, *values),
        has_any=bool(shown().one("SELECT 1 FROM biographies")),
        chosen={
            name: request.args[name]
            for name in ("words", "book", "first", "last", "sort")
            if request.args.get(name)
        },
        skipped=skipped,
        a_page=_A_PAGE,
    )


def _biography(book: int, start: int) -> Record:
    return found(shown().one("SELECT * FROM biographies WHERE book = ? AND start = ?", book, start))


@blueprint.get(_BIOGRAPHY)
def biography(book: int, start: int) -> str:
    own, current, paragraphs = _biography(book, start), shown(), []
    end = min(own["end"], start + _OPENING)
    for piece in current.all(
        "SELECT * FROM pieces WHERE book = ? AND start < ? AND end > ?", book, end, start
    ):
        prose = current.passage(piece).prose
        paragraphs.append(prose[max(0, start - piece["start"]) : own["end"] - piece["start"]])
    return page("biography.html", biography=own, cells=json.loads(own["cells"]), paragraphs=paragraphs)


@blueprint.post(_BIOGRAPHY)
def edit_biography(book: int, start: int) -> dict[str, str] | Response:
    save(lambda _: biography_correction(_biography(book, start), request.form))
    return redirect(url_for(".biographies")) if request.form.get("rule") else {}
