"""al-Thurayya, the gazetteer of the classical Islamic world that follows Cornu's atlas."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from dem.corpora.arabic.headings import name_key
from dem.corpora.arabic.spelling import is_arabic
from dem.corpora.downloads import fetched
from dem.corpora.files import data_folder
from dem.corpora.guard import note_input
from dem.tagging.gazetteer import Gazetteer, Location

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
# Its Arabic follows the atlas's transliteration, which for some well-known places is not what books have.
_USUAL_NAMES = {
    "ABYAYN_449E131N_S": "أبين",
    "AKKA_350E329N_S": "عكا",
    "ARMINIYYA_441E394N_R": "أرمينية",
    "ARRAJAN_502E306N_S": "أرجان",
    "AYDHAB_362E224N_S": "عيذاب",
    "BAGHDAD_443E333N_S": "مدينة السلام",
    "BAYTMAQDIS_352E317N_S": "القدس",
    "BUKHARA_644E398N_S": "بخارى",
    "BUSANJ_614E343N_S": "بوشنج",
    "DAMGHAN_543E361N_S": "دامغان",
    "ISBAHAN_516E326N_S": "أصفهان",
    "KATH_607E417N_S": "كاث",
    "KHUWARIZM_599E416N_R": "خارزم",
    "LURQA_017W376N_S": "لورقة",
    "MADAIN_445E330N_S": "المدائن",
    "MADINA_396E244N_S": "يثرب",
    "MUGHAN_485E393N_S": "موقان",
    "MULTAN_714E301N_S": "الملتان",
    "QARQISIYYA_404E351N_S": "قرقيسيا",
    "QAYSARIYYA_348E324N_S": "قيسارية",
    "RUKHKHAJ_655E314N_R": "الرخج",
    "SAMARRA_438E342N_S": "سر من رأى",
    "SARAQUSA_009W416N_S": "سرقسطة",
    "SHATIBA_005W389N_S": "شاطبة",
    "SUGHD_659E394N_R": "السغد",
    "SUS_482E322N_S": "السوس",
    "TALABIRA_048W399N_S": "طلبيرة",
    "TANJA_058W357N_S": "طنجة",
    "TIRMIDH_673E372N_S": "الترمذ",
}
_DISTRICT_REACH = 1.2  # degrees from a town to the point of the district that has its name
_WATER_REACH = 6.0  # and between two points on one river or sea


class _Point(NamedTuple):
    location: Location
    kind: str
    province: str


def load() -> Gazetteer:
    path = fetched(_CREDIT, _ADDRESS, _SHA256, data_folder() / "gazetteers" / "places.geojson")
    note_input(path)
    return read(path)


def read(path: Path) -> Gazetteer:
    points = list(map(_point, json.loads(path.read_bytes())["features"]))
    points.sort(key=lambda point: list(_KINDS).index(point.kind))
    return Gazetteer([*_provinces(points), *_each_named_once(points)], _CREDIT)


def _point(feature: dict[str, Any]) -> _Point:
    fields = feature["properties"]["cornuData"]
    written = f"{fields['toponym_arabic']}،{fields['toponym_arabic_other']}".split("،")
    written.append(_USUAL_NAMES.get(fields["cornu_URI"], ""))
    names = tuple(dict.fromkeys(name.strip(" !") for name in written if is_arabic(name)))
    longitude, latitude = feature["geometry"]["coordinates"]
    kind, province = fields["top_type_hom"], fields["region_code"]
    location = Location(fields["cornu_URI"], names, latitude, longitude, f"{_KINDS[kind]} in {province}")
    return _Point(location, kind, province)


def _provinces(points: Sequence[_Point]) -> Iterator[Location]:
    """Each stands amid its places."""
    for code, names in _PROVINCES.items():
        own = [point.location for point in points if point.province == code]
        if own:
            latitude = round(median(location.latitude for location in own), 2)
            longitude = round(median(location.longitude for location in own), 2)
            yield Location(code, names, latitude, longitude, "province")


def _each_named_once(points: Sequence[_Point]) -> Iterator[Location]:
    """A town and its district are not namesakes, so only the more important point keeps the name."""
    bearers: dict[str, list[_Point]] = defaultdict(list)
    for point in points:
        names = point.location.names
        kept = [name for name in names if not any(_is_one(point, other) for other in bearers[name_key(name)])]
        for name in kept:
            bearers[name_key(name)].append(point)
        yield point.location._replace(names=tuple(kept))


def _is_one(point: _Point, other: _Point) -> bool:
    distance = math.dist(point.location[2:4], other.location[2:4])
    if point.kind == other.kind == "waters":
        return distance < _WATER_REACH
    return distance == 0 or (point.kind == "regions" and distance < _DISTRICT_REACH)
