"""The years of the subject's own birth and death, among the dates of his biography."""

from collections import Counter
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
from dem.books.stages.dates.written_years import YEAR, nearest
from dem.corpora.arabic.headings import word_key
from dem.corpora.arabic.name_parts import name_parts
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
_BEFORE_A_DATE = PAUSES | normal_forms(
    """وذلك وكان ذلك وقيل في من يوم ليلة أول آخر أوائل أواخر صدر عقب العشر الأول الأوسط الأخير الأواخر شهور
    الأحد الاثنين الثلاثاء الأربعاء الخميس الجمعة السبت"""
)
_ALSO_NOUNS = normal_forms("ظهر مرض فتح قدم عمل حبس أسر حصر قصد طلب أمر خلع هدم نهب وجه درس سير")
_AS_FAR_AS = with_conjunctions("فيما كما")
_COMMON = frozenset(map(word_key, ["أبو", "بن", "ابن", "عبد", "الدين", "بنت", "أم"]))
_HEAD = 40  # words, within which the subject is named
_LINE_OF_YEARS = 8  # words, in a line under the heading that holds only them
_RUNS_ON = 45  # characters before a paragraph's first date
_DIED_TO_YEAR = 12  # words
_LIFETIME = range(10, 131)
_SAME_DEATH = 12  # years between two reports of it


class LifeYears(NamedTuple):
    born: Date | None
    died: Date | None


class _Report(NamedTuple):
    event: str
    date: Date


def life_years(
    entry: Sequence[Passage], subject: Sequence[Entity], known_as: Sequence[str] = ()
) -> LifeYears:
    """`subject` are the mentions that give his name."""
    reports = list(_Life(entry, subject, known_as).reports())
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
    """The fullest report of the commonest year, with the years of the others as its alternatives."""
    if not dates:
        return None
    first = next((date for date in dates if not date.qualifier), dates[0])
    close = [date for date in dates if abs(date.year - first.year) <= _SAME_DEATH]
    votes = Counter(date.year for date in close)
    best = max(
        close, key=lambda date: (not date.qualifier, votes[date.year], bool(date.day), bool(date.month))
    )
    others = (year for date in close if not date.qualifier for year in (date.year, *date.alternatives))
    years = dict.fromkeys([best.year, *best.alternatives, *others])
    return best._replace(alternatives=tuple(years)[1:])


class _Text:
    """A paragraph, after the one before it if the break may have parted a date from its verb."""

    def __init__(self, before: Passage | None, passage: Passage) -> None:
        runs_on = passage.dates and len(passage.prose[: passage.dates[0].start].strip()) < _RUNS_ON
        joined = [before, passage] if before and runs_on else [passage]
        self.words = Words(" ".join(one.prose for one in joined))
        self._offset = len(self.words.prose) - len(passage.prose)
        self.people = {
            self.words.at(mention.start + (self._offset if one is passage else 0)): mention
            for one in joined
            for mention in one.entities
            if meaning_of(mention.label) == PERSON
        }
        self.earliest = self.words.at(joined[0].dates[-1].end) if self._offset and joined[0].dates else 0

    def at(self, position: int) -> int:
        return self.words.at(self._offset + position)


class _Life:
    def __init__(self, entry: Sequence[Passage], subject: Sequence[Entity], known_as: Sequence[str]) -> None:
        self._entry, self._subject = entry, subject
        names = [*(mention.text for mention in subject), *known_as]
        self._name = {word_key(word) for name in names for word in name.split()}

    def reports(self) -> Iterator[_Report]:
        words_before, before, has_died = 0, None, False
        for passage in self._entry:
            is_head = words_before < _HEAD
            named = _opening_lineage(passage, before) if before and has_died else None
            if named and not self._is_subject(named):  # an entry that has no heading
                return
            if passage.dates or is_head:
                text = _Text(before, passage)
                for report in self._reports_in(passage, text, is_head):
                    has_died = has_died or report.event == _DIED
                    yield report
                words_before += len(text.words) - text.at(0)
            if any(map(str.isalpha, passage.prose)):
                before = passage

    def _reports_in(self, passage: Passage, text: _Text, is_head: bool) -> Iterator[_Report]:
        words, earliest, start = text.words, text.earliest, text.at(0)
        is_heading = passage is self._entry[0] or (is_head and len(words) - start < _LINE_OF_YEARS)
        for date in passage.dates:
            own = range(text.at(date.start), text.at(date.end))
            event = _in_heading(words, start, own) if is_heading else None
            if event := event or self._event(text, own, earliest):
                yield _Report(event, date)
            earliest = own.stop
        if is_head and self._subject and (named := self._subject[0]) in passage.entities and named.date:
            verb = verb_before(words, text.at(named.start), start)
            if verb is not None and words[verb] in DEATH:  # an obituary under its year
                yield _Report(_DIED, named.date)

    def _event(self, text: _Text, date: range, earliest: int) -> str | None:
        words = text.words
        verb = _verb_of(words, date, earliest, opens_paragraph=date.start == text.at(0))
        if verb is None and words[words.before(date.start, PAUSES) - 1] == "رحمه":
            return _DIED
        if verb is None or self._is_of_another(words, verb, text.people):
            return None
        if words[verb] in _LIVING:
            return _DIED if words[verb + 1] == "الي" and words[verb + 2] == "حدود" else None
        return _BORN if words[verb] in BIRTH else _DIED if words[verb] in DEATH | _BURIED else None

    def _is_of_another(self, words: Words, verb: int, people: dict[int, Entity]) -> bool:
        is_until_it = words[verb - 2] == "الي" and words[verb] in ("وفاته", "موته")  # إلى حين وفاته
        if words[verb - 1] in _MARKING_TIME and not has_conjunction(words[verb]) and not is_until_it:
            return True
        if words[verb].endswith(("قتله", "قتلته", "قتلها", "قتلوه")):  # the name that follows is the killer's
            return False
        following = words.after(verb + 1, _BEFORE_A_NAME)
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


def _opening_lineage(passage: Passage, before: Passage) -> Entity | None:
    """The name, if a paragraph opens with an ism and fathers after a full stop."""
    if not passage.entities or not before.prose.rstrip().endswith(STOP):
        return None
    first = passage.entities[0]
    if any(map(str.isalpha, passage.prose[: first.start])) or first.text.startswith("و"):
        return None
    parts = name_parts(first.text)
    return first if parts.ism and parts.fathers else None


def _verb_of(words: Words, date: range, earliest: int, opens_paragraph: bool) -> int | None:
    following = words.after(date.stop, PAUSES | {"ايضا", "كانت", "كان"})
    before = words.before(date.start, _BEFORE_A_DATE)
    if words[date.start - 1] != STOP and leads_its_clause(words, date.start):
        if is_verb(words, following):
            return following
        if words[before] != STOP:
            return None
    if words[date.stop] in ("توفي", "توفيت") and not _has_its_own_year(words, date.stop):
        return date.stop
    # An editor may put a full stop before the date, as in توفي بقرطبة. وذلك في رجب سنة كذا.
    start = words.before(before, frozenset(STOP)) + 1 if words[before] == STOP else date.start
    verb = verb_before(words, start, earliest)
    while verb is not None and (words[verb] in _GOING_ON or _is_in_passing(words, verb)):
        earlier = verb_before(words, verb, earliest)
        if earlier is None and (words[verb] in _BURIED or words[verb] not in _GOING_ON):
            return verb
        verb = earlier
    return following if verb is None and opens_paragraph and is_verb(words, following) else verb


def _has_its_own_year(words: Words, verb: int) -> bool:
    """Or ends its sentence. Otherwise it takes the date before it."""
    following = range(verb + 1, verb + _DIED_TO_YEAR)
    return words[verb + 1] == STOP or any(
        words[at] in YEAR and verb_before(words, at) == verb for at in following
    )


def _is_in_passing(words: Words, verb: int) -> bool:
    """A noun that is spelt as a verb is, a remark such as فيما سمعت, or a prayer such as أعادها الله."""
    if words[verb] in BIRTH or words[verb] in DEATH:
        return False
    return words[verb] in _ALSO_NOUNS or words[verb - 1] in _AS_FAR_AS or words[verb + 1] == "الله"


def _in_heading(words: Words, start: int, date: range) -> str | None:
    """An editor's 370 - 437 هـ or ت 437, directly after the name."""
    first, end = date.start, date.stop
    is_figure = words[end - 1].isdecimal() or words[end - 2].isdecimal()
    if (
        not is_figure
        or first - start > _HEAD
        or any(opens_clause(words, at) for at in range(start + 1, first))
    ):
        return None
    if words[end] == DASH and words[end + 1].isdecimal():
        return _BORN
    return _DIED if DASH in (words[first - 1], words[first - 2]) or words[first] == "ت" else None
