"""Where the subject came from, lived, travelled and died."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dem.books.biographies.biography import Relation
from dem.books.biographies.nisba_places import NisbaPlaces
from dem.books.biographies.subject import Subject
from dem.books.biographies.words import BREAK, STOP, Word, bare, forms_of, quoted, with_conjunctions
from dem.corpora.arabic.name_units import has_article, normal_forms
from dem.corpora.arabic.spelling import rough_stem
from dem.corpora.passages import Entity

ORIGIN, LIVED, TRAVELLED, DIED_IN = "origin", "lived", "travelled", "died_in"


class _Cue(NamedTuple):
    role: str
    reach: int  # how many other words may stand before the place
    needs_preposition: bool = False


def _cues(words: str, role: str, reach: int, needs_preposition: bool = False) -> dict[str, _Cue]:
    return dict.fromkeys(with_conjunctions(words), _Cue(role, reach, needs_preposition))


_CUES = {
    **_cues("أصله أصلها أصلهم مسقط", ORIGIN, 2),
    **_cues("ولد مولده مولدها ولادته ولادتها", ORIGIN, 16, True),
    **_cues(
        "سكن يسكن ساكن ساكني نزل نزيل نزيلة استوطن أوطن توطن قطن المقيم مقيما أقام جاور المجاور استقر",
        LIVED,
        2,
    ),
    **_cues("رحل ارتحل رحلة رحلته سافر قدم دخل ورد خرج توجه انتقل وفد طاف جال", TRAVELLED, 2),
    **_cues("توفي مات وفاته وفاتها موته قتل استشهد المتوفى", DIED_IN, 22, True),
}
_OF_A_WOMAN = {
    **_cues("ولدت", ORIGIN, 16, True),
    **_cues("سكنت نزلت أقامت جاورت", LIVED, 2),
    **_cues("رحلت قدمت دخلت", TRAVELLED, 2),
    **_cues("توفيت ماتت", DIED_IN, 22, True),
}
_FROM = _Cue(ORIGIN, 1)
_NEAR_THE_NAME = 12  # words, within which من أهل is said of him
_KINDS_OF_PLACE = normal_forms("مدينة قرية بلاد بلد بلدة ثغر ظاهر أرض ناحية جزيرة حصن قلعة كورة قرى")
_LEADS_TO_A_PLACE = normal_forms("إلى في من أهل الله رحمه تعالى")
_THERE = normal_forms("بها فيها هناك هنالك")
_ENDS_THE_CLAUSE = with_conjunctions("دفن دفنت صلي حمل نقل قبره كان نشأ سمع روى قال له هو رثاه ولي حدث عن مع")
_RELATIVES = normal_forms("أبوه والده أخوه جده ابنه ولده عمه أمه له")
# A house or a school is not where a man lived, for a map.
_BUILDINGS = frozenset(
    map(rough_stem, normal_forms("مقبرة مقابر مسجد جامع مدرسة مارستان دار خانقاه زاوية تربة درب قبة رباط"))
)


class Places(NamedTuple):
    origin: tuple[Relation, ...]
    lived: tuple[Relation, ...]
    travelled: tuple[Relation, ...]
    died_in: Relation | None


def read_places(
    words: Sequence[Word], subject: Subject, studied_in: Sequence[Relation], nisba_places: NisbaPlaces
) -> Places:
    forms = forms_of(words)
    cues = _CUES | _OF_A_WOMAN if subject.is_woman else _CUES
    found: dict[str, list[Relation]] = {ORIGIN: [], LIVED: [], TRAVELLED: [], DIED_IN: []}
    is_obituary = any(form in cues and cues[form].role == DIED_IN for form in forms[: subject.start])
    if (
        is_obituary
        and forms[subject.end] == "بها"
        and (place_of_nisba := nisba_places.before(words, subject.end))
    ):
        found[DIED_IN].append(place_of_nisba)
    for at, word in enumerate(words):
        cue = cues.get(word.form) or (_FROM if word.form == "من" and _is_origin(words, at, subject) else None)
        if cue and not word.person and _is_his(forms, at):
            if bare(forms[at - 1]) == "بها" and cue.role != TRAVELLED and (place := _last_place(words, at)):
                found[cue.role].append(Relation(place, quoted(words[at - 1 : at + 1])))  # وبها مات
                continue
            for role, place, end in _places_after(words, forms, at, cue, subject):
                is_long = end - at > 3
                found[role].append(Relation(place, word.text if is_long else quoted(words[at:end])))
    return Places(
        origin=_distinct(found[ORIGIN]),
        lived=_distinct(found[LIVED]),
        travelled=_distinct([*found[TRAVELLED], *studied_in]),
        died_in=next(iter(found[DIED_IN]), None),
    )


def _is_origin(words: Sequence[Word], at: int, subject: Subject) -> bool:
    """من أهل قرطبة near his name, or من قرطبة straight after it."""
    following = words[at + 1].form if at + 1 < len(words) else ""
    if words[at - 1].form == "وهو" and words[at + 1 : at + 2] and words[at + 1].place:
        return at <= subject.end + _NEAR_THE_NAME
    reach = _NEAR_THE_NAME if following == "اهل" or following in _KINDS_OF_PLACE else 2
    is_of_its_people = any(word.form == "اهل" for word in words[at + 2 : at + 3])  # من ثقات أهل الشام
    return subject.start < at <= subject.end + (_NEAR_THE_NAME if is_of_its_people else reach)


def _is_his(forms: Sequence[str], at: int) -> bool:
    is_denied = bare(forms[at - 1]) in ("لم", "ما")
    return not is_denied and forms[at + 1] not in _RELATIVES and forms[at - 1] not in _RELATIVES - {"له"}


def _places_after(
    words: Sequence[Word], forms: Sequence[str], cue_at: int, cue: _Cue, subject: Subject
) -> Iterator[tuple[str, Entity, int]]:
    """Each with its role and its position. A journey may lead to a list of places."""
    describes_a_name = words[cue_at - 1].person and (has_article(forms[cue_at]) or forms[cue_at] == "نزيل")
    if describes_a_name and cue_at > subject.end + _NEAR_THE_NAME:  # that of the last man in a list
        return
    others, last = 0, None
    for at in range(cue_at + 1, len(words)):
        word, form = words[at], forms[at]
        if subject.start <= at < subject.end or (word.place and word.place is words[at - 1].place):
            continue
        if word.place:
            is_listed = form.startswith("و") and cue.role in (LIVED, TRAVELLED)
            has_preposition = (
                form.startswith("ب") or forms[at - 1] == "في" or forms[at - 1][1:] in _KINDS_OF_PLACE
            )
            if last and not is_listed and forms[at - 1] not in ("ثم", "الي"):
                return
            if rough_stem(form) not in _BUILDINGS and (has_preposition or not cue.needs_preposition):
                is_from = cue.role == TRAVELLED and forms[at - 1] == "من"
                if not is_from:
                    yield cue.role, (last := word.place), at
                if last and cue.role in (ORIGIN, DIED_IN):
                    return
        elif form in _THERE and not last and cue.role != TRAVELLED:
            if place := _last_place(words, cue_at):
                yield cue.role, place, at + 1
            return
        elif word.person:
            if not subject.is_named_by(word.person):
                return
        elif form == STOP or form in _ENDS_THE_CLAUSE or form in _CUES:
            return
        elif form.isalpha() and form not in _LEADS_TO_A_PLACE and rough_stem(form) not in _KINDS_OF_PLACE:
            others += 1
            if others > cue.reach or (last and form != "ثم"):
                return
        elif form == BREAK and last:
            return


def _last_place(words: Sequence[Word], before: int) -> Entity | None:
    """The one that بها means."""
    places = (word for word in reversed(words[max(before - 40, 0) : before]) if word.place)
    return next((one.place for one in places if one.place and not _is_building(one.place)), None)


def _is_building(place: Entity) -> bool:
    return not _BUILDINGS.isdisjoint(map(rough_stem, normal_forms(place.text)))


def _distinct(relations: Sequence[Relation]) -> tuple[Relation, ...]:
    by_name: dict[frozenset[str], Relation] = {}
    for relation in relations:
        by_name.setdefault(frozenset(map(rough_stem, normal_forms(relation.mention.text))), relation)
    return tuple(by_name.values())
