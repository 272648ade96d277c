"""The mentions that the user has taken from one person and given to another."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

from dem.books.notes import some_of
from dem.books.people.chains import Chain
from dem.books.people.earlier import Piece, Places, piece_of
from dem.books.people.mentions import Mention
from dem.books.people.person import new_identifier
from dem.books.people.rows import PersonRow, implied_row
from dem.corpora.arabic.headings import name_key


class Moves:
    """A row with `where` gives a mention its person at once. Edits of `spellings` are worked out here."""

    def __init__(self, chains: Sequence[Chain], rows: Sequence[PersonRow]) -> None:
        self._chains, self._rows = chains, rows
        self.given: dict[Piece, PersonRow] = {}
        self.row_of: dict[Chain, PersonRow] = {}
        self.parts: set[Chain] = set()  # those that `divided` has made
        self.told_apart: set[tuple[str, str]] = set()  # the identifiers of a giver and a receiver
        self._parted: list[str] = []  # these two are for the notes
        self._unapplied: list[str] = []
        if rows:
            places = Places(chains)
            self.given = places.pieces_claimed(rows)
            self.row_of = places.chains_claimed(rows, self.given)
        if any(row.is_respelt or row.takes_from for row in rows):
            self._follow_spellings()

    def notes(self) -> list[str]:
        notes = []
        if self._parted:
            notes.append(f"These spellings were taken out, and are now new people: {some_of(self._parted)}.")
        if self._unapplied:
            notes.append(
                f"These spellings moved no mention: {some_of(self._unapplied)}. A copy takes only its "
                "original's spellings, a pasted spelling must be taken out of its old row, and a row with "
                "`where` wins over both."
            )
        return notes

    def receiver(self, chain: Chain, mention: Mention) -> str | None:
        """The identifier of the person that it has been given to."""
        row = self.given.get(piece_of(chain, mention)) if self.given else None
        return mention.entity.person or (row.person if row else None)

    def _follow_spellings(self) -> None:
        held: dict[str, dict[Piece, Mention]] = defaultdict(dict)  # by identifier, as the index wrote it
        placed = defaultdict(set)  # the spellings that rows with `where` give him
        for chain in self._chains:
            for mention in chain.mentions:
                piece = piece_of(chain, mention)
                if mention.entity.person:
                    placed[mention.entity.person].add(piece.spelling)
                elif row := self.given.get(piece) or self.row_of.get(chain):
                    held[row.written.person][piece] = mention
        respelt = [row for row in self._rows if row.is_respelt]
        pasted: dict[str, PersonRow] = {}
        for row in respelt:
            own = placed[row.person].union(piece.spelling for piece in held[row.written.person])
            pasted |= dict.fromkeys(sorted(row.spellings - own), row)
            self._note_unapplied(row, (one for one in placed[row.person] if not _lists(row, one)))
        for row in respelt:
            for piece, mention in held[row.written.person].items():
                if not _lists(row, piece.spelling, mention.form):
                    new = implied_row(new_identifier(f"{row.person} {mention.form}"), row)
                    self.given[piece] = pasted.get(piece.spelling, new)
        for copy in self._rows:
            if copy.takes_from:
                self._give_to_copy(copy, held[copy.takes_from])
        moved = [(piece.spelling, row) for piece, row in self.given.items()]
        for spelling, row in pasted.items():
            self._note_unapplied(row, [] if (spelling, row) in moved else [spelling])
        self._parted = sorted({spelling for spelling, row in moved if row not in self._rows})

    def _give_to_copy(self, copy: PersonRow, held: dict[Piece, Mention]) -> None:
        taken = set()
        for piece, mention in held.items():
            if _lists(copy, piece.spelling, mention.form):
                self.given[piece] = copy
                taken |= {name_key(piece.spelling), mention.form}
        self._note_unapplied(copy, (one for one in copy.spellings | copy.typed if name_key(one) not in taken))

    def _note_unapplied(self, row: PersonRow, spellings: Iterable[str]) -> None:
        self._unapplied += [f"{spelling} in row {row.cells.number}" for spelling in sorted(spellings)]

    def divided(self, unpinned: Container[str]) -> Iterator[tuple[Chain, PersonRow | None]]:
        """The chains as the user has left them, each with a row of its person.

        Only those that an index has tied down are divided, as others could be linked together again. Nor is
        anything cut off for `unpinned`, the identifiers that people who have no row may yet get.
        """
        known = {old: row for row in self._rows for old in row.identifiers}
        for chain in self._chains:
            owner = self.row_of.get(chain)
            if owner is None:
                yield chain, None
                continue
            parts = defaultdict(list)
            for mention in chain.mentions:
                person = self.receiver(chain, mention) or owner.person
                stays = person in owner.identifiers or (person in unpinned and person not in known)
                parts[None if stays else person].append(mention)
            for receiver, mentions in parts.items():
                part = chain if len(parts) == 1 and not receiver else chain.only(mentions)
                if part is not chain:
                    self.parts.add(part)
                if receiver:
                    self.told_apart.add((owner.person, receiver))
                # A row in the owner's own index keeps the two apart.
                yield part, implied_row(receiver, owner) if receiver else owner


def _lists(row: PersonRow, spelling: str, form: str = "") -> bool:
    """A spelling that is typed without a count stands for the name with any clitics."""
    return spelling in row.spellings or not {form, name_key(spelling)}.isdisjoint(map(name_key, row.typed))
