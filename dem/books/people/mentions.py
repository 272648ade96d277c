"""A book's mentions of people, each with what the words around it say."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import lru_cache

from dem.books.biographies.biography import Biography
from dem.books.book import Book
from dem.books.people.names import Name, name_of
from dem.corpora.arabic.headings import name_key
from dem.corpora.arabic.name_units import EPITHETS, TITLES, has_article, normal_forms
from dem.corpora.arabic.spelling import normalise
from dem.corpora.meanings import PERSON, meaning_of
from dem.corpora.passages import Entity

# How a mention stands to the one before it.
APART, GLOSS, RUN_ON, AFTER_TITLE, LISTED, IN_CHAIN, KIN = range(7)

_GENERATION = 35  # years between the deaths of a teacher and his student
_OFTEN = 4  # mentions
_NEAR = 30  # characters; only the words this close before a mention are read
_WORDS = re.compile(r"(?:[^\W\d_]|[\u064b-\u065f\u0670])+")
_GLOSSES = normal_forms(
    """المعروف المعروفة يعرف ويعرف الملقب ويلقب يلقب ولقبه ولقب يكنى ويكنى وكنيته كنيته واسمه اسمه
    واسمها يعني هو وهو الشهير المشهور المدعو المسمى المنعوت"""
)
_TRANSMITS = normal_forms("عن حدثنا حدثني أخبرنا أخبرني أنبأنا أنبأني ثنا نا أنا سمعت")
_KIN = normal_forms(
    """ابنه وابنه لابنه ولده وولده لولده أخوه أخاه أخيه وأخوه وأخاه وأخيه لأخيه عمه وعمه أبوه أباه
    أبيه وأبوه والده جده حفيده ابناه وابناه ولديه غلامه مولاه مملوكه"""
)


@dataclass(eq=False, slots=True)
class Mention:
    entity: Entity
    position: int  # among the book's mentions of people
    offset: int  # in the book
    line: int
    heading: str
    form: str  # the heading's key
    name: Name
    passage: int
    section: int
    biography: Biography | None  # that it is in
    is_subject: bool
    subject: int | None  # the position of that biography's subject
    era: int | None  # the likely year of his death, if he is a teacher or a student of that subject
    link: int  # to the mention before it
    title: str  # the key of the one just before it
    is_halved: bool = False  # its heading runs two men's names together, and `name` is one of them


def mentions_of(book: Book) -> list[Mention]:
    """The book is in memory."""
    mentions = list(_as_written(book))
    counts = Counter(one.name for one in mentions)
    alone = {
        min(name.parts): name
        for name, count in counts.items()
        if len(name.parts) == 1 and not name.fathers and count >= _OFTEN
    }
    for mention in mentions:
        if _is_run_together(mention.name, alone) and counts[mention.name] == 1:
            halves = [alone[part] for part in sorted(mention.name.parts)]
            mention.name = max(halves, key=counts.__getitem__)
            mention.is_halved = True
    return mentions


def _is_run_together(name: Name, alone: Container[str]) -> bool:
    """In بعد الشعبي الثوري two men are tagged as one. That one mention must not join all the others."""
    is_bare = not (name.fathers or name.kunyas or name.laqabs)
    return is_bare and len(name.parts) == 2 and all(part in alone for part in name.parts)


def _as_written(book: Book) -> Iterator[Mention]:
    starts = [biography.start for biography in book.biographies]
    subjects = {one.id for biography in book.biographies for one in biography.subject}
    eras = dict(pair for biography in book.biographies for pair in _eras(biography))
    offset, position = 0, 0
    subject_of: dict[int, int] = {}  # by the start of a biography
    for number, passage in enumerate(book.passages):
        prose, last_end = passage.prose, None
        for entity, line in zip(passage.entities, passage.entity_lines(), strict=True):
            if meaning_of(entity.label) != PERSON:
                continue
            at = offset + entity.start
            biography = book.biographies[bisect_right(starts, at) - 1] if starts and starts[0] <= at else None
            if biography and at >= biography.end:
                biography = None
            if biography and entity.id in subjects:
                subject_of.setdefault(biography.start, position)
            heading = book.heading_of(entity)
            is_near = last_end is not None and entity.start - last_end <= _NEAR
            before = prose[last_end if is_near else max(0, entity.start - _NEAR) : entity.start]
            has_and = entity.text.startswith("و") and not heading.startswith("و")
            link, title = _link(before, is_near, has_and)
            yield Mention(
                entity=entity,
                position=position,
                offset=at,
                line=line,
                heading=heading,
                form=_form(heading),
                name=name_of(heading),
                passage=number,
                section=passage.section_number,
                biography=biography,
                is_subject=entity.id in subjects,
                subject=subject_of.get(biography.start) if biography else None,
                era=eras.get(entity.id),
                link=link,
                title=title,
            )
            last_end, position = entity.end, position + 1
        offset += passage.length


_form = lru_cache(maxsize=1 << 16)(name_key)


def _eras(biography: Biography) -> Iterator[tuple[str | None, int]]:
    if biography.died:
        yield from ((one.mention.id, biography.died.year - _GENERATION) for one in biography.teachers)
        yield from ((one.mention.id, biography.died.year + _GENERATION) for one in biography.students)


def _describes_another(words: list[str]) -> bool:
    """In الحاكم خادم يعرف بزيدان, it is the servant who is called so."""
    if len(words) < 2 or not words[-1].startswith("ي") or words[-1] == "يعني":
        return False
    return not has_article(words[-2]) and words[-2] not in _GLOSSES and words[-2] not in ("كان", "وكان")


@lru_cache(maxsize=1 << 12)
def _link(before: str, is_near: bool, has_and: bool) -> tuple[int, str]:
    words = list(map(normalise, _WORDS.findall(before)[-3:]))
    last = words[-1] if words else ""
    bare = last[1:] if last.startswith(("وال", "بال")) else last
    title = bare if bare in TITLES or bare in EPITHETS else ""
    if has_and or (bare != last and title):
        return LISTED if is_near else APART, title
    if last in _KIN:
        return KIN, title
    if is_near and last in _GLOSSES and not _describes_another(words):
        return GLOSS, title
    if last in _TRANSMITS:
        return IN_CHAIN, title
    if is_near and all(word in TITLES for word in words) and "." not in before:
        return AFTER_TITLE if words else RUN_ON, title
    return APART, title
