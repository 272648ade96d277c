"""The subject's teachers and students: a cue such as سمع من or روى عنه, and the list of names after it."""

from collections.abc import Sequence
from typing import NamedTuple

from dem.books.biographies import teaching_words as known
from dem.books.biographies.biography import Relation
from dem.books.biographies.name_lists import Listed, NameList, end_of_mention
from dem.books.biographies.subject import Subject
from dem.books.biographies.teaching_words import STUDENT, TEACHER, Verb
from dem.books.biographies.words import BREAK, COMMA, STOP, Word, bare, forms_of, quoted
from dem.corpora.arabic.headings import word_key
from dem.corpora.arabic.name_parts import without_clitic
from dem.corpora.arabic.name_units import TITLES
from dem.corpora.arabic.spelling import undiacritised

_SPEECH = 45  # words after "X said", within which "I heard him" is X's
_CHAIN = 40  # words after "X told us" that may belong to a quoted chain of transmission
_CLAUSE = 14  # words
_MAY_BE_A_CUE = frozenset(
    [*known.VERBS_OF_A_WOMAN, *known.FEMININE_NOUNS, *known.TOLD_US, *known.I_LEARNED, *known.NAMES_A_SPEAKER]
) | {*known.PUPILS, *known.PUPIL, *known.MASTER, "قلت", "عن", "وعنه", "وعنها", "اصحابه", STOP, BREAK}


class Teaching(NamedTuple):
    teachers: tuple[Relation, ...]
    students: tuple[Relation, ...]
    places: tuple[Relation, ...]  # where he studied


def read_teaching(words: Sequence[Word], subject: Subject) -> Teaching:
    reader = _Reader(words, subject)
    at = subject.end
    while at < len(words):
        at = reader.step(at)
    reader.close_list()
    return Teaching(
        teachers=_distinct(reader.found, TEACHER, subject),
        students=_distinct(reader.found, STUDENT, subject),
        places=tuple(reader.places),
    )


class _Reader:
    """It finds the cues that are about the subject, and hands the words after each to its list."""

    def __init__(self, words: Sequence[Word], subject: Subject) -> None:
        self.words, self.forms, self.subject = words, forms_of(words), subject
        self.verbs = known.VERBS_OF_A_WOMAN if subject.is_woman else known.VERBS
        self.him = "ها" if subject.is_woman else "ه"
        self.found: list[Listed] = []
        self.places: list[Relation] = []
        self.list: NameList | None = None
        self.speaker: int | None = None  # the position of the name after the last قال or ذكره
        self.chain_end = 0

    def step(self, at: int) -> int:
        """Reads a word or a whole name, and returns the next one's position."""
        word = self.words[at]
        is_name = word.person or word.place
        is_cue = not is_name and word.form in _MAY_BE_A_CUE and self._opens_list(at)
        end = end_of_mention(self.words, at) if is_name else at + 1
        if self.list and not is_cue and not self.list.read(at, end):
            self.close_list()
        return end

    def close_list(self) -> None:
        if self.list:
            self.found += self.list.names or self._named_before(self.list)
            self.places += self.list.places
        self.list = None

    def _open(self, at: int, verb: Verb, role: str | None = None, cue: str = "") -> None:
        before = self.list
        self.close_list()
        self.list = NameList(self.words, self.forms, self.subject, at, verb)
        if role := role or verb.takes:
            self.list.expect(role, cue or self.words[at].text)
        if before and before.role == TEACHER and before.names and before.idle < 3:
            self.list.interrupted = before.cue

    def _opens_list(self, at: int) -> bool:
        """Whether the word is a cue. One that is about someone else only closes the last list."""
        form, following, before = self.forms[at], self.forms[at + 1], self.forms[at - 1]
        is_feminine = self.words[at].text.endswith("ة")
        verb = (known.FEMININE_NOUNS if is_feminine else self.verbs).get(form)
        if form in (STOP, BREAK):
            self.chain_end = 0
        elif form in known.NAMES_A_SPEAKER or form == "قلت":
            self.close_list()
            self.speaker = None if form == "قلت" else self._name_after(at) or self.speaker
        elif verb and not self._goes_on_with_list(at):
            if not self._is_his(at):
                self.close_list()
            elif before in (f"و{word}{self.him}" for word in ("ب", "عن", "علي", "من")):  # وبه تفقه سحنون
                self._open(at, verb, STUDENT, quoted(self.words[at - 1 : at + 1]))
            else:
                self._open(at, verb)
            return True
        elif form in known.I_LEARNED:
            self.close_list()
            if following in (f"{word}{self.him}" for word in ("من", "عن", "علي")):
                self.found += self._speaker(at, _SPEECH, quoted(self.words[at : at + 2]))
        elif form in known.TOLD_US:
            self.close_list()
            if {f"عن{self.him}", "عن"} & {following, self.forms[at + 2]} and not self.words[at + 1].person:
                self._open(at, known.RELATES)  # حدثنا عنه فلان
                return True
            self.chain_end = at + _CHAIN
        elif role := self._role_of_noun(at):
            self._open(at, known.RELATES, role)
            return True
        return False

    def _goes_on_with_list(self, at: int) -> bool:
        """As شيخه does in روى عنه شيخه فلان, and بالإجازة in روى عنه بالإجازة."""
        form = self.forms[at]
        if self.list is None or bare(self.forms[at - 1]) in ("له", "لها"):
            return False
        is_filler = form in known.FILLERS and form == bare(form)
        return is_filler or (form in known.LISTED_NOUNS and self.list.role is not None)

    def _is_his(self, at: int) -> bool:
        """Whether the verb is neither denied, nor in a chain of transmission, nor said of someone else."""
        forms = self.forms
        is_in_chain = at < self.chain_end and (forms[at - 1] in ("انه", "ان") or self.words[at - 1].person)
        is_denied = forms[at - 1] in known.DENIES and bare(forms[at - 2]) != "هو"  # unlike وهو الذي روى
        if is_denied or (is_in_chain and forms[at] == bare(forms[at])):
            return False
        if bare(forms[at]) in ("سمعه", "اسمعه", "اسمعها", "احضر"):  # his father had him hear
            return True
        for earlier in range(at - 1, max(at - _CLAUSE, self.subject.end), -1):
            if forms[earlier] in (STOP, BREAK, "قلت", "قال", "وقال"):
                break
            person = self.words[earlier].person
            is_another = forms[earlier] in known.RELATIVES_AS_SUBJECTS or (
                person and not self.subject.is_named_by(person) and forms[at] == bare(forms[at])
            )
            if is_another and bare(forms[earlier - 1]) in ("كان", "اما"):
                return False
        return forms[at + 1] not in ("ابوه", "اخوه") and (forms[at - 2], forms[at - 1]) != ("وكتاب", "من")

    def _role_of_noun(self, at: int) -> str | None:
        """For cues without a verb, such as وعنه, من أصحاب and وهو شيخ."""
        form, before, subject_end = self.forms[at], self.forms[at - 1], self.subject.end
        if form == f"وعن{self.him}" or (form == "اصحابه" and before == "ومن"):
            return STUDENT
        is_at_opening = at - subject_end < 6 and not any(word.person for word in self.words[subject_end:at])
        is_predicate = before in ("وهو", "وكان", "كان") and not self.words[at - 2].person
        if form in known.PUPILS:
            near = set(self.forms[max(at - 3, 0) : at])
            is_said_of_him = is_at_opening or not self.list or self.list.idle > 6
            is_one_of = bool(near & {"من", "ومن", "احد"}) and not near & {"جماعه", "غيره", "وغيره"}
            return TEACHER if is_said_of_him and is_one_of and self._is_his(at) else None
        if form in known.MASTER:
            return STUDENT if is_predicate and self._name_after(at) == at + 1 else None
        if form in known.PUPIL and is_predicate:
            return TEACHER if "تلميذ" in form else None
        return TEACHER if (form in known.PUPIL or form == "عن") and is_at_opening and not self.list else None

    def _name_after(self, at: int) -> int | None:
        for position in range(at + 1, min(at + 5, len(self.words))):
            if self.words[position].person:
                return position
            if self.forms[position] not in TITLES and self.forms[position] not in ("لي", "لنا"):
                break
        return None

    def _named_before(self, empty: NameList) -> list[Listed]:
        """The student in ذكره فلان وروى عنه, and the teacher in قصد فلانا وأخذ عنه."""
        at, forms = empty.start, self.forms
        goes_on = forms[at] != bare(forms[at]) or forms[at - 1] == "انه"
        if (
            empty.role != STUDENT
            or not empty.pronoun
            or not goes_on
            or forms[empty.pronoun + 1] in known.UNNAMED
        ):
            return []
        end = at - 1 if forms[at - 1] == COMMA else at
        last = self.words[end - 1].person
        if self.speaker is not None and (not last or last is self.words[self.speaker].person):
            return self._speaker(at, _CLAUSE, empty.cue)
        is_listed = any(one.mention is last for one in self.found)
        return [Listed(TEACHER, last, empty.cue)] if last and not is_listed else []

    def _speaker(self, at: int, reach: int, cue: str) -> list[Listed]:
        if self.speaker is None or at - end_of_mention(self.words, self.speaker) > reach:
            return []
        mention = self.words[self.speaker].person
        return [Listed(STUDENT, mention, cue)] if mention else []


def _distinct(found: Sequence[Listed], role: str, subject: Subject) -> tuple[Relation, ...]:
    """A later list may name someone again more briefly."""
    kept: list[tuple[str, Relation]] = []
    for _, mention, cue in (one for one in found if one.role == role):
        first, *rest = mention.text.split() or [""]
        keys = [word_key(word) for word in (without_clitic(undiacritised(first)), *rest)]
        name = f" {' '.join(keys)} "
        if mention in subject.mentions or keys[0] in known.NEVER_TEACHERS or name in (" ابو ", " بن "):
            continue
        if not any(name == old or (name in old and cue != one.cue) for old, one in kept):
            kept.append((name, Relation(mention, cue)))
    return tuple(relation for _, relation in kept)
