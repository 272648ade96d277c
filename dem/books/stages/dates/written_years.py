"""A year in words or digits, with its alternatives and with words such as "about"."""

from dataclasses import dataclass, replace

from dem.books.biographies.words import with_conjunctions
from dem.books.stages.dates.numbers import Number, read_number, read_ordinal, value_of
from dem.books.stages.dates.words import COLON, DASH, PAUSES, STOP, Words
from dem.corpora.arabic.name_units import normal_forms

ABOUT, BEFORE, AFTER = "about", "before", "after"
LATEST_YEAR = 1500
YEAR = with_conjunctions("سنة عام") | normal_forms("لسنة بسنة لعام سنتي")
HIJRI = normal_forms("ه هج هجرية هجري للهجرة الهجرة")
_OTHER_ERAS = normal_forms(
    """م ميلادية ميلادي للميلاد الميلاد مسيحية للمسيح للإسكندر الإسكندر لذي يونانية لليونان رومية قبطية
    للشهداء ليزدجرد لآدم للعالم شمسية خراجية الخراجية ش"""
)
_COUNTED_FROM = normal_forms(
    """ملك ملكه مولد مولده عمر عمره النبوة المبعث البعثة مبعثه خلافة خلافته ولايته سني تاريخ الفيل عام
    الميلاد ميلاد الطوفان"""
)
_SOLAR_MONTHS = normal_forms(
    """يناير فبراير مارس أبريل مايو يونيو يونية يوليو يولية أغسطس سبتمبر أكتوبر نوفمبر ديسمبر كانون شباط آذار
    نيسان أيار حزيران تموز آب أيلول تشرين"""
)
_COUNTED = normal_forms(
    """سنين سنوات أعوام عاما أشهر شهرا أيام يوما ليال ألف ألفا آلاف دينار دينارا دنانير درهم درهما دراهم رجل
    رجلا فارس فارسا مرة مرات ذراع ذراعا أذرع ميل ميلا أميال فرسخ فرسخا حديث حديثا نفس نفسا بيت مجلد ورقة حجة
    غزوة"""
)
QUALIFIERS = {
    **dict.fromkeys(
        with_conjunctions("حدود بحدود نحو حوالي قريبا قريب قرب قرابة زهاء رأس عند تقديرا تقريبا"), ABOUT
    ),
    **dict.fromkeys(with_conjunctions("قبل قبيل"), BEFORE),
    **dict.fromkeys(with_conjunctions("بعد بعيد"), AFTER),
}
_ROUGHLY = normal_forms("تقريبا تقديرا ظنا تخمينا")
_OR_SO = normal_forms("نحوها بعدها قبلها بعيدها قريبا قريب حدودها")
OR = normal_forms("أو وقيل ويقال قيل")
_AFTER_OR = PAUSES | normal_forms("بل في إنه توفي مات ولد قتل أيضا أول آخر أوائل أواخر صدر")
_FARTHEST_ALTERNATIVE = 12  # years, where سنة isn't repeated and the number could be an age


@dataclass(frozen=True, kw_only=True)
class Phrase:
    """Over the words from `first` up to `end`. A year below 100 may lack its century."""

    first: int
    end: int
    year: int | None = None  # None if it points back to an earlier year
    shift: int = 0  # 1 for the year after that one, and -1 for the year before
    month: int | None = None
    day: int | None = None
    qualifier: str | None = None
    alternatives: tuple[int, ...] = ()
    says_hijri: bool = False
    is_month_alone: bool = False


def _number(words: Words, at: int) -> Number | None:
    if words[at].isdecimal():
        return Number(value=int(words[at]), end=at + 1)
    has_prefix = words[at].startswith(("و", "ل")) and not words[at].startswith("واحد")
    return None if has_prefix else read_number(words, at)


def written_year(words: Words, at: int) -> Phrase | None:
    start = at + 1 + (words[at + 1] == COLON)
    number = _number(words, start)
    if number is None or (words[at] == "ت" and not words[start].isdecimal()):
        return None
    is_a_span = words[at - 1] == "كل" or (bool(value_of(words[at - 1])) and number.value < 100)  # ثلاثين سنة
    is_one_year = words[start] in ("واحد", "واحده") and number.end == start + 1
    if is_a_span or is_one_year or _SOLAR_MONTHS & {words[at - 1], words[at - 2]}:
        return None
    return _year(words, at, number)


def year_without_its_word(words: Words, start: int) -> list[Phrase]:
    """After a month, or a word such as حدود or توفي, if it has its hundreds."""
    number = _number(words, start)
    is_a_century = number and words[number.end].startswith("ال") and read_ordinal(words, number.end)
    phrase = _year(words, start, number) if number and number.value >= 100 and not is_a_century else None
    return [phrase] if phrase else []


def digits_before_era(words: Words, era: int) -> list[Phrase]:
    """As in 437 هـ, or in 370 - 437 هـ, which is two."""
    if words[era - 2] in ("ق", "القرن"):
        return []
    if not words[era - 1].isdecimal() or not (last := _year(words, era - 1, _digits(words, era - 1))):
        return []
    dash = last.first - 1
    if words[dash] == DASH and words[dash - 1].isdecimal():
        first = _year(words, dash - 1, _digits(words, dash - 1))
        if first and 0 <= int(words[era - 1]) - int(words[dash - 1]) <= 120:
            return [replace(first, says_hijri=True), last]
    return [last]


def _digits(words: Words, at: int) -> Number:
    return Number(value=int(words[at]), end=at + 1)


def _year(words: Words, first: int, number: Number) -> Phrase | None:
    years, end = _with_alternatives(words, number)
    is_named = words[first] in YEAR and words[end] == "سنه" and years[0] > 100  # سنة كذا سنة الطاعون
    if (
        not years[0]
        or number.value == 1000
        or (_is_counted(words, end) and not is_named)
        or _is_of_another_era(words, end)
        or _is_garbled(words, end)
    ):
        return None
    era = end + (words[end] == "من")
    says_hijri = words[era] in HIJRI
    end = era + 1 if says_hijri else end
    qualifier = AFTER if number.and_a_few else None
    before = words.before(first, normal_forms("في من"))
    if words[before] in QUALIFIERS and (before == first - 1 or QUALIFIERS[words[before]] == ABOUT):
        first, qualifier = before, QUALIFIERS[words[before]]
    following = words.after(end, PAUSES)
    if words[following] in _ROUGHLY:
        end, qualifier = following + 1, ABOUT
    elif words[following] == "او" and words[last := words.after(following + 1, _AFTER_OR)] in _OR_SO:
        end, qualifier = last + 1, ABOUT
    return Phrase(
        first=first,
        end=end,
        year=years[0],
        qualifier=qualifier,
        alternatives=tuple(dict.fromkeys(year for year in years[1:] if year != years[0])),
        says_hijri=says_hijri,
    )


def _is_counted(words: Words, end: int) -> bool:
    """Whether the number is of things or years, and so is no year's name."""
    if words[end] == "سنه":
        return _number(words, end + 1) is None
    if words[end] == "ايام" and (value_of(words[end - 1]) or 0) > 10:  # in the days of a ruler
        return False
    return words[end] in _COUNTED and not words.gap(end).count("\n")


def _is_of_another_era(words: Words, end: int) -> bool:
    is_before_christ = (
        words[end] in ("ق", "قبل") and words[words.after(end + 1, frozenset(STOP))] in _OTHER_ERAS
    )
    counts_from = words[end] == "من" and words[end + 1] in _COUNTED_FROM and words[end + 2] != "الهجره"
    return words[end] in _OTHER_ERAS or is_before_christ or (counts_from and not _has_hundreds(words, end))


def _has_hundreds(words: Words, end: int) -> bool:
    """A reign's years don't reach them, so that 132 من خلافة فلان is AH."""
    return (value_of(words[end - 1]) or 0) >= 100 and words[end + 1].startswith(("خلافه", "خلافت", "ولايت"))


def _is_garbled(words: Words, end: int) -> bool:
    """Whether a misspelt word parts the units from the hundreds."""
    if (
        not words[end].startswith("و")
        or not words[end + 1].startswith("و")
        or value_of(words[end - 1]) is None
    ):
        return False
    rest = read_number(words, end + 1)
    return (value_of(words[end - 1]) or 0) < 10 and rest is not None and rest.value % 100 == 0


def _with_alternatives(words: Words, number: Number) -> tuple[list[int], int]:
    """Each takes what it leaves out from its neighbour, as in إحدى أو اثنتين وثلاثين."""
    years, end = [number.value], number.end
    while words[conjunction := words.after(end, PAUSES)] in OR:
        start = words.after(conjunction + 1, _AFTER_OR)
        repeats_year = words[start] in YEAR
        other = _number(words, start + repeats_year)
        if other is None or not other.value or _is_counted(words, other.end):
            break
        year, earlier = completed(other.value, years[-1]), years
        if words[conjunction] == "او" or (other.value >= 200 and years[0] < 100) or years[0] < 10 < year - 10:
            earlier = [completed(one, year) for one in years]
        if not repeats_year and abs(year - earlier[-1]) > _FARTHEST_ALTERNATIVE:
            break
        years, end = [*earlier, year], other.end
    return years, end


def completed(part: int, near: int) -> int:
    """The year nearest to another that ends in these units, or in these tens and units."""
    return part if part >= 100 else nearest(part, near, step=10 if part < 10 else 100)


def nearest(part: int, near: float, step: int = 100) -> int:
    return part + step * max(0, round((near - part) / step))


def ordinal_year(words: Words, at: int) -> Phrase | None:
    """As in السنة الثالثة من الهجرة."""
    ordinal = read_ordinal(words, at + 1)
    if ordinal and words[era := words.after(ordinal.end, normal_forms("من سني"))] in HIJRI:
        return Phrase(first=at, end=era + 1, year=ordinal.value, says_hijri=True)
    return None
