"""What the written pages and the app share: the parts in parts.html, and the words for types."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import regex

from dem.books.sources.references import page_label
from dem.corpora.arabic.headings import SAME_WORDS
from dem.corpora.arabic.spelling import is_arabic
from dem.corpora.direction import direction_of
from dem.corpora.meanings import GROUP, PERSON, PLACE, hue_of, meaning_of
from dem.corpora.templates import templates

DOUBTFUL = 0.7
FOLDER = Path(__file__).parent

_WORDS = {PERSON: ("Person", "People"), PLACE: ("Place", "Places"), GROUP: ("Group", "Groups")}
_DESCRIBED = regex.compile(r".*? \((.*)\)")


class Kind(NamedTuple):
    """A type as readers see it."""

    style: str  # its class
    hue: int
    one: str
    many: str


def kinds_of(types: Sequence[str]) -> dict[str, Kind]:
    """Types that mean the same, such as LOC and GPE, keep their own names."""
    meanings = Counter(map(meaning_of, types))
    kinds = {}
    for number, label in enumerate(types):
        meaning = meaning_of(label)
        one, many = _WORDS[meaning] if meaning in _WORDS and meanings[meaning] == 1 else (label, label)
        kinds[label] = Kind(style=f"t{number}", hue=hue_of(label), one=one, many=many)
    return kinds


def described(candidate: str) -> str:
    """A gazetteer's place without its identifier: "town in Sham"."""
    return found[1] if (found := _DESCRIBED.fullmatch(candidate)) else candidate


@lru_cache(maxsize=8)
def parts(types: tuple[str, ...]) -> Any:
    """The macros of parts.html."""
    values = {
        "kinds": kinds_of(types),
        "doubtful": DOUBTFUL,
        "percent": "{:.0%}".format,
        "page_label": page_label,
        "described": described,
        "same_words": SAME_WORDS,
    }
    return templates(FOLDER).get_template("parts.html").make_module(values)


def rendered(template: str, first_words: str, types: Sequence[str], **values: Any) -> Iterator[str]:
    direction = direction_of(first_words)
    stream = (
        templates(FOLDER)
        .get_template(template)
        .stream(
            direction=direction,
            arabic=direction == "rtl" and is_arabic(first_words),
            kinds=kinds_of(types),
            parts=parts(tuple(types)),
            **values,
        )
    )
    stream.enable_buffering(200)
    return stream
