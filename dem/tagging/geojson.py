"""The located places of an index, as GeoJSON."""

from typing import Any

from dem.corpora.meanings import PLACE, meaning_of
from dem.tagging.index import Index, IndexEntry
from dem.tagging.index_table import identity_fields, pages_of


def feature_collection(index: Index) -> dict[str, Any]:
    """Commonest first. The other places are listed beside the features, where maps ignore them."""
    places = [entry for entry in index.entries() if meaning_of(entry.label) == PLACE]
    places.sort(key=lambda entry: -entry.count)
    return {
        "type": "FeatureCollection",
        "features": [_feature(e, index.has_several_sources) for e in places if e.latitude is not None],
        "not_located": [
            {"name": entry.name, "count": entry.count, **identity_fields(entry)}
            for entry in places
            if entry.latitude is None
        ],
    }


def _feature(entry: IndexEntry, name_sources: bool) -> dict[str, Any]:
    """Its properties are flat, as a GIS shows them in a table."""
    return {
        "type": "Feature",
        "geometry": {"type": "Point", "coordinates": [entry.longitude, entry.latitude]},
        "properties": {
            "name": entry.name,
            "id": entry.id,
            "candidates": "; ".join(entry.candidates) or None,
            "count": entry.count,
            "confidence": entry.confidence,
            "spellings": "; ".join(entry.spellings),
            "pages": ", ".join(pages_of(entry, name_sources)),
        },
    }
