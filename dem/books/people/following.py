"""Following people through a book: each mention in turn joins an earlier chain, or begins one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import islice
from math import log

from dem.books.people.agreement import agreement
from dem.books.people.chains import Chain, years_apart
from dem.books.people.choice import Candidates, Chooser
from dem.books.people.mentions import AFTER_TITLE, GLOSS, IN_CHAIN, KIN, LISTED, RUN_ON, Mention
from dem.books.people.names import Name, Rarity, combined, is_anyones, name_of_parts

SURE = 0.7

_OFTEN = 5  # uses of a spelling
_FRESH = 40  # mentions, for which a full name is remembered
_RECENT = 4  # bearers of a part, or of a spelling, are candidates
_RAREST = 2  # of a name's parts are looked up
_REMEMBERED = 1 << 14  # names, or pairs of names, since the same ones come up again and again


class Follower:
    def __init__(self, source: str, mentions: Sequence[Mention], rarity: Rarity, chooser: Chooser) -> None:
        self.chains: list[Chain] = []
        self._source, self._mentions, self._chooser = source, mentions, chooser
        self._rarest = lru_cache(_REMEMBERED)(rarity.rarest)
        self._agreement = lru_cache(_REMEMBERED)(partial(agreement, rarity=rarity))
        self._form_counts = Counter(mention.form for mention in mentions)
        self._bearers: dict[str | tuple[str, str], dict[Chain, None]] = defaultdict(dict)  # the latest last
        self._of_form: dict[str, dict[Chain, None]] = defaultdict(dict)
        self._previous: Chain | None = None
        self._subject: Chain | None = None

    def take(self, mention: Mention) -> None:
        if self._subject and self._subject.biography is not mention.biography:
            self._subject = None
        neighbours = self._neighbours(mention)
        if mention.is_subject and mention.biography:
            self._subject = chain = self._subject or self._new(name_of_parts(mention.biography.parts))
            chain.biography = mention.biography
            chain.era = mention.biography.died.year if mention.biography.died else None
        elif candidates := self._with_features(mention, neighbours):
            best, chance = self._chooser.choose(mention.name, [mention], candidates)
            chain = best if chance >= SURE else self._new(mention.name)
        else:
            chain = self._new(mention.name)
        chain.neighbours.update(neighbours)
        self._add(chain, mention)

    def _new(self, name: Name) -> Chain:
        self.chains.append(Chain(source=self._source, name=name))
        return self.chains[-1]

    def _add(self, chain: Chain, mention: Mention) -> None:
        chain.name = name = combined(chain.name, mention.name)
        chain.mentions.append(mention)
        chain.era = chain.era or mention.era
        if mention.title:
            chain.titles.add(mention.title)
        lists = list(map(self._bearers.__getitem__, name.parts))
        if chain is not self._subject:  # in his own biography, any short name will do
            chain.cited += 1
            chain.forms[mention.form] = chain.forms.get(mention.form, 0) + 1
            lists.append(self._of_form[mention.form])
        if name.ism and name.fathers:
            lists.append(self._bearers[name.ism, name.fathers[0]])
        for bearers in lists:
            bearers.pop(chain, None)
            bearers[chain] = None
        self._previous = chain

    def _neighbours(self, mention: Mention) -> list[str]:
        beside = self._mentions[max(mention.position - 1, 0) : mention.position + 2]
        return [one.form for one in beside if one.passage == mention.passage and one is not mention]

    def _candidates(self, mention: Mention) -> list[Chain]:
        """The latest first."""
        name = mention.name
        found = set(islice(reversed(self._of_form[mention.form]), _RECENT))
        for part in self._rarest(name)[:_RAREST]:
            found.update(islice(reversed(self._bearers[part]), _RECENT))
        if name.ism and name.fathers:
            found.update(islice(reversed(self._bearers[name.ism, name.fathers[0]]), _RECENT))
        if self._subject and not name.parts.isdisjoint(self._subject.name.parts):
            found.add(self._subject)
        if self._previous and mention.link in (GLOSS, RUN_ON, AFTER_TITLE):
            found.add(self._previous)
        return sorted(found, key=lambda chain: -chain.mentions[-1].position)

    def _with_features(self, mention: Mention, neighbours: Sequence[str]) -> Candidates:
        name, link, form = mention.name, mention.link, mention.form
        candidates: Candidates = {}
        count, is_bare = self._form_counts[form], is_anyones(name)
        # Whose biography is that of الزهري is best told when all of them have been read.
        is_famous = count >= _OFTEN
        for chain in self._candidates(mention):
            if is_famous and chain.biography and chain is not self._subject:
                continue
            if is_bare and chain is not self._subject and not _is_fresh(chain, mention):
                continue
            goes_on = chain is self._previous and link in (GLOSS, RUN_ON, AFTER_TITLE)
            of_years = years_apart(mention.era, chain.era)
            is_expected = goes_on or chain is self._subject
            of_names = of_years and self._agreement(name, chain.name, is_expected=is_expected)
            if not of_names or not of_years:
                continue
            last, uses, shared_rarity = chain.mentions[-1], chain.forms.get(form, 0), of_names[0]
            distance, size = log(mention.position - last.position) / 2, log(chain.cited or 1)
            date, last_date = mention.entity.date, last.entity.date
            candidates[chain] = [
                *of_names,
                *of_years,
                not chain.cited and chain is not self._subject,
                uses > 0,
                log(1 + uses),
                uses > 0 and chain is next(reversed(self._of_form[form])),
                (uses > 0) * shared_rarity,
                (uses > 0) * distance,
                log(count),
                distance,
                distance * shared_rarity,
                not candidates,
                last.passage == mention.passage,
                last.section == mention.section,
                mention.biography is not None and last.biography is not mention.biography,
                size,
                chain is self._subject,
                chain.biography is not None and chain is not self._subject,
                not chain.neighbours.isdisjoint(neighbours),
                chain is self._previous and link in (LISTED, IN_CHAIN, KIN),
                goes_on and link == GLOSS,
                goes_on and link == RUN_ON,
                goes_on and link == AFTER_TITLE,
                goes_on and not shared_rarity and size > 0,
                goes_on and not shared_rarity and count > 3,
                link == IN_CHAIN,
                (link == IN_CHAIN) != (last.link == IN_CHAIN),
                link == KIN,
                mention.title in chain.titles,
                log(1 + abs(date.year - last_date.year)) / 2 if date and last_date else 0,
            ]
        return candidates


def _is_fresh(chain: Chain, mention: Mention) -> bool:
    """Whether he has no fuller name, or was lately called by it."""
    lately = (one for one in chain.mentions[-_FRESH:] if mention.position - one.position <= _FRESH)
    return len(chain.name.parts) == 1 or any(len(one.name.parts) > 1 for one in lately)
