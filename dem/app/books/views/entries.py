"""The page of a person, a place or a group, and comparing two of them."""

import json
from collections.abc import Callable
from typing import Any

from flask import redirect, request, url_for
from werkzeug import Response

from dem.app import jobs
from dem.app.books import work
from dem.app.books.entry_edits import EntryEditor
from dem.app.books.log import Correction, Record
from dem.app.books.name_rows import is_apart
from dem.app.books.snapshot import text_of
from dem.app.books.views.common import HALF, NUMBER, blueprint, found, number, page, save, shown
from dem.app.books.views.lists import index_entry, map_of
from dem.app.web import folder, link_to
from dem.books.pages.place_map import UNITS_A_DEGREE
from dem.books.pages.rendering import described
from dem.corpora.errors import DemError
from dem.corpora.meanings import PERSON, is_place, meaning_of

# An entry's address is that of one of its mentions, which stays good when it is renamed or merged.
_MENTION = f"/<{NUMBER}:book>/name/<{NUMBER}:start>"
_A_PAGE = 40  # mentions
_COMPARED = 8
_CONTEXT = 70  # characters on each side
_GONE = "That entry has been merged or removed. Look for it in the index."
_OPEN_PROPOSALS = (
    "proposals JOIN entries AS first ON first.key = one JOIN entries AS second ON second.key = other "
    "WHERE first.count AND second.count"
)


def _entry(key: str) -> Record:
    if entry := shown().entry(key):
        return entry
    raise DemError(_GONE)


def _entry_at(book: int, start: int) -> Record:
    mention = shown().mention(book, start)
    return _entry(mention["entry"] if mention else "")


def _address(entry: Record) -> str:
    [first] = shown().mentions_of(entry["key"], 1)
    return url_for(".entry", book=first["book"], start=first["start"])


@blueprint.get("/entry")
def find_entry() -> Response:
    return redirect(_address(_entry(request.args["key"])))


def about(entry: Record) -> dict[str, Any]:
    """What its page, its card and a comparison all show."""
    cells, current = json.loads(entry["cells"] or "{}"), shown()
    query = (
        "SELECT {0} AS key, name, born, died, count, cue, book, start, count(*) AS times "
        "FROM links LEFT JOIN entries ON entries.key = {0} WHERE {1} = ? GROUP BY {0} ORDER BY count DESC"
    )
    return {
        "entry": entry,
        "indexed": index_entry(entry),
        "is_person": meaning_of(entry["label"]) == PERSON,
        "evidence": [one for one in (cells.get("evidence") or "").split(" | ") if one],
        "teachers": current.all(query.format("teacher", "student"), entry["key"]),
        "students": current.all(query.format("student", "teacher"), entry["key"]),
        "biographies": current.all("SELECT book, start, name FROM biographies WHERE entry = ?", entry["key"]),
    }


def _in_context(mentions: list[Record]) -> list[Record]:
    for mention in mentions:
        piece = found(shown().piece_at(mention["book"], mention["start"]))
        prose, start, end = (
            text_of(piece).prose,
            mention["start"] - piece["start"],
            mention["end"] - piece["start"],
        )
        before, after = prose[max(0, start - _CONTEXT) : start], prose[end : end + _CONTEXT]
        # Without a word that may have been cut.
        mention["before"] = "… " + before.partition(" ")[2] if start > _CONTEXT else before
        mention["after"] = after.rpartition(" ")[0] + " …" if end + _CONTEXT < len(prose) else after
    return mentions


@blueprint.get(_MENTION)
def entry(book: int, start: int) -> str:
    own, current, skipped = _entry_at(book, start), shown(), number("from")
    proposed = current.all(
        "SELECT entries.*, evidence FROM proposals JOIN entries ON key = iif(one = ?1, other, one) "
        "WHERE (one = ?1 OR other = ?1) AND count",
        own["key"],
    )
    years = current.one(
        "SELECT min(year) AS first, max(year) AS last FROM mentions WHERE entry = ?", own["key"]
    )
    with folder().reading() as db:
        other_names = EntryEditor(db, current, own).other_names()
    return page(
        "entry.html",
        **about(own),
        at={"book": book, "start": start},
        mentions=_in_context(current.mentions_of(own["key"], _A_PAGE, skipped)),
        skipped=skipped,
        a_page=_A_PAGE,
        proposed=proposed,
        years=years,
        other_names=other_names,
        is_apart=is_apart(own),
        is_place=is_place(own["label"]),
        candidates={one.partition(" (")[0]: described(one) for one in json.loads(own["candidates"])},
        map=_map_around(own) if is_place(own["label"]) else None,
    )


def _map_around(place: Record) -> Any:
    """With the commonest other places, to find one's way by."""
    query = "SELECT *, count AS mentions FROM entries WHERE latitude IS NOT NULL AND count AND key != ?"
    others = shown().all(f"{query} ORDER BY count DESC LIMIT 150", place["key"])
    own = [place | {"mentions": place["count"]}] if place["latitude"] is not None else []
    return map_of([*own, *others], lambda one: url_for(".find_entry", key=one["key"]), 10 * UNITS_A_DEGREE)


def _save(entry: Record, edit: Callable[[EntryEditor], Correction]) -> Correction:
    return save(lambda db: edit(EntryEditor(db, shown(), _entry(entry["key"]))))


@blueprint.post(_MENTION)
def edit_entry(book: int, start: int) -> dict[str, Any] | Response:
    own, form, action = _entry_at(book, start), request.form, request.form["action"]
    if action == "describe":
        _save(own, lambda editor: editor.describe(form))
    elif action == "locate":
        _save(own, lambda editor: editor.locate(form))
    elif action == "retype":
        _save(own, lambda editor: editor.retype(form["label"] or None))
        if not form["label"]:
            return redirect(url_for(".history"))
    elif action == "take_out":
        _save(own, lambda editor: editor.take_out(form["name"]))
    elif action in ("split", "set_apart"):
        ticked = _ticked(own)
        if action == "split":
            _save(own, lambda editor: editor.give(ticked, None))
        else:
            _save(own, lambda editor: editor.set_apart(ticked, form["name"]))
        return redirect(url_for(".entry", book=ticked[0]["book"], start=ticked[0]["start"]))
    else:
        raise DemError("There is no such correction.")
    return {}


def _ticked(entry: Record) -> list[Record]:
    ticked = set(request.values.getlist("mention"))
    if not ticked:
        return []
    own = [one for one in shown().mentions_of(entry["key"]) if f"{one['book']}-{one['start']}" in ticked]
    if len(own) < len(ticked):
        raise DemError("Some of those mentions have been changed meanwhile. Load the page again.")
    return own


def _compared(one: Record, other: Record, **values: Any) -> str:
    ticked = _ticked(one)
    mentions = (
        ticked or shown().mentions_of(one["key"], _COMPARED),
        shown().mentions_of(other["key"], _COMPARED),
    )
    sides = [
        about(own) | {"mentions": _in_context(shown_)}
        for own, shown_ in zip((one, other), mentions, strict=True)
    ]
    proposal = shown().one(
        "SELECT * FROM proposals WHERE one = ? AND other = ?", *sorted([one["key"], other["key"]])
    )
    return page("compare.html", sides=sides, ticked=ticked, proposal=proposal, **values)


@blueprint.get("/compare")
def compare() -> str:
    return _compared(_entry(request.args["one"]), _entry(request.args["other"]), queue=None)


@blueprint.get("/proposals")
def proposals() -> str:
    """Those between the commonest people come first, since they change the index most."""
    total = shown().count(_OPEN_PROPOSALS)
    if not total:
        return page("compare.html", sides=None)
    skipped = number("from") % total
    order = "min(first.count, second.count) DESC, one, other"
    pair = found(
        shown().one(f"SELECT one, other FROM {_OPEN_PROPOSALS} ORDER BY {order} LIMIT 1 OFFSET ?", skipped)
    )
    shorter, fuller = sorted(map(_entry, pair.values()), key=lambda entry: len(entry["name"]))
    return _compared(shorter, fuller, queue={"skipped": skipped, "total": total})


@blueprint.post("/compare")
def decide() -> dict[str, Any] | Response:
    one, other, action = _entry(request.form["one"]), request.form["other"], request.form["action"]
    if action == "merge":
        _save(one, lambda editor: editor.merge_into(_entry(other)))
    elif action == "give":
        _save(one, lambda editor: editor.give(_ticked(one), _entry(other)))
    else:
        _save(one, lambda editor: editor.refuse(_entry(other)))
    return {} if "queue" in request.form else redirect(_address(_entry(other)))


@blueprint.route(f"{_MENTION}/why", methods=["GET", "POST"])
def why(book: int, start: int) -> str | Response:
    link, mention = link_to(".why", book=book, start=start), found(shown().mention(book, start))
    if request.method == "POST":
        arguments = {"book": book, "start": start}
        jobs.start(folder(), work.explain, arguments, title="Asking the model why", half=HALF, link=link)
        return redirect(url_for(".why", book=book, start=start))
    return page("why.html", mention=_in_context([mention])[0], job=jobs.latest(folder(), link))
