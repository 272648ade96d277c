"""The map: the located places, and the coasts around them."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

LAND = Path(__file__).with_name("land.json")  # from Natural Earth: rings, each as steps east and north
UNITS_A_DEGREE = 20
MARGIN = 3 * UNITS_A_DEGREE


class MapPlace(NamedTuple):
    number: int  # of its entry
    name: str
    mentions: int
    link: str
    latitude: float | None
    longitude: float | None
    tally: Mapping[tuple[int, int], int] = {}  # its mentions by book and year, which is 0 if they have none

    def rows(self) -> list[tuple[int, int, int]]:
        return [(book, year, count) for (book, year), count in self.tally.items()]


class PlaceMap(NamedTuple):
    view: str  # SVG's viewBox
    land: str  # and a path
    projection: list[float]  # units a degree, east and north
    dots: list[tuple[str, dict[str, Any]]]  # each with its link; the large first, so that they hide none
    lacking: list[MapPlace]  # the commonest first
    years: list[int]
    books: Mapping[int, str]  # their titles


def place_map(
    places: Sequence[MapPlace], margin: float = MARGIN, books: Mapping[int, str] = {}
) -> PlaceMap | None:
    """An equirectangular projection that is true at the places' middle latitude."""
    places = sorted(places, key=lambda place: -place.mentions)
    located = [place for place in places if place.latitude is not None]
    if not located:
        return None
    points = np.array([(place.longitude, place.latitude) for place in located])
    middle = (points[:, 1].min() + points[:, 1].max()) / 2
    stretch = np.array([max(0.3, math.cos(math.radians(middle))), -1])
    points = (points * stretch * UNITS_A_DEGREE).round(2)
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    reach = 2 * (high - low).max()  # the frame may be of any shape
    most = located[0].mentions
    return PlaceMap(
        view=" ".join(f"{number:.0f}" for number in (*low, *(high - low))),
        land=_land(stretch, low - reach, high + reach),
        projection=(stretch * UNITS_A_DEGREE).tolist(),
        dots=[
            (one.link, _dot(one, x, y, most)) for one, (x, y) in zip(located, points.tolist(), strict=True)
        ],
        lacking=[place for place in places if place.latitude is None],
        years=sorted({year for place in places for _, year in place.tally if year}),
        books=books,
    )


def _dot(place: MapPlace, x: float, y: float, most: int) -> dict[str, Any]:
    return {
        "number": place.number,
        "name": place.name,
        "count": place.mentions,
        "x": x,
        "y": y,
        "width": round(5 + 12 * math.sqrt(place.mentions / most), 1),  # in pixels
        "tally": place.rows(),
    }


def _land(stretch: np.ndarray, low: np.ndarray, high: np.ndarray) -> str:
    paths = []
    for steps in json.loads(LAND.read_bytes()):
        ring = np.clip(np.reshape(steps, (-1, 2)).cumsum(axis=0) * stretch, low, high).round().astype(int)
        if np.ptp(ring, axis=0).all():
            moves = " ".join(f"{x},{y}" for x, y in np.diff(ring, axis=0).tolist() if x or y)
            paths.append(f"M{ring[0, 0]},{ring[0, 1]}l{moves}z")
    return "".join(paths)
