"""Whether a stretch of a book opens as a biography does."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import accumulate, islice
from typing import NamedTuple

from dem.books.biographies.subject import Subject, read_subject, subject_of_entry
from dem.books.biographies.words import BREAK, STOP, Piece, Word, forms_of, with_conjunctions, words_of
from dem.corpora.arabic.name_units import ISM, normal_forms, unit_at
from dem.corpora.passages import Passage, count_lines

_READ, _JUDGED = 120, 50  # words: how many of an opening are read, and by how many it is judged
_SHORT = 25  # words: the most in a cross-reference
_TITLE = 10  # words: more than a title has, of a chapter or a book

_CHAPTERS = with_conjunctions(
    """حرف باب الباب فصل الفصل كتاب الكتاب الطبقة طبقة الجزء القسم المجلد مقدمة المقدمة خطبة خاتمة الخاتمة
    فهرس سنة السنة ذكر الكنى النساء الأفراد الغرباء بسم تمهيد خلافة ولاية دولة الدولة أيام غزوة وقعة فتح
    مقتل وفاة المحرم صفر رجب شعبان رمضان شوال جمادى شهر حوادث الحوادث وزارة إمارة سلطنة خبر أخبار حديث قصة
    انظر ينظر راجع"""
)
_PLACES_AND_TRIBES = normal_forms(
    "دير دار دارة ديارات مدينة قرية جبل نهر وادي حصن قلعة بلاد جزيرة بنو بني آل"
)
_REFERS = with_conjunctions("يأتي سيأتي تأتي ستأتي تقدم تقدمت مضى مضت انظر ينظر سبق مر الكنى")
_SAYS_MORE = with_conjunctions("كان يقول")
_OF_A_LIFE = with_conjunctions(
    """ولد ولدت مولده توفي توفيت مات ماتت وفاته سمع سمعت روى روت يروي حدث قرأ أخذ تفقه صحب يكنى كنيته أهل
    شاعر صحبة ثقة صدوق عنه سكن نزيل صنف"""
)


class Entry(NamedTuple):
    pieces: list[Piece]
    words: list[Word]
    subject: Subject
    line: int
    start: int  # these two count characters through the book
    end: int


class Likeness(IntEnum):
    """How far an opening looks like a biography's."""

    NONE = 0
    POSSIBLE = 1  # a word that the tagger doesn't know, or no name that can be read
    NAME = 2


class Opening(NamedTuple):
    position: int  # in the book
    likeness: Likeness
    tells_a_life: bool = False
    is_all_name: bool = False  # its first paragraph or sentence opens with the name, and has little else


class BookText:
    """A book's passages, reached by offsets that count through all of them."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.starts = [0, *accumulate(len(passage.text) for passage in passages)]
        self._short: dict[tuple[int, int], tuple[list[Word], Subject]] = {}  # read whole as openings

    def reading(self, passages: Sequence[Passage]) -> "BookText":
        """Of the same book, with some of its words blank."""
        is_same = all(new is old for new, old in zip(passages, self.passages, strict=True))
        return self if is_same else BookText(passages)

    def pieces(self, start: int, end: int) -> Iterator[Piece]:
        for number in range(bisect_right(self.starts, start) - 1, len(self.passages)):
            passage, offset = self.passages[number], self.starts[number]
            if offset >= end:
                return
            yield Piece(passage, max(start - offset, 0), min(end - offset, len(passage.text)))

    def opening(self, start: int, end: int) -> Opening:
        words = list(islice(words_of(self.pieces(start, end)), _READ))
        subject = read_subject(words)
        if subject is None:
            forms = [word.form for word in words if word.form.isalpha()]
            is_a_title = len(forms) < _TITLE and not any(word.person for word in words)
            is_other = is_a_title or not forms or forms[0] in _CHAPTERS | _PLACES_AND_TRIBES
            return Opening(start, Likeness.NONE if is_other else Likeness.POSSIBLE)
        if len(words) < _READ:
            self._short[start, end] = words, subject
        words = words[: max(_JUDGED, subject.end + _SHORT)]
        tells_a_life = not _OF_A_LIFE.isdisjoint(word.form for word in words)
        likeness = _likeness(words, subject, tells_a_life)
        return Opening(start, likeness, tells_a_life, _is_all_name(words, subject))

    def entry(self, start: int, end: int) -> Entry:
        pieces = list(self.pieces(start, end))
        if (start, end) in self._short:
            words, subject = self._short.pop((start, end))
        else:
            words = list(words_of(pieces))
            subject = subject_of_entry(words)
        return Entry(pieces=pieces, words=words, subject=subject, line=_line(pieces[0]), start=start, end=end)


def _line(piece: Piece) -> int:
    """Of its first word."""
    passage, first, last = piece
    written = passage.text[first:last]
    first += len(written) - len(written.lstrip())
    return passage.line + (0 if passage.offset is None else count_lines(passage.text, 0, first))


def _likeness(words: Sequence[Word], subject: Subject, tells_a_life: bool) -> Likeness:
    first = next(word for word in words[subject.start :] if word.form.isalpha())
    parts, forms = subject.parts, [word.form for word in words if word.form.isalpha()]
    has_lineage = bool(parts.ism and parts.fathers) and " " not in parts.ism
    is_laqab = any(laqab.startswith(f"{first.text} ") for laqab in parts.laqabs)  # فتح الدين
    if first.form in _PLACES_AND_TRIBES or (first.form in _CHAPTERS and not (has_lineage or is_laqab)):
        return Likeness.NONE
    refers = any(word.form in _REFERS for word in words[subject.end :]) and _SAYS_MORE.isdisjoint(forms)
    if len(forms) < _SHORT and refers and not tells_a_life:
        return Likeness.NONE
    if not (parts.ism or parts.fathers or parts.kunyas) and "النسبه" in forms:  # a dictionary of nisbas
        return Likeness.NONE
    if has_lineage or parts.kunyas or (subject.mentions and (first.person or not parts.ism or parts.fathers)):
        return Likeness.NAME
    is_a_title = len(forms) < _TITLE and not subject.mentions  # of a book, in a list
    return Likeness.NONE if (first.place or is_a_title) and not tells_a_life else Likeness.POSSIBLE


def _is_all_name(words: Sequence[Word], subject: Subject) -> bool:
    end = next((at for at, word in enumerate(words) if word.form in (BREAK, STOP) and at > subject.start), 0)
    parts, forms = subject.parts, forms_of(words)
    first = words[subject.start]
    is_any_word = (
        not first.person and unit_at(forms, subject.start).kind == ISM and forms[subject.start + 1] != "بن"
    )
    if is_any_word or sum(map(str.isalpha, forms[: subject.start])) > 1:  # وزارة فلان, or an obituary's date
        return False
    is_full = bool(parts.fathers) and bool(parts.ism or parts.kunyas)
    rest = [word.form for word in words[subject.end : end] if word.form.isalpha()]
    return not rest or (is_full and not rest[0].startswith(("و", "ي")))
