"""al-Thurayya, the gazetteer of the classical Islamic world that follows Cornu's atlas."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from dem.books.gazetteers.added_places import added_places, with_usual_names
from dem.books.gazetteers.gazetteer import Gazetteer, Location
from dem.corpora.arabic.headings import name_key
from dem.corpora.arabic.spelling import is_arabic
from dem.corpora.downloads import fetched
from dem.corpora.files import data_folder
from dem.corpora.guard import note_input

NAME = "thurayya"
_CREDIT = "al-Ṯurayyā Gazetteer"
_ADDRESS = (
    "https://raw.githubusercontent.com/althurayya/althurayya.github.io"
    "/c1f02133db7c12c875871cb0f4a5a53874619831/master/places.geojson"
)
_SHA256 = "9ceef49582106441fc63fc230a17045fdb6f5ef778f77d8c63eebbea2e2137d3"
_KINDS = {  # the more important first
    "metropoles": "metropolis",
    "capitals": "capital",
    "towns": "town",
    "villages": "village",
    "waystations": "waystation",
    "sites": "site",
    "quarters": "quarter",
    "waters": "water",
    "regions": "region",
    "xroads": "crossroads",
}
# The file gives each place's province by a code, and has no point for the province itself.
_PROVINCES = {
    "Andalus": ("الأندلس",),
    "Aqur": ("الجزيرة", "أقور"),
    "Daylam": ("الديلم",),
    "Egypt": ("مصر", "الديار المصرية"),
    "Faris": ("فارس",),
    "Iraq": ("العراق",),
    "Jazirat al-Arab": ("جزيرة العرب",),
    "Jibal": ("الجبال",),
    "Khazar": ("الخزر", "بلاد الخزر"),
    "Khurasan": ("خراسان",),
    "Khuzistan": ("خوزستان",),
    "Kirman": ("كرمان",),
    "Maghrib": ("المغرب",),
    "Sham": ("الشام",),
    "Sicile": ("صقلية",),
    "Sijistan": ("سجستان",),
    "Sind": ("السند",),
    "Transoxiana": ("ما وراء النهر",),
    "Yemen": ("اليمن",),
}
_PROVINCE_RADIUS = 300  # km, like the following
_RADII = {"regions": 80, "waters": 200}
_SAME_SPOT = 20  # the file has some places twice
_DISTRICT_REACH = 130  # from a town to the point of the district that has its name
_WATER_REACH = 650  # between two points on one river or sea


class _Point(NamedTuple):
    location: Location
    kind: str
    province: str


def path() -> Path:
    return data_folder() / "gazetteers" / "places.geojson"


def features() -> list[dict[str, Any]]:
    note_input(fetched(_CREDIT, _ADDRESS, _SHA256, path()))
    return json.loads(path().read_bytes())["features"]


def load() -> Gazetteer:
    points = list(map(_point, features()))
    points = [point._replace(location=with_usual_names(point.location)) for point in points]
    points = [*_provinces(points), *sorted(points, key=_importance)]
    return Gazetteer([*_each_named_once(points), *added_places()], _CREDIT)


def _point(feature: dict[str, Any]) -> _Point:
    fields = feature["properties"]["cornuData"]
    written = f"{fields['toponym_arabic']}،{fields['toponym_arabic_other']}".split("،")
    longitude, latitude = feature["geometry"]["coordinates"]
    kind, province = fields["top_type_hom"], fields["region_code"]
    location = Location(
        id=fields["cornu_URI"],
        names=tuple(dict.fromkeys(name.strip(" !") for name in written if is_arabic(name))),
        latitude=latitude,
        longitude=longitude,
        description=f"{_KINDS[kind]} in {province}",
        radius=_RADII.get(kind, 0),
        is_water=kind == "waters",
    )
    return _Point(location=location, kind=kind, province=province)


def _provinces(points: Sequence[_Point]) -> Iterator[_Point]:
    """Each stands amid its places."""
    for code, names in _PROVINCES.items():
        own = [point.location for point in points if point.province == code]
        location = Location(
            id=code,
            names=names,
            latitude=round(median(location.latitude for location in own), 2),
            longitude=round(median(location.longitude for location in own), 2),
            description="province",
            radius=_PROVINCE_RADIUS,
        )
        yield _Point(location=with_usual_names(location), kind="provinces", province=code)


def _importance(point: _Point) -> tuple[bool, int]:
    return not point.location.well_known_as, list(_KINDS).index(point.kind)


def _each_named_once(points: Sequence[_Point]) -> Iterator[Location]:
    """Two points for one place are not namesakes, so only the first keeps the name."""
    bearers: dict[str, list[_Point]] = defaultdict(list)
    for point in points:
        names = point.location.names
        kept = [name for name in names if not any(_is_one(point, other) for other in bearers[name_key(name)])]
        for name in kept:
            bearers[name_key(name)].append(point)
        yield point.location._replace(names=tuple(kept))


def _is_one(point: _Point, earlier: _Point) -> bool:
    distance = point.location.distance(earlier.location)
    if point.kind == earlier.kind == "waters":
        return distance < _WATER_REACH or point.province == earlier.province == "Egypt"  # the Nile is long
    if point.kind == "regions" and earlier.kind == "provinces":
        return point.province == earlier.province
    if "regions" in (point.kind, earlier.kind):
        return distance < _DISTRICT_REACH
    return distance < _SAME_SPOT
