"""The kunyas, laqabs and bynames that words such as يكنى and يعرف بـ announce after a name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dem.books.biographies.asides import NO_NAMES
from dem.books.biographies.words import BREAK, COLON, COMMA, Word, forms_of, with_conjunctions
from dem.corpora.arabic.name_parts import without_clitic
from dem.corpora.arabic.name_units import (
    BYNAME,
    CHILD,
    ISM,
    KUNYA,
    LAQAB,
    NISBA,
    RELATIVE,
    TITLE,
    has_article,
    unit_at,
)
from dem.corpora.arabic.spelling import normalise

_NEAR = 25  # words after the name, within which what is announced is still his

_CUES = {
    **dict.fromkeys(with_conjunctions("يكنى تكنى كنيته كنيتها المكنى كني"), KUNYA),
    **dict.fromkeys(with_conjunctions("يلقب تلقب لقبه لقبها الملقب الملقبة المنعوت ينعت"), LAQAB),
    **dict.fromkeys(with_conjunctions("يعرف تعرف عرف المعروف المعروفة الشهير الشهيرة المشهور يشهر"), BYNAME),
    **dict.fromkeys(with_conjunctions("المدعو يدعى تدعى المشتهر"), BYNAME),
}
_OF_ANOTHER = with_conjunctions("أبوه والده جده أخوه ابنه ولده عمه أمه خاله لا كتاب كتابا كتابه قرية موضع")
_ENDS_THE_OPENING = with_conjunctions("روى يروي سمع حدث قرأ أخذ تفقه صحب أخبرنا حدثنا أخبرني حدثني عنه")
_BEFORE_THE_NAME = (COLON, COMMA, BREAK, "ايضا", "هو", "قديما")


class Announced(NamedTuple):
    kind: str
    name: Sequence[Word]  # without the preposition
    nisbas: Sequence[Word]  # that follow it, as in المعروف بابن الأثير الجزري
    quote: Sequence[Word]


def announced_names(words: Sequence[Word], start: int, end: int) -> Iterator[Announced]:
    """His name is from `start` to `end`."""
    forms = forms_of(words)
    for cue in range(start, min(end + _NEAR, len(words))):
        if cue >= end and forms[cue] in _ENDS_THE_OPENING:
            return
        kind = _CUES.get(forms[cue])
        if kind is None or _is_of_another(words, forms, cue, end):
            continue
        at = cue + 1
        while forms[at] in _BEFORE_THE_NAME:
            at += 1
        is_sure = kind == LAQAB or not has_article(forms[cue]) or at <= end + 2
        while at < len(words) and (name := _name_at(words, forms, at, kind, is_sure)):
            at += len(name)
            yield Announced(kind=kind, name=name, nisbas=_nisbas_at(words, forms, at), quote=words[cue:at])
            at += forms[at] == COMMA
            if not forms[at].startswith(("وبابن", "وابا", "وبابي")):  # يكنى أبا بكر وأبا محمد
                break


def _is_of_another(words: Sequence[Word], forms: Sequence[str], cue: int, end: int) -> bool:
    if not _OF_ANOTHER.isdisjoint(forms[max(cue - 2, 0) : cue + 2]):
        return True
    return cue > end and bool(words[cue - 1].person or words[cue - 1].place) and has_article(forms[cue])


def _name_at(words: Sequence[Word], forms: Sequence[str], at: int, kind: str, is_sure: bool) -> list[Word]:
    """Unless it `is_sure`, an untagged word is no name: المعروف بالصلاح is known for his piety."""
    word = words[at]
    text = without_clitic(word.text)
    if text == word.text and text.startswith("ب") and forms[at + 1] != "الدين":
        text = text[1:]
    ahead = [normalise(text), *forms[at + 1 : at + 12]]
    unit = unit_at(ahead, 0)
    # In يعرف حمزة بالحرون the byname is a forefather's.
    is_another = text == word.text and unit.kind == ISM and ahead[1].startswith("بال")
    if kind == KUNYA:
        length = unit.length if unit.kind == KUNYA else 0
    elif not ahead[0].isalpha() or word.form in NO_NAMES or is_another:
        length = 0
    elif unit.kind in (CHILD, RELATIVE):
        length = unit.length + unit_at(ahead, unit.length).length
    elif word.person:  # it may have a second word, as بير حسين has
        goes_on = any(one.person is word.person for one in words[at + unit.length : at + unit.length + 1])
        length = unit.length + (goes_on and unit_at(ahead, unit.length).kind in (ISM, BYNAME))
    else:
        length = unit.length if is_sure and (kind == LAQAB or text != word.text) else 0
    return [word.written_as(text), *words[at + 1 : at + length]] if length else []


def _nisbas_at(words: Sequence[Word], forms: Sequence[str], at: int) -> list[Word]:
    nisbas = []
    while (kind := unit_at(forms, at).kind) in (NISBA, TITLE) or forms[at] in (COMMA, "ثم"):
        nisbas += [words[at]] if kind == NISBA else []
        at += 1
    return nisbas
