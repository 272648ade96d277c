"""The cells that an index has when it tells people apart, and the rows that only such an index has."""

from collections.abc import Iterator, Mapping
from typing import Any

from dem.books.index.entries import IndexEntry
from dem.books.index.found_names import SEE, spellings_checksum
from dem.books.people.person import Person
from dem.books.people.rows import proposal_cell

COLUMNS = ("person", "born", "died", "see", "proposed", "same_as", "not_same_as", "evidence")
_MOST_EVIDENCE = 20  # items in a cell


def person_cells(person: Person, people: Mapping[str, Person], spellings: str) -> dict[str, Any]:
    """With `name` and `label`, they are a row that can be edited and given to `--names`."""
    proposed = [proposal_cell(one.person, people[one.person].name, one.evidence) for one in person.proposals]
    written = person.written.model_copy(update={"spellings": spellings_checksum(spellings)})
    return {
        "name": person.name,
        "spellings": spellings,
        "id": person.authority,
        "person": person.id,
        "born": person.born,
        "died": person.died,
        "proposed": " | ".join(proposed) or None,
        "not_same_as": "; ".join(person.not_same_as) or None,
        "evidence": " | ".join(person.evidence[:_MOST_EVIDENCE]) or None,
        "found_as": written.model_dump_json(exclude_defaults=True),
    }


def person_fields(entry: IndexEntry, person: Person) -> dict[str, Any]:
    return {
        "person": person.id,
        "born": person.born,
        "died": person.died,
        "parts": person.parts._asdict(),
        "see_from": entry.see_from,
        "proposed": [proposal._asdict() for proposal in person.proposals],
        "evidence": person.evidence,
    }


def see_rows(entry: IndexEntry) -> Iterator[dict[str, Any]]:
    for name in entry.see_from:
        yield {"name": name, "label": entry.label, "see": f"{entry.name} ({entry.person})", "found_as": SEE}
