"""The book's author as the subject's student, where he says سمعت منه in his own voice."""

from collections.abc import Sequence

from dem.books.biographies.biography import Relation
from dem.books.biographies.subject import Subject
from dem.books.biographies.teaching_words import DENIES, NAMES_A_SPEAKER
from dem.books.biographies.words import Word, forms_of, quoted, with_conjunctions

AUTHOR = "the author"  # as his name

# Each verb, with the preposition that takes the subject's pronoun.
_LEARNED = {
    **dict.fromkeys(with_conjunctions("سمعت سمعنا"), ("من", "علي")),
    **dict.fromkeys(with_conjunctions("كتبت كتبنا أخذت أخذنا رويت علقت"), ("عن",)),
    **dict.fromkeys(with_conjunctions("قرأت قرأنا تفقهت"), ("علي",)),
}
_LICENSED = with_conjunctions("أجاز أجازت")
_WROTE = with_conjunctions("كتب كتبت")
_OPENS_A_QUOTATION = NAMES_A_SPEAKER | with_conjunctions("قالت قالا قالوا يقول ذكر حكى بخط خط")


def author_as_student(words: Sequence[Word], subject: Subject) -> list[Relation]:
    """Nothing shows where a quotation ends, so after one the first person is only his again from قلت."""
    forms, is_quoted = forms_of(words), False
    for at in range(subject.end, len(words)):
        if forms[at] in _OPENS_A_QUOTATION or forms[at] == "قلت":
            is_quoted = forms[at] != "قلت"
        elif not is_quoted and (length := _length_of_cue(forms, at, "ها" if subject.is_woman else "ه")):
            word = words[at]
            mention = word.passage.entity(word.start, word.start + len(word.text), "PERS")
            cue = quoted(words[at : at + length])
            return [Relation(mention=mention._replace(text=AUTHOR), cue=cue, name=AUTHOR)]
    return []


def _length_of_cue(forms: Sequence[str], at: int, him: str) -> int:
    form, following = forms[at], forms[at + 1]
    if forms[at - 1] in DENIES or forms[at - 1] in ("من", "ممن"):  # بعض من كتبت عنه is someone else
        return 0
    if form in _WROTE and following in ("الي", "الينا", "لي") and forms[at + 2].endswith("اجازه"):
        return 3
    has_learned = form in _LEARNED and following in (preposition + him for preposition in _LEARNED[form])
    return 2 if has_learned or (form in _LICENSED and following in ("لي", "لنا")) else 0
