"""Which of several places with one name a text means, judged by the places that it names nearby."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median

from dem.corpora.passages import Identity
from dem.tagging.gazetteer import Gazetteer, Location

_NEIGHBOURS = 3  # located mentions on each side
_FEWEST_VOTES = 5
_AGREEMENT = 0.75  # of all its mentions
_NEAR = 5.0  # degrees
_CLEARLY_NEARER = 0.75  # times the distance of the next candidate

Point = tuple[float, float]


def settled(mentions: Sequence[Identity], gazetteer: Gazetteer) -> dict[Identity, Identity]:
    """Of the ambiguous places among a text's, in order, those on which its mentions agree."""
    points: list[Point] = []
    positions: dict[tuple[str, ...], list[int]] = defaultdict(list)  # among the points, by the candidates
    for place in mentions:
        if place.latitude is not None and place.longitude is not None:
            points.append((place.latitude, place.longitude))
        elif place.candidates and not place.id:
            positions[place.candidates].append(len(points))
    chosen: dict[tuple[str, ...], Location] = {}
    for described, own in positions.items():
        candidates = [gazetteer.by_description[candidate] for candidate in described]
        votes = Counter(
            _nearest(candidates, points[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]) for at in own
        )
        best, count = votes.most_common(1)[0]
        if best and count >= max(_FEWEST_VOTES, _AGREEMENT * len(own)):
            chosen[described] = best
    return {
        place: place._replace(id=location.id, latitude=location.latitude, longitude=location.longitude)
        for place in dict.fromkeys(mentions)
        if not place.id and (location := chosen.get(place.candidates))
    }


def _nearest(candidates: Sequence[Location], neighbours: Sequence[Point]) -> Location | None:
    if len(neighbours) < _NEIGHBOURS:
        return None

    def distance(location: Location) -> float:
        return median(math.dist((location.latitude, location.longitude), point) for point in neighbours)

    first, second, *_ = sorted(candidates, key=distance)
    return first if distance(first) < min(_NEAR, _CLEARLY_NEARER * distance(second)) else None
