"""The mentions of one book that are taken for one person."""

from dataclasses import dataclass, field, replace
from functools import reduce
from operator import attrgetter

from dem.books.biographies.biography import Biography
from dem.books.people.mentions import Mention
from dem.books.people.names import Name, combined, name_of_parts
from dem.books.sources.book_names import names_for
from dem.books.sources.references import PageReference
from dem.corpora.arabic.name_parts import NameParts, name_parts

_LONGEST_GAP = 110  # years


@dataclass(eq=False, slots=True)
class Chain:
    source: str
    name: Name
    biography: Biography | None = None  # his own
    mentions: list[Mention] = field(default_factory=list)  # in order
    forms: dict[str, int] = field(default_factory=dict)  # counted, outside his own biography
    cited: int = 0  # times, outside his own biography
    era: int | None = None  # the likely year of his death
    titles: set[str] = field(default_factory=set)
    neighbours: set[str] = field(default_factory=set)  # the forms next to it in a paragraph
    may_be: "Chain | None" = None

    def absorb(self, other: "Chain") -> None:
        self.name = combined(self.name, other.name)
        self.mentions = sorted(self.mentions + other.mentions, key=position_of)
        for form, count in other.forms.items():
            self.forms[form] = self.forms.get(form, 0) + count
        self.cited += other.cited
        self.era = self.era or other.era
        self.titles |= other.titles
        self.neighbours |= other.neighbours

    def only(self, mentions: list[Mention]) -> "Chain":
        """A chain of some of its mentions."""
        is_subject = any(one.is_subject and one.biography is self.biography for one in mentions)
        biography = self.biography if is_subject else None
        names = sorted((one.name for one in mentions), key=lambda name: -len(name.parts))
        forms = {one.form for one in mentions}
        return replace(
            self,
            name=reduce(combined, names, name_of_parts(biography.parts) if biography else names[0]),
            biography=biography,
            mentions=mentions,
            forms={form: count for form, count in self.forms.items() if form in forms},
            may_be=None,
        )

    @property
    def anchor(self) -> Mention:
        """The mention that is least likely to be linked otherwise after a correction."""
        return max(self.mentions, key=lambda mention: (mention.is_subject, len(mention.name.parts)))

    def full_parts(self) -> NameParts:
        return self.biography.parts if self.biography else name_parts(self.anchor.heading)

    def reference(self) -> str:
        anchor = self.anchor
        place = PageReference(self.source, anchor.entity.volume, anchor.entity.page, anchor.line)
        return f"{names_for(self.source)[0]}, {place.cited()}"


def years_apart(first: int | None, second: int | None) -> list[float] | None:
    """Features of two likely years of death. None if they are too far apart to be one man's."""
    if not first or not second:
        return [0, 0]
    gap = abs(first - second)
    return [1, gap / 50] if gap <= _LONGEST_GAP else None


position_of = attrgetter("position")
