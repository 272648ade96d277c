"""Who is who within one book."""

from collections.abc import Mapping, Sequence

from dem.books.people.bare_names import with_bare_names_apart
from dem.books.people.chains import Chain
from dem.books.people.choice import Chooser
from dem.books.people.following import Follower
from dem.books.people.joining import Joiner
from dem.books.people.mentions import Mention
from dem.books.people.names import Rarity


def chains_of(source: str, mentions: Sequence[Mention], choosers: Mapping[str, Chooser]) -> list[Chain]:
    rarity = rarity_in(mentions)
    follower = Follower(source, mentions, rarity, choosers["mentions"])
    for mention in mentions:
        follower.take(mention)
    return list(with_bare_names_apart(Joiner(follower.chains, rarity, choosers["chains"]).joined()))


def rarity_in(mentions: Sequence[Mention]) -> Rarity:
    return Rarity({mention.form: mention.name for mention in mentions}.values())
