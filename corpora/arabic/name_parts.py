"""The parts of an Arabic personal name: ism, fathers, kunya, laqab, nisbas and bynames."""

import re
from functools import lru_cache
from typing import NamedTuple

from dem.corpora.arabic.name_units import (
    BYNAME,
    CHILD,
    EPITHETS,
    ISM,
    KUNYA,
    LAQAB,
    NISBA,
    PARENT_OF,
    REGNAL_NAMES,
    RELATIVE,
    SHORT_LAQABS,
    TITLE,
    has_article,
    normal_forms,
    unit_at,
)
from dem.corpora.arabic.spelling import normalise, undiacritised

KNOWN_AS = normal_forms("المعروف المعروفة الشهير الشهيرة المشهور المشهورة الملقب الملقبة يعرف ويعرف")
NOT_OF_THE_NAME = normal_forms("ثم الأصل المولد الدار المنشأ المذهب الوفاة المحتد النسب مولاهم")
_TITLES_THAT_NAME = normal_forms("الخطيب الشريف الصاحب المفيد")  # as in الخطيب البغدادي
_ACCUSATIVES = normal_forms(
    "محمدا عليا مالكا سعيدا سعدا زيدا خالدا جابرا أنسا نافعا جعفرا هشاما وكيعا مسلما حمادا ثابتا مجاهدا عاصما"
)
_WORD = re.compile(r"[^\W\d_]{2,}")
# عبدالله and أبويحيى are two words each.
_RUN_TOGETHER = re.compile(r"\b(عبد(?=ال\w\w)|عبيد(?=الله)|[أا]بو(?=ال\w\w|عبد|بكر\b|محمد\b|يحي[ىي]\b))")


class NameParts(NamedTuple):
    """Each is spelt as the text has it, without diacritics, and with أبو in the nominative."""

    ism: str = ""
    fathers: tuple[str, ...] = ()  # in order, without بن. ابن عباس has only these
    kunyas: tuple[str, ...] = ()
    laqabs: tuple[str, ...] = ()  # such as نور الدين and الملك الظاهر. الزين العراقي has زين الدين
    nisbas: tuple[str, ...] = ()
    known_as: tuple[str, ...] = ()  # trades, nicknames and regnal titles, such as الوراق and المتوكل


class _Piece(NamedTuple):
    kind: str
    text: str


def words_of_name(name: str) -> list[str]:
    return _WORD.findall(_RUN_TOGETHER.sub(r"\1 ", undiacritised(name)))


@lru_cache(maxsize=1 << 16)
def name_parts(name: str) -> NameParts:
    """Of a name without clitics. Titles are left out, and so is a patron or a relative after it."""
    words, byname = _without_byname(words_of_name(name))
    pieces = _without_titles(_pieces(words))
    others: dict[str, list[str]] = {KUNYA: [], LAQAB: [], NISBA: [], BYNAME: byname}
    ism, fathers = "", list[str]()
    before = ""  # the last piece was a "child", a "father", a "father's title", the "ism" or some "other"
    for position, (kind, text) in enumerate(pieces):
        has_father = position + 1 < len(pieces) and pieces[position + 1].kind == CHILD
        may_be_ism = kind == ISM or (kind == BYNAME and has_father and normalise(text) not in REGNAL_NAMES)
        if kind == CHILD:
            before = "child"
        elif before == "child":
            fathers.append(text)
            before = "father's title" if kind in (KUNYA, LAQAB) else "father"
        elif before == "father's title" and (may_be_ism or (kind == KUNYA and _is_title_of(fathers[-1]))):
            fathers[-1] = text  # بن فخر الدين أبي بكر محمد
            before = "father's title" if kind == KUNYA else "father"
        elif may_be_ism and not ism and (not fathers or (has_father and before == "other")):
            others[BYNAME] += (
                [f"ابن {' بن '.join(fathers)}"] if fathers else []
            )  # ابن هشام جمال الدين عبد الله
            ism, fathers, before = text, [], "ism"
        elif kind == ISM and before == "ism":  # ألب أرسلان
            ism += f" {text}"
        elif kind == ISM and before == "father" and not has_article(text):  # بن ألب أرسلان
            if has_father and not ism and len(fathers) == 1 and not position - 2:  # ابن سينا حسين بن عبد الله
                others[BYNAME].append(f"ابن {fathers.pop()}")
                ism, before = text, "ism"
            else:
                fathers[-1] += f" {text}"
        else:
            others.get(kind, others[BYNAME]).append(text)
            before = "other"
    kunyas, laqabs, nisbas, known_as = (tuple(dict.fromkeys(found)) for found in others.values())
    return NameParts(
        ism=ism, fathers=tuple(fathers), kunyas=kunyas, laqabs=laqabs, nisbas=nisbas, known_as=known_as
    )


def _is_title_of(father: str) -> bool:
    return not father.startswith("أبو ")


def _without_byname(words: list[str]) -> tuple[list[str], list[str]]:
    """The words before المعروف بـ, and the name after it."""
    for at, word in enumerate(words[:-1]):
        if normalise(word) in KNOWN_AS and words[at + 1].startswith("ب") and words[at + 1] != "بن":
            return words[:at], [" ".join(words[at + 1 :])[1:]]
    return words, []


def _pieces(words: list[str]) -> list[_Piece]:
    forms = [*map(normalise, words), "", "", ""]
    pieces: list[_Piece] = []
    at = 0
    while at < len(words):
        kind, length = unit_at(forms, at)
        form, text = forms[at], " ".join(words[at : at + length])
        follows_child = bool(pieces) and pieces[-1].kind == CHILD
        if kind == RELATIVE and not follows_child:
            if all(piece.kind == TITLE for piece in pieces):  # سبط ابن الجوزي is all the name that he has
                pieces.append(_Piece(BYNAME, " ".join(words[at:])))
            break
        if kind == KUNYA:
            text = " ".join([PARENT_OF[form], *words[at + 1 : at + length]])
        elif kind == BYNAME and length > 1:  # المعتصم بالله is also just المعتصم
            text = words[at]
        elif form in SHORT_LAQABS and forms[at + 1] and (not follows_child or _is_ism(forms, at + 1)):
            is_before_the_ism = follows_child or all(piece.kind in (TITLE, KUNYA) for piece in pieces)
            if is_before_the_ism or unit_at(forms, at + 1).kind in (KUNYA, NISBA):
                kind, text = LAQAB, f"{text[2:]} الدين".replace("محيوي", "محيي")
        elif form in _ACCUSATIVES:
            text = text[:-1]
        elif kind == CHILD and follows_child and forms[at + 1]:  # ابن بنت الأعز
            kind, length = ISM, 1 + unit_at(forms, at + 1).length
            text = " ".join(words[at : at + length])
        if form not in NOT_OF_THE_NAME:
            pieces.append(_Piece(kind, text))
        at += length
    return pieces


def _is_ism(forms: list[str], at: int) -> bool:
    return unit_at(forms, at).kind == ISM


def _without_titles(pieces: list[_Piece]) -> list[_Piece]:
    """A title stays where it is a name: alone, or in ابن الخطيب, الخطيب البغدادي and الصاحب بن عباد."""
    kept: list[_Piece] = []
    for position, piece in enumerate(pieces):
        form = normalise(piece.text)
        follows_title = position > 0 and pieces[position - 1].kind == TITLE
        following = next((one.kind for one in pieces[position + 1 :] if one.kind != TITLE), None)
        precedes_name = following in (ISM, KUNYA, LAQAB)
        is_epithet = form in EPITHETS and follows_title and following in (KUNYA, LAQAB)
        if piece.kind != TITLE and not is_epithet:
            kept.append(piece)
        elif (
            (not precedes_name and kept and kept[-1].kind == CHILD)
            or (not precedes_name and not kept and (form in _TITLES_THAT_NAME or position + 1 == len(pieces)))
            or (following is None and form in _TITLES_THAT_NAME and all(one.kind == KUNYA for one in kept))
        ):
            kept.append(_Piece(BYNAME, piece.text))
    return kept
