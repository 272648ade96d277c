"""A map with one dated feature for each mention of a located place."""

from collections.abc import Iterable, Iterator
from typing import Any

from dem.books.book import Book
from dem.books.stages.dates.actions import actions
from dem.books.writers.date_fields import action_fields, year_fields
from dem.books.writers.mentions import context_of


def dated_collection(books: Iterable[Book]) -> dict[str, Any]:
    return {"type": "FeatureCollection", "features": list(dated_features(books))}


def dated_features(books: Iterable[Book]) -> Iterator[dict[str, Any]]:
    """In the order of the text. One without a year is left out, as QGIS would show it at all times."""
    for book in books:
        for passage in book.passages:
            if not any(one.date and one.identity for one in passage.entities):
                continue
            lines = passage.entity_lines()
            for mention, action, line in zip(passage.entities, actions(passage), lines, strict=True):
                place, date = mention.identity, mention.date
                if place is None or place.latitude is None or date is None:
                    continue
                subject = book.people.get(action.person) if action and action.person else None
                yield {
                    "type": "Feature",
                    "geometry": {"type": "Point", "coordinates": [place.longitude, place.latitude]},
                    "properties": {
                        "name": place.name,
                        "place": place.id,
                        "start": date.first_day.isoformat(),
                        "end": date.last_day.isoformat(),
                        **year_fields(date),
                        **action_fields(action),
                        "subject_name": subject.name if subject else None,
                        "text": mention.text,
                        "context": context_of(passage.prose, mention.start, mention.end),
                        "source": passage.source,
                        "volume": mention.volume,
                        "page": mention.page,
                        "line": line,
                        "mention": mention.id,
                        "located_by": place.located_by,
                    },
                }
