"""Making the corrections that apply only somewhere."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from dem.books.book import Filing
from dem.books.notes import IF_RENAMED, some_of
from dem.books.sources.book_names import names_for
from dem.books.stages.correct.corrector import Corrector
from dem.books.stages.correct.editable_text import EditableText
from dem.books.stages.correct.extents import MENTION, PAGES, WHOLE, Extent, mentions_cell
from dem.books.stages.correct.local_rows import LocalRow
from dem.corpora.arabic.headings import may_be_filed_under, name_key, spelling_of
from dem.corpora.arabic.occurrences import NameFinder
from dem.corpora.dates import Date
from dem.corpora.passages import USER, Entity, Identity, Passage

_Occurrences = dict[str, list[tuple[int, Entity]]]  # by a name's key, each with the number of its passage


class LocalCorrector:
    """A row for one mention wins over one for some pages, and a later row over an earlier.

    The rows that set mentions apart come last, wherever a sorted index has put them.
    """

    changes_names = True

    def __init__(self, rows: Sequence[LocalRow], general: Corrector) -> None:
        self.rows = rows = sorted(rows, key=lambda row: row.apart is not None)
        self._apart = _identities_apart(rows)
        self.matched: set[LocalRow] = set()
        self._source_of: dict[LocalRow, str] = {}  # of the rows that give pages but no book
        self.years: dict[str | None, int | None] = {}  # by mention
        self._general = general
        self._books_met = {""}
        self._offsets = Counter[str]()
        self._volumes: dict[tuple[LocalRow, Extent], int | str | None] = {}
        self._extents: dict[str, list[tuple[int, Extent]]] = defaultdict(
            list
        )  # by book, with the row's place
        for position, row in enumerate(rows):
            for extent in row.extents:
                self._extents[extent.book].append((position, extent))

    def notes(self) -> list[str]:
        unmatched = [f"row {row.cells.number} ({row.name})" for row in self.rows if row not in self.matched]
        notes = [f"{len(self.matched):,} of the {len(self.rows):,} rows for only some mentions were applied."]
        if unmatched:
            notes.append(f"These matched nothing there: {some_of(unmatched, 10)}.")
        if self._extents.keys() - self._books_met:
            notes.append(IF_RENAMED)
        return notes

    def carried(self, books: Mapping[str, str]) -> Iterator[dict[str, str | float | None]]:
        """The rows as the next index has them, where each names its book. `books` are short names."""
        in_entries = {self._apart[row] for row in self.matched if row.apart}
        for row in self.rows:
            if self._apart.get(row) in in_entries:
                continue
            cells = row.carried()
            if row in self._source_of:
                cells["where"] = f"{books[self._source_of[row]]}: {row.where}"
            yield cells

    def __call__(self, passages: list[Passage], filing: Filing) -> list[Passage]:
        source = passages[0].source
        text = EditableText(passages, self._offsets[source], filing.headings)
        self._offsets[source] = text.end
        self._books_met.update(names_for(source))
        ranges, mentions = self._rows_for(source)
        occurrences = _occurrences([row for row in ranges if row.is_always], passages, filing)
        for row, extents in ranges.items():
            if row.is_always:
                self._add_occurrences(text, row, extents, occurrences)
            self._correct_ranges(text, row, extents)
        for row, extent in mentions:
            self._correct_mention(text, row, extent)
        return text.passages

    def _rows_for(self, source: str) -> tuple[dict[LocalRow, list[Extent]], list[tuple[LocalRow, Extent]]]:
        """With their ranges in this book, and with their single mentions."""
        own = [pair for book in ("", *names_for(source)) for pair in self._extents.get(book, ())]
        ranges, mentions = defaultdict(list), []
        for position, extent in sorted(own, key=lambda pair: pair[0]):
            row = self.rows[position]
            if not extent.book and extent.unit != WHOLE and self._source_of.setdefault(row, source) != source:
                example = f"{names_for(source)[0]}: {row.where}"
                raise row.cells.error(f"there are several books, so say which is meant, as in `{example}`")
            if extent.unit == MENTION:
                mentions.append((row, extent))
            else:
                ranges[row].append(extent)
        return ranges, mentions

    def _correct_mention(self, text: EditableText, row: LocalRow, extent: Extent) -> None:
        """Offsets that are no mention's must hold the row's name, since the file may have been edited."""
        assert extent.first and extent.last
        located = text.at(extent.first.number, extent.last.number)
        if located is None:
            return
        number, meant = located
        old = text.overlapping(number, meant)
        is_exact = [one.id for one in old] == [meant.id]
        spelling = spelling_of(meant.text)
        if is_exact or any(may_be_filed_under(row.label, spelling, name) for name in row.names):
            self._change(text, number, old, [meant] if row.is_always and not is_exact else old, row)

    def _add_occurrences(
        self, text: EditableText, row: LocalRow, extents: Sequence[Extent], occurrences: _Occurrences
    ) -> None:
        for key in dict.fromkeys(map(name_key, row.names)):
            for number, found in occurrences.get(key, ()):
                entity, passage = text.mention(number, found.start, found.end), text.passages[number]
                old = text.overlapping(number, entity)
                is_covered = any(one.start <= entity.start and entity.end <= one.end for one in old)
                if is_covered or (row.person and _is_before_a_name(entity, passage, row.label)):
                    continue
                [line] = passage.with_entities([entity]).entity_lines()
                if self._is_within(row, extents, entity, line):
                    self._change(text, number, old, [entity], row)

    def _correct_ranges(self, text: EditableText, row: LocalRow, extents: Sequence[Extent]) -> None:
        for number, entity, line in text.mentions_of(row.names):
            if self._is_within(row, extents, entity, line):
                self._change(text, number, [entity], [entity], row)

    def _is_within(self, row: LocalRow, extents: Sequence[Extent], entity: Entity, line: int) -> bool:
        extent = next((one for one in extents if one.holds(entity, line)), None)
        if extent is None:
            return False
        lacks_volume = extent.unit == PAGES and extent.first and extent.first.volume is None
        if lacks_volume and self._volumes.setdefault((row, extent), entity.volume) != entity.volume:
            raise row.cells.error("several volumes have these pages. Give the volume, as in `p. 2/20-45`")
        return True

    def _change(
        self, text: EditableText, number: int, old: Sequence[Entity], new: Sequence[Entity], row: LocalRow
    ) -> None:
        if new or row.is_never:
            self.matched.add(row)
        text.replace(number, old, [] if row.is_never else [self._corrected(one, row, text) for one in new])

    def _corrected(self, entity: Entity, row: LocalRow, text: EditableText) -> Entity:
        if row.label not in ("", entity.label):
            # It shares what other rows say of that name under its new type, such as its location.
            entity = entity._replace(label=row.label, person=None, confidence=1.0)
            applied = self._general.applied[text.source].get((row.label, name_key(text.heading_of(entity))))
            entity = entity._replace(identity=applied.correction.identity(row.label) if applied else None)
        if row.is_always:
            entity = entity._replace(confidence=1.0)
        if row.apart:
            entity = entity._replace(identity=self._apart[row])
        if row.sets_year:
            self.years[entity.id] = row.year
        return entity._replace(person=row.person) if row.person else entity


class YearCorrector:
    """It follows the dater, and puts in the years that `LocalCorrector` has met."""

    changes_names = False

    def __init__(self, corrector: LocalCorrector) -> None:
        self._years = corrector.years

    def __call__(self, passages: list[Passage], filing: Filing) -> list[Passage]:
        return [passage.with_entities(map(self._dated, passage.entities)) for passage in passages]

    def notes(self) -> list[str]:
        return []

    def _dated(self, entity: Entity) -> Entity:
        if entity.id not in self._years:
            return entity
        year = self._years[entity.id]
        date = Date(start=entity.start, end=entity.start, text="", year=year, basis=USER) if year else None
        return entity._replace(date=date)


def _identities_apart(rows: Sequence[LocalRow]) -> dict[LocalRow, Identity]:
    """Rows of one name, type and location make one entry, which lists the mentions of them all."""
    alike = defaultdict(list)
    for row in rows:
        if row.apart:
            alike[row.label, row.apart].append(row)
    identities: dict[LocalRow, Identity] = {}
    for (_, identity), own in alike.items():
        where = mentions_cell(extent for row in own for extent in row.extents)
        identities |= dict.fromkeys(own, identity._replace(where=where))
    return identities


def _occurrences(rows: Sequence[LocalRow], passages: Sequence[Passage], filing: Filing) -> _Occurrences:
    found: _Occurrences = defaultdict(list)
    if rows:
        names = dict.fromkeys((row.label, name) for row in rows for name in row.names)
        finder = NameFinder(names, filing.evidence.clitics, passages)
        for number, passage in enumerate(passages):
            for start, end, (label, name) in finder.find(passage):
                found[name_key(name)].append((number, passage.entity(start, end, label)))
    return found


def _is_before_a_name(title: Entity, passage: Passage, label: str) -> bool:
    """In السلطان صلاح الدين the title is no mention of its own, and may be another sultan's."""
    following = next((one for one in passage.entities if one.start >= title.end), None)
    if following is None or following.label != label or following.text.startswith(("و", "ل")):
        return False
    return not passage.prose[title.end : following.start].strip()
