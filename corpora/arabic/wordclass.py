"""A small rule-based tagger of coarse Arabic word classes, for corpora without parts of speech."""

import re

from dem.corpora.arabic.spelling import is_arabic, undiacritised

NOUN, VERB, PARTICLE, PRONOUN, NUMBER, PUNCTUATION, FOREIGN = (
    "noun",
    "verb",
    "particle",
    "pronoun",
    "number",
    "punctuation",
    "foreign",
)

_PREPOSITIONS = "في من عن إلى على مع عند لدى بين بعد قبل تحت فوق دون حول خلال نحو ضد منذ حتى أمام خلف عبر"
_PARTICLES = (
    "و ف ب ل ك س ثم أو أم بل لكن لا لم لن ما قد لقد سوف إن أن أنّ إلا إذ إذا لو لولا لما كي لكي لأن كأن لعل "
    "ليت هل يا أما إما إنما كما بما مما حيث حين عندما بينما كيف أين متى أيضا فقط هنا هناك نعم بلى كلا أي"
)
_PRONOUNS = (
    "ه ها هم هن هما كم نا ي أنا نحن أنت أنتم هو هي هذا هذه هذان هؤلاء ذلك تلك ذاك أولئك "
    "الذي التي الذين اللذان اللتان اللاتي"
)
_NUMBERS = (
    "واحد واحدة اثنان اثنين ثلاث ثلاثة أربع أربعة خمس خمسة ست ستة سبع سبعة ثمان ثمانية تسع تسعة عشر عشرة "
    "عشرون عشرين ثلاثون ثلاثين أربعون أربعين خمسين ستين سبعين ثمانين تسعين مائة مئة ألف آلاف مليون مليار"
)
_PAST_VERBS = (
    "قال قيل قلت كان كن ليس صار أصبح زال حدث أخبر أنبأ سمع روى ذكر سأل أجاب كتب قرأ رأى جاء أتى خرج دخل "
    "نزل رجع عاد قدم ذهب سار قام جلس أقام بعث أرسل دعا أخذ أعطى جعل وجد وضع ترك قتل مات توفي ولد أسلم "
    "صلى بلغ أراد فعل وقع بدأ أعلن أضاف أكد أوضح أشار تم وصل ظهر حصل شهد لقي ولي غزا بنى"
)
_OBJECTS = "(?:ه|ها|هم|هن|هما|ك|كم|نا|ني|ي)"


def _one_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


# The first pattern that matches the whole word decides.
_RULES = (
    (PRONOUN, f"[وف]?{_one_of(_PRONOUNS)}"),
    (PARTICLE, f"[وف]?{_one_of(f'{_PREPOSITIONS} {_PARTICLES}')}"),
    (PARTICLE, f"[وف]?{_one_of('في من عن إلي علي مع عند بين ب ل أن إن لأن لكن')}{_OBJECTS}"),
    (NUMBER, f"[وف]?{_one_of(_NUMBERS)}"),
    (VERB, f"[وف]?{_one_of(_PAST_VERBS)}(?:ت|وا|نا)?{_OBJECTS}?"),
    (NOUN, "[وف]?(?:[بك]?ال|لل).+|.+(?:ة|ات|اء)|يوم.*"),
    (VERB, "[وف]?[سل]?ي...+|[وف]?است...(?:ت)?|..+وا|[^ب]..+[^يو]ت|[وف]?س?ت(?:ت..+|ست..+|[^ا][^ا].?)"),
)
_ANY_RULE = re.compile("|".join(f"({pattern})" for _, pattern in _RULES))


def word_class(word: str) -> str:
    """From the spelling alone. Adjectives and proper names count as nouns."""
    plain = undiacritised(word)
    if not any(map(str.isalpha, plain)):
        return NUMBER if any(map(str.isdigit, plain)) else PUNCTUATION
    if not is_arabic(plain):
        return FOREIGN
    first = plain.split()[0]  # a ligature such as ﷺ stands for several words
    found = _ANY_RULE.fullmatch(first)
    return _RULES[found.lastindex - 1][0] if found and found.lastindex else NOUN
