"""The parts of an Arabic personal name: ism, fathers, kunya, laqab, nisbas and bynames."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from dem.corpora.arabic.name_units import (
    BYNAME,
    CHILD,
    CHILD_OF,
    COMMON_ISMS,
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
_CLITICS = re.compile("[وف]?[بلك]|[وف]")
_LOOK_LIKE_CLITICS = normal_forms("والد والدة والي والبة بالغ فالح بابا بابي لبن")
_WORD = re.compile(r"[^\W\d_]{2,}")
# عبدالله and أبويحيى are two words each.
_RUN_TOGETHER = re.compile(
    r"\b(عبد(?=ال\w\w)|عبيد(?=الله)|[أا]بو(?=ال\w\w|عبد|بكر\b|محمد\b|يحي[ىي]\b)|(?:محمد|[أا]حمد)(?=بن\b))"
)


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


def without_clitic(word: str) -> str:
    """Of a name's first word. Only a sure one goes, so وهب and بكر stay whole."""
    found = _CLITICS.match(word)
    if not found or normalise(word) in _LOOK_LIKE_CLITICS:
        return word
    for cut in sorted({1, found.end()}):
        rest = "ا" + word[cut:] if word[cut - 1 : cut + 1] == "لل" else word[cut:]
        form = normalise(rest)
        if has_article(form) or form in (*CHILD_OF, *PARENT_OF, "عبد") or _nominative(form) in COMMON_ISMS:
            return rest
    return word


def _nominative(ism: str) -> str:
    if ism == "عمرا":
        return "عمرو"
    return ism[:-1] if ism.endswith("ا") and normalise(ism[:-1]) in COMMON_ISMS else ism


@lru_cache(maxsize=1 << 16)
def name_parts(name: str) -> NameParts:
    """Of a name in any case. Titles are left out, and so is a patron or a relative after it."""
    words = words_of_name(name)
    words, byname = _without_byname([*map(without_clitic, words[:1]), *words[1:]])
    own, *links = _between_links(_without_titles(_pieces(words)))
    own, fathers, families = _with_lineage(own, links)
    isms: list[str] = []
    others: dict[str, list[str]] = {KUNYA: [], LAQAB: [], NISBA: [], BYNAME: [*byname, *families]}
    for before, piece in pairwise([_Piece(TITLE, ""), *own]):
        if piece.kind == ISM and (not isms or before == _Piece(ISM, isms[-1])):  # ألب أرسلان is one
            isms.append(piece.text)
        else:
            others.get(piece.kind, others[BYNAME]).append(piece.text)
    kunyas, laqabs, nisbas, known_as = (tuple(dict.fromkeys(found)) for found in others.values())
    return NameParts(
        ism=" ".join(isms),
        fathers=tuple(fathers),
        kunyas=kunyas,
        laqabs=laqabs,
        nisbas=nisbas,
        known_as=known_as,
    )


def _between_links(pieces: list[_Piece]) -> list[list[_Piece]]:
    """What stands before the first بن, and after each."""
    groups: list[list[_Piece]] = [[]]
    for piece in pieces:
        if piece.kind == CHILD:
            groups.append([])
        else:
            groups[-1].append(piece)
    return [groups[0], *filter(None, groups[1:])]


def _with_lineage(own: list[_Piece], links: list[list[_Piece]]) -> tuple[list[_Piece], list[str], list[str]]:
    """His own pieces wherever they stand, his fathers, and the families that he is known by."""
    if links and own and _may_be_ism(own[-1]) and all(piece.kind != ISM for piece in own):
        own = [*own[:-1], _Piece(ISM, own[-1].text)]  # الأرقط بن رزين
    fathers, families = list[str](), list[str]()
    rest: list[_Piece] = []  # of the last link, after its father
    is_closed = False  # his own kunya or laqab has ended the chain
    for link in links:
        is_last = link is links[-1]
        father, after = _father(link)
        has_ism = any(piece.kind == ISM for piece in own)
        is_closed |= has_ism and is_last and bool(rest) and link[0].kind not in (ISM, KUNYA)
        if is_closed:  # … البغدادي ابن النقاش
            families += [f"ابن {father}"] if is_last and link[0].kind != LAQAB else []
        elif not has_ism and not is_last and after and after[-1].kind == ISM:
            families.append(f"ابن {' بن '.join([*fathers, father])}")  # ابن سينا الحسين بن عبد الله
            own, fathers, after = [*own, *after], [], []
        else:
            fathers.append(father)
        rest = after
        is_closed |= has_ism and any(piece.kind in (KUNYA, LAQAB) for piece in rest)
        own = [*own, *(_Piece(BYNAME, one.text) if one.kind == ISM else one for one in rest)]
    return own, fathers, families


def _may_be_ism(piece: _Piece) -> bool:
    return piece.kind == BYNAME and normalise(piece.text) not in REGNAL_NAMES


def _father(link: list[_Piece]) -> tuple[str, list[_Piece]]:
    """His ism if it is there, as in بن فخر الدين أبي بكر محمد, and the pieces after his name."""
    at = 0
    while at + 1 < len(link) and _is_title_of(link[at], link[at + 1 :]):
        at += 1
    end = at + 1
    if link[at].kind == ISM and not has_article(link[at].text):
        while end < len(link) and link[end].kind == ISM and _is_second_word(link[end].text):  # بن ألب أرسلان
            end += 1
    return " ".join(piece.text for piece in link[at:end]), link[end:]


def _is_title_of(piece: _Piece, later: list[_Piece]) -> bool:
    def is_title(one: _Piece) -> bool:
        return one.kind in (KUNYA, LAQAB) or normalise(one.text) in REGNAL_NAMES

    if piece.kind == LAQAB and later[0].kind == KUNYA:
        return True
    return is_title(piece) and next((one.kind for one in later if not is_title(one)), None) == ISM


def _is_second_word(word: str) -> bool:
    return " " not in word and not has_article(word) and normalise(word) not in COMMON_ISMS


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
        elif kind == ISM and not follows_child:
            text = _nominative(text)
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
    is_in_titles = False
    for position, piece in enumerate(pieces):
        form, later = normalise(piece.text), (one.kind for one in pieces[position + 1 :])
        if piece.kind != TITLE:
            # Praise that follows a title, as in الشيخ الصالح أبو بكر, is a title too.
            is_praise = (
                is_in_titles and piece.kind == BYNAME and (form in EPITHETS or form not in REGNAL_NAMES)
            ) or form == "الملك"
            next_part = next((kind for kind in later if kind not in (TITLE, BYNAME)), None)
            is_in_titles = is_praise and next_part in (ISM, KUNYA, LAQAB)
            kept += [] if is_in_titles else [piece]
            continue
        is_in_titles = True
        following = next((kind for kind in later if kind not in (TITLE, BYNAME)), None)
        is_father = bool(kept) and kept[-1].kind == CHILD
        is_alone = not kept and (form in _TITLES_THAT_NAME or position + 1 == len(pieces))
        closes_kunya = (
            following is None and form in _TITLES_THAT_NAME and all(one.kind == KUNYA for one in kept)
        )
        if following not in (ISM, KUNYA, LAQAB) and (is_father or is_alone or closes_kunya):
            kept.append(_Piece(BYNAME, piece.text))
    return kept
