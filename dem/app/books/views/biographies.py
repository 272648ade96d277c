"""The table of biographies, and correcting one."""

import json

from flask import abort, redirect, request, url_for
from werkzeug import Response

from dem.app.books.entry_edits import biography_correction
from dem.app.books.log import Record
from dem.app.books.views.common import NUMBER, blueprint, found, number, page, save, shown
from dem.corpora.arabic.headings import SAME_WORDS

_BIOGRAPHY = f"/<{NUMBER}:book>/biography/<{NUMBER}:start>"
_A_PAGE = 50
_OPENING = 1500  # characters of an entry that are shown beside its form
_NAMES = ("name", "kunya", "laqab", "nisbas", "known_as")  # the filter searches these, and then the others
_OTHERS = ("origin", "lived", "travelled", "died_in", "teachers", "students")
_SORTED_BY = {
    "name": "name",
    "born": "born",
    "died": "died",
    "origin": "nullif(json_extract(cells, '$.origin'), '')",
    "died_in": "nullif(json_extract(cells, '$.died_in'), '')",
}


@blueprint.route("/biographies", methods=["GET", "POST"])
def biographies() -> str | dict[str, str]:
    """The page itself searches for words, and posts what it has `found` to get the table."""
    fields = {name: request.args.get(name, "").strip() for name in ("words", "book", "first", "last", "sort")}
    chosen = {name: text for name, text in fields.items() if text}
    if request.method == "POST":
        return {"html": page("biography_table.html", chosen=chosen, **_table(_found_places()))}
    return page(
        "biographies.html",
        has_any=bool(shown().one("SELECT 1 FROM biographies")),
        chosen=chosen,
        same_words=SAME_WORDS,
        **({} if "words" in chosen else _table(None)),
    )


@blueprint.get("/biographies/names")
def biography_names() -> Response:
    """Each one's book and start, its names, and its places and people."""
    names, others = (", ".join(f"'$.{column}'" for column in columns) for columns in (_NAMES, _OTHERS))
    row = f"json_array(json_array(book, start), json_extract(cells, {names}), json_extract(cells, {others}))"
    rows = shown().db.execute(f"SELECT {row} FROM biographies ORDER BY book, start")
    return Response(f"[{','.join(row[0] for row in rows)}]", mimetype="application/json")


def _found_places() -> str:
    try:
        return json.dumps([[int(book), int(start)] for book, start in json.loads(request.form["found"])])
    except (ValueError, TypeError, OverflowError):
        abort(400)


def _table(places: str | None) -> Record:
    """`places` are the books and starts of those to show, as JSON and with the best match first."""
    rows, order = "biographies WHERE 1", "book, start"
    values: list[str | int] = []
    if places is not None:
        is_at = "book = json_extract(value, '$[0]') AND start = json_extract(value, '$[1]')"
        rows, order, values = f"json_each(?) CROSS JOIN biographies WHERE {is_at}", "key", [places]
    for name, condition in (("book", "book = ?"), ("first", "died >= ?"), ("last", "died <= ?")):
        if number(name):
            rows += f" AND {condition}"
            values.append(number(name))
    sort, skipped = request.args.get("sort", ""), number("from")
    if column := _SORTED_BY.get(sort.removeprefix("-")):
        order = f"{column} {'DESC' if sort.startswith('-') else 'ASC'} NULLS LAST, {order}"
    query = f"SELECT biographies.* FROM {rows} ORDER BY {order} LIMIT ? OFFSET ?"
    listed = shown().all(query, *values, _A_PAGE, skipped)
    return {
        "rows": [row | {"cells": json.loads(row["cells"])} for row in listed],
        "total": shown().count(rows, *values),
        "skipped": skipped,
        "a_page": _A_PAGE,
    }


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
