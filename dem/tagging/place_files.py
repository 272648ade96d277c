"""A gazetteer by its name, or from the user's own table or GeoJSON."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from dem.corpora.errors import DemError
from dem.corpora.formats.limits import parse_json, read_whole
from dem.tagging import thurayya
from dem.tagging.gazetteer import Gazetteer, Location
from dem.tagging.user_tables import NAME_COLUMNS, UserRow, read_user_table, user_row


def load_gazetteer(argument: str | PathLike[str]) -> Gazetteer:
    if argument == thurayya.NAME:
        return thurayya.load()
    path = Path(argument)
    if not path.is_file():
        raise DemError(
            f"There is no file {path}. For places name a table, a GeoJSON file or {thurayya.NAME}."
        )
    is_json = path.suffix.lower() in (".geojson", ".json")
    rows = _feature_rows(path) if is_json else read_user_table(path, NAME_COLUMNS)
    locations: dict[str, Location] = {}
    for row in rows:
        latitude, longitude = row.coordinates()
        if row["name"] and latitude is not None and longitude is not None:
            names = (*row.listed("name"), *row.listed("spellings"))
            _add(locations, Location(row["id"], names, latitude, longitude), row)
    if not locations:
        raise DemError(f"{path} holds no place that has a name, a latitude and a longitude.")
    return Gazetteer(locations.values())


def _add(locations: dict[str, Location], location: Location, row: UserRow) -> None:
    """Rows with one identifier give one place several names. Without one, its point stands for it."""
    identifier = location.id or f"geo:{location.latitude},{location.longitude}"
    earlier = locations.get(identifier, location._replace(names=()))
    if earlier[2:4] != location[2:4]:
        raise row.error(f"the id {identifier} has other coordinates further up")
    locations[identifier] = location._replace(id=identifier, names=earlier.names + location.names)


def _feature_rows(path: Path) -> Iterator[UserRow]:
    match parse_json(read_whole(path, "utf-8"), path):
        case {"features": list(features)}:
            for number, feature in enumerate(features, 1):
                yield _feature_row(f"{path}, feature {number}", feature)
        case _:
            raise DemError(f"{path} is not a GeoJSON FeatureCollection.")


def _feature_row(where: str, feature: Any) -> UserRow:
    """A line or an area stands at the middle of its extent."""
    if not isinstance(feature, dict) or not isinstance(feature.get("properties") or {}, dict):
        raise DemError(f"{where}: this is not a GeoJSON feature.")
    fields: dict[str, Any] = {}
    if positions := list(_positions(feature.get("geometry"))):
        for column, degrees in zip(("longitude", "latitude"), zip(*positions, strict=True), strict=True):
            fields[column] = (min(degrees) + max(degrees)) / 2
    fields = {"id": feature.get("id"), **(feature.get("properties") or {}), **fields}
    return user_row(where, list(fields), list(map(_cell, fields.values())), NAME_COLUMNS)


def _positions(geometry: Any) -> Iterator[tuple[float, float]]:
    match geometry:
        case [int() | float() as longitude, int() | float() as latitude, *_]:
            yield longitude, latitude
        case {"coordinates": list(parts)} | {"geometries": list(parts)}:
            yield from _positions(parts)
        case list(parts):
            for part in parts:
                yield from _positions(part)


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ";".join(map(_cell, value))
    return "" if value is None else str(value)
