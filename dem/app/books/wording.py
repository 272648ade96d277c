"""Words for the log of corrections."""

from dem.app.books.log import Record


def quoted(name: str) -> str:
    """Isolated, so that an Arabic name doesn't reorder the sentence around it."""
    return f"“\u2068{name}\u2069”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def changed(field: str, old: str | int | None, new: str | int | None) -> str:
    """Such as: year of death from 179 to 180."""
    words = {"born": "year of birth", "died": "year of death", "id": "identifier"}
    return f"{words.get(field, field.replace('_', ' '))} from {_value(old)} to {_value(new)}"


def _value(value: str | int | None) -> str:
    if not value:
        return "none"
    return str(value) if str(value).isdecimal() else quoted(str(value))


def location(place: Record) -> str | None:
    if place["latitude"] is None:
        return place["id"]
    return f"{place['latitude']:g}, {place['longitude']:g}"
