"""Rows of an edited index that have one name or one identifier, as one correction."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dem.books.gazetteers.gazetteer import Gazetteer
from dem.books.stages.correct.location_edits import UNLOCATED_BY_USER, Point, RowLocation
from dem.books.stages.correct.rows import ALWAYS, UNLOCATED, IndexRow
from dem.corpora.arabic.headings import Named, name_key
from dem.corpora.errors import DemError
from dem.corpora.meanings import is_place
from dem.corpora.passages import USER, Identity


@dataclass(frozen=True, eq=False)
class Correction:
    """What becomes of the names of its rows."""

    rows: tuple[IndexRow, ...]
    name: str
    label: str  # empty to keep the model's
    is_always: bool
    location: RowLocation  # the user's, if any

    @property
    def rules(self) -> set[str]:
        holding = {ALWAYS: self.is_always, UNLOCATED: self.location == UNLOCATED_BY_USER}
        return {rule for rule, holds in holding.items() if holds}

    def identity(self, label: str) -> Identity:
        latitude, longitude = self.location.point or (None, None)
        is_located = is_place(label) or latitude is not None
        return Identity(
            name=self.name,
            id=self.location.id,
            latitude=latitude,
            longitude=longitude,
            located_by=self.location.by if is_located else None,
        )


def conflict(first: IndexRow, second: IndexRow, cause: str) -> DemError:
    first, second = sorted([first, second], key=lambda row: row.cells.number)
    return second.cells.error(f"{cause} in {first.cells.where}")


def merged(rows: Sequence[IndexRow], gazetteer: Gazetteer | None) -> dict[IndexRow, Correction]:
    """For the edited rows, and for the others that one of those is merged with."""
    corrections: dict[IndexRow, Correction] = {}
    for group in _groups([row for row in rows if not row.is_never], gazetteer):
        if any(row.is_edited for row in group):
            correction = correction_of(group)
            if gazetteer and not correction.location.by:
                correction = replace(correction, location=_merged_location(group, correction.name, gazetteer))
            corrections |= dict.fromkeys(group, correction)
    return corrections


def _merged_location(rows: Sequence[IndexRow], name: str, gazetteer: Gazetteer) -> RowLocation:
    """To merge different places is to choose the one that the others join, which their name may not show."""
    located = [row for row in rows if row.location.id in gazetteer.by_id]
    if not located:
        return RowLocation()
    main = max(located, key=lambda row: (not row.is_renamed, row.count, row.name))
    if not is_place(main.label) or gazetteer.well_known(name) == (gazetteer.by_id[main.location.id or ""],):
        return RowLocation()
    matches = (gazetteer.match(found.name) for row in rows for found in row.found if is_place(found.label))
    meanings = {frozenset(match.candidates) for match in matches if match}
    return main.location._replace(by=USER) if len(meanings) > 1 else RowLocation()


def correction_of(rows: Sequence[IndexRow]) -> Correction:
    """Its name is one that the user typed, or else that of the row whose id the others were given."""
    main = max(rows, key=lambda row: (row.is_edited and row.is_renamed, row.has_its_id, row.count, row.name))
    return Correction(
        rows=tuple(rows),
        name=main.name,
        label=next((row.label for row in rows if row.label), ""),
        is_always=any(row.is_always for row in rows),
        location=_location(rows),
    )


def _location(rows: Sequence[IndexRow]) -> RowLocation:
    located = [row for row in rows if row.location.by == USER]
    if not located:
        return RowLocation()
    with_id = next((row for row in located if row.location.id), located[0])
    with_point = next((row for row in located if row.location.point), with_id)
    for row in located:
        if row.location.id not in (None, with_id.location.id):
            raise conflict(row, with_id, f"{row.name} has another id")
        is_unlocated = row.location == UNLOCATED_BY_USER != with_point.location
        if is_unlocated or row.location.point not in (None, with_point.location.point):
            raise conflict(row, with_point, f"{row.name} has another location")
    return RowLocation(id=with_id.location.id, point=with_point.location.point, by=USER)


def _groups(rows: Sequence[IndexRow], gazetteer: Gazetteer | None) -> list[list[IndexRow]]:
    if not any(row.is_edited for row in rows):
        return []
    from scipy.cluster.hierarchy import DisjointSet  # slow to import

    groups = DisjointSet(rows)
    by_target: dict[Named, IndexRow] = {}
    by_name: dict[str, IndexRow] = {}
    for row in rows:
        groups.merge(row, by_target.setdefault(row.target, row))
        if row.label and row.is_edited:
            by_name.setdefault(name_key(row.name), row)
    for row in rows:
        if not row.label:
            groups.merge(row, by_name.get(name_key(row.name), row))
    for same in _with_one_id(rows, gazetteer):
        for row in same:
            groups.merge(row, same[0])
    members = defaultdict(list)
    for row in rows:
        members[groups[row]].append(row)
    return list(members.values())


def _with_one_id(rows: Sequence[IndexRow], gazetteer: Gazetteer | None) -> list[list[IndexRow]]:
    """Where the user gave it. A row that has been moved to a point of its own stays apart."""
    by_id = defaultdict(list)
    for row in rows:
        if row.location.id and (row.location.by == USER or not row.is_edited):
            by_id[row.label, row.location.id].append(row)
    groups = []
    for (_, identifier), same in by_id.items():
        place = gazetteer.by_id.get(identifier) if gazetteer else None
        points = (row.location.point for row in same if row.location.point)
        usual = (place.latitude, place.longitude) if place else next(points, None)
        by_point: dict[Point | None, list[IndexRow]] = defaultdict(list)
        for row in same:
            by_point[row.location.point or usual].append(row)
        groups += [group for group in by_point.values() if any(row.location.by == USER for row in group)]
    return groups
