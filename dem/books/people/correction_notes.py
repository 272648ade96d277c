"""What the user is told about the rows that correct people."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from dem.books.notes import IF_RENAMED, some_of
from dem.books.people.person import Person
from dem.books.people.rows import PersonRow
from dem.books.sources.book_names import names_for
from dem.corpora.arabic.headings import name_key


def correction_notes(
    rows: Sequence[PersonRow], present: Sequence[Person], absent: Sequence[Person], sources: Collection[str]
) -> Iterator[str]:
    """The `absent` people have no mention."""
    if edited := sum(row.is_edited for row in rows):
        yield f"Read {edited:,} rows that correct a person."
    if corrected := [person.name for person in absent if person.is_corrected]:
        yield f"These corrected people have no mention in the text: {some_of(corrected)}."
    tagged = {name for source in sources for name in names_for(source)}
    if missing := sorted({book for row in rows for book in row.written.books} - tagged):
        yield f"The index has the people of {some_of(missing)}, which you have not tagged now. {IF_RENAMED}"
    if namesakes := list(_given_anothers_name(present)):
        yield (
            f"These now have another entry's name, which doesn't merge them: {some_of(namesakes)}. "
            "Write the other's identifier under same_as, or under not_same_as."
        )


def _given_anothers_name(people: Sequence[Person]) -> Iterator[str]:
    renamed = [person for person in people if person.name != person.written.name]
    bearers = defaultdict(list)
    for person in people if renamed else ():
        bearers[name_key(person.name)].append(person)
    for person in renamed:
        for other in bearers[name_key(person.name)]:
            if other is not person and not (other.id in person.not_same_as or person.id in other.not_same_as):
                yield f"{person.name} ({person.id} and {other.id})"
                break
