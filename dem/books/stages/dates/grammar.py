"""The phrases that give a year or point back to one. What they leave out is supplied later."""

from dataclasses import replace

from dem.books.biographies.words import with_conjunctions
from dem.books.stages.dates.months import MONTHS, Month, read_month
from dem.books.stages.dates.numbers import read_ordinal, value_of
from dem.books.stages.dates.verbs import BIRTH, DEATH, PREPOSITIONS, is_verb
from dem.books.stages.dates.words import COMMA, DASH, PAUSES, STOP, Words
from dem.books.stages.dates.written_years import (
    ABOUT,
    HIJRI,
    QUALIFIERS,
    YEAR,
    Phrase,
    digits_before_era,
    ordinal_year,
    written_year,
    year_without_its_word,
)
from dem.corpora.arabic.name_units import normal_forms

_THE_YEAR = normal_forms("السنة العام سنته سنتهم عامه عامئذ")
_IN_IT = normal_forms("فيها وفيها ففيها")
_SHIFTS = {
    **dict.fromkeys(normal_forms("المذكورة المذكور المؤرخة المؤرخ نفسها بعينها ذاتها"), 0),
    **dict.fromkeys(
        normal_forms("التالية التالي القابلة القابل المقبلة المقبل الآتية بعدها تليها بعده يليه"), 1
    ),
    **dict.fromkeys(normal_forms("الماضية الماضي الخالية الخالي السابقة السابق الفارطة قبلها قبله"), -1),
}
_DEMONSTRATIVES = normal_forms("هذه هذا تلك ذلك لهذه بهذه نفس")
_MONTH_TO_YEAR = PAUSES | normal_forms(
    """من في شهور وذلك المبارك المعظم المكرم الحرام الفرد الأصم الأصب الخير يوم ليلة الأحد الاثنين الثلاثاء
    الأربعاء الخميس الجمعة السبت"""
)
_BEFORE_A_MONTH = with_conjunctions("في من أول آخر أوائل أواخر")
_DIED_OR_BORN = with_conjunctions("توفي توفيت مات ماتت وفاته مولده")
_AFTER_DIED = PAUSES | normal_forms("رحمه رحمها الله في فيها")
_DECADE = normal_forms("عشر عشرة")
_MISREAD_YEAR = "سته"  # for سنة, where another number follows it
_KEYS = _DIED_OR_BORN | YEAR | _THE_YEAR | _IN_IT | HIJRI | {"ت", _MISREAD_YEAR, *QUALIFIERS}


def read_phrases(words: Words) -> list[Phrase]:
    """In order. One whose year is above LATEST_YEAR is of the common era, though it doesn't say so."""
    phrases: list[Phrase] = []
    months: list[Month] = []
    done = 0
    for at, form in enumerate(words.forms):
        if form in MONTHS and at >= done and (month := read_month(words, at)):
            months.append(month)
            found = year_without_its_word(words, month.end + (words[month.end] == COMMA))
        elif form in _KEYS and at >= done:
            found = _phrases_at(words, at)
        else:
            continue
        if found and found[0].first >= done:
            phrases += found
            done = found[-1].end
    return _with_months(words, phrases, months) if months else phrases


def _phrases_at(words: Words, at: int) -> list[Phrase]:
    form = words[at]
    if form in HIJRI:
        return digits_before_era(words, at)
    if form in QUALIFIERS:
        start = words.after(at + 1, normal_forms("من"))
        is_of_a_life = any(word in BIRTH or word in DEATH for word in words.forms[max(0, at - 12) : at])
        return year_without_its_word(words, start) if is_of_a_life or "حدود" in form else []
    if form in _DIED_OR_BORN:
        return _year_of_a_life(words, at)
    if form == _MISREAD_YEAR:
        follows_as_year = words[at + 1] not in _DECADE and (value_of(words[at + 1]) or 0) < 100
        return [replace(one, first=at) for one in year_without_its_word(words, at + 1) if follows_as_year]
    if form in _THE_YEAR:
        phrase = ordinal_year(words, at) or _the_year(words, at)
    elif form in _IN_IT:
        phrase = _in_it(words, at)
    else:
        phrase = written_year(words, at)
    return [phrase] if phrase else []


def _year_of_a_life(words: Words, verb: int) -> list[Phrase]:
    """Without سنة, as in مات بمصر خمس وثمانين ومائتين, or in توفي في عشر الستين وأربعمائة."""
    start = words.after(verb + 1, _AFTER_DIED)
    is_a_place = words[start] == "بها" or (words[start].startswith("ب") and len(words[start]) > 3)
    if is_a_place and words[start] not in QUALIFIERS and value_of(words[start]) is None:
        start = words.after(start + 1, _AFTER_DIED)
    if words[start] in _DECADE and words[start + 1].startswith("ال"):
        decades = [one for one in year_without_its_word(words, start + 1) if one.year != 100]  # or an age
        return [replace(one, first=start, qualifier=ABOUT) for one in decades]
    return year_without_its_word(words, start)


def _the_year(words: Words, at: int) -> Phrase | None:
    first = at - (words[at - 1] in _DEMONSTRATIVES)
    last = at + 1 + (words[at + 1] in ("التي", "الذي"))
    if words[last] in _SHIFTS:
        return Phrase(first=first, end=last + 1, shift=_SHIFTS[words[last]])
    if last > at + 1 or read_ordinal(words, at + 1):
        return None
    # Alone, السنة is also the Sunna, and any year.
    follows_month = words[at - 1] == "من" and (words[at - 2] in MONTHS or words[at - 3] in MONTHS)
    is_his_year = words[at] not in ("السنه", "العام") and words[at - 1] in ("من", "في")
    is_this_year = first < at and words[at] in ("السنه", "العام")
    return Phrase(first=first, end=at + 1) if is_this_year or follows_month or is_his_year else None


def _in_it(words: Words, at: int) -> Phrase | None:
    """It may also be in a town, so it must open a clause that tells of an event."""
    opens_sentence = words[at - 1] in ("", STOP) or words[at - 1] == DASH or words[at - 1].isdecimal()
    following = words.after(at + 1, PAUSES | {"ايضا"})
    tells_event = is_verb(words, following) or words[following] in PREPOSITIONS
    if (opens_sentence and (tells_event or at < 3)) or (words[at] != "فيها" and is_verb(words, following)):
        return Phrase(first=at, end=at + 1)
    return None


def _with_months(words: Words, years: list[Phrase], months: list[Month]) -> list[Phrase]:
    """A month belongs to the year that follows it, or else to the one that it follows."""
    by_first = {year.first: year for year in years}
    first_by_end = {year.end: year.first for year in years}
    alone = []
    for month in months:
        key = words.after(month.end, _MONTH_TO_YEAR)
        if key not in by_first:
            key = first_by_end.get(words.before(month.first, _MONTH_TO_YEAR) + 1, -1)
        year = by_first.get(key)
        if year and year.month is None and words[month.end] != "منها":
            first, end = min(year.first, month.first), max(year.end, month.end)
            by_first[key] = replace(year, first=first, end=end, month=month.month, day=month.day)
        elif _is_a_date_alone(words, month):
            of_it = words[month.end] == "منها"
            end = month.end + of_it
            alone.append(
                Phrase(first=month.first, end=end, month=month.month, day=month.day, is_month_alone=not of_it)
            )
    phrases: list[Phrase] = []
    for phrase in sorted([*by_first.values(), *alone], key=lambda one: one.first):
        if not phrases or phrase.first >= phrases[-1].end:
            phrases.append(phrase)
    return phrases


def _is_a_date_alone(words: Words, month: Month) -> bool:
    """رجب and رمضان are also names. Before a year that couldn't be read, a month is not this year's."""
    if words[words.after(month.end, _MONTH_TO_YEAR)] in YEAR:
        return False
    return bool(month.day) or words[month.first - 1] in _BEFORE_A_MONTH
