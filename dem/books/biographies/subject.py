"""The name of the man or woman that an entry is about, from its heading and its opening words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dem.books.biographies.biography import Quote
from dem.books.biographies.words import BREAK, STOP, Word, bare, forms_of, quoted, with_conjunctions
from dem.corpora.arabic.name_parts import NOT_OF_THE_NAME, NameParts, name_parts, words_of_name
from dem.corpora.arabic.name_units import (
    BYNAME,
    CHILD,
    EPITHETS,
    ISM,
    KUNYA,
    LAQAB,
    NISBA,
    RELATIVE,
    SHORT_LAQABS,
    TITLE,
    has_article,
    normal_forms,
    unit_at,
)
from dem.corpora.arabic.names import name_form
from dem.corpora.arabic.spelling import normalise
from dem.corpora.passages import Entity

OPENING = 160  # words, within which the name is given
_NEAR = 25  # words after the name, within which a kunya or a byname is still his

_INTRODUCES = with_conjunctions("منهم منهن ترجمة هو هي أخوه ابنه ولده أبوه والده أخته ابنته حفيده عمه")
_OPENS_AN_OBITUARY = with_conjunctions("في فيها فيه ليلة يوم ممن")
_DIED = with_conjunctions("توفي توفيت مات ماتت قتل استشهد وفاة")
_RENAMES = with_conjunctions("هو هي اسمه اسمها")
_OR_ELSE = with_conjunctions("قيل يقال")
_OF_YEARS = normal_forms("للهجرة هجرية القرن بعد قبل نحو سنة هـ")
_ONLY_FOR_YEARS = normal_forms("الأول الثاني الثالث الرابع الخامس السادس السابع الثامن التاسع العاشر لسادس")
_BLESSING = with_conjunctions("رضي رحمه رحمها رحمة الله تعالى عنه عنها عنهما")
_OF_ORIGIN = with_conjunctions("الأصل المولد الدار المنشأ المذهب الوفاة المحتد النسب المدفن مولاهم ثم")
_PLACED = with_conjunctions("من أهل أصله نزيل نزيلة ساكن سكن قرية قاضي خطيب")
_NO_NAMES = with_conjunctions(
    """من في عن إلى له لها كان كانت قال قالت يقول ذكر ذكره ذكرها روى يروي روت سمع سمعت حدث قرأ أخذ تفقه صحب
    مات ماتت توفي توفيت ولد ولدت مولده سكن نزل نزيل قدم رحل دخل ورد أصله يكنى تكنى كنيته يعرف يلقب هذا هذه أحد
    شيخ إمام فقيه شاعر محدث ثقة صدوق بها به الذي التي إلا المتوفى المذكور المتقدم الآتي الماضي المقيم بضم بفتح
    بكسر أخبرنا حدثنا أخبرني حدثني أنشدني أنشدنا ما لا لم لما أن إن قد ثم أيضا غير آخر بني بنو أهل القائل
    المعروف المعروفة الشهير المشهور الملقب المدعو المكنى"""
)
_NO_BARE_NISBAS = normal_forms(
    "ولي وفي لقي بقي روي يروي توفي قاضي والي مفتي راوي تابعي صحابي جاهلي إسلامي يعني يأتي سيأتي يكني أبي أخي"
    " الذي سمي حكي نسي عمي جدي والدي شيخي أولي يسمي يدعي ثاني حادي بني ذوي متقني جمادي"
)
_KUNYA_CUES = with_conjunctions("يكنى تكنى كنيته كنيتها المكنى كني يكني")
_LAQAB_CUES = with_conjunctions("يلقب تلقب لقبه لقبها الملقب الملقبة المنعوت ينعت")
_BYNAME_CUES = with_conjunctions("يعرف تعرف عرف المعروف المعروفة الشهير الشهيرة المشهور يشهر المدعو يدعى")
_OF_RELATIVES = with_conjunctions("أبوه والده جده أخوه ابنه ولده عمه أمه خاله لا")
_ENDS_THE_OPENING = with_conjunctions("روى يروي سمع حدث قرأ أخذ تفقه صحب أخبرنا حدثنا أخبرني حدثني عنه")


class Subject(NamedTuple):
    name: str
    parts: NameParts
    known_as: tuple[str, ...]  # after المعروف بـ and its like
    mentions: tuple[Entity, ...]
    quotes: tuple[Quote, ...]  # that gave the parts of the name
    start: int  # these two count words: where his name begins, and where its first telling ends
    end: int
    is_woman: bool
    name_forms: frozenset[str]

    def is_named_by(self, mention: Entity) -> bool:
        """Whether a later mention has only words of his name, and none of them as a father's only."""
        if mention in self.mentions:
            return True
        parts = name_parts(mention.text)
        if parts.ism and name_form(parts.ism) != name_form(self.parts.ism):
            return False
        return set(map(name_form, words_of_name(mention.text))) <= self.name_forms


class _Unit(NamedTuple):
    kind: str
    words: Sequence[Word]

    @property
    def key(self) -> tuple[str, ...]:
        return tuple(name_form(word.form) for word in self.words)


@dataclass
class _Telling:
    """One statement of the name. A heading is often one, and the first paragraph a fuller one."""

    units: list[_Unit] = field(default_factory=list)
    is_alternative: bool = False  # it follows "or it is said"
    has_ism: bool = False
    is_in_a_father: bool = False  # after بن, and any title, kunya or laqab of the father's

    @property
    def text(self) -> str:
        """Without titles, or a part that is said twice."""
        kept: list[_Unit] = []
        for unit, following in zip(self.units, [*self.units[1:], None], strict=False):
            is_father = bool(kept) and kept[-1].kind == CHILD
            if unit.kind == TITLE and not (is_father and (not following or following.kind != ISM)):
                continue
            if unit.kind in (CHILD, ISM) or is_father or all(unit.key != one.key for one in kept):
                kept.append(unit)
        while kept and kept[-1].kind == CHILD:
            kept.pop()
        return quoted(word for unit in kept for word in unit.words)


def read_subject(words: Sequence[Word]) -> Subject | None:
    """None if the entry doesn't open with what could be a name."""
    reader = _Reader(words[:OPENING])
    reader.read_name()
    return reader.subject()


class _Reader:
    def __init__(self, words: Sequence[Word]) -> None:
        self.words, self.forms = words, forms_of(words)
        self.tellings = [_Telling()]
        self.bare_nisbas: list[Word] = []
        self.at = self.start = self.end = self._first_word()

    def _first_word(self) -> int:
        """After ومنهم, or the date of an obituary."""
        forms = self.forms
        at = next((at for at, form in enumerate(forms) if form.isalpha()), 0)
        if forms[at] in _INTRODUCES:
            return at + 1
        named = next((at for at, word in enumerate(self.words) if word.person), len(self.words))
        died = next((at for at, form in enumerate(forms[: min(named, 40)]) if form in _DIED), None)
        if died is None or (died > at and _OPENS_AN_OBITUARY.isdisjoint(forms[:died])):
            return at
        return named if named - died < 15 else died + 1

    def read_name(self) -> None:
        while self.at < len(self.words) and (self._skip() or self._take_unit() or self._pass_aside()):
            pass

    def _skip(self) -> bool:
        """Punctuation, years, blessings, and the words that lead to another telling."""
        form, following = self.forms[self.at : self.at + 2]
        is_year = form in _OF_YEARS or (form in _ONLY_FOR_YEARS and self.forms[self.at - 1] == "القرن")
        is_blessing = form in _BLESSING and (following == "الله" or self.forms[self.at - 1] in _BLESSING)
        if form in _RENAMES or form in _OR_ELSE:
            at = self.at + 1
            while self.forms[at] in (*_RENAMES, ":", "،"):
                at += 1
            if at >= len(self.words) or not (self.words[at].person or unit_at(self.forms, at).kind == TITLE):
                return False
            if form in _OR_ELSE or self.tellings[-1].has_ism or bare(form) in ("هو", "هي"):
                self.tellings.append(_Telling(is_alternative=form in _OR_ELSE))
            self.at = at
            return True
        if form.isalpha() and not (is_year or is_blessing or form in _OF_ORIGIN or form in NOT_OF_THE_NAME):
            return False
        self.at += 1
        return True

    def _take_unit(self) -> bool:
        kind, length = unit_at(self.forms, self.at)
        word, telling = self.words[self.at], self.tellings[-1]
        last = next((unit for unit in reversed(telling.units) if unit.kind != TITLE), None)
        is_father = last is not None and last.kind == CHILD
        has_father = unit_at(self.forms, self.at + length).kind == CHILD
        if (word.form in _NO_NAMES and not is_father and not has_father) or word.text == "ابنه":
            return False
        if kind == RELATIVE:
            if last and not is_father:
                return False
            kind = ISM
        if kind == BYNAME and word.form in EPITHETS and not has_father and not word.person:
            kind = TITLE
        if kind in (ISM, LAQAB) and not is_father and not self._is_name(kind, last, has_father):
            return False
        if kind == BYNAME and not word.person and self.forms[self.at - 1] == STOP:
            return False
        unit = _Unit(kind, self.words[self.at : self.at + length])
        is_ism = kind == ISM or (kind == BYNAME and has_father and word.form not in SHORT_LAQABS)
        if not is_father and self._tells_it_anew(unit, last, is_ism, has_father):
            self.tellings.append(telling := _Telling())
        telling.has_ism |= is_ism and not telling.is_in_a_father
        telling.is_in_a_father = kind == CHILD or (telling.is_in_a_father and kind in (TITLE, KUNYA, LAQAB))
        telling.units.append(unit)
        self.at = self.end = self.at + length
        return True

    def _is_name(self, kind: str, last: _Unit | None, has_father: bool) -> bool:
        """Of a word without the article, which could be any word at all."""
        word = self.words[self.at]
        if word.form.startswith("و") and last and last.words[-1].person is not word.person:
            return has_father and not self.tellings[-1].has_ism
        if kind == LAQAB:
            return bool(word.person) or self.forms[self.at + 1] in ("الدين", "الدوله")
        if last is None:
            return len(self.tellings) == 1 or bool(word.person) or has_father
        is_compound = self.forms[self.at] == "عبد"
        return bool(word.person) or has_father or is_compound

    def _tells_it_anew(self, unit: _Unit, last: _Unit | None, is_ism: bool, has_father: bool) -> bool:
        telling, word = self.tellings[-1], unit.words[0]
        if last is None:
            return False
        is_apart = self.forms[self.at - 1] == BREAK or last.words[-1].person is not word.person
        if telling.is_in_a_father and not is_apart:
            return False
        if is_ism:
            has_fathers = any(one.kind == CHILD for one in telling.units)
            is_repeated = any(one.key == unit.key for one in telling.units)
            return (telling.has_ism or has_fathers) and (is_apart or (has_father and is_repeated))
        if unit.kind in (KUNYA, LAQAB):  # unless it only closes the name, it opens the next
            following = unit_at(self.forms, self.at + len(unit.words)).kind
            is_before_ism = following in (ISM, KUNYA) and self.forms[self.at - 1] == BREAK
            is_repeated = any(one.key == unit.key for one in telling.units)
            return (is_repeated and not telling.has_ism) or (is_before_ism and telling.has_ism)
        return False

    def _pass_aside(self) -> bool:
        """A place, a patron, a relative or a nisba without the article, after which the name may go on."""
        if not self.tellings[0].units:
            return False
        word, at = self.words[self.at], self.at
        is_adjective = word.form.endswith("ي") or word.text.endswith("ية")
        if is_adjective and len(word.form) > 3 and self._is_bare_nisba(word):
            self.bare_nisbas.append(word)
            self.at += 1
            return True
        kind, length = unit_at([bare(word.form), *self.forms[at + 1 : at + 4]], 0)
        if word.form in _PLACED or word.place:
            while at < len(self.words) and (self.forms[at] in _PLACED or self.words[at].place):
                at += 1
        elif kind == RELATIVE or unit_at(self.forms, at).kind == RELATIVE:
            at += length
            while unit_at(self.forms, at).kind == TITLE:
                at += 1
            while at < len(self.words) and self.words[at].person and self.forms[at] != "ابو":
                at += 1
        while self.forms[at] in ("،", ":"):
            at += 1
        # Only a nominative shows that the words are about him again.
        if (
            at == self.at
            or self.forms[at] != "ابو"
            or any(one.kind == KUNYA for one in self.tellings[-1].units)
        ):
            return False
        self.at = at
        return True

    def _is_bare_nisba(self, word: Word) -> bool:
        is_verb = word.form[0] in "يو" and not word.form.startswith(("يم", "يون", "واس", "وش"))
        is_other = (
            word.form in _NO_BARE_NISBAS or word.form in _NO_NAMES or word.form.endswith("ني") * is_verb
        )
        return not (is_other or is_verb or word.form.startswith(("اخبر", "حدث", "انشد")))

    def _cued(self) -> Iterable[tuple[str, Sequence[Word], Sequence[Word]]]:
        """Each kunya, laqab and byname that a word such as يكنى announces, with that word."""
        forms = self.forms
        for at in range(self.start, min(self.end + _NEAR, len(self.words))):
            form = forms[at]
            if at >= self.end and form in _ENDS_THE_OPENING:
                return
            kind = KUNYA if form in _KUNYA_CUES else LAQAB if form in _LAQAB_CUES else BYNAME
            if (kind == BYNAME and form not in _BYNAME_CUES) or self._is_of_another(at):
                continue
            first = at + 1
            while forms[first] in (":", "،", "ايضا", "هو", "قديما", BREAK):
                first += 1
            if name := self._announced(kind, first):
                yield kind, self.words[at : at + 1], name

    def _is_of_another(self, cue: int) -> bool:
        if not _OF_RELATIVES.isdisjoint(self.forms[max(cue - 2, 0) : cue + 2]):
            return True
        before = self.words[cue - 1]
        return cue > self.end and bool(before.person or before.place) and has_article(self.forms[cue])

    def _announced(self, kind: str, first: int) -> Sequence[Word]:
        if first >= len(self.words):
            return ()
        word = self.words[first]
        has_preposition = word.form.startswith("ب") and (kind != LAQAB or word.form[1:3] in ("ال", "اب"))
        has_preposition |= kind == LAQAB and word.form[:2] in ("بب", "بش", "بت", "بن", "بع", "بف", "بج", "بز")
        forms = [word.form[1:] if has_preposition else word.form, *self.forms[first + 1 : first + 12]]
        unit = unit_at(forms, 0)
        if kind == KUNYA:
            length = unit.length if unit.kind == KUNYA else 0
        elif not forms[0].isalpha() or word.form in _NO_NAMES:
            length = 0
        elif unit.kind in (CHILD, RELATIVE):
            length = unit.length + unit_at(forms, unit.length).length
        elif word.person:
            length = unit.length + (
                self.words[first + unit.length :][:1] != [] and self._goes_on(first, unit.length)
            )
        else:  # المعروف بالصلاح is known for his piety
            is_sure = kind == LAQAB or (has_preposition and self.forms[first - 1] in (":", "يعرف", "ويعرف"))
            length = unit.length if is_sure or (first <= self.end + 2 and has_preposition) else 0
        name = list(self.words[first : first + length])
        if name and has_preposition:
            name[0] = word._replace(form=word.form[1:], text=word.text[1:])
        return name

    def _goes_on(self, first: int, length: int) -> bool:
        """Whether a byname has another word, as بير حسين has."""
        kind = unit_at(self.forms, first + length).kind
        return self.words[first + length].person is self.words[first].person and kind in (ISM, BYNAME)

    def subject(self) -> Subject | None:
        tellings = [telling for telling in self.tellings if telling.text]
        if not tellings:
            return None
        fullest = max(tellings, key=_fullness)
        told = [name_parts(telling.text) for telling in (fullest, *tellings)]
        cued: dict[str, list[str]] = {KUNYA: [], LAQAB: [], BYNAME: []}
        named = [[word for unit in telling.units for word in unit.words] for telling in tellings]
        quotes = [_quote(words) for words in named]
        for kind, cue, name in list(self._cued()):
            cued[kind] += name_parts(quoted(name)).kunyas if kind == KUNYA else [quoted(name)]
            named.append(list(name))
            quotes.append(
                _quote(
                    [*cue, *(one for one in self.words if one.start == name[0].start)][:2] + list(name[1:])
                )
            )
            self._read_on(self.words.index(cue[0]) + len(name) + 1, told, named)
        nisbas = [f"ال{word.text}" for word in self.bare_nisbas]
        quotes += [_quote([word]) for word in self.bare_nisbas]
        families = [f"ابن {parts.fathers[0]}" for parts in told if not parts.ism and len(parts.fathers) == 1]
        families = [one for one in families if told[0].ism and one[4:] not in told[0].fathers[:1]]
        parts = told[0]._replace(
            ism=next((parts.ism for parts in told if parts.ism), ""),
            kunyas=_distinct(*(parts.kunyas for parts in told), cued[KUNYA]),
            laqabs=_distinct(*(parts.laqabs for parts in told), cued[LAQAB]),
            nisbas=_distinct(*(parts.nisbas for parts in told), nisbas),
            known_as=_distinct(cued[BYNAME], families, *(parts.known_as for parts in told)),
        )
        words = [word for name in named for word in name]
        opened = (word.person for word in [*words, *self.bare_nisbas] if word.person)
        starts = {word.start for word in [*words, *self.bare_nisbas]}
        first_link = next((unit.words[0].form for unit in fullest.units if unit.kind == CHILD), "")
        return Subject(
            name=fullest.text,
            parts=parts,
            known_as=_distinct(cued[BYNAME]),
            mentions=tuple(one for one in dict.fromkeys(opened) if self._opens_with(one, starts)),
            quotes=tuple(quotes),
            start=self.start,
            end=self.end,
            is_woman=first_link in ("بنت", "ابنه") or any(one.startswith("أم ") for one in parts.kunyas),
            name_forms=frozenset(["بن", *(name_form(word.form) for word in words)]),
        )

    def _read_on(self, at: int, told: list[NameParts], named: list[list[Word]]) -> None:
        """The nisbas that follow a byname, as in المعروف بابن الأثير الجزري."""
        first = at
        while unit_at(self.forms, at).kind in (NISBA, TITLE) or self.forms[at] in ("،", "ثم"):
            at += 1
        if words := [word for word in self.words[first:at] if has_article(word.form)]:
            told.append(NameParts(nisbas=name_parts(quoted(words)).nisbas))
            named.append(words)

    def _opens_with(self, mention: Entity, starts: set[int]) -> bool:
        """The tagger may run a patron's name on into the subject's kunya. That mention is the patron's."""
        return next(word.start for word in self.words if word.person is mention) in starts


def _fullness(telling: _Telling) -> tuple[bool, bool, int, int]:
    fathers = sum(unit.kind == CHILD for unit in telling.units)
    return not telling.is_alternative, telling.has_ism, fathers, len(telling.units)


def _quote(words: Sequence[Word]) -> Quote:
    return Quote(quoted(words), *words[0].passage.page_at(words[0].start))


def _distinct(*lists: Iterable[str]) -> tuple[str, ...]:
    by_form: dict[str, str] = {}
    for names in lists:
        for name in names:
            by_form.setdefault(normalise(name), name)
    return tuple(by_form.values())
