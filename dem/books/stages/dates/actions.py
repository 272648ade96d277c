"""The verb that governs a mention, and the subject of that verb."""

import re
from typing import NamedTuple

from dem.books.stages.dates.verbs import MOVING, PREPOSITIONS, has_conjunction, is_verb
from dem.books.stages.dates.words import PAUSES, STOP, Words
from dem.corpora.arabic.name_units import normal_forms
from dem.corpora.arabic.usage import OWN_BA
from dem.corpora.meanings import PERSON, is_place, meaning_of
from dem.corpora.passages import Entity, Passage

NAMED, EARLIER_CLAUSE = "named", "earlier clause"

_FARTHEST = 25  # words from a mention back to its verb
_APPOSITION = 4  # words, within which a second place narrows the first, as in إلى الشام إلى حمص
_KINDS_OF_PLACE = normal_forms(
    """مدينة بمدينة قلعة بقلعة حصن بحصن بلاد ببلاد بلد أرض بأرض ظاهر بظاهر جهة ناحية بناحية أعمال باب ثغر
    قرية بقرية مرج جزيرة نهر جبل ساحل"""
)
_RULERS = normal_forms("السلطان الخليفة الملك الأمير الوزير أتابك")
_BEFORE_A_SUBJECT = normal_forms(
    "إليه إليها إليهم عليه عليها عليهم فيها منها عنها بها معه له أيضا الشيخ القاضي الإمام مولانا"
)
_NO_NOUNS = PREPOSITIONS | PAUSES | {STOP, ""}
_NOT_HE = ("وا", "نا", "وها", "وهم", "ت")
# These come before a verb that isn't listed, or are one in the imperfect.
_ANOTHER_CLAUSE = re.compile("ثم|حتي|ان|قد|لما|الذي|التي|[وف]?ل?ي(?!وم)...+|[وف]...+وا")
# After و or ف, a word without the article is most often a verb, or opens a clause.
_JOINED = re.compile("[وف](?!ال|بال|لل)..+")
_NOT_JOINED = PREPOSITIONS | normal_forms("فيها فيه ومن وعلى وعن ومعه ومنها وسط وقت وراء وادي فوق فارس")
# These have a place of their own, as in أمره بالتوجه إلى الشام.
_GOING = re.compile("[بل]?(?:ال|ل)?(?:توجه|مسير|حضور|وصول|خروج|رجوع|ا?غار[هت])(?:ه|هم)?")


class Action(NamedTuple):
    """In رحل صلاح الدين عن حلب, the action of حلب has all three."""

    verb: str
    preposition: str | None = None
    subject: str | None = None
    person: str | None = None  # the subject's identifier
    basis: str | None = None  # whether the subject is "named" by this clause, or by an "earlier clause"


def actions(passage: Passage) -> list[Action | None]:
    """One for each mention: the verb of a place's clause, or the verb that a person is the subject of."""
    clauses = _Clauses(passage) if passage.entities else None
    return [clauses.action(mention) for mention in passage.entities] if clauses else []


def _opens_clause(form: str) -> bool:
    return bool(_ANOTHER_CLAUSE.fullmatch(form) or (form not in _NOT_JOINED and _JOINED.fullmatch(form)))


class _Clauses:
    def __init__(self, passage: Passage) -> None:
        self._words = words = Words(passage.prose)
        self._dated = {at for one in passage.dates for at in range(words.at(one.start), words.at(one.end))}
        self._named = {
            at: one
            for one in passage.entities
            for at in range(words.at(one.start), words.at(one.end - 1) + 1)
        }

    def action(self, mention: Entity) -> Action | None:
        words, first = self._words, self._words.at(mention.start)
        while is_place(mention.label) and (earlier := self._listed_before(first)):
            first = words.at(earlier.start)
        verb = self._verb_before(first)
        if verb is None:
            return None
        subject_at, basis = self._subject_at(verb), NAMED
        if not is_place(mention.label) and (subject_at is None or self._named.get(subject_at) is not mention):
            return None
        if subject_at is None:
            subject_at, basis = self._earlier_subject(verb), EARLIER_CLAUSE
        action = Action(verb=self._bare(verb))
        if subject_at is not None:
            subject = self._named.get(subject_at)
            text = subject.text if subject else words.text(subject_at, subject_at + 1)
            action = action._replace(subject=text, person=subject.person if subject else None, basis=basis)
        if not is_place(mention.label):
            return action
        before = words.before(first, _KINDS_OF_PLACE)
        if words[before] in PREPOSITIONS and before not in self._named:
            is_its_own = not self._is_taken(verb, before)
            return action._replace(preposition=words.text(before, before + 1)) if is_its_own else None
        is_object = before in (verb, subject_at) or before in self._dated or before in self._named
        # After any other word, such as صاحب or أهل, the place belongs to that word and not to the verb.
        opening = words[before + 1].removeprefix("و")
        return action if is_object or (opening.startswith("ب") and opening not in OWN_BA) else None

    def _listed_before(self, first: int) -> Entity | None:
        """In أهل القاهرة ومصر the second place stands as the first does."""
        words = self._words
        earlier = self._named.get(words.before(first, PAUSES))
        return earlier if earlier and is_place(earlier.label) and words[first].startswith("و") else None

    def _is_taken(self, verb: int, preposition: int) -> bool:
        """Whether it goes with a noun, or with an unlisted verb, since this verb already has such a place."""
        words = self._words
        if preposition - 1 > verb and _GOING.fullmatch(words[preposition - 1]):
            return True
        places = (self._named.get(words.after(at + 1, _KINDS_OF_PLACE)) for at in range(verb, preposition))
        return any(
            place
            and is_place(place.label)
            and words[at] == words[preposition]
            and at < preposition - _APPOSITION
            for at, place in enumerate(places, verb)
        )

    def _verb_before(self, first: int) -> int | None:
        for at in range(first - 1, max(-1, first - _FARTHEST), -1):
            if self._words[at] == STOP:
                return None
            if self._is_passed_over(at):
                continue
            if is_verb(self._words, at):
                return at
            if _opens_clause(self._words[at]):
                return None
        return None

    def _is_passed_over(self, at: int) -> bool:
        """In a chronicle, وصحبته means "with him"."""
        return at in self._named or at in self._dated or self._words[at] == "وصحبته"

    def _bare(self, verb: int) -> str:
        written = self._words.text(verb, verb + 1)
        return written[1:].lstrip(" \u064e") if has_conjunction(self._words[verb]) else written

    def _subject_at(self, verb: int) -> int | None:
        """It follows its verb, and is not in the accusative."""
        words = self._words
        if words[verb].endswith(("وا", "نا", "وها", "وهم")):  # the verb holds its own
            return None
        at = verb + 1
        while at not in self._named and words[at] in _BEFORE_A_SUBJECT:
            at += 1
        title = at if words[at] in _RULERS else None
        while at not in self._named and words[at] in _RULERS:
            at += 1
        mention = self._named.get(at)
        if mention is None or meaning_of(mention.label) != PERSON:
            return title
        is_oblique = words[at] in ("ابا", "ابي") or words[at].startswith(("بال", "لل", "باب", "لاب", "وال"))
        return title if is_oblique else at

    def _earlier_subject(self, verb: int) -> int | None:
        """In سار فلان إلى حمص ثم رحل إلى حماة he goes on, if no one else has come between."""
        if self._words[verb] not in MOVING or not self._goes_on(verb):
            return None
        for at in range(verb - 1, -1, -1):
            if self._is_passed_over(at) or not is_verb(self._words, at):
                continue
            subject = self._subject_at(at)
            if subject is not None or not self._goes_on(at):
                return subject if self._words[at] in MOVING else None
        return None

    def _goes_on(self, verb: int) -> bool:
        """Whether it is joined to the verb before, is singular, and has no noun that could be its subject."""
        words = self._words
        is_joined = has_conjunction(words[verb]) or words[verb - 1] in ("ثم", "حتي", "فلما", "ولما")
        after = words.after(verb + 1, _BEFORE_A_SUBJECT)
        following = self._named.get(after)
        has_no_noun = words[after] in _NO_NOUNS or (following is not None and is_place(following.label))
        return is_joined and has_no_noun and not words[verb].endswith(_NOT_HE)
