"""The words that end a name, and those that only interrupt it: a place, a patron, or how it is pronounced."""

from collections.abc import Container, Sequence

from dem.books.biographies.words import BREAK, COLON, COMMA, STOP, Word, bare, with_conjunctions
from dem.corpora.arabic.name_units import (
    CHILD,
    CHILD_OF,
    KUNYA,
    LAQAB,
    RELATIVE,
    TITLE,
    has_article,
    normal_forms,
    unit_at,
)

NO_NAMES = with_conjunctions(
    """من في عن إلى له لها كان كانت قال قالت يقول ذكر ذكره ذكرها روى يروي روت سمع سمعت حدث قرأ أخذ تفقه صحب
    مات ماتت توفي توفيت ولد ولدت مولده سكن نزل نزيل قدم رحل دخل ورد أصله يكنى تكنى كنيته يعرف يلقب هذا هذه
    أحد شيخ إمام فقيه شاعر محدث ثقة صدوق بها به الذي التي إلا المتوفى المذكور المتقدم الآتي الماضي المقيم
    بضم بفتح بكسر أخبرنا حدثنا أخبرني حدثني أنشدني أنشدنا ما لا لم لما أن إن قد ثم أيضا غير آخر بني بنو أهل
    القائل المعروف المعروفة الملقب الملقبة المدعو المكنى المنعوت"""
)
_NO_BARE_NISBAS = normal_forms(
    """ولي وفي لقي بقي بقية روي توفي قاضي والي مفتي راوي راوية تابعي صحابي صحابية تابعية جاهلي إسلامي سيأتي
    أبي أخي الذي سمي حكي نسي عمي جدي والدي شيخي أولي ثاني حادي ذوي متقني جمادي مولى متولي مستوفي مستملي
    جارية قرية ناحية رواية داهية"""
)
_PLACED = with_conjunctions("من أهل أصله نزيل نزيلة ساكن سكن قرية قاضي خطيب إمام شيخ شاعر بني آل")
_OF_SPELLING = with_conjunctions(
    "بضم بفتح بكسر بسكون بتشديد بالضم بالفتح بالكسر بالتصغير بالحاء بالخاء بالجيم"
)
_LONGEST_SPELLING, _LONGEST_PRAISE = 16, 7  # words


def is_bare_nisba(word: Word) -> bool:
    """Such as أندلسي and مصرية. A verb or a word with "my" may end in the same way."""
    form = word.form
    if len(form) < 4 or not (form.endswith("ي") or word.text.endswith("ية")):
        return False
    is_verb = form.startswith(("ي", "و", "اخبر", "حدث", "انشد")) and not form.startswith(
        ("يم", "يون", "واس", "وش")
    )
    return not (is_verb or form in _NO_BARE_NISBAS or form in NO_NAMES)


def end_of_aside(words: Sequence[Word], forms: Sequence[str], start: int, has_kunya: bool) -> int | None:
    """Where the name goes on, if it does."""
    if forms[start] in _OF_SPELLING:
        return _end_of_spelling(words, forms, start)
    at = start
    while (end := _end_of_phrase(words, forms, at)) > at:
        at = end
    # Only a nominative, or "his name is", shows that the words are about him again.
    goes_on = (forms[at] == "ابو" and not has_kunya) or bare(forms[at]) in ("اسمه", "اسمها")
    return at if at > start and goes_on else None


def end_of_praise(forms: Sequence[str], start: int, lacks: Container[str]) -> int | None:
    """Of words such as فريد العصر between his titles and a kunya or a laqab, if he still `lacks` that."""
    for at in range(start + 1, start + _LONGEST_PRAISE):
        before = forms[at - 1]
        if not before.isalpha() or (before in NO_NAMES and before != "شيخ"):
            return None
        if unit_at(forms, at - 1).kind in (RELATIVE, CHILD):
            return None
        kind = KUNYA if forms[at] == "ابو" else LAQAB if forms[at + 1] == "الدين" else None
        if kind:  # a noun without the article would govern it, as in وزير صلاح الدين
            return at if kind in lacks and has_article(before) and not forms[at].startswith("و") else None
    return None


def _end_of_spelling(words: Sequence[Word], forms: Sequence[str], start: int) -> int | None:
    for at in range(start + 1, min(start + _LONGEST_SPELLING, len(words))):
        if forms[at] in (STOP, BREAK, "من"):
            return None
        if forms[at] in CHILD_OF or forms[at] == "ابو" or (words[at].person and forms[at - 1] == COMMA):
            return at
    return None


def _end_of_phrase(words: Sequence[Word], forms: Sequence[str], at: int) -> int:
    """Of a word of a place, or of a relative or patron with his name."""
    if at >= len(words):
        return at
    if (
        forms[at] in _PLACED
        or forms[at] in (COMMA, COLON)
        or words[at].place
        or forms[at - 1] in ("بني", "ال")
    ):
        return at + 1
    kind, length = unit_at([bare(forms[at]), *forms[at + 1 : at + 4]], 0)
    if RELATIVE not in (kind, unit_at(forms, at).kind):
        return at
    at += length
    while unit_at(forms, at).kind == TITLE:
        at += 1
    while at < len(words) and words[at].person and forms[at] != "ابو":
        at += 1
    return at
