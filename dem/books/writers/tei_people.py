"""The persons that a TEI document names, as a list that its `persName` elements point to."""

import re
from collections.abc import Iterable, Iterator, Mapping

from dem.books.people.person import Person
from dem.books.writers.xml_text import escaped
from dem.corpora.dates import Date

_NOT_IN_AN_ID = re.compile(r"[^A-Za-z0-9-]")


def xml_id(person: str) -> str:
    """A user's own identifier may hold anything."""
    return "dem-person-" + _NOT_IN_AN_ID.sub(lambda found: f"_{ord(found[0]):x}_", person)


def date_attributes(date: Date) -> dict[str, str]:
    """TEI's own dates are Gregorian, and `when-custom` has the date AH."""
    first, last = date.first_day.isoformat(), date.last_day.isoformat()
    hijri = "-".join([f"{date.year:04}", *(f"{part:02}" for part in (date.month, date.day) if part)])
    if date.qualifier == "before":
        return {"notAfter": last if date.day else first, "notAfter-custom": hijri}
    if date.qualifier == "after":
        return {"notBefore": first, "notBefore-custom": hijri}
    span = {"when": first} if first == last else {"notBefore": first, "notAfter": last}
    return span | {"when-custom": hijri} | ({"precision": "low"} if date.qualifier else {})


def list_person(named: Iterable[str], people: Mapping[str, Person], responsible: str) -> str:
    """A `standOff` element, or nothing if no one is named."""
    entries = "".join(part for id_ in dict.fromkeys(named) for part in _person(people[id_]))
    return entries and f'<standOff resp="{responsible}"><listPerson>\n{entries}</listPerson></standOff>'


def _person(person: Person) -> Iterator[str]:
    yield f'<person xml:id="{xml_id(person.id)}"><persName>{escaped(person.name)}</persName>'
    yield f'<idno type="dem">{escaped(person.id)}</idno>'
    if person.authority:
        yield f"<idno>{escaped(person.authority)}</idno>"
    for element, year in (("birth", person.born), ("death", person.died)):
        if year:
            held = date_attributes(Date(start=0, end=0, text="", year=year))
            yield f"<{element}" + "".join(f' {name}="{value}"' for name, value in held.items()) + "/>"
    yield "</person>\n"
