"""Where each entry of a dictionary begins and ends: at a mark, a heading or a numbered line."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import accumulate, islice
from typing import NamedTuple

import regex

from dem.books.biographies.numbering import Numbered, entry_numbers
from dem.books.biographies.subject import Subject, read_subject
from dem.books.biographies.words import BREAK, STOP, Piece, Word, forms_of, with_conjunctions, words_of
from dem.corpora.arabic.name_parts import name_parts
from dem.corpora.arabic.name_units import ISM, normal_forms, unit_at
from dem.corpora.passages import Passage, count_lines

_JUDGED = 50  # words, by which an opening is judged
_SHORT = 25  # words: the most in a cross-reference
_FEW = 0.3  # the share of openings that must look like a life, or the book is no dictionary
_FEWEST_UNMARKED = 10  # entries
_LONGEST_UNMARKED, _LONGEST_NUMBERED = 6000, 100_000  # characters an entry, on average

_MARK = regex.compile(r"\s*(?:###|(?:_ء_)?#(?:[=$][\d-]+[=$])?) *(\$+(?:[A-Z_]+\$)?|@)")
_MARKS_OF_LIVES = ("$", "$$", "$BIO_MAN$", "$BIO_WOM$")
_SPACE = r"[\p{Zs}\t\f\p{Cf}]*+"
_NUMBER = regex.compile(
    rf"""(?<=^|[\r\n])(?<space>{_SPACE})(?:(?:AUTO|CHECK){_SPACE})?(?:
        \[{_SPACE}(?<number>\d{{1,5}}){_SPACE}(?<style>\])
      | \({_SPACE}(?<number>\d{{1,5}}){_SPACE}(?<style>\))
      | (?<number>\d{{1,5}}){_SPACE}(?:(?<style>[-–—ـ])|(?<style>[.)/:])(?!\d)|(?<style>)(?=\p{{L}}))
    )""",
    regex.VERBOSE,
)
_CHAPTER_LINE = regex.compile(
    rf"""(?<=^|[\r\n]){_SPACE}[\[(]?(?:حرف|باب|الباب|فصل|الطبقة|و?من[ ]اسمه|ومن[ ]الغرباء|سنة|ذكر[ ]من)[ :]
    [^\r\n.]{{1,45}}(?=[\r\n]|$)""",
    regex.VERBOSE,
)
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
_OF_A_LIFE = with_conjunctions(
    """ولد ولدت مولده توفي توفيت مات ماتت وفاته سمع سمعت روى روت يروي حدث قرأ أخذ تفقه صحب يكنى كنيته أهل
    شاعر صحبة ثقة صدوق عنه سكن نزيل صنف"""
)


class Entry(NamedTuple):
    pieces: list[Piece]
    line: int
    start: int  # these two count characters through the book
    end: int


class _Likeness(IntEnum):
    """How far an opening looks like a biography's."""

    NONE = 0
    POSSIBLE = 1  # a word that the tagger doesn't know
    NAME = 2


class _Opening(NamedTuple):
    position: int  # in the book
    likeness: _Likeness
    tells_a_life: bool = False
    is_all_name: bool = False  # its first paragraph or sentence opens with the name, and has little else


class _Text:
    """A book's passages, reached by offsets that count through all of them."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.starts = [0, *accumulate(len(passage.text) for passage in passages)]

    def pieces(self, start: int, end: int) -> Iterator[Piece]:
        for number in range(bisect_right(self.starts, start) - 1, len(self.passages)):
            passage, offset = self.passages[number], self.starts[number]
            if offset >= end:
                return
            yield Piece(passage, max(start - offset, 0), min(end - offset, len(passage.text)))

    def opening(self, start: int, end: int) -> _Opening:
        words = list(islice(words_of(self.pieces(start, end)), _JUDGED))
        subject = read_subject(words)
        if subject is None:
            return _Opening(start, _Likeness.NONE)
        tells_a_life = not _OF_A_LIFE.isdisjoint(word.form for word in words)
        likeness = _likeness(words, subject, tells_a_life)
        return _Opening(start, likeness, tells_a_life, _is_all_name(words, subject))


def find_entries(book: Sequence[Passage]) -> list[Entry]:
    """Chapters, cross-references, events and places are left out."""
    text = _Text(book)
    headings = [
        number
        for number, passage in enumerate(book)
        if passage.section_number > (book[number - 1].section_number if number else 0)
        or passage.heading_level
    ]
    starts, ends = _under_headings(text, headings)
    numbered, numbered_ends = _numbered(text, {text.starts[number] for number in headings})
    if len(numbered) > 2 * len(starts):
        starts, ends = sorted({*starts, *numbered}), [*ends, *numbered_ends]
    if len(opened := _paragraphs_of_names(text, len(starts))) > 2 * len(starts):
        starts = sorted({*starts, *opened})
    edges = sorted({*starts, *ends, text.starts[-1]})
    return [_entry(text, start, edges[bisect_right(edges, start)]) for start in starts]


def _entry(text: _Text, start: int, end: int) -> Entry:
    pieces = list(text.pieces(start, end))
    passage, first, last = pieces[0]
    written = passage.text[first:last]
    first += len(written) - len(written.lstrip())
    lines_down = 0 if passage.offset is None else count_lines(passage.text, 0, first)
    return Entry(pieces=pieces, line=passage.line + lines_down, start=start, end=end)


def _under_headings(text: _Text, headings: Sequence[int]) -> tuple[list[int], list[int]]:
    """Where the entries begin, and where anything else does that ends one."""
    positions = [*(text.starts[number] for number in headings), text.starts[-1]]
    groups: dict[str, list[_Opening]] = defaultdict(list)
    for number, start, end in zip(headings, positions, positions[1:], strict=False):
        passage = text.passages[number]
        mark = _MARK.match(passage.text)
        if not mark:
            is_numbered = _NUMBER.match(passage.prose.lstrip())
            groups["numbered" if is_numbered else "plain"].append(text.opening(start, end))
        elif mark[1] in _MARKS_OF_LIVES:
            groups["marked"].append(text.opening(start, end))
    starts = {*_if_mostly_names(groups["marked"]), *_if_mostly_names(groups["numbered"])}
    plain = [one for one in groups["plain"] if one.is_all_name]
    named = [one for one in plain if one.likeness == _Likeness.NAME or (one.likeness and one.tells_a_life)]
    # In a chronicle, a few headings happen to be names.
    if len(named) >= _FEW * (len(groups["plain"]) + len(starts)):
        starts.update(one.position for one in named)
    ends, level = [], 0  # that of the entry that is open
    for number in headings:
        passage, position = text.passages[number], text.starts[number]
        if position in starts:
            level = passage.heading_level
        elif not 0 < level < passage.heading_level or _NUMBER.match(passage.prose.lstrip()):
            ends.append(position)  # a lesser heading, such as شيوخه, is part of the entry
            level = 0
    return sorted(starts), ends


def _if_mostly_names(openings: Sequence[_Opening]) -> list[int]:
    names = [one for one in openings if one.likeness == _Likeness.NAME]
    if 2 * len(names) >= len(openings):
        return [one.position for one in openings if one.likeness]
    is_mixed = len(names) >= _FEW / 3 * len(openings)  # as where events are marked like lives
    return [one.position for one in names if one.tells_a_life and is_mixed]


def _numbered(text: _Text, headings: set[int]) -> tuple[list[int], list[int]]:
    """As `_under_headings`, for the lines that open with a number."""
    lines = []
    for passage, offset in zip(text.passages, text.starts, strict=False):
        for found in _NUMBER.finditer(passage.prose):
            start = found.start() if passage.prose[: found.start()].strip() else 0
            if offset + start not in headings and "~~" not in passage.text[found.start() : found.end()]:
                style = "-" if found["style"] in tuple("–—ـ") else found["style"]
                lines.append((offset + start, int(found["number"]), style))
    ends = [*(position for position, _, _ in lines[1:]), text.starts[-1]]
    openings = {line[0]: text.opening(line[0], end) for line, end in zip(lines, ends, strict=False)}
    numbered = [
        Numbered(position, number, style, is_name=openings[position].likeness == _Likeness.NAME)
        for position, number, style in lines
    ]
    chosen = [openings[one.position] for one in entry_numbers(numbered)]
    is_mere_list = sum(one.tells_a_life for one in chosen) < _FEW * len(chosen)
    if is_mere_list or len(chosen) * _LONGEST_NUMBERED < text.starts[-1]:
        return [], []
    passages = zip(text.passages, text.starts, strict=False)
    chapters = [
        offset + line.start() for one, offset in passages for line in _CHAPTER_LINE.finditer(one.prose)
    ]
    return _if_mostly_names(chosen), [*chapters, *(one.position for one in chosen)]


def _paragraphs_of_names(text: _Text, marked: int) -> list[int]:
    """Where nothing marks the entries, each may still open a paragraph with a name and its lineage."""
    pairs = zip(text.passages, text.passages[1:], text.starts[1:], strict=False)
    starts = [start for before, passage, start in pairs if _opens_with_lineage(passage, before)]
    if len(starts) <= max(2 * marked, _FEWEST_UNMARKED, text.starts[-1] / _LONGEST_UNMARKED):
        return []
    openings = map(text.opening, starts, [*starts[1:], text.starts[-1]])
    named = [one for one in openings if one.likeness == _Likeness.NAME]
    return [one.position for one in named] if 2 * sum(one.tells_a_life for one in named) > len(starts) else []


def _opens_with_lineage(passage: Passage, before: Passage) -> bool:
    if not passage.entities or any(map(str.isalpha, passage.prose[: passage.entities[0].start])):
        return False
    name = passage.entities[0].text
    follows_sentence = before.heading_level or not before.prose.rstrip(" \r\n،,:")[-1:].isalpha()
    return bool(follows_sentence and name[0] != "و" and name_parts(name).ism and name_parts(name).fathers)


def _likeness(words: Sequence[Word], subject: Subject, tells_a_life: bool) -> _Likeness:
    first = next(word for word in words[subject.start :] if word.form.isalpha())
    parts, forms = subject.parts, [word.form for word in words if word.form.isalpha()]
    has_lineage = bool(parts.ism and parts.fathers) and " " not in parts.ism
    if first.form in _PLACES_AND_TRIBES or (first.form in _CHAPTERS and not has_lineage):
        return _Likeness.NONE
    if len(forms) < _SHORT and not tells_a_life and not _REFERS.isdisjoint(forms):
        return _Likeness.NONE
    if not (parts.ism or parts.fathers or parts.kunyas) and "النسبه" in forms:  # a dictionary of nisbas
        return _Likeness.NONE
    if has_lineage or parts.kunyas or (subject.mentions and (first.person or not parts.ism or parts.fathers)):
        return _Likeness.NAME
    return _Likeness.NONE if first.place and not tells_a_life else _Likeness.POSSIBLE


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
