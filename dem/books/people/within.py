"""Who is who within a book: each mention in turn joins an earlier person, or is someone new.

The choice is a conditional logit. `python -m benchmarks.ship_people` fits its weights.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from math import exp, log
from operator import mul
from pathlib import Path

from dem.books.biographies.biography import Biography
from dem.books.people.mentions import AFTER_TITLE, GLOSS, IN_CHAIN, KIN, LISTED, RUN_ON, Mention
from dem.books.people.names import Name, Rarity, combined, compare_lineages, isms_differ, name_of_parts
from dem.books.sources.book_names import names_for
from dem.books.sources.references import PageReference
from dem.corpora.arabic.name_parts import NameParts, name_parts

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
SHAPES = ISM, KUNYA, BYNAME, SON_OF, TWO_PARTS, FULL = "ism", "kunya", "byname", "son of", "two parts", "full"
SURE, WORTH_PROPOSING = 0.6, 0.2

_RECENT = 4  # bearers of a part, or of a spelling, are candidates
_RAREST = 3  # of a name's parts are looked up

Weights = dict[str, list[float]]  # by shape


@dataclass(eq=False, slots=True)
class Chain:
    """The mentions of one book that are taken for one person."""

    source: str
    name: Name
    biography: Biography | None = None  # his own
    mentions: list[Mention] = field(default_factory=list)
    position: int = 0  # of the last, among the book's mentions
    forms: dict[str, int] = field(default_factory=dict)
    titles: set[str] = field(default_factory=set)
    neighbours: set[str] = field(default_factory=set)  # the forms next to it in a paragraph
    may_be: "Chain | None" = None

    @property
    def anchor(self) -> Mention:
        """The mention that is least likely to be linked otherwise after a correction."""
        return max(self.mentions, key=lambda mention: (mention.is_subject, len(mention.name.parts)))

    def full_parts(self) -> NameParts:
        return self.biography.parts if self.biography else name_parts(self.anchor.heading)

    def cited(self) -> str:
        """Where he is first named."""
        first = self.mentions[0]
        place = PageReference(self.source, first.entity.volume, first.entity.page, first.line)
        return f"{names_for(self.source)[0]}, {place.cited()}"


@cache
def shipped_weights() -> Weights:
    return json.loads(WEIGHTS_FILE.read_bytes())


def shape_of(name: Name) -> str:
    if len(name.parts) > 1:
        return TWO_PARTS if len(name.parts) == 2 else FULL
    return ISM if name.ism else KUNYA if name.kunyas else SON_OF if name.fathers else BYNAME


class BookLinker:
    def __init__(self, source: str, mentions: Sequence[Mention], weights: Weights) -> None:
        self.source, self.mentions, self.weights = source, mentions, weights
        self.chains: list[Chain] = []
        self._rarity = Rarity({mention.form: mention.name for mention in mentions}.values())
        self._form_counts = Counter(mention.form for mention in mentions)
        self._bearers: dict[str | tuple[str, str], dict[Chain, None]] = defaultdict(dict)  # the latest last
        self._of_form: dict[str, dict[Chain, None]] = defaultdict(dict)
        self._previous: Chain | None = None
        self._subject: Chain | None = None

    def link(self) -> list[Chain]:
        for position in range(len(self.mentions)):
            self.take(position)
        return self.chains

    def take(self, position: int) -> Chain:
        mention = self.mentions[position]
        if mention.is_subject and mention.biography:
            if self._subject is None or self._subject.biography is not mention.biography:
                self._subject = self._new(name_of_parts(mention.biography.parts))
                self._subject.biography = mention.biography
            return self._add(self._subject, position)
        best, chance = self.choose(position, self._candidates(position))
        if best and chance >= SURE:
            return self._add(best, position)
        chain = self._new(mention.name)
        chain.may_be = best if chance >= WORTH_PROPOSING else None
        return self._add(chain, position)

    def choose(self, position: int, candidates: dict[Chain, list[float]]) -> tuple[Chain | None, float]:
        """The likeliest candidate and its probability. Someone new has the odds 1."""
        weights = self.weights[shape_of(self.mentions[position].name)]
        odds = {chain: exp(min(sum(map(mul, weights, row)), 50)) for chain, row in candidates.items()}
        if not odds:
            return None, 0
        best = max(odds, key=odds.__getitem__)
        return best, odds[best] / (1 + sum(odds.values()))

    def _new(self, name: Name) -> Chain:
        self.chains.append(Chain(source=self.source, name=name))
        return self.chains[-1]

    def _add(self, chain: Chain, position: int) -> Chain:
        mention = self.mentions[position]
        chain.name = name = combined(chain.name, mention.name)
        chain.mentions.append(mention)
        chain.position = position
        chain.forms[mention.form] = chain.forms.get(mention.form, 0) + 1
        chain.neighbours.update(self._neighbours(position))
        if mention.title:
            chain.titles.add(mention.title)
        lists = [self._of_form[mention.form], *map(self._bearers.__getitem__, name.parts)]
        if name.ism and name.fathers:
            lists.append(self._bearers[name.ism, name.fathers[0]])
        for bearers in lists:
            bearers.pop(chain, None)
            bearers[chain] = None
        self._previous = chain
        return chain

    def _neighbours(self, position: int) -> list[str]:
        passage = self.mentions[position].passage
        beside = self.mentions[max(position - 1, 0) : position + 2]
        return [one.form for one in beside if one.passage == passage and one is not self.mentions[position]]

    def _candidates(self, position: int) -> dict[Chain, list[float]]:
        """With their features."""
        mention = self.mentions[position]
        name, rarity = mention.name, self._rarity
        same_form = list(islice(reversed(self._of_form[mention.form]), _RECENT))
        found = dict.fromkeys(same_form)
        keys: list[str | tuple[str, str]] = [
            *sorted(name.parts, key=lambda part: (-rarity[part], part))[:_RAREST]
        ]
        if name.ism and name.fathers:
            keys.append((name.ism, name.fathers[0]))
        for key in keys:
            found.update(dict.fromkeys(islice(reversed(self._bearers[key]), _RECENT)))
        subject = self._subject if self._subject and self._subject.biography is mention.biography else None
        if subject and not name.parts.isdisjoint(subject.name.parts):
            found[subject] = None
        goes_on = self._previous if mention.link in (GLOSS, RUN_ON, AFTER_TITLE) else None
        if goes_on:
            found[goes_on] = None

        own_rarity, neighbours = rarity.of(name.parts), self._neighbours(position)
        form_count, bearers = log(self._form_counts[mention.form]), log(1 + len(self._of_form[mention.form]))
        year = mention.entity.date.year if mention.entity.date else None
        rows: dict[Chain, list[float]] = {}
        for chain in sorted(found, key=lambda chain: -chain.position):
            other, last = chain.name, chain.mentions[-1]
            if isms_differ(name, other):
                continue
            lineages = compare_lineages(name, other)
            if lineages.differ and name.ism and other.ism and lineages.agreed < 2:
                continue
            shared = name.parts & other.parts
            shared_rarity = rarity.of(shared)
            is_near = position - chain.position <= 10 or chain is subject
            if len(shared) == 1 < len(name.parts) and shared_rarity < 4 and not is_near:
                continue
            uses = chain.forms.get(mention.form, 0)
            distance = log(position - chain.position)
            is_previous = chain is self._previous
            last_year = last.entity.date.year if last.entity.date else None
            rows[chain] = [
                1,
                uses > 0,
                log(1 + uses),
                bool(same_form) and chain is same_form[0],
                bool(uses) * own_rarity / 5,
                bool(uses) * bearers,
                form_count,
                bearers,
                min(shared_rarity, 20) / 5,
                len(shared) > 1,
                (own_rarity - shared_rarity) / 5,
                len(shared) < len(name.parts),
                len(shared) == len(other.parts),
                log(1 + len(other.parts) - len(shared)),
                bool(name.ism) and name.ism not in shared,
                bool(name.fathers) and bool(other.fathers) and lineages.agreed > 0,
                lineages.skips,
                lineages.differ,
                bool(name.fathers) and bool(other.fathers) and name.fathers[-1] == other.fathers[-1],
                bool(name.bynames & shared) and name.bynames.isdisjoint(other.bynames),
                bool(name.kunyas and other.kunyas) and name.kunyas.isdisjoint(other.kunyas),
                bool(name.laqabs and other.laqabs) and name.laqabs.isdisjoint(other.laqabs),
                bool(name.bynames and other.bynames) and name.bynames.isdisjoint(other.parts),
                bool(name.laqabs & shared),
                bool(name.kunyas & shared),
                distance / 2,
                distance * min(shared_rarity, 15) / 10,
                distance * bool(uses) / 2,
                not rows,
                last.passage == mention.passage,
                last.section == mention.section,
                mention.biography is not None and last.biography is not mention.biography,
                log(len(chain.mentions)),
                chain is subject,
                chain.biography is not None and chain is not subject,
                not chain.neighbours.isdisjoint(neighbours),
                is_previous and mention.link in (LISTED, IN_CHAIN, KIN),
                chain is goes_on and mention.link == GLOSS,
                chain is goes_on and mention.link == RUN_ON,
                chain is goes_on and mention.link == AFTER_TITLE,
                mention.link == IN_CHAIN,
                (mention.link == IN_CHAIN) != (last.link == IN_CHAIN),
                mention.link == KIN,
                mention.title in chain.titles,
                log(1 + abs(year - last_year)) / 2 if year and last_year else 0,
            ]
        return rows
