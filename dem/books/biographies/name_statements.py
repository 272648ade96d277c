"""The name with which an entry opens. A heading often states it once, and the first paragraph more fully."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from dem.books.biographies.asides import NO_NAMES, end_of_aside, end_of_praise, is_bare_nisba
from dem.books.biographies.words import BREAK, COLON, COMMA, STOP, Word, forms_of, quoted, with_conjunctions
from dem.corpora.arabic.name_parts import NOT_OF_THE_NAME
from dem.corpora.arabic.name_units import (
    BYNAME,
    CHILD,
    COMMON_ISMS,
    EPITHETS,
    ISM,
    KUNYA,
    LAQAB,
    REGNAL_NAMES,
    RELATIVE,
    SHORT_LAQABS,
    TITLE,
    normal_forms,
    unit_at,
)
from dem.corpora.arabic.names import name_form

_RENAMES = with_conjunctions("هو هي اسمه اسمها")
_OR_ELSE = with_conjunctions("قيل يقال")
_FAMOUS = normal_forms("المشهور المشتهر الشهير")  # before بـ they announce a byname
_OF_YEARS = normal_forms("للهجرة هجرية بعد قبل نحو سنة هـ")
_BLESSING = with_conjunctions("رضي رحمه رحمها رحمة الله تعالى عنه عنها عنهما")
_OF_ORIGIN = with_conjunctions(" ".join(NOT_OF_THE_NAME))  # المصري الأصل والمولد
_LONGEST_HEADING = 25  # words


class Unit(NamedTuple):
    kind: str
    words: Sequence[Word]
    key: tuple[str, ...]  # the same in any case


@dataclass
class Statement:
    units: list[Unit] = field(default_factory=list)
    is_alternative: bool = False  # it follows "or it is said"
    has_ism: bool = False
    is_in_a_father: bool = False  # after بن, and any title, kunya or laqab of the father's

    def has(self, kind: str) -> bool:
        return any(unit.kind == kind for unit in self.units)

    def fullness(self) -> tuple[bool, bool, int, int]:
        fathers = sum(unit.kind == CHILD for unit in self.units)
        return not self.is_alternative, self.has_ism, fathers, len(self.units)

    @cached_property
    def text(self) -> str:
        """Of a finished statement: without titles, or a part that is said twice."""
        kept: list[Unit] = []
        for at, unit in enumerate(self.units):
            is_father = bool(kept) and kept[-1].kind == CHILD
            if unit.kind == TITLE:
                later = (one.kind for one in self.units[at:] if one.kind != TITLE)
                is_kept = is_father and next(later, None) not in (ISM, KUNYA, LAQAB)  # ابن الخطيب
            else:
                is_kept = unit.kind in (CHILD, ISM) or is_father or all(unit.key != one.key for one in kept)
            kept += [unit] if is_kept else []
        while kept and kept[-1].kind == CHILD:
            kept.pop()
        return quoted(word for unit in kept for word in unit.words)


class StatedName(NamedTuple):
    statements: list[Statement]
    bare_nisbas: list[Word]  # such as أندلسي
    end: int  # the position after its last word


def read_stated_name(words: Sequence[Word], start: int) -> StatedName:
    reader = _Reader(words, start)
    while reader.at < len(words):
        if not (reader.skip() or reader.take_unit() or reader.pass_aside() or reader.pass_heading()):
            break
    statements = reader.statements + reader.other_kunyas
    return StatedName(statements=statements, bare_nisbas=reader.bare_nisbas, end=reader.end)


class _Reader:
    """Each of its steps says whether it has moved on."""

    def __init__(self, words: Sequence[Word], start: int) -> None:
        self.words, self.forms = words, forms_of(words)
        self.statements = [Statement()]
        self.other_kunyas: list[Statement] = []
        self.bare_nisbas: list[Word] = []
        self.at = self.start = self.end = start

    def skip(self) -> bool:
        """Punctuation, years, blessings, and the words that lead to another statement."""
        before, form, following = self.forms[self.at - 1], self.forms[self.at], self.forms[self.at + 1]
        if form in _RENAMES or form in _OR_ELSE:
            return self._open_statement()
        is_year = form in _OF_YEARS or "القرن" in (before, form)
        is_blessing = form in _BLESSING and (following == "الله" or before in _BLESSING)
        if form.isalpha() and not (is_year or is_blessing or form in _OF_ORIGIN):
            return False
        self.at += 1
        return True

    def _open_statement(self) -> bool:
        form, at = self.forms[self.at], self.at + 1
        while self.forms[at] in (*_RENAMES, COLON, COMMA):
            at += 1
        if at >= len(self.words) or not (self.words[at].person or unit_at(self.forms, at).kind == TITLE):
            return False
        statement, (kind, length) = self.statements[-1], unit_at(self.forms, at)
        is_named = statement.has_ism or statement.has(CHILD)
        if form in _OR_ELSE and kind == KUNYA and statement.has(KUNYA) and not is_named:
            # In أبو علي وقيل أبو إسماعيل محمد, only the kunya is in doubt.
            self.other_kunyas.append(Statement([self._unit(kind, at, length)], is_alternative=True))
            at = self.end = at + length
        elif form in _OR_ELSE or statement.has_ism or "اسم" not in form:
            self.statements.append(Statement(is_alternative=form in _OR_ELSE))
        self.at = at
        return True

    def take_unit(self) -> bool:
        if self.forms[self.at] in _FAMOUS and self.forms[self.at + 1].startswith("ب"):
            return False
        kind, length = unit_at(self.forms, self.at)
        statement = self.statements[-1]
        last = next((unit for unit in reversed(statement.units) if unit.kind != TITLE), None)
        is_father = last is not None and last.kind == CHILD
        has_father = unit_at(self.forms, self.at + length).kind == CHILD
        if kind == RELATIVE and (is_father or not last):  # سبط ابن الجوزي
            kind = ISM
        elif kind == BYNAME and not has_father and self._is_praise(statement):
            kind = TITLE
        if not is_father and kind != TITLE and not self._is_of_the_name(kind, last, has_father):
            return False
        unit = self._unit(kind, self.at, length)
        words = unit.words
        is_ism = kind == ISM or (kind == BYNAME and has_father and words[0].form not in SHORT_LAQABS)
        if last and not is_father and self._states_it_anew(unit, last, is_ism, has_father):
            statement = Statement()
            self.statements.append(statement)
        statement.has_ism |= is_ism and not statement.is_in_a_father
        may_precede_ism = kind in (TITLE, KUNYA, LAQAB) or words[0].form in REGNAL_NAMES
        statement.is_in_a_father = kind == CHILD or (statement.is_in_a_father and may_precede_ism)
        statement.units.append(unit)
        self.at = self.end = self.at + length
        return True

    def _unit(self, kind: str, at: int, length: int) -> Unit:
        key = tuple(map(name_form, self.forms[at : at + length]))
        return Unit(kind=kind, words=self.words[at : at + length], key=key)

    def _is_praise(self, statement: Statement) -> bool:
        """As المجتهد is in الإمام المجتهد."""
        word = self.words[self.at]
        follows_title = bool(statement.units) and statement.units[-1].kind == TITLE
        return not word.person and word.form not in NO_NAMES and (follows_title or word.form in EPITHETS)

    def _is_of_the_name(self, kind: str, last: Unit | None, has_father: bool) -> bool:
        word, statement = self.words[self.at], self.statements[-1]
        if kind == LAQAB and self.forms[self.at + 1] in ("الدين", "الدوله"):
            return not word.form.startswith("و") or word.form in ("ولي", "وجيه")
        if (
            kind == RELATIVE
            or word.text == "ابنه"
            or (word.form in NO_NAMES and not (has_father and word.person))
        ):
            return False
        if kind == BYNAME:
            return bool(word.person) or self.forms[self.at - 1] not in (STOP, BREAK) or not last
        if kind not in (ISM, LAQAB):
            return True
        # A word without the article could be any word at all.
        if word.form.startswith("و") and last and last.words[-1].person is not word.person:
            return has_father and not statement.has_ism
        opens_lineage = has_father and (self.forms[self.at + 1] != "ابن" or self.forms[self.at - 1] == BREAK)
        is_first = last is None and len(self.statements) == 1
        is_known = word.form == "عبد" or (
            word.form in COMMON_ISMS and word.form != "علي" and not statement.has_ism
        )
        return bool(word.person) or (kind == ISM and (is_first or opens_lineage or is_known))

    def _states_it_anew(self, unit: Unit, last: Unit, is_ism: bool, has_father: bool) -> bool:
        statement = self.statements[-1]
        opens_paragraph = self.forms[self.at - 1] == BREAK
        if statement.is_in_a_father and not opens_paragraph:
            return False
        is_repeated = any(one.key == unit.key for one in statement.units)
        if is_ism:
            is_apart = opens_paragraph or last.words[-1].person is not unit.words[0].person
            return (statement.has_ism or statement.has(CHILD)) and (is_apart or (has_father and is_repeated))
        if unit.kind not in (KUNYA, LAQAB):
            return False
        if not statement.has_ism:
            return is_repeated
        return opens_paragraph and unit_at(self.forms, self.at + len(unit.words)).kind in (ISM, KUNYA)

    def pass_aside(self) -> bool:
        if not self.statements[0].units:
            return False
        if is_bare_nisba(self.words[self.at]):
            self.bare_nisbas.append(self.words[self.at])
            self.at += 1
            return True
        statement = self.statements[-1]
        end = end_of_aside(self.words, self.forms, self.at, statement.has(KUNYA))
        is_praised = statement.has(TITLE) and not statement.is_in_a_father
        if end is None and is_praised and self.forms[self.at - 1] not in (STOP, BREAK):
            lacks = [kind for kind in (KUNYA, LAQAB) if not statement.has(kind)]
            end = end_of_praise(self.forms, self.at, lacks)
        self.at = end or self.at
        return end is not None

    def pass_heading(self) -> bool:
        """The rest of a heading, if the paragraph under it begins by naming him again."""
        rest = self.forms[self.at : self.start + _LONGEST_HEADING]
        if BREAK in self.forms[self.start : self.at] or BREAK not in rest:
            return False
        at = self.at + rest.index(BREAK) + 1
        named = {unit.key[0] for unit in self.statements[0].units if unit.kind != CHILD}
        if at < len(self.words) and (self.forms[at] in ("هو", "هي") or name_form(self.forms[at]) in named):
            self.at = at
            return True
        return False
