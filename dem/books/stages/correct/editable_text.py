"""A stretch of a book whose mentions can be looked up, by offset or by name, and replaced."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate

from dem.books.book import mention_id
from dem.corpora.arabic.headings import Named, name_key, type_and_spelling
from dem.corpora.passages import Entity, Passage


class EditableText:
    """Passages are known by their numbers. `offset` is that of the first in its book."""

    def __init__(self, passages: Sequence[Passage], offset: int, headings: Mapping[Named, str]) -> None:
        self.passages, self.source = list(passages), passages[0].source
        *self._starts, self.end = accumulate((passage.length for passage in passages), initial=offset)
        self._headings = headings
        self._changed: set[int] = set()

    def mention(self, number: int, start: int, end: int) -> Entity:
        """A new one, which has no type yet."""
        offset = self._starts[number]
        entity = self.passages[number].entity(start, end, "")
        return entity._replace(id=mention_id(self.source, offset + start, offset + end))

    def at(self, start: int, end: int) -> tuple[int, Entity] | None:
        """A new mention at these offsets of the book, if they hold words of one passage."""
        number = bisect_right(self._starts, start) - 1
        offset = self._starts[number]
        if number < 0 or end > offset + len(self.passages[number].text):
            return None
        entity = self.mention(number, start - offset, end - offset)
        return (number, entity) if entity.text.strip() else None

    def overlapping(self, number: int, entity: Entity) -> list[Entity]:
        return [
            one for one in self.passages[number].entities if one.start < entity.end and entity.start < one.end
        ]

    def replace(self, number: int, old: Sequence[Entity], new: Sequence[Entity]) -> None:
        passage = self.passages[number]
        kept = [entity for entity in passage.entities if entity not in old]
        self.passages[number] = passage.with_entities(sorted([*kept, *new], key=lambda one: one.start))
        self._changed.add(number)

    def heading_of(self, entity: Entity) -> str:
        named = type_and_spelling(entity)
        return self._headings.get(named, named[1])

    def mentions_of(self, names: Sequence[str]) -> Iterator[tuple[int, Entity, int]]:
        """Each with its passage and its line. Without names, all of them."""
        keys = set(map(name_key, names))
        holding = self._changed.union(*(self._passages_by_key.get(key, ()) for key in keys))
        for number in sorted(holding) if keys else range(len(self.passages)):
            passage = self.passages[number]
            for entity, line in zip(passage.entities, passage.entity_lines(), strict=True):
                if not keys or not keys.isdisjoint(self._keys(entity)):
                    yield number, entity, line

    @cached_property
    def _passages_by_key(self) -> dict[str, set[int]]:
        by_key = defaultdict(set)
        for number, passage in enumerate(self.passages):
            for entity in passage.entities:
                for key in self._keys(entity):
                    by_key[key].add(number)
        return by_key

    def _keys(self, entity: Entity) -> Iterator[str]:
        yield name_key(type_and_spelling(entity)[1])
        yield name_key(self.heading_of(entity))
        if entity.identity:
            yield name_key(entity.identity.name)
