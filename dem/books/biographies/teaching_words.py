"""The words with which a biography names teachers and students."""

from typing import NamedTuple

from dem.books.biographies.words import with_conjunctions
from dem.corpora.arabic.name_units import EPITHETS, TITLES, normal_forms

TEACHER, STUDENT = "teacher", "student"


class Verb(NamedTuple):
    """Its prepositions lead to a teacher, as in سمع من, and with a pronoun to a student, as in سمع منه."""

    prepositions: frozenset[str] = frozenset()
    takes: str | None = None  # the role of a name that follows without a preposition
    teaches: bool = False  # the subject is then the teacher, as in أجاز لفلان
    is_study: bool = False  # so a place after it is one that he went to


def _verbs(words: str, prepositions: str = "", takes: str | None = None, **kinds: bool) -> dict[str, Verb]:
    return dict.fromkeys(with_conjunctions(words), Verb(normal_forms(prepositions), takes, **kinds))


RELATES = Verb(normal_forms("عن"))
VERBS = {
    **_verbs("سمع", "من على عن", TEACHER, is_study=True),
    **_verbs("يسمع سمعه سمعها أسمعه أسمعها أسمع استفاد اقتبس استملى لبس", "من على عن", is_study=True),
    **_verbs("روى يروي حمل تحمل علق", "عن", is_study=True),
    **_verbs("حدث يحدث رواه رواها أسند أكثر حكى تفرد انفرد ينفرد", "عن"),
    **_verbs("كتب", "عن من", is_study=True),
    **_verbs("أخذ يأخذ أخذه أخذها تلقن تلقى تعلم حفظ حصل", "عن من على", is_study=True),
    **_verbs("قرأ يقرأ قرأه قرأها تلا عرض عرضه جود بحث حضر أحضر اشتغل ناظر", "على عند عن", is_study=True),
    **_verbs("درس", "على عند عن"),
    **_verbs("تفقه يتفقه تأدب تخرج تدرب انتفع تسلك", "على عند عن مع ب", is_study=True),
    **_verbs("تتلمذ تلمذ", "على ل", is_study=True),
    **_verbs("اختلف يختلف", "إلى"),
    **_verbs("صحب لازم لقي جالس استجاز", takes=TEACHER, is_study=True),
    **_verbs("أجازه أجازها أجازته", takes=TEACHER),
    **_verbs("صحبه لازمه استجازه", takes=STUDENT),
    **_verbs("أجاز أجازت", "ل", teaches=True),
    # Nouns that do the work of a verb.
    **_verbs("سماع سماعه إجازات", "من على"),
    **_verbs("روايته قراءته تفقهه", "عن على"),
    **_verbs("شيوخه مشايخه شيوخها أشياخه شيخه أستاذه أساتذته", takes=TEACHER),
    **_verbs("تلاميذه تلامذته تلميذه", takes=STUDENT),
}
VERBS_OF_A_WOMAN = VERBS | {
    **_verbs("سمعت", "من على عن", TEACHER, is_study=True),
    **_verbs("روت تروي حدثت أخذت تفردت", "عن"),
    **_verbs("قرأت حضرت أحضرت أسمعت", "على من", is_study=True),
}
# Normal forms don't tell ة from ه, so إجازة from أجازه or صحبة from صحبه.
FEMININE_NOUNS = {**_verbs("إجازة الإجازة بالإجازة", "من عن"), **_verbs("رواية الرواية بالرواية", "عن")}

TOLD_US = with_conjunctions("حدثنا حدثني أخبرنا أخبرني أنبأنا أنبأني نا ثنا أنا أنبا")
I_LEARNED = with_conjunctions("سمعت سمعنا كتبت كتبنا قرأت قرأنا أخذت أخذنا رويت")
NAMES_A_SPEAKER = with_conjunctions("قال ذكره ذكرها لقيه وصفه")
PUPILS = with_conjunctions("أصحاب تلاميذ تلامذة غلمان")
PUPIL = with_conjunctions("تلميذ صاحب")
MASTER = with_conjunctions("شيخ أستاذ")
ENDS_A_LIST = with_conjunctions(
    """قال قالت قالا قالوا قاله قلت يقول كان كانت مات ماتت توفي توفيت ولد مولده وفاته ذكره ذكر صنف ولي تولى
    ناب دفن أنشد أنشدنا أنشدني وثقه ضعفه قتل أنه أن شعره كلامه تصانيفه بروايته بسماعه"""
)
DENIES = with_conjunctions("لم لا ما الذي لما إذا لو")
RELATIVES_AS_SUBJECTS = with_conjunctions("أبوه والده أخوه جده ابنه ولده عمه")
# These stand in a list, alone or before a name.
LISTED_NOUNS = with_conjunctions(
    """أبيه أباه أبوه والده والدته أمه جده جدته جديه عمه عميه عماه عمته خاله خالته خاليه أخيه أخاه أخوه
    أخويه أخواه أخته ابنه ابنته ابناه ابنيه أبناؤه بنوه ولده ولداه أولاده حفيده حفيداه سبطه سبطاه صهره ختنه
    زوجته زوجه مولاه قريبه نسيبه أبيها أباها والدها جدها عمها أخيها ابنها زوجها جدي والدي أبي عمي أخي خالي
    ابن بنت عم جد خال أم لأمه لأبيه شيخه شيخنا شيخانا شيوخنا تلميذه صاحبه رفيقه صاحبنا رفيقنا بلديه الحافظان
    الحافظين الشيخان الشيخين الإمامان الإمامين القاضيان القاضيين الأخوين الصاحبان الحفاظ الأئمة المشايخ
    الشيوخ قاضي القضاة شيخ الإسلام الكاتب"""
) | with_conjunctions(" ".join(TITLES | EPITHETS))
SUCH_AS = with_conjunctions("منهم منهن مثل آخرهم أجلهم أشهرهم خاتمتهم كالشيخ كالقاضي كالحافظ كالإمام")
FILLERS = with_conjunctions(
    """أيضا كثيرا الكثير الحديث القرآن القراءة القراءات الفقه النحو الأدب العربية اللغة العلم عرضا سماعا
    حضورا قديما هو بها فيها هناك لنا لي جماعة غيره غيرهما غيرهم خلق طائفة بالإجازة إجازة بالسبع بالروايات
    وفاة موتا دروس درس مجلس مجالس مجلسه كل من ببلده"""
)
MANY = normal_forms("كثير كثيرون")
LESSONS = normal_forms("دروس درس مجلس مجالس حلقة")
UNNAMED = normal_forms("الناس جماعة غير خلق أهل الطلبة طائفة بعض جمع عدة قوم أصحابنا الغرباء الفضلاء من")
NEVER_TEACHERS = normal_forms("النبي المصطفى رسول الله جبريل")
