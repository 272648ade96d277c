"""The index and the map of all the books."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any
from urllib.parse import quote

from flask import redirect, request, url_for
from werkzeug import Response

from dem.app import uploads
from dem.app.books import library, work
from dem.app.books.log import Record
from dem.app.books.snapshot import text_of
from dem.app.books.views.common import blueprint, found, page, shown, start
from dem.app.web import folder, link_to
from dem.books.gazetteers import thurayya
from dem.books.gazetteers.loading import load_gazetteer
from dem.books.index.entries import IndexEntry
from dem.books.pages.place_map import MARGIN, MapPlace, PlaceMap, place_map
from dem.books.pages.rendering import kinds_of, parts
from dem.books.sources.references import PageReference
from dem.corpora.errors import DemError
from dem.corpora.meanings import is_place

_FIRST_MENTIONS = 12  # whose pages an entry of the index lists
_MOST_ENTRIES = 100  # in one answer
_WORDS_AROUND = 6


def index_entry(entry: Record) -> IndexEntry:
    """With its first pages, each of which gives the offset of a mention."""
    mentions = shown().mentions_of(entry["key"], _FIRST_MENTIONS)
    places: dict[PageReference, int] = {}
    for one in mentions:
        place = PageReference(
            source=str(one["book"]), volume=None, page=one["page"] or None, line=one["line"]
        )
        places.setdefault(place._replace(line=None) if one["page"] else place, one["start"])
    counts = shown().all(
        "SELECT book, count(*) AS count FROM mentions WHERE entry = ? GROUP BY book", entry["key"]
    )
    plain = ("name", "label", "count", "id", "latitude", "longitude", "located_by", "person", "born", "died")
    return IndexEntry(
        **{field: entry[field] for field in plain},
        confidence=fmean(one["confidence"] for one in mentions),
        spellings=dict.fromkeys(json.loads(entry["spellings"])[:8], 0),
        places=places,
        mentions=[one["start"] for one in mentions],
        candidates=tuple(json.loads(entry["candidates"])),
        counts_by_source={str(row["book"]): row["count"] for row in counts},
    )


@blueprint.get("/index")
def index() -> str:
    """With `one`, it is for choosing an entry to compare with that."""
    return page("index.html", one=shown().entry(request.args.get("one", "")))


@blueprint.get("/index/rows")
def index_rows() -> Response:
    """SQLite writes them, as there may be a hundred thousand."""
    styles = {label: kind.style for label, kind in kinds_of(shown().fact("types")).items()}
    query = "SELECT json_array(key, label, count, name, json(spellings)) FROM entries WHERE count"
    rows = ",".join(row[0] for row in shown().db.execute(f"{query} ORDER BY label, sorted_as"))
    return Response(f'{{"styles": {json.dumps(styles)}, "rows": [{rows}]}}', mimetype="application/json")


@blueprint.post("/index/entries")
def index_entries() -> dict[str, str]:
    """It changes nothing, but the keys are too many for an address."""
    current, html = shown(), []
    titles = {str(book["id"]): book["title"] for book in current.books().values()}
    units = {str(book["id"]): book["unit"] for book in current.books().values()}
    macros = parts(tuple(current.fact("types")))
    entries = list(filter(None, map(current.entry, request.form.getlist("key")[:_MOST_ENTRIES])))
    shared = _shared_names(entries)
    for number, entry in enumerate(entries):
        address = url_for(".find_entry", key=entry["key"])
        if one := request.args.get("one"):
            address = url_for(
                ".compare", one=one, other=entry["key"], mention=request.args.getlist("mention")
            )
        context = _first_context(entry) if entry["name"] in shared else ""
        html.append(
            macros.entry(index_entry(entry), number, titles, _link_to_mention, address, units, context)
        )
    return {"html": "".join(html)}


def _shared_names(entries: Sequence[Record]) -> set[str]:
    """Those of their names that another entry has too."""
    rows = shown().all(
        "SELECT name FROM entries WHERE name IN (SELECT value FROM json_each(?)) AND count "
        "GROUP BY name HAVING count(*) > 1",
        json.dumps([entry["name"] for entry in entries]),
    )
    return {row["name"] for row in rows}


def _first_context(entry: Record) -> str:
    [mention] = shown().mentions_of(entry["key"], 1)
    piece = found(shown().piece_at(mention["book"], mention["start"]))
    prose, start, end = (
        text_of(piece).prose,
        mention["start"] - piece["start"],
        mention["end"] - piece["start"],
    )
    before, after = prose[:start].split()[-_WORDS_AROUND:], prose[end:].split()[:_WORDS_AROUND]
    return " ".join([*before, prose[start:end], *after])


def _link_to_mention(source: str, start: int) -> str:
    return url_for(".go", book=int(source), at=start)


def map_of(
    places: Sequence[Record],
    link: Callable[[Record], str],
    margin: float = MARGIN,
    books: Mapping[int, str] = {},
) -> PlaceMap | None:
    """Each is an entry with its `mentions`, and perhaps its `tally`."""
    return place_map(
        [
            MapPlace(
                number=number,
                link=link(place),
                tally=place.get("tally", {}),
                **{field: place[field] for field in ("name", "mentions", "latitude", "longitude")},
            )
            for number, place in enumerate(places)
        ],
        margin,
        books,
    )


@blueprint.get("/map", endpoint="map")
def whole_map() -> str:
    current = shown()
    labels = json.dumps(list(filter(is_place, current.fact("types"))))
    places = current.all(
        "SELECT key, name, count AS mentions, latitude, longitude FROM entries "
        "WHERE count AND label IN (SELECT value FROM json_each(?))",
        labels,
    )
    tallies: dict[str, Counter[tuple[int, int]]] = defaultdict(Counter)
    for key, book, year in current.db.execute(
        "SELECT entry, book, year FROM entries CROSS JOIN mentions ON entry = key "
        "WHERE entries.label IN (SELECT value FROM json_each(?))",
        (labels,),
    ):
        tallies[key][book, year or 0] += 1
    with folder().reading() as db:
        gazetteer = library.setting(db, "places")
    entry = url_for(".find_entry")
    drawn = map_of(
        [one | {"tally": tallies[one["key"]]} for one in places],
        lambda one: f"{entry}?key={quote(one['key'])}",
        books={number: book["title"] for number, book in current.books().items()},
    )
    return page(
        "map.html",
        map=drawn,
        places=len(places),
        credit=current.fact("credit"),
        own=None if gazetteer == thurayya.NAME else gazetteer.rpartition("/")[2],
    )


@blueprint.post("/gazetteer")
def gazetteer() -> dict[str, Any] | Response:
    """The uploaded one, or else al-Thurayya."""
    chosen = thurayya.NAME
    if upload := request.files.get("files"):
        path = uploads.save(upload, library.new_directory(folder()))
        try:
            load_gazetteer(path)
        except DemError as error:
            raise DemError(work.in_the_users_words(error, path, path.name)) from None
        chosen = folder().relative(path)
    with folder().writing() as db:
        library.set_setting(db, "places", chosen)
    if chosen == thurayya.NAME and not thurayya.path().exists():
        job = start(work.fetch_places, "Downloading the gazetteer", link_to(".map"))
        return redirect(url_for("jobs.page", number=job.id))
    return {}
