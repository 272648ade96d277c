"""The list of names after a cue such as سمع من, read word by word until it has ended."""

from collections.abc import Sequence
from typing import NamedTuple

from dem.books.biographies import teaching_words as known
from dem.books.biographies.biography import Relation
from dem.books.biographies.subject import Subject
from dem.books.biographies.teaching_words import STUDENT, TEACHER, Verb
from dem.books.biographies.words import BREAK, COLON, COMMA, STOP, Word, bare
from dem.corpora.arabic.name_parts import without_clitic
from dem.corpora.arabic.name_units import has_article
from dem.corpora.passages import Entity

_REACH = 14  # words without a name, after which a list has ended
_NEAR = 5  # words


class Listed(NamedTuple):
    role: str
    mention: Entity
    cue: str


def end_of_mention(words: Sequence[Word], at: int) -> int:
    first, end = words[at], at + 1
    while end < len(words) and words[end].person is first.person and words[end].place is first.place:
        end += 1
    return end


class NameList:
    """Its verb is the word at `start`."""

    def __init__(
        self, words: Sequence[Word], forms: Sequence[str], subject: Subject, start: int, verb: Verb
    ) -> None:
        self.words, self.forms, self.subject, self.start, self.verb = words, forms, subject, start, verb
        self.names: list[Listed] = []
        self.places: list[Relation] = []
        self.role: str | None = None  # until a preposition shows it
        self.cue = words[start].text
        self.pronoun: int | None = None  # the position of عنه or its like
        self.interrupted: str | None = None  # the cue of a list of teachers that may go on after this one
        self.idle = 0  # words since the last one that mattered
        self._expects_name = False  # the next name is in the list, even without a conjunction
        self._is_listing = False  # a name with a conjunction is in the list

    def expect(self, role: str, cue: str) -> None:
        self.role, self.cue, self._expects_name, self.idle = role, cue, True, 0

    def read(self, at: int, end: int) -> bool:
        """Takes a word or a whole name, and says whether the list goes on."""
        word = self.words[at]
        if word.person:
            return self._read_person(word.person, at, end)
        if word.place:
            self._read_place(word.place, word.form)
            return True
        return self._read_word(at) and self.idle <= _REACH

    def _read_word(self, at: int) -> bool:
        form = self.forms[at]
        if form == STOP:  # editors also put one inside a list
            self.idle += _REACH - 4 if self.names else 3
            self._expects_name = False
        elif form == COLON:
            self._expects_name |= self.role is not None and not self.names and self.idle < _NEAR
        elif form in known.ENDS_A_LIST or self._is_in_a_chain(at):
            return False
        elif form in (COMMA, BREAK) or self._reads_preposition(at):
            pass
        elif form in known.SUCH_AS and self.role:
            self.expect(self.role, self.cue)
        elif form in known.LISTED_NOUNS:
            is_conjoined = form.startswith("و") and form[1:] in known.LISTED_NOUNS
            self._expects_name |= self._is_listing and is_conjoined
            self._is_listing |= self._expects_name and self.role is not None  # روى عن أبيه، ومالك
        elif form in known.LESSONS and self.role is None and not self.idle:  # حضر دروس فلان
            self.expect(TEACHER, f"{self.cue} {self.words[at].text}")
        elif form == "مع":
            self._expects_name = self._is_listing = False
        elif form not in known.FILLERS:
            self._read_other_word(form)
        return True

    def _read_other_word(self, form: str) -> None:
        """A noun without the article governs the next name, as in كتاب سيبويه and أصحاب مالك."""
        is_new_clause = form.startswith(("و", "ف")) and not has_article(form[1:]) and form != "في"
        is_definite = has_article(form) or form.startswith("بال") or form in ("اهل", "كبار")
        was_expected = self._expects_name and not self.names and self.idle < _NEAR
        self.idle += 1
        if is_new_clause and not form.startswith(("وغير", "وب")):
            self._is_listing = False
        elif was_expected and self.idle == 1 and self._has_preposition() and form not in known.PUPILS:
            self._is_listing = True  # it may be a name that the tagger missed
        self._expects_name = was_expected and is_definite

    def _has_preposition(self) -> bool:
        return self.cue != self.words[self.start].text

    def _is_in_a_chain(self, at: int) -> bool:
        """As the second عن is in روى عن مالك عن نافع."""
        before = at - 2 if self.forms[at - 1] == COMMA else at - 1
        follows_name = self.words[before].person is not None or self.forms[before] in known.LISTED_NOUNS
        return self.forms[at] == "عن" and bool(self.names) and follows_name

    def _reads_preposition(self, at: int) -> bool:
        word, prepositions = self.words[at], self.verb.prepositions
        form = word.form.removeprefix("و")
        is_conjoined = form != word.form
        stem = form.removesuffix("ها" if self.subject.is_woman else "ه")
        if stem != form and stem in prepositions and not self.names:
            role, self.pronoun = TEACHER if self.verb.teaches else STUDENT, at
        elif form in prepositions and (self.role != STUDENT or (is_conjoined and not self.names)):
            if (form == "مع" and self.names) or (form in ("مع", "عند", "الي") and self.idle > 2):
                return False
            role = TEACHER
        elif form == "من" and self.role and (is_conjoined or self._expects_name):  # ومن أهل مصر فلان
            self._expects_name, self.idle = True, 0
            return True
        else:
            return False
        self.expect(role, f"{self.words[self.start].text} {word.text.removeprefix('و')}")
        return True

    def _read_place(self, place: Entity, form: str) -> None:
        if bare(form).startswith("ب") and self.role != STUDENT and self.idle < _NEAR:
            if self.verb.is_study:
                self.places.append(Relation(place, self.words[self.start].text))
            self.idle = 0
            self._expects_name |= self.verb.takes == TEACHER and (form[0] == "و" or not self.names)

    def _read_person(self, mention: Entity, at: int, end: int) -> bool:
        word, following = self.words[at], self.forms[end]
        name = without_clitic(word.text)
        clitics = word.text[: len(word.text) - len(name)] or word.text[0] * word.text.startswith(
            ("و", "ب", "لل")
        )
        is_a_crowd = end == at + 1 and following in known.MANY  # بشر كثير
        is_a_reading = self.role and clitics.endswith("ل") and "ل" not in self.verb.prepositions  # قرأ لنافع
        if is_a_crowd or is_a_reading:
            return True
        if not self.names and self.subject.is_named_by(mention):
            if self.role == TEACHER and self.forms[at - 1] in self.verb.prepositions:  # روى عن فلان ابنه
                self.expect(STUDENT, self.cue)
            return True
        if self.role is None and not self._finds_role(clitics, at, end):
            self.idle += 1
            return self.idle > 1 or self.forms[at - 1] in known.LISTED_NOUNS  # روى مالك عن نافع
        if (
            self.interrupted
            and self.role == STUDENT
            and not self.names
            and clitics == "و"
            and word.form != "وابو"
        ):
            self.expect(TEACHER, self.interrupted)  # لقي فلانا وأخذ عنه، وأبا بكر
        is_example = "ك" in clitics or (word.form.startswith("ك") and self.forms[at - 1] == "جماعه")
        is_conjoined = self._is_listing and clitics.startswith("و")
        is_object = self.role == TEACHER and not self._has_preposition() and bool(self.verb.prepositions)
        is_book = is_object and not self.names and following in ("علي", "من") and self._is_name(end + 1)
        if not self.role or not (self._expects_name or is_conjoined or is_example) or is_book:
            self.idle += 1
            return True
        if self._is_quoted(end) or (
            is_object and word.form == "ابو" and at == self.start + 1
        ):  # he is who heard
            return False
        self.names.append(Listed(self.role, mention, self.cue))
        self._expects_name, self._is_listing, self.idle = False, True, 0
        return True

    def _finds_role(self, clitics: str, at: int, end: int) -> bool:
        """Where the preposition is joined to the name, or follows it."""
        prepositions, him = self.verb.prepositions, "ها" if self.subject.is_woman else "ه"
        if clitics[-1:] in prepositions:  # تفقه بمالك
            self.expect(STUDENT if self.verb.teaches else TEACHER, f"{self.cue} {clitics[-1]}ـ")
        elif self.forms[end].removesuffix(him) in prepositions - {self.forms[end]} and not self.idle:
            self.expect(STUDENT, f"{self.cue} {self.words[end].text}")  # روى مالك عنه
        return self.role is not None

    def _is_name(self, at: int) -> bool:
        return at < len(self.words) and (
            self.words[at].person is not None or self.forms[at] in known.LISTED_NOUNS
        )

    def _is_quoted(self, end: int) -> bool:
        """Whether the name only opens a saying, as in سمع فلانا يقول and روي عن فلان أنه قال."""
        at = end + (self.forms[end] == COMMA)
        says = self.forms[at] == "قال" and self.forms[at + 1] == COLON and self.role == TEACHER
        return not self.names and (says or self.forms[at] in ("يقول", "انه"))
