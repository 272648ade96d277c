"""What ties each person to his mentions in the next round: the `at` and `taken` of his row's `found_as`."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from dem.books.people.earlier import piece_of
from dem.books.people.moves import Moves
from dem.books.people.profiles import Profile
from dem.books.sources.book_names import names_for


def ties_of(
    ids: Mapping[Profile, str], moves: Moves, current: Mapping[str, str], books: Mapping[str, str]
) -> dict[str, dict[str, Any]]:
    """`current` leads from a row's identifiers to its person's. `books` are short names, by source."""
    ties: dict[tuple[str, str, str], set[Any]] = defaultdict(set)  # by person, field and book
    owners = {chain: ids[profile] for profile in ids for chain in profile.chains if chain not in moves.parts}
    owners |= {chain: current[row.person] for chain, row in moves.row_of.items()}
    for chain, person in owners.items():
        ties[person, "at", books[chain.source]].add(chain.anchor.offset)
    for piece, row in moves.given.items():
        chain, person = piece.chain, current.get(row.person, row.person)
        if person != owners[chain]:
            offset = next(one.offset for one in chain.mentions if piece_of(chain, one) == piece)
            ties[person, "taken", books[chain.source]].add((offset, piece.spelling))

    # Those in books that are not among these are carried on.
    present = {name for source in books for name in names_for(source)}
    for profile, person in ids.items():
        for row in profile.rows:
            for field in ("at", "taken"):
                for book, own in getattr(row.written, field).items():
                    if book not in present:
                        ties[person, field, book].update(own)

    by_person: dict[str, dict[str, Any]] = defaultdict(dict)
    for (person, field, book), own in sorted(ties.items()):
        by_person[person].setdefault(field, {})[book] = sorted(own)
    return by_person
