"""The years of the subject's own birth and death, among the dates of his biography."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dem.books.biographies.words import with_conjunctions
from dem.books.stages.dates.verbs import (
    BIRTH,
    DEATH,
    has_conjunction,
    is_verb,
    leads_its_clause,
    opens_clause,
    verb_before,
)
from dem.books.stages.dates.words import DASH, PAUSES, STOP, Words
from dem.books.stages.dates.written_years import nearest
from dem.corpora.arabic.headings import word_key
from dem.corpora.arabic.name_units import normal_forms
from dem.corpora.dates import SUPPLIED, Date
from dem.corpora.meanings import PERSON, meaning_of
from dem.corpora.passages import Entity, Passage

_BORN, _DIED = "born", "died"
_KIN = with_conjunctions(
    """أبوه أبيه أباه والده والدته أمه ابنه ابنته بنته ولده أخوه أخيه أخاه أخته عمه خاله جده حفيده شيخه
    زوجها زوجته أبوها والدها ابنها أخوها صاحبه أستاذه والدي أخ"""
)
_RULERS = normal_forms("السلطان الخليفة الملك")
# These go on with the death, as in توفي يوم الأحد ودفن يوم الاثنين سنة كذا.
_GOING_ON = with_conjunctions("دفن دفنت دفنه صلي كان كانت قال ذكر ذكره أخبر بلغ حمل قيل حدث رأيت بقيت")
_BURIED = with_conjunctions("دفن دفنت")
_LIVING = with_conjunctions("عاش عاشت بقي بقيت")
_MARKING_TIME = with_conjunctions("بعد قبل عند لما حين يوم منذ عقب إثر")
_BEFORE_A_NAME = PAUSES | normal_forms(
    "رحمه رحمها الله تعالى الشيخ شيخنا الفقيه القاضي الإمام الحافظ الأمير الأستاذ الوزير الحاج"
)
_COMMON = frozenset(map(word_key, ["أبو", "بن", "ابن", "عبد", "الدين", "بنت", "أم"]))
_HEAD = 40  # words, within which the subject is named
_LINE_OF_YEARS = 8  # words, in a line under the heading that holds only them
_LIFETIME = range(10, 131)
_SAME_DEATH = 12  # years between two reports of it


class LifeYears(NamedTuple):
    born: Date | None
    died: Date | None


class _Report(NamedTuple):
    event: str
    date: Date


def life_years(entry: Sequence[Passage], subject: Sequence[Entity]) -> LifeYears:
    """`subject` are the mentions that give his name."""
    reports = list(_Life(entry, subject).reports())
    births = [one.date for one in reports if one.event == _BORN]
    deaths = [one.date for one in reports if one.event == _DIED]
    born = _agreed(births)
    if born and born.basis != SUPPLIED:
        deaths = [_after_birth(date, born) for date in deaths]
        deaths = [date for date in deaths if date.year - born.year in _LIFETIME] or deaths[:1]
    died = _agreed(deaths)
    if born and died and died.year - born.year not in _LIFETIME:
        born = None
    return LifeYears(born=born, died=died)


def _after_birth(death: Date, born: Date) -> Date:
    return (
        death._replace(year=nearest(death.year % 100, born.year + 60)) if death.basis == SUPPLIED else death
    )


def _agreed(dates: Sequence[Date]) -> Date | None:
    """The fullest of the reports, with the years of the others as its alternatives."""
    if not dates:
        return None
    first = next((date for date in dates if not date.qualifier), dates[0])
    close = [date for date in dates if abs(date.year - first.year) <= _SAME_DEATH]
    best = max(close, key=lambda date: (not date.qualifier, bool(date.day), bool(date.month)))
    others = (year for date in close if not date.qualifier for year in (date.year, *date.alternatives))
    years = dict.fromkeys([best.year, *best.alternatives, *others])
    return best._replace(alternatives=tuple(years)[1:])


class _Life:
    def __init__(self, entry: Sequence[Passage], subject: Sequence[Entity]) -> None:
        self._entry, self._subject = entry, subject
        self._name = {word_key(word) for mention in subject for word in mention.text.split()}

    def reports(self) -> Iterator[_Report]:
        words_before = 0
        for passage in self._entry:
            is_head = words_before < _HEAD
            if passage.dates or is_head:
                words = Words(passage.prose)
                yield from self._reports_in(passage, words, is_head)
                words_before += len(words)

    def _reports_in(self, passage: Passage, words: Words, is_head: bool) -> Iterator[_Report]:
        is_heading = passage is self._entry[0] or (is_head and len(words) < _LINE_OF_YEARS)
        earliest = 0
        for date in passage.dates:
            first, end = words.at(date.start), words.at(date.end)
            event = _in_heading(words, first, end) if is_heading else None
            if event := event or self._event(passage, words, range(first, end), earliest):
                yield _Report(event, date)
            earliest = end
        if is_head and self._subject and (named := self._subject[0]) in passage.entities and named.date:
            verb = verb_before(words, words.at(named.start))
            if verb is not None and words[verb] in DEATH:  # an obituary under its year
                yield _Report(_DIED, named.date)

    def _event(self, passage: Passage, words: Words, date: range, earliest: int) -> str | None:
        verb = _verb_of(words, date, earliest)
        if verb is None and words[words.before(date.start, PAUSES) - 1] == "رحمه":
            return _DIED
        if verb is None or self._is_of_another(passage, words, verb):
            return None
        if words[verb] in _LIVING:
            return _DIED if words[verb + 1] == "الي" and words[verb + 2] == "حدود" else None
        return _BORN if words[verb] in BIRTH else _DIED if words[verb] in DEATH | _BURIED else None

    def _is_of_another(self, passage: Passage, words: Words, verb: int) -> bool:
        if words[verb - 1] in _MARKING_TIME and not has_conjunction(words[verb]):
            return True
        if words[verb].endswith(("قتله", "قتلته", "قتلها", "قتلوه")):  # the name that follows is the killer's
            return False
        following = words.after(verb + 1, _BEFORE_A_NAME)
        people = {words.at(one.start): one for one in _people(passage)}
        for at in range(verb + 1, following + 1):
            if at in people and not words[at].startswith(("ب", "و")):
                return not self._is_subject(people[at])
        if words[following] in _KIN | _RULERS or (words[verb] in BIRTH and words[following] == "له"):
            return True
        return self._has_turned_to_another(words, verb, people)

    def _has_turned_to_another(self, words: Words, verb: int, people: dict[int, Entity]) -> bool:
        """As in وأخوه فلان توفي, and in وكان أبوه قاضيا ومات."""
        for at in range(verb - 1, max(-1, verb - 25), -1):
            if words[at] == STOP or (at in people and people[at] in self._subject):
                return False
            if words[at] in _KIN:
                is_topic = words[at - 1] in ("", STOP, "وكان", "واما", "له", "وله")
                return is_topic
        return False

    def _is_subject(self, mention: Entity) -> bool:
        if mention in self._subject:
            return True
        own = [key for key in map(word_key, mention.text.split()) if key not in _COMMON]
        has_his_kunya = word_key(mention.text.split()[0]) == word_key("أبو") and len(own) == 2
        return not own or 2 * sum(key in self._name for key in own) + has_his_kunya > len(own)


def _people(passage: Passage) -> list[Entity]:
    return [one for one in passage.entities if meaning_of(one.label) == PERSON]


def _verb_of(words: Words, date: range, earliest: int) -> int | None:
    if (words[date.start - 1] != STOP and leads_its_clause(words, date.start)) or date.start == 0:
        following = words.after(date.stop, PAUSES | {"ايضا", "كانت", "كان"})
        return following if is_verb(words, following) else None
    if words[date.stop] in ("توفي", "توفيت") and words[date.stop + 1] != STOP:
        return date.stop
    verb = verb_before(words, date.start - (words[date.start - 1] == STOP), earliest)
    while verb is not None and words[verb] in _GOING_ON:
        earlier = verb_before(words, verb, earliest)
        if earlier is None and words[verb] in _BURIED:
            return verb
        verb = earlier
    return verb


def _in_heading(words: Words, first: int, end: int) -> str | None:
    """An editor's 370 - 437 هـ or ت 437, directly after the name."""
    is_figure = words[end - 1].isdecimal() or words[end - 2].isdecimal()
    if not is_figure or first > _HEAD or any(opens_clause(words, at) for at in range(1, first)):
        return None
    if words[end] == DASH and words[end + 1].isdecimal():
        return _BORN
    return _DIED if DASH in (words[first - 1], words[first - 2]) or words[first] == "ت" else None
