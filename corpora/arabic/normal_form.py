"""The one spelling in which a model of Arabic is shown its text, whatever keyboard or font it came from."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from dem.corpora.arabic.spelling import KEYBOARD_LETTERS, undiacritised
from dem.corpora.model import Corpus, Sentence

_ARABIC_SCRIPT = re.compile("[\u0600-\u06ff\u0750-\u077f\u08a0-\u08ff\ufb50-\ufdff\ufe70-\ufefc]")
_PLAIN_LETTERS = re.compile("[\u0621-\u063a\u0641-\u064a]+")
_LETTERS_AND_DIGITS = KEYBOARD_LETTERS | str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹۔", "01234567890123456789.")
_QURANIC_MADDA = re.compile("^([وفبل]?(?:ال)?)ءا")
_PUNCTUATION = {",": "،", ";": "؛", "?": "؟", "…": "..."}

# A Persian keyboard has one letter for ي and ى. These common words end in ى, as do verbs such as اشترى.
_PERSIAN_YA = "ی"
_COMMON_WORDS = """
    إلى الى حتى متى لدى سوى شتى عسى تعالى صلى روى أتى رأى أرى يرى ترى مضى قضى انقضى جرى أجرى سعى يسعى نادى
    أوصى أعطى أهدى أثنى أملى أبقى أمسى أدى نهى حكى بكى مشى رمى كفى سبى عصى وافى ألقى تولى يبقى يخفى يحصى
    يكنى يسمى يدعى تسمى المسمى المكنى المتوفى معنى المعنى مولى المولى فتى الفتى أعلى الأعلى أقصى الأقصى أدنى
    الأدنى أقوى أخرى الأخرى أولى الأولى إحدى الكبرى الصغرى العظمى الوسطى السفلى جمادى الأضحى الهدى الهوى
    الندى الورى القرى قرى الشورى الفتوى التقوى القربى النصارى نصارى أسرى الأسرى الأسارى القتلى الأعمى أعمى
    موسى عيسى يحيى كسرى ليلى سلمى يعلى مصطفى المصطفى مرتضى المرتضى المجتبى المثنى المعلى المعافى الأعشى
    العزى أفصى
"""
_STEMS = "|".join(word[:-1] for word in _COMMON_WORDS.split())
_WITH_ALIF_MAQSURA = re.compile(f"(?!والي$)[وف]?(?:عل|[لب]?(?:{_STEMS}|ا.[تط].|است..|يت..))ي")
_ALI_OR_UPON = re.compile("[وف]?علی")
_BEFORE_ALI = re.compile(
    "و?(?:بن|ابن|بنت|[لب]?[أا]ب[ويا]|أم|آل|أولاد|عن|إلي|من|في|مع|ابنه|السيد|الشيخ|الأمير|الحسن|الحسين|القاسم)"
)
_AFTER_ALI = re.compile("بن|رضي|عليه|كرم|الأكبر|الأصغر|الملقب|[وف]?قال|في|[،:.]")


@lru_cache(maxsize=1 << 17)
def _normal(token: str) -> str:
    if _PLAIN_LETTERS.fullmatch(token) and "ءا" not in token:  # the common case, for speed
        return token
    if not _ARABIC_SCRIPT.search(token):
        return _PUNCTUATION.get(token, token)
    letters = unicodedata.normalize("NFKD", token)
    if " " in letters.strip() and len(token) == 1:  # a formula such as ﷺ stays one sign
        return token
    normal = undiacritised(letters.translate(_LETTERS_AND_DIGITS)).replace(" ", "")
    normal = _QURANIC_MADDA.sub(r"\1آ", normal)
    if undiacritised(token).endswith(_PERSIAN_YA) and _WITH_ALIF_MAQSURA.fullmatch(normal):
        return normal[:-1] + _PERSIAN_YA  # which the text around it has to settle
    return normal or token


def normal_tokens(tokens: Sequence[str]) -> list[str]:
    """Without diacritics and ligatures, and with Arabic's own letters and commas. None is added or lost."""
    normal = list(map(_normal, tokens))
    if _PERSIAN_YA not in "".join(normal):
        return normal
    # A text that writes على and إلى as such has kept the two letters apart.
    keeps_apart = normal.count("على") + normal.count("إلى") > normal.count("إلی") + normal.count("الی")
    padded = ["", *(word.replace(_PERSIAN_YA, "ي") for word in normal), ""]
    for index, word in enumerate(normal):
        if word.endswith(_PERSIAN_YA):
            is_ali = _ALI_OR_UPON.fullmatch(word) and (
                _BEFORE_ALI.fullmatch(padded[index]) or _AFTER_ALI.fullmatch(padded[index + 2])
            )
            normal[index] = word[:-1] + ("ي" if keeps_apart or is_ali else "ى")
    return normal


def normal_running_text(tokens: Sequence[str]) -> list[str]:
    """A whole text may also show, by its فى, that it prints every final ي as ى, as Cairo's presses did."""
    normal = normal_tokens(tokens)
    if normal.count("فى") <= normal.count("في"):
        return normal
    return normal_tokens([word[:-1] + _PERSIAN_YA if word.endswith("ى") else word for word in normal])


def normal_sentence(sentence: Sentence) -> Sentence:
    tokens = tuple(normal_tokens(sentence.tokens))
    return sentence if tokens == sentence.tokens else replace(sentence, tokens=tokens)


def normal_corpus(corpus: Corpus) -> Corpus:
    development = corpus.development and normal_corpus(corpus.development)
    return replace(corpus, sentences=tuple(map(normal_sentence, corpus)), development=development)
