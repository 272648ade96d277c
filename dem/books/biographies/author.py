"""The book's author as the subject's student or teacher, by his own سمعت منه or سمع مني."""

from collections.abc import Sequence

from dem.books.biographies.biography import Relation
from dem.books.biographies.subject import Subject
from dem.books.biographies.teaching_words import DENIES, NAMES_A_SPEAKER, STUDENT, TEACHER
from dem.books.biographies.words import Word, forms_of, quoted, with_conjunctions

AUTHOR = "the author"  # as his name

# Each verb, with the preposition that takes the subject's pronoun.
_LEARNED = {
    **dict.fromkeys(with_conjunctions("سمعت سمعنا"), ("من", "علي")),
    **dict.fromkeys(with_conjunctions("كتبت كتبنا أخذت أخذنا علقت"), ("عن",)),
    **dict.fromkeys(with_conjunctions("قرأت قرأنا تفقهت"), ("علي",)),
}
_LICENSED = with_conjunctions("أجاز أجازت")
_WROTE = with_conjunctions("كتب كتبت")
_TAUGHT = with_conjunctions("سمع كتب أخذ روى")
_NOT_OF_HIM = DENIES | {"من", "ممن"}  # بعض من كتبت عنه is someone else
_OPENS_A_QUOTATION = NAMES_A_SPEAKER | with_conjunctions("قالت قالا قالوا يقول ذكر حكى بخط خط")


def author_by_role(words: Sequence[Word], subject: Subject) -> dict[str, list[Relation]]:
    """Nothing shows where a quotation ends, so after one the first person is only his again from قلت."""
    forms, is_quoted = forms_of(words), False
    him = "ها" if subject.is_woman else "ه"
    found: dict[str, list[Relation]] = {TEACHER: [], STUDENT: []}
    for at in range(subject.end, len(words)):
        if forms[at] in _OPENS_A_QUOTATION or forms[at] == "قلت":
            is_quoted = forms[at] != "قلت"
        elif is_quoted or forms[at - 1] in _NOT_OF_HIM:
            continue
        elif length := _length_of_learning(forms, at, him):
            found[STUDENT].append(_author(words[at : at + length]))
        elif forms[at] in _TAUGHT and forms[at + 1] in ("مني", "عني"):
            found[TEACHER].append(_author(words[at : at + 2]))
    return {role: relations[:1] for role, relations in found.items()}


def _author(cue: Sequence[Word]) -> Relation:
    mention = cue[0].passage.entity(cue[0].start, cue[0].start + len(cue[0].text), "PERS")
    return Relation(mention=mention._replace(text=AUTHOR), cue=quoted(cue), name=AUTHOR)


def _length_of_learning(forms: Sequence[str], at: int, him: str) -> int:
    form, following = forms[at], forms[at + 1]
    if form in _WROTE and following in ("الي", "الينا", "لي") and forms[at + 2].endswith("اجازه"):
        return 3
    has_learned = form in _LEARNED and following in (preposition + him for preposition in _LEARNED[form])
    return 2 if has_learned or (form in _LICENSED and following in ("لي", "لنا")) else 0
