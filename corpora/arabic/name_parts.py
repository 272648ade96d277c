"""The parts of an Arabic personal name: ism, fathers, kunya, laqab, nisbas and bynames."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from dem.corpora.arabic.spelling import normalise, undiacritised


def _normal_forms(words: str) -> frozenset[str]:
    return frozenset(map(normalise, words.split()))


TITLES = _normal_forms(
    """الشيخ الشيخة شيخنا الإمام الحافظ القاضي الفقيه الأمير الوزير السلطان الأستاذ العلامة الشريف السيد
    الخطيب المحدث المسند الرئيس الصاحب المولى الأجل الكبير الخليفة العالم المفتي المعمر"""
)
_CHILD_OF = _normal_forms("بن ابن بنت ابنة")
_PARENT_OF = {"ابو": "أبو", "ابي": "أبو", "ابا": "أبو", "ام": "أم"}
_FIRST_OF_TWO = _normal_forms("عبد أمة ذو ذي ذا ست امرؤ امرئ")
_ENDS_A_LAQAB = _normal_forms(
    "الدين الدولة الملك الملوك الإسلام الأئمة القضاة الرؤساء الكفاة الجيوش الملة الأمناء الخلافة المعالي"
)
_ISMS_WITH_THE_ARTICLE = _normal_forms(
    """الحسن الحسين الفضل العباس القاسم الوليد الحارث الحكم الربيع الزبير المغيرة النعمان المنذر الليث
    الهيثم الضحاك العلاء الحجاج المفضل المبارك المحسن الخضر الفتح النضر الأسود البراء الطفيل المثنى المهلب
    الخليل الجنيد السائب الصلت الفضيل المسلم المطهر المقداد الأشعث الأحنف السري الياس"""
)
_REGNAL_ENDINGS = _normal_forms("بالله لله")  # المعتصم بالله
_WORD = regex.compile(r"[\p{L}\p{M}]+")


class NameParts(NamedTuple):
    """Each is spelt as the text has it, without diacritics, and with أبو in the nominative."""

    ism: str = ""
    fathers: tuple[str, ...] = ()  # in order, without بن. ابن عباس has only these
    kunyas: tuple[str, ...] = ()
    laqabs: tuple[str, ...] = ()  # such as نور الدين and الملك الظاهر
    nisbas: tuple[str, ...] = ()
    known_as: tuple[str, ...] = ()  # trades, nicknames and regnal titles, such as الوراق and المتوكل


class _Unit(NamedTuple):
    kind: str  # child, title, kunya, laqab, nisba, byname or ism
    text: str


@lru_cache(maxsize=1 << 16)
def name_parts(name: str) -> NameParts:
    """Of a name without clitics."""
    units = [unit for unit in _units(name) if unit.kind != "title"]
    ism, fathers = "", list[str]()
    others: dict[str, list[str]] = {"kunya": [], "laqab": [], "nisba": [], "byname": []}
    before = ""  # what the last unit was: child, father, a father's kunya or laqab, ism, or another part
    for position, (kind, text) in enumerate(units):
        has_father = position + 1 < len(units) and units[position + 1].kind == "child"
        if kind == "child":
            before = "child"
        elif before == "child":
            fathers.append(text)
            before = "father's title" if kind in ("kunya", "laqab") else "father"
        elif before == "father's title" and kind == "ism":  # بن أبي بكر محمد
            fathers[-1], before = text, "father"
        elif (
            not ism and not fathers and (kind == "ism" or (kind == "byname" and has_father and not position))
        ):
            ism, before = text, "ism"
        elif kind == "ism" and before == "ism":  # ألب أرسلان
            ism += f" {text}"
        else:
            others.get(kind, others["byname"]).append(text)
            before = "other"
    return NameParts(
        ism=ism,
        fathers=tuple(fathers),
        kunyas=tuple(others["kunya"]),
        laqabs=tuple(others["laqab"]),
        nisbas=tuple(others["nisba"]),
        known_as=tuple(others["byname"]),
    )


def _units(name: str) -> Iterator[_Unit]:
    words = _WORD.findall(undiacritised(name))
    forms = [*map(normalise, words), "", ""]
    at = 0
    while at < len(words):
        form, length = forms[at], _length(forms, at)
        text = " ".join(words[at : at + length])
        if form in _CHILD_OF:
            yield _Unit("child", text)
        elif form in _PARENT_OF and length > 1:
            yield _Unit("kunya", " ".join([_PARENT_OF[form], *words[at + 1 : at + length]]))
        elif length > 1 and form not in _FIRST_OF_TWO and forms[at + 1] != "الله":
            yield _Unit("laqab", text)
        elif (
            form in TITLES
            and len(words) > 1
            and not (at and forms[at - 1] in _CHILD_OF and not forms[at + 1])
        ):
            yield _Unit("title", text)
        elif form.startswith("ال") and form not in _ISMS_WITH_THE_ARTICLE and len(form) > 3:
            yield _Unit("nisba" if form.endswith(("ي", "يه")) else "byname", text)
        elif form != "ثم":
            yield _Unit("ism", text)
        at += length


def _length(forms: list[str], at: int) -> int:
    """How many words make the unit that begins here. `forms` ends in two empty ones."""
    form, following = forms[at], forms[at + 1]
    if not following or form in _CHILD_OF or following in _CHILD_OF:
        return 1
    if form in _PARENT_OF:
        is_compound = following in _FIRST_OF_TWO or forms[at + 2] == "الله"
        return 3 if is_compound and forms[at + 2] and forms[at + 2] not in _CHILD_OF else 2
    if form in _FIRST_OF_TWO or following == "الله" or following in _REGNAL_ENDINGS:
        return 2
    if form == "الملك" and following.startswith("ال"):
        return 2
    is_regnal = following == "الملك" and forms[at + 2].startswith("ال") and not forms[at + 2].endswith("ي")
    return 2 if following in _ENDS_A_LAQAB and not is_regnal else 1
