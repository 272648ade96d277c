"""The man or woman that an entry is about, from its heading and its opening words."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from dem.books.biographies.announced import Announced, announced_names
from dem.books.biographies.biography import Quote
from dem.books.biographies.name_statements import read_stated_name
from dem.books.biographies.words import BREAK, STOP, Word, quoted, with_conjunctions
from dem.corpora.arabic.name_parts import NameParts, name_parts, without_clitic, words_of_name
from dem.corpora.arabic.name_units import BYNAME, CHILD, KUNYA, LAQAB
from dem.corpora.arabic.names import name_form
from dem.corpora.arabic.spelling import normalise
from dem.corpora.passages import Entity

_OPENING = 160  # words, within which the name is given
_LONGEST_DATE = 40  # words, of an obituary
_LONGEST_LEAD = 15  # words between one that announces the name, and the name

_BLESSING = normalise("صلى الله عليه وسلم").split()  # where it stands for an editor's sign
_INTRODUCES = with_conjunctions(
    "منهم منهن ترجمة أما هو هي أولهم أخوه ابنه ولده أبوه والده أخته ابنته حفيده عمه جده"
)
_LEADS_TO_THE_NAME = with_conjunctions("ممن من ثم بعده")  # ومن أصحابه فلان
_OPENS_AN_OBITUARY = with_conjunctions("في فيها فيه ليلة يوم ممن بلغنا بلغني")
_DIED = with_conjunctions("توفي توفيت مات ماتت قتل استشهد وفاة موت")
_NEWS_OF_A_DEATH = with_conjunctions("بوفاة بموت")  # the messenger may be named first
_LEADS_TO_ANOTHER = {STOP} | with_conjunctions("عن سمع روى حدث قرأ أخذ تفقه صحب قال يقول ذكره")


class Subject(NamedTuple):
    name: str
    parts: NameParts
    known_as: tuple[str, ...]  # after المعروف بـ and its like
    mentions: tuple[Entity, ...]
    quotes: tuple[Quote, ...]  # that gave the parts of the name
    start: int  # these two count words: where his name begins, and where it ends
    end: int
    is_woman: bool
    name_forms: frozenset[str]

    def is_named_by(self, mention: Entity) -> bool:
        """Whether a later mention has only words of his name, and no other ism than his."""
        if not all(name_form(word) in self.name_forms for word in words_of_name(mention.text)):
            return mention in self.mentions
        return name_form(name_parts(mention.text).ism) in ("", name_form(self.parts.ism))


_NAMELESS = Subject(
    name="",
    parts=NameParts(),
    known_as=(),
    mentions=(),
    quotes=(),
    start=0,
    end=0,
    is_woman=False,
    name_forms=frozenset(),
)


def read_subject(entry: Sequence[Word]) -> Subject | None:
    """None if the entry doesn't open with what could be a name."""
    return _subject_at(entry, _start_of_name(entry[:_OPENING]))


def subject_of_entry(entry: Sequence[Word]) -> Subject:
    """Of what is known to be an entry. Any words may then lead to his name, and he may have none."""
    lead = list(takewhile(lambda word: word.form not in _LEADS_TO_ANOTHER, entry[:_LONGEST_DATE]))
    news = next((at for at, word in enumerate(lead) if word.form in _NEWS_OF_A_DEATH), 0)
    named = next((at for at in range(news, len(lead)) if lead[at].person), len(entry))
    return read_subject(entry) or _subject_at(entry, named) or _NAMELESS


def _subject_at(entry: Sequence[Word], start: int) -> Subject | None:
    words = list(entry[:_OPENING])
    if start >= len(words):
        return None
    words[start] = words[start].written_as(without_clitic(words[start].text))
    stated = read_stated_name(words, start)
    statements = [one for one in stated.statements if one.text]
    if not statements:
        return None
    fullest = max(statements, key=lambda one: one.fullness())
    names = [one.text for one in (fullest, *statements)]
    announced = list(announced_names(words, start, stated.end))
    parts = _parts(list(map(name_parts, names)), announced, stated.bare_nisbas)

    said = [[word for unit in one.units for word in unit.words] for one in statements]
    said += [[word] for word in stated.bare_nisbas]
    name_words = [word for one in (*said, *([*one.name, *one.nisbas] for one in announced)) for word in one]
    first_link = next((unit.key[0] for unit in fullest.units if unit.kind == CHILD), "")
    return Subject(
        name=names[0],
        parts=parts,
        known_as=_distinct(_names(announced, BYNAME)),
        mentions=_mentions(words, name_words),
        quotes=tuple(map(_quote, [*said, *([*one.quote, *one.nisbas] for one in announced)])),
        start=start,
        end=stated.end,
        is_woman=first_link == "بنت" or any(kunya.startswith("أم ") for kunya in parts.kunyas),
        name_forms=frozenset(["بن", *(name_form(word.form) for word in name_words)]),
    )


def _start_of_name(words: Sequence[Word]) -> int:
    """After ومنهم, or the date of an obituary."""
    forms = [word.form for word in words]
    at = next((at for at, form in enumerate(forms) if form.isalpha()), len(words))
    at += len(_BLESSING) * (forms[at : at + len(_BLESSING)] == _BLESSING)
    if at == len(words) or words[at].person:
        return at
    if forms[at] in _INTRODUCES:
        return at + 1
    named = next((at for at, word in enumerate(words) if word.person), len(words))
    died = next((at for at, form in enumerate(forms[: min(named, _LONGEST_DATE)]) if form in _DIED), None)
    if died is not None and (died == at or not _OPENS_AN_OBITUARY.isdisjoint(forms[:died])):
        return named if named - died < _LONGEST_LEAD else died + 1
    is_near = named - at < _LONGEST_LEAD and {BREAK, STOP}.isdisjoint(forms[at:named])
    return named if is_near and forms[at] in _LEADS_TO_THE_NAME else at


def _parts(
    stated: Sequence[NameParts], announced: Sequence[Announced], bare_nisbas: Sequence[Word]
) -> NameParts:
    """The first of `stated` is the fullest. A heading such as ابن الجيعان gives what he is known as."""
    fullest = stated[0]
    families = [one.fathers[0] for one in stated if not one.ism and len(one.fathers) == 1]
    families = [f"ابن {one}" for one in families if fullest.ism and one not in fullest.fathers[:1]]
    kunyas = [kunya for name in _names(announced, KUNYA) for kunya in name_parts(name).kunyas]
    nisbas = [word.text for one in announced for word in one.nisbas] + [
        f"ال{word.text}" for word in bare_nisbas
    ]
    return NameParts(
        ism=next((one.ism for one in stated if one.ism), ""),
        fathers=fullest.fathers,
        kunyas=_distinct(*(one.kunyas for one in stated), kunyas),
        laqabs=_distinct(*(one.laqabs for one in stated), _names(announced, LAQAB)),
        nisbas=_distinct(*(one.nisbas for one in stated), nisbas),
        known_as=_distinct(_names(announced, BYNAME), families, *(one.known_as for one in stated)),
    )


def _names(announced: Iterable[Announced], kind: str) -> list[str]:
    return [quoted(one.name) for one in announced if one.kind == kind]


def _mentions(words: Sequence[Word], name_words: Sequence[Word]) -> tuple[Entity, ...]:
    """The tagger may run a patron's name on into the subject's kunya. That mention is the patron's."""
    own = {(id(word.passage), word.start) for word in name_words}
    first_words = (word for at, word in enumerate(words) if not at or word.person is not words[at - 1].person)
    return tuple(word.person for word in first_words if word.person and (id(word.passage), word.start) in own)


def _quote(words: Sequence[Word]) -> Quote:
    return Quote(quoted(words), *words[0].passage.page_at(words[0].start))


def _distinct(*lists: Iterable[str]) -> tuple[str, ...]:
    by_form: dict[str, str] = {}
    for names in lists:
        for name in names:
            by_form.setdefault(normalise(name), name)
    return tuple(by_form.values())
