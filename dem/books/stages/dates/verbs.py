"""The verbs that open the clauses of a chronicle or a life, and the words for birth and death."""

from dem.books.biographies.words import with_conjunctions
from dem.books.stages.dates.words import PAUSES, STOP, Words
from dem.corpora.arabic.name_units import normal_forms

BIRTH = with_conjunctions(
    "ولد ولدت مولده مولدها مولدي مولد ولادته ولادتها ولادتي ولادة ميلاده المولود ومولوده"
)
DEATH = with_conjunctions(
    """توفي توفيت توفت مات ماتت وفاته وفاتها وفاة موته موتها قتل قتلت قتله قتلته قتلها قتلوه مقتله استشهد
    استشهدت هلك غرق المتوفى المتوفاة توفاه منيته نحبه صلب ذبح"""
)
PREPOSITIONS = normal_forms("إلى على عن من في نحو قرب عند مع بعد قبل بين تجاه")
_MOVING = """سار وصل رحل نزل خرج دخل عاد رجع قدم توجه قصد أقام عبر ركب نهض ورد انصرف ارتحل انتقل سافر هرب
    انهزم صعد انحدر أصعد مضى جاء أتى بلغ اجتاز خيم برز زحف أقبل شخص قفل حج جاور سكن استقر انتهى وافى غزا حاصر
    حصر نازل فتح افتتح تسلم استولى أغار حضر زار التقى بات لحق استوطن نشأ رابط هجم انكفأ تقدم ساق عرج عدى"""
_OTHERS = """كان صار أصبح قال ذكر حدث أخبر سمع روى قرأ أخذ تفقه صحب لقي كتب أجاز درس صنف رأى سأل ولي تولى عزل
    بعث أرسل سير جهز أنفذ وجه أمر قبض أسر نهب أحرق خرب هدم خلع بويع خطب أقطع سلم استعمل استخلف استناب
    اجتمع اتفق وقع جرى ظهر قام جعل ترك طلب قاتل هزم كسر دفن صلي قتل مات توفي ولد استشهد هلك مرض عاش
    بقي تزوج استقضى قلد أطلق اعتقل حبس جلس عمل شرع أعاد أخرج حمل نقل أنشد أنبأ"""


def _conjugated(stems: str) -> frozenset[str]:
    forms: set[str] = set()
    for stem in normal_forms(stems):
        short = stem[:-1] if stem[-1] in "اي" else stem
        persons = [stem, stem + "ت", stem + "نا", short + "ت", short + "وا"]
        with_object = [
            person + pronoun for person in (stem, short + "ا", short + "و") for pronoun in ("ها", "هم")
        ]
        forms.update(prefix + form for form in persons + with_object for prefix in ("", "و", "ف"))
        # Without a conjunction these may be nouns in ة.
        forms.update(prefix + stem + ending for prefix in "وف" for ending in ("ه", "ته", "تها", "ناه"))
    return frozenset(forms)


MOVING = _conjugated(_MOVING) | with_conjunctions("ملكها") | {"فملك"}
_OF_A_LIFE = BIRTH | DEATH
_VERBS = MOVING | _conjugated(_OTHERS) | _OF_A_LIFE
_LEADING = PAUSES | normal_forms(
    """في من يوم ليلة بكرة عشية سحر صبيحة أول آخر أوائل أواخر أثناء العشر الأول الأوسط الأخير الأواخر شهور
    الأحد الاثنين الثلاثاء الأربعاء الخميس الجمعة السبت"""
)
_OPENERS = frozenset(["", STOP, "وفي", "ففي", "ثم", "وفيها", "فيها"])
_BEFORE_A_NAME = normal_forms("بن ابن أبو أبا بني")
_FARTHEST = 50  # words from a date back to its verb, which a long name may part from it


def is_verb(words: Words, at: int) -> bool:
    """After a preposition the same letters are a noun, as in بعد فتح. Birth and death count as nouns too."""
    form = words[at]
    is_plain_noun = words[at - 1] in PREPOSITIONS and not has_conjunction(form) and form not in _OF_A_LIFE
    is_in_a_name = words[at - 1] in _BEFORE_A_NAME or (form == "وسلم" and words[at - 1] == "عليه")
    return form in _VERBS and not is_plain_noun and not is_in_a_name


def has_conjunction(verb: str) -> bool:
    """وصل and وفاته have none."""
    return verb[:1] in ("و", "ف") and (verb[1:] in _VERBS or verb[1:].removesuffix("ه") in _VERBS)


def opens_clause(words: Words, at: int) -> bool:
    form = words[at]
    return form in ("ثم", "وفي", "وفيها") or has_conjunction(form)


def leads_its_clause(words: Words, first: int) -> bool:
    """Whether a date comes before its verb, as in وفي سنة كذا توفي."""
    opener = first if words[first] in _OPENERS else words.before(first, _LEADING)
    return words[opener] in _OPENERS and not (words[opener] == "فيها" and words[opener - 1] in _OF_A_LIFE)


def verb_before(words: Words, first: int, earliest: int = 0) -> int | None:
    """The nearest in the same sentence, and not before `earliest`."""
    for at in range(first - 1, max(earliest, first - _FARTHEST) - 1, -1):
        if words[at] == STOP:
            return None
        if is_verb(words, at):
            return at
    return None
