"""The units that an Arabic personal name is built of, such as أبو بكر, بن, عبد الله and البغدادي."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from dem.corpora.arabic.spelling import normalise


def normal_forms(words: str) -> frozenset[str]:
    return frozenset(map(normalise, words.split()))


CHILD, TITLE, KUNYA, LAQAB, NISBA, BYNAME, ISM = "child", "title", "kunya", "laqab", "nisba", "byname", "ism"
RELATIVE = "relative"  # مولى or ابن أخي, after which comes someone else's name

TITLES = normal_forms(
    """الشيخ الشيخة شيخنا شيختنا الإمام الحافظ القاضي الفقيه الأمير الوزير السلطان الأستاذ العلامة الشريف
    السيد السيدة الخطيب المحدث المحدثة المسند المسندة الرئيس الصاحب المولى الأجل الكبير الخليفة العالم المفتي
    المعمر المعمرة مولانا سيدنا سيدي صاحبنا رفيقنا أستاذنا الحاج الحاجة الجليل الجليلة الأصيل الأصيلة المكثر
    الصالحة المعدل العدل الثقة الحجة الأوحد البارع القدوة الرحلة الرحال الجوال المتقن المجود الثبت الناقد
    العامل الورع العابد الزاهد الصدوق المحقق المدقق الفهامة الخير المحترم المرحوم الشهير المشهور الصاحبة
    الأديب المقرئ المقرىء المقري الفاضلة الكبيرة الماهر المصنف المفسر المفيد النبيل الهمام الناسك القانت"""
)
# These describe a man before his name, as in الشيخ الصالح أبو بكر, and are a name when alone.
EPITHETS = normal_forms("الصالح الفاضل الكامل الصدر العارف المبارك الأمين الشهيد السعيد المعظم الملك الست")
_TITLES_OF_TWO = frozenset(
    tuple(map(normalise, title.split()))
    for title in (
        *("أمير المؤمنين", "أمير المسلمين", "أم المؤمنين", "شيخ الإسلام", "شيخ الشيوخ"),
        *("قاضي القضاة", "أقضى القضاة", "قاضي الجماعة", "نقيب النقباء", "ولي العهد"),
        *("ذو الوزارتين", "ذي الوزارتين", "حجة الإسلام"),
    )
)
CHILD_OF = normal_forms("بن ابن بنت ابنة")
PARENT_OF = {"ابو": "أبو", "ابي": "أبو", "ابا": "أبو", "ام": "أم"}
RELATIVES = normal_forms(
    """مولى مولاة أخو أخي أخا أخت عم عمة خال خالة والد والدة جد حفيد سبط صهر ختن زوج زوجة غلام عتيق
    ربيب صاحب تلميذ خادم حليف جارية شقيق شقيقة"""
)
_ALSO_ISMS = normal_forms("عتيق شقيق جارية")
_FIRST_OF_TWO = normal_forms("عبد أمة ذو ذي ذا ست امرؤ امرئ امرأ")
_ENDS_A_LAQAB = normal_forms(
    """الدين الدولة الملك الملوك الإسلام الأئمة القضاة الرؤساء الكفاة الجيوش الملة الأمناء الخلافة المعالي
    الحضرة الأمة السنة الوزراء العابدين الزمان الحكماء الكتاب الخواص"""
)
_NEVER_BEGINS_A_LAQAB = normal_forms("في من عن على إلى أهل صاحب شيخ كان له")
# الزين العراقي is Zayn al-Din.
SHORT_LAQABS = normal_forms(
    """الشمس الشهاب الزين البرهان التقي الجمال الكمال البدر السراج الشرف العز المجد النجم الفخر التاج الجلال
    المحب الولي العماد النور الصلاح القطب الضياء البهاء العفيف الموفق الصفي الركن المحيوي الأثير"""
)
REGNAL_NAMES = normal_forms(
    """السفاح المنصور المهدي الهادي الرشيد الأمين المأمون المعتصم الواثق المتوكل المنتصر المستعين المعتز
    المهتدي المعتمد المعتضد المكتفي المقتدر القاهر الراضي المتقي المستكفي المطيع الطائع القادر القائم
    المقتدي المستظهر المسترشد الراشد المقتفي المستنجد المستضيء الناصر الظاهر المستنصر المستعصم المعز العزيز
    الحاكم المستعلي الآمر الظافر الفائز العاضد العادل الكامل الأشرف الصالح الأفضل المعظم الموفق المؤيد
    السعيد الأمجد"""
)
_ISMS_WITH_THE_ARTICLE = normal_forms(
    """الحسن الحسين الفضل العباس القاسم الوليد الحارث الحكم الربيع الزبير المغيرة النعمان المنذر الليث
    الهيثم الضحاك العلاء الحجاج المفضل المبارك المحسن الخضر الفتح النضر الأسود البراء الطفيل المثنى المهلب
    الخليل الجنيد السائب الصلت الفضيل المسلم المطهر المقداد الأشعث الأحنف السري إلياس اليسع الحصين الأرقم
    المسور المسيب المطلب القعقاع الجراح المعافى المعلى المنجى المرجى المؤمل الفرج السمح العاص العاصي الحرث"""
)
COMMON_ISMS = normal_forms(
    """محمد أحمد علي عمر عمرو عثمان إبراهيم إسماعيل إسحاق يعقوب يوسف يحيى موسى عيسى سليمان داود هارون يونس
    أيوب زكريا إدريس نوح صالح حسن حسين جعفر حمزة عباس قاسم خالد سعيد سعد زيد يزيد زياد مالك أنس جابر نافع
    هشام مسلم حماد ثابت مجاهد عاصم سفيان شعبة معاوية مروان عامر عمران عمار سلمة مسلمة طلحة عروة قيس معاذ
    مسعود منصور محمود نصر طاهر خلف أصبغ حبيب حميد سالم سهل عطاء قتادة مصعب معمر عبيد أسد أسامة حفص شعيب شريك
    بكر بشر وهب وكيع ليث كعب خليل غانم عائشة فاطمة زينب خديجة صفية كريمة أسماء"""
)
_NO_NISBAS = normal_forms(
    """النبي الذي التي الثاني الداعي الوالي القاري الراوي الغازي الساعي الكبرى الصغرى المصطفى المرتضى المجتبى
    الأعمى الأعشى الرضي الرضى الزكي المزكي المستملي المتولي المستوفي المصلي المغني المتوفى النبيه الوجيه إليه
    التابعي الصحابي"""
)
_REGNAL_ENDINGS = normal_forms("بالله لله")  # المعتصم بالله
_BEFORE_ALLAH = normal_forms("بأمر لأمر لدين على بنور بنصر بفضل")  # المتوكل على الله
_NOT_WITH_ALLAH = normal_forms("رضي رحمه رحمها صلى غفر عفا قدس رسول ولي شاء")


class Unit(NamedTuple):
    kind: str
    length: int  # in words


def unit_at(forms: Sequence[str], at: int) -> Unit:
    """`forms` are normal forms, and end in three empty ones. Any word that is nothing else is an ism."""
    return _unit(forms[at], forms[at + 1], forms[at + 2])


@lru_cache(maxsize=1 << 16)
def _unit(form: str, following: str, third: str) -> Unit:
    if form in CHILD_OF:
        is_relative = following in RELATIVES and following not in _ALSO_ISMS and third not in ("", *CHILD_OF)
        return Unit(RELATIVE, 2) if is_relative else Unit(CHILD, 1)
    if (form, following) in _TITLES_OF_TWO:
        return Unit(TITLE, 2)
    has_next = following.isalpha() and following not in CHILD_OF
    if form in PARENT_OF and has_next:
        return Unit(KUNYA, 3 if _is_compound(following, third) else 2)
    if _is_compound(form, following) and not has_article(form):
        return Unit(ISM, 2)
    if form in RELATIVES and following and (form not in _ALSO_ISMS or has_next):
        return Unit(RELATIVE, 1)
    if has_article(form):
        return _unit_with_article(form, following, third)
    if form in TITLES:
        return Unit(TITLE, 1)
    is_regnal = following == "الملك" and third in REGNAL_NAMES  # بيبرس الملك الظاهر
    if following in _ENDS_A_LAQAB and not is_regnal and form not in _NEVER_BEGINS_A_LAQAB:
        return Unit(LAQAB, 2)
    return Unit(ISM, 1)


def has_article(form: str) -> bool:
    return len(form) > 3 and form.startswith("ال")


def _is_compound(form: str, following: str) -> bool:
    if following == "الله":
        return form not in _NOT_WITH_ALLAH
    return form in _FIRST_OF_TWO and following.isalpha() and following not in (*CHILD_OF, "ابو")


def _unit_with_article(form: str, following: str, third: str) -> Unit:
    if following in _REGNAL_ENDINGS:
        return Unit(BYNAME, 2)
    if following in _BEFORE_ALLAH and third == "الله":
        return Unit(BYNAME, 3)
    if form == "الملك" and has_article(following) and following not in TITLES:
        return Unit(LAQAB, 2)
    if form in TITLES:
        return Unit(TITLE, 1)
    if form in _ISMS_WITH_THE_ARTICLE:
        return Unit(ISM, 1)
    is_other = form in _NO_NISBAS or form in REGNAL_NAMES or form in SHORT_LAQABS
    return Unit(NISBA if form.endswith(("ي", "يه")) and not is_other else BYNAME, 1)
