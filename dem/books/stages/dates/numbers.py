"""Numbers in words, in the spellings and orders of classical books."""

from functools import lru_cache
from typing import NamedTuple

from dem.books.stages.dates.words import PAUSES, Words
from dem.corpora.arabic.name_units import normal_forms

_UNITS = (
    "إحدى أحد واحد واحدة",
    "اثنتين اثنين اثنتي اثني اثنتا اثنا اثنتان اثنان ثنتين ثنتي",
    "ثلاث ثلاثة ثلث ثلثة",
    "أربع أربعة",
    "خمس خمسة",
    "ست ستة",
    "سبع سبعة",
    "ثمان ثماني ثمانية ثمن",
    "تسع تسعة",
)
_TENS = ("عشر", "ثلاث ثلث", "أربع", "خمس", "ست", "سبع", "ثمان ثماني ثمن", "تسع")  # before ين or ون
_HUNDRED = normal_forms("مائة مئة ماية مية مأة ماءة مائه")
_TWO_HUNDRED = "مائتين مئتين مايتين ميتين ماتين مأتين مائتان مئتان مايتان مائتي مئتي مايتي"
_A_FEW = "نيف بضع بضعة"
_ORDINALS = ("حادي أول أولى واحد", "ثاني", "ثالث", "رابع", "خامس", "سادس", "سابع", "ثامن", "تاسع", "عاشر")
_INTERRUPTING = PAUSES | {"يعني"}
_TEN = normal_forms("عشر عشرة")

_VALUES = {
    **{form: value for value, forms in enumerate(_UNITS, 1) for form in normal_forms(forms)},
    **{
        stem + ending: 10 * value
        for value, stems in enumerate(_TENS, 2)
        for stem in normal_forms(stems)
        for ending in ("ين", "ون")
    },
    **{
        unit + hundred: 100 * value
        for value, units in enumerate(_UNITS[2:], 3)
        for unit in normal_forms(units)
        for hundred in _HUNDRED
    },
    **dict.fromkeys(normal_forms(_A_FEW), 0),
    **dict.fromkeys(_TEN, 10),
    **dict.fromkeys(_HUNDRED, 100),
    **dict.fromkeys(normal_forms(_TWO_HUNDRED), 200),
    "الف": 1000,
}
_ORDINAL_VALUES = {
    prefix + form + ending: value
    for value, forms in enumerate(_ORDINALS, 1)
    for form in normal_forms(forms)
    for prefix in ("", "ال")
    for ending in ("", "ه")
}
_TWENTY = normal_forms("عشري عشرين عشرينه عشريه العشرين العشرون والعشرين والعشرون وعشرين")

# OCR and copyists misplace dots, as in أريع and تمان. A longer number is known by its shape.
_WITHOUT_DOTS = str.maketrans("تثنيئجخزشغ", "بببببححرسع")
_BY_SHAPE = {
    form.translate(_WITHOUT_DOTS): value
    for form, value in _VALUES.items()
    if len(form) > 3 or value in (7, 9)
}
_NO_NUMBERS = normal_forms("سنين سنون سنيه ثمنه يمان يماني يمانية أخذ بنتين أبي ابني ابنا ابنتي ابنتين ابنين")


class Number(NamedTuple):
    value: int
    end: int
    and_a_few: bool = False  # as in نيف وستين


@lru_cache(maxsize=1 << 16)
def value_of(form: str) -> int | None:
    """Of one word, which may have و or ل, and the article. It is 0 for "a few"."""
    for prefix in ("", "و", "ل", "ال", "وال"):
        if form.startswith(prefix) and (stem := form[len(prefix) :]) not in _NO_NUMBERS:
            value = _VALUES.get(stem, _BY_SHAPE.get(stem.translate(_WITHOUT_DOTS)))
            if value is not None:
                return value
    return None


def read_number(words: Words, first: int) -> Number | None:
    """The units come before the tens. The hundreds and the thousand stand before both or after both."""
    parts: list[int] = []
    at = end = first
    while (value := value_of(words[at])) is not None:
        length = 1
        if 3 <= value <= 9 and words[at + 1].removeprefix("ال") in _HUNDRED:
            value, length = 100 * value, 2
        is_repeated = at > first and words[at] == words[at - 1]  # a slip of the pen
        if not is_repeated:
            if parts and not _may_follow(parts, value, words[at].startswith("و")):
                break
            parts.append(value)
        at = end = at + length
        if words[following := words.after(at, _INTERRUPTING)].startswith("و"):
            at = following
    return Number(value=sum(parts), end=end, and_a_few=0 in parts) if parts else None


def _may_follow(parts: list[int], value: int, has_conjunction: bool) -> bool:
    places = [len(str(part)) for part in parts]
    place = len(str(value))
    if place in places:
        return False
    if place >= 3:
        return (has_conjunction or value % 1000 > 100) and (place > max(places) or places == [4])
    if place == 2:
        return places[-1] == 1 or (min(places) >= 3 and has_conjunction)
    return has_conjunction and (min(places) >= 3 or value == 0)


def read_ordinal(words: Words, first: int) -> Number | None:
    """Up to the thirtieth. In late books, ثالث عشري is the twenty-third."""
    unit = _ORDINAL_VALUES.get(words[first])
    if unit is None:
        tens = value_of(words[first])
        return Number(value=tens, end=first + 1) if tens in (20, 30) else None
    if words[first + 1] in _TEN:
        return Number(value=unit + 10, end=first + 2)
    if words[first + 1] in _TWENTY:
        return Number(value=unit + 20, end=first + 2)
    return Number(value=unit, end=first + 1)
