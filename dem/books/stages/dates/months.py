"""A month, with its day where the words before it give one."""

from typing import NamedTuple

from dem.books.stages.dates.numbers import read_number, read_ordinal
from dem.books.stages.dates.words import Words
from dem.corpora.arabic.name_units import normal_forms

_FIRST, _SECOND = (
    normal_forms("الأول الأولى أول"),
    normal_forms("الآخر الآخرة الثاني الثانية الأخرى الأخير الأخيرة"),
)
_NAMES = {
    1: "محرم المحرم",
    2: "صفر",
    7: "رجب",
    8: "شعبان",
    9: "رمضان",
    10: "شوال",
    11: "القعدة قعدة",
    12: "الحجة حجة",
    3: "ربيع الربيع",
    5: "جمادى جماد جمادا جمدى",
}
MONTHS = {form: month for month, forms in _NAMES.items() for form in normal_forms(forms)}
MONTHS |= {letter + form: month for form, month in MONTHS.items() if month < 11 for letter in "لب"}
_OF = normal_forms("من شهر لشهر الله")
_NIGHTS = normal_forms("، ليلة ليال ليالي أيام يوما يوم إن")
_PASSED = normal_forms("خلون خلت خلتا خلا مضت مضين مضتا مضى مضيا ماضية خالية")
_REMAINING = normal_forms("بقين بقيت بقيتا بقي بقيا باقية")
_ONE_OR_TWO = {"لليله": 1, "ليله": 1, "ليوم": 1, "لليلتين": 2, "ليلتين": 2, "ليومين": 2}
_LAST_DAY = 30  # days that remain are counted from it, since no one knew how long the month would be
_NAMED_DAYS = {
    **dict.fromkeys(normal_forms("غرة لغرة مستهل لمستهل هلال لهلال استهلال"), 1),
    **dict.fromkeys(normal_forms("نصف النصف للنصف منتصف المنتصف"), 15),
    **dict.fromkeys(normal_forms("سلخ لسلخ منسلخ انسلاخ"), _LAST_DAY),
}
_PARTS_OF_A_MONTH = normal_forms("العشر النصف الثلث الأسبوع الجمعة")


class Month(NamedTuple):
    first: int
    end: int
    month: int
    day: int | None


def read_month(words: Words, at: int) -> Month | None:
    """`at` is one of MONTHS."""
    month, first, end = MONTHS[words[at]], at, at + 1
    if month in (3, 5):
        if words[end] not in _FIRST | _SECOND:
            return None
        month, end = month + (words[end] in _SECOND), end + 1
    elif month >= 11:
        if words[at - 1] not in ("ذي", "ذو", "ذا", "لذي", "بذي"):
            return None
        first -= 1
    if day := _day_ending_at(words, words.before(first, _OF)):
        return Month(first=day[0], end=end, month=month, day=day[1])
    return Month(first=first - (words[first - 1] == "شهر"), end=end, month=month, day=None)


def _day_ending_at(words: Words, last: int) -> tuple[int, int] | None:
    """Its first word, and its number."""
    form = words[last]
    if form in _NAMED_DAYS:
        return last, _NAMED_DAYS[form]
    if form.isdecimal():
        return (last, int(form)) if 1 <= int(form) <= _LAST_DAY else None
    if form in _PASSED or form in _REMAINING:
        counted = _nights_before(words, last)
        return (counted[0], _LAST_DAY - counted[1]) if counted and form in _REMAINING else counted
    if form in ("يوم", "ليله"):
        day = {"اول": 1, "لاول": 1, "ثاني": 2, "اخر": _LAST_DAY, "لاخر": _LAST_DAY}.get(words[last - 1])
        return (last - 1, day) if day else None
    for first in (last - 1, last):
        ordinal = read_ordinal(words, first)
        if ordinal and ordinal.end == last + 1:
            is_vague = form == "اول" or (words[first - 1] in _PARTS_OF_A_MONTH and form in _FIRST | _SECOND)
            return None if is_vague else (first, ordinal.value)
    return None


def _nights_before(words: Words, verb: int) -> tuple[int, int] | None:
    end = words.before(verb, _NIGHTS) + 1
    for first in (end - 2, end - 1):
        number = read_number(words, first)
        if number and number.end == end and 0 < number.value < _LAST_DAY and not number.and_a_few:
            return first, number.value
    nights = _ONE_OR_TWO.get(words[verb - 1])
    return (verb - 1, nights) if nights else None
