"""The subject's teachers and students: a cue such as سمع من or روى عنه, and the list of names after it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dem.books.biographies.biography import Relation
from dem.books.biographies.subject import Subject
from dem.books.biographies.words import BREAK, COLON, COMMA, STOP, Word, bare, forms_of, with_conjunctions
from dem.corpora.arabic.name_parts import name_parts
from dem.corpora.arabic.name_units import EPITHETS, TITLES, has_article, normal_forms
from dem.corpora.arabic.spelling import normalise

TEACHER, STUDENT = "teacher", "student"
_REACH = 14  # words without a name, after which a cue is forgotten
_SPEECH = 45  # words after "X said", within which "I heard him" is X's


class _Verb(NamedTuple):
    prepositions: frozenset[str] = (
        frozenset()
    )  # that lead to a teacher. With a pronoun they lead to a student
    takes: str | None = None  # the role of a name that follows it at once


def _verbs(words: str, prepositions: str = "", takes: str | None = None) -> dict[str, _Verb]:
    return dict.fromkeys(with_conjunctions(words), _Verb(normal_forms(prepositions), takes))


_VERBS = {
    **_verbs("سمع", "من على عن", TEACHER),
    **_verbs("يسمع سمعه سمعها أسمعه أسمعها أسمع سماع سماعه إجازة الإجازة استفاد اقتبس", "من على"),
    **_verbs("روى يروي حدث يحدث كتب حمل تحمل أسند أكثر علق رواية الرواية روايته حكى تفرد انفرد", "عن"),
    **_verbs("أخذ يأخذ أخذها تلقن تلقى تعلم حفظ", "عن من على"),
    **_verbs("قرأ يقرأ قرأه قرأها تلا عرض عرضه جود درس بحث حضر أحضر اشتغل", "على عند عن"),
    **_verbs("تفقه تأدب تخرج تدرب انتفع تتلمذ تلمذ تسلك", "على عند عن مع ب"),
    **_verbs("صحب لازم لقي جالس استجاز", takes=TEACHER),
    **_verbs("أجازه أجازها أجازته شيوخه مشايخه شيوخها شيخه أستاذه أساتذته", takes=TEACHER),
    **_verbs("صحبه لازمه استجازه تلاميذه تلامذته تلميذه", takes=STUDENT),
    **_verbs("أجاز أجازت", "ل"),
}
_OF_A_WOMAN = {
    **_verbs("سمعت", "من على عن", TEACHER),
    **_verbs("روت تروي حدثت أخذت تفردت", "عن"),
    **_verbs("قرأت حضرت أحضرت أسمعت", "على من"),
}
_TOLD_US = with_conjunctions("حدثنا حدثني أخبرنا أخبرني أنبأنا أنبأني نا ثنا أنا")
_I_LEARNED = with_conjunctions("سمعت سمعنا كتبت كتبنا قرأت قرأنا أخذت أخذنا رويت")
_SAID = with_conjunctions("قال ذكره ذكرها")
_CLOSES = with_conjunctions(
    """قال قالت قالا قالوا قلت يقول كان كانت مات ماتت توفي توفيت ولد مولده وفاته ذكره ذكر صنف ولي تولى ناب دفن
    أنشد أنشدنا أنشدني وثقه ضعفه أثنى قتل أنه أن شعره كلامه تصانيفه بروايته بسماعه"""
)
_NEGATES = with_conjunctions("لم لا ما الذي")
_KIN = with_conjunctions(
    """أبيه أباه أبوه والده والدته أمه جده جدته جديه عمه عميه عماه عمته خاله خالته خاليه أخيه أخاه أخوه
    أخويه أخواه أخته ابنه ابنته ابناه ابنيه أبناؤه بنوه ولده ولداه أولاده حفيده حفيداه سبطه صهره ختنه زوجته
    زوجه مولاه قريبه نسيبه أبيها أباها والدها جدها عمها أخيها ابنها زوجها جدي والدي أبي عمي أخي خالي ابن بنت
    عم جد خال أم لأمه لأبيه شيخه شيخنا شيوخنا تلميذه صاحبه رفيقه صاحبنا رفيقنا الحافظان الحافظين الشيخان
    الشيخين الإمامان الإمامين القاضيان القاضيين الأخوين الحفاظ الأئمة المشايخ الشيوخ قاضي القضاة شيخ
    الإسلام"""
)
_OTHER_SUBJECTS = normal_forms("أبوه والده أخوه جده ابنه ولده عمه")
_SUCH_AS = with_conjunctions("منهم منهن مثل آخرهم أجلهم أشهرهم خاتمتهم")
_OF_NO_WEIGHT = with_conjunctions(
    """أيضا كثيرا الكثير الحديث القرآن القراءة القراءات الفقه عرضا سماعا حضورا قديما هو بها فيها هناك لنا لي
    جماعة غيره غيرهما غيرهم خلق طائفة بالإجازة إجازة بالسبع بالروايات وفاة موتا دروس مجلس مجالس مجلسه كل
    من"""
)
_NEVER_TEACHERS = normal_forms("النبي المصطفى رسول الله جبريل")


class Teaching(NamedTuple):
    teachers: tuple[Relation, ...]
    students: tuple[Relation, ...]
    places: tuple[Relation, ...]  # where he studied


@dataclass
class _Cue:
    """A verb whose list of names is being read."""

    verb: _Verb
    verb_text: str
    text: str
    role: str | None  # None until a preposition shows it
    expects_name: bool  # the next name is in the list, even without a conjunction
    is_listing: bool = False  # a name with a conjunction is in the list
    has_names: bool = False
    idle: int = 0  # words since the last one that mattered


def read_teaching(words: Sequence[Word], subject: Subject) -> Teaching:
    reader = _Reader(words, subject)
    at = subject.end
    while at < len(words):
        at = reader.step(at)
    found = reader.found
    return Teaching(tuple(found[TEACHER].values()), tuple(found[STUDENT].values()), tuple(reader.places))


class _Reader:
    def __init__(self, words: Sequence[Word], subject: Subject) -> None:
        self.words, self.forms, self.subject = words, forms_of(words), subject
        self.verbs = _VERBS | _OF_A_WOMAN if subject.is_woman else _VERBS
        self.him = "ها" if subject.is_woman else "ه"
        self.found: dict[str, dict[object, Relation]] = {TEACHER: {}, STUDENT: {}}
        self.places: list[Relation] = []
        self.cue: _Cue | None = None
        self.speaker: int | None = None  # the position of the name after the last قال or ذكره
        self.chain_end = 0  # until here, the words may belong to a quoted chain of transmission

    def step(self, at: int) -> int:
        """Reads a word or a whole name, and returns the next one's position."""
        word = self.words[at]
        if word.person or word.place:
            end = at + 1
            while end < len(self.words) and self.words[end][4:] == word[4:]:
                end += 1
            if self.cue and word.person:
                self._person(self.cue, at, end)
            elif self.cue:
                self._place(self.cue, word)
            return end
        if not self._opens_cue(at) and self.cue:
            self._other_word(self.cue, at)
        return at + 1

    def _opens_cue(self, at: int) -> bool:
        form, following, text = self.forms[at], self.forms[at + 1], self.words[at].text
        if form in _SAID or form == "قلت":
            self.speaker = self._name_after(at) if form in _SAID else None
        if form in _I_LEARNED and form not in self.verbs:
            self.cue = None
            if following in (f"من{self.him}", f"عن{self.him}", f"علي{self.him}"):
                self._add_speaker(at, _SPEECH)
        elif form in _TOLD_US:
            is_of_him = f"عن{self.him}" in self.forms[at + 1 : at + 3]
            self.cue = _Cue(_VERBS["حدث"], text, text, None, False) if is_of_him else None
            self.chain_end = 0 if is_of_him else at + 40
        elif form in self.verbs and not self._is_part_of_a_list(at):
            verb = self.verbs[form]
            self.cue = _Cue(verb, text, text, verb.takes, bool(verb.takes)) if self._is_his(at) else None
        elif role := self._role_of_noun(at):
            self.cue = _Cue(_Verb(normal_forms("عن")), text, text, role, True)
        else:
            return False
        return True

    def _is_part_of_a_list(self, at: int) -> bool:
        """As شيخه is in روى عنه شيخه فلان, and الإجازة in روى عنه بالإجازة."""
        cue = self.cue
        if cue is None:
            return False
        is_noun = bare(self.forms[at]) in ("اجازه", "الاجازه", "سماع", "روايه", "الروايه")
        return (self.forms[at] in _KIN and cue.role is not None) or (is_noun and cue.expects_name)

    def _is_his(self, at: int) -> bool:
        """Whether the verb is neither denied nor said of someone else."""
        before = self.forms[at - 1]
        if before in _NEGATES or (before == "انه" and at < self.chain_end):
            return False
        if bare(self.forms[at]) in ("سمعه", "اسمعه", "اسمعها", "احضر"):  # his father had him hear
            return True
        for earlier in range(at - 1, max(at - 12, self.subject.end), -1):
            form = self.forms[earlier]
            if form in (STOP, BREAK):
                break
            if form in _OTHER_SUBJECTS and bare(self.forms[earlier - 1]) in ("كان", "اما"):
                return False
        return self.forms[at + 1] not in ("ابوه", "اخوه")

    def _role_of_noun(self, at: int) -> str | None:
        """For cues without a verb: وعنه, من أصحاب, and صاحب or عن straight after the subject's name."""
        form, before = self.forms[at], self.forms[at - 1]
        if form == f"وعن{self.him}":
            return STUDENT
        if form not in ("عن", "اصحاب", "اصحابه", "تلاميذ", "تلامذه", "تلميذ", "صاحب", "وصاحب", "وتلميذ"):
            return None
        is_at_opening = at - self.subject.end < 6 and not any(
            word.person for word in self.words[self.subject.end : at]
        )
        if form == "اصحابه":
            return STUDENT if before == "ومن" else None
        if form in ("اصحاب", "تلاميذ", "تلامذه"):
            near = self.forms[max(at - 3, 0) : at]
            is_said_of_him = is_at_opening or not self.cue or self.cue.idle > 6
            return (
                TEACHER
                if is_said_of_him and not {"من", "احد"}.isdisjoint(near) and "جماعه" not in near
                else None
            )
        return TEACHER if is_at_opening and not self.cue else None

    def _other_word(self, cue: _Cue, at: int) -> None:
        form = self.forms[at]
        if form in (COMMA, COLON, BREAK):
            return
        if form == STOP:
            cue.idle += _REACH - 4 if cue.has_names else 3
        elif form in _CLOSES:
            self._close(cue, at)
        elif self._reads_preposition(cue, at):
            cue.idle = 0
        elif form in _SUCH_AS and (cue.role or cue.verb.takes):
            cue.expects_name, cue.idle = True, 0
        elif form in _KIN or form in TITLES or form in EPITHETS or bare(form) in TITLES:
            cue.expects_name |= cue.is_listing and form.startswith("و") and not form.startswith("وال" + "د")
            cue.expects_name |= cue.is_listing and form.startswith("ووالد")
            if cue.expects_name and cue.role:
                cue.is_listing = True  # روى عن أبيه، ومالك
        elif form == "مع":
            cue.expects_name = cue.is_listing = False
        elif form not in _OF_NO_WEIGHT:
            cue.idle += 1
            is_new_clause = form.startswith(("و", "ف")) and not has_article(form[1:]) and form != "في"
            cue.is_listing &= not is_new_clause or form.startswith(("وغير", "وب"))
            cue.expects_name &= (
                cue.role == STUDENT
                and not cue.has_names
                and not is_new_clause
                and cue.idle < 5
                and (has_article(form) or form.startswith("بال") or form == "اهل")
            )
        if cue.idle > _REACH:
            self.cue = None

    def _close(self, cue: _Cue, at: int) -> None:
        if cue.role == STUDENT and not cue.has_names and cue.verb_text.startswith("و"):
            self._add_speaker(at, 14, cue.text)  # ذكره فلان وروى عنه
        self.cue = None

    def _reads_preposition(self, cue: _Cue, at: int) -> bool:
        word = self.words[at]
        form = word.form.removeprefix("و")
        stem = form.removesuffix(self.him)
        prepositions = cue.verb.prepositions
        if stem != form and stem in prepositions and not cue.has_names:
            role = TEACHER if stem == "ل" else STUDENT
        elif form in prepositions and (cue.role != STUDENT or (not cue.has_names and word.form != form)):
            if form == "عن" == word.form and cue.has_names and self._follows_name(at):  # a chain
                self.cue = None
                return True
            if form == "مع" and cue.has_names:
                return False
            role = TEACHER
        elif form == "من" and cue.role and (word.form != form or cue.expects_name):  # ومن أهل مصر فلان
            cue.expects_name = True
            return True
        else:
            return False
        cue.role, cue.text, cue.expects_name = role, f"{cue.verb_text} {word.text.removeprefix('و')}", True
        return True

    def _follows_name(self, at: int) -> bool:
        before = at - 2 if self.forms[at - 1] == COMMA else at - 1
        return self.words[before].person is not None or self.forms[before] in _KIN

    def _place(self, cue: _Cue, word: Word) -> None:
        if word.place and bare(word.form).startswith("ب") and cue.role != STUDENT and cue.idle < 5:
            if "حدث" not in cue.verb_text and "درس" not in cue.verb_text:
                self.places.append(Relation(word.place, cue.verb_text))
            cue.idle = 0
            cue.expects_name |= cue.verb.takes == TEACHER and (word.form[0] == "و" or not cue.has_names)

    def _person(self, cue: _Cue, at: int, end: int) -> None:
        word, prepositions = self.words[at], cue.verb.prepositions
        form = word.form
        if not cue.has_names and cue.role is None:
            if form[0] == "ب" and "ب" in prepositions:  # تفقه بمالك
                cue.role, cue.expects_name = TEACHER, True
            elif form[0] == "ل" and "ل" in prepositions:
                cue.role, cue.expects_name = STUDENT, True
            elif self.forms[end] in (f"عن{self.him}", f"علي{self.him}", f"من{self.him}") and not cue.idle:
                cue.role, cue.expects_name = STUDENT, True  # روى مالك عنه
            elif not cue.idle and word.person and not self.subject.is_named_by(word.person):
                self.cue = cue if self.forms[at - 1] in _KIN else None  # روى مالك عن نافع
                return
        is_example = form.startswith("ك") and (form[1:3] in ("ال", "اب") or self.forms[at - 1] == "جماعه")
        is_conjoined = cue.is_listing and form.startswith("و")
        if cue.role is None or not (cue.expects_name or is_conjoined or is_example):
            cue.idle += 1
            return
        is_quoted = self.forms[end] in ("يقول", "انه") or (
            self.forms[end] == COMMA and self.forms[end + 1] == "يقول"
        )
        is_nominative = (
            form == "ابو" and cue.role == TEACHER and cue.text == cue.verb_text and "سمع" in cue.text
        )
        if is_quoted or is_nominative:
            self.cue = None
            return
        self._add(cue.role, word, cue.text)
        cue.expects_name, cue.is_listing, cue.has_names, cue.idle = False, True, True, 0

    def _name_after(self, at: int) -> int | None:
        following = range(at + 1, min(at + 4, len(self.words)))
        for position in following:
            if self.words[position].person:
                return position
            if self.forms[position] not in TITLES:
                return None
        return self.speaker

    def _add_speaker(self, at: int, reach: int, cue: str = "") -> None:
        if self.speaker is not None and at - self.speaker < reach:
            cue = cue or f"{self.words[at].text} {self.words[at + 1].text}"
            self._add(STUDENT, self.words[self.speaker], cue)

    def _add(self, role: str, word: Word, cue: str) -> None:
        mention = word.person
        if mention is None or mention in self.subject.mentions or bare(word.form) in _NEVER_TEACHERS:
            return
        key = name_parts(normalise(mention.text).removeprefix("و"))
        self.found[role].setdefault(key, Relation(mention, cue))
