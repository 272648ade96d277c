"""A tagged text as one web page for reading, with its index of names. It is written as the text arrives."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import chain, groupby
from pathlib import PurePath

from corpora.arabic import is_arabic
from corpora.formats.markdown import heading_level
from corpora.passages import Entity, Passage
from dem.tagging.index import Entry, Index, Place

DOUBTFUL = 0.5
_HUES = {"per": 42, "loc": 150, "org": 215}
_CONTENTS_DEPTH = 2
_LONGEST_HEADING = 40  # words; some books run a whole section on from its heading


def page(passages: Iterable[Passage], types: Sequence[str], with_text: bool = True) -> Iterator[str]:
    worded = (passage for passage in passages if passage.prose.strip() or passage.pages)
    opening: list[Passage] = []
    for passage in worded:
        opening.append(passage)
        if sum(len(one.prose.strip()) for one in opening) > 500:
            break
    words = " ".join(passage.prose for passage in opening).split()[:200]
    title = PurePath(opening[0].source).name if opening else "No text"
    yield _head(title, types, 2 * sum(map(is_arabic, words)) > len(words), with_text)
    index, headings = Index(), list[str]()
    for source, own in groupby(chain(opening, worded), key=lambda passage: passage.source):
        if with_text:
            headings.append(
                f'<li class="book"><a href="#h{len(headings)}" dir="auto">{escape(source)}</a></li>'
            )
            yield f'<h1 id="h{len(headings) - 1}" dir="auto">{escape(source)}</h1>\n'
        for passage in own:
            if with_text:
                yield _paragraph(passage, types, len(index), headings)
            index.add(passage)
    if with_text:
        yield f'<h1 id="contents" dir="ltr" lang="en">Contents</h1>\n<ul>{"".join(headings)}</ul>\n'
    yield from _index(index, types, with_text)
    yield "</main>\n</body>\n</html>\n"


def _head(title: str, types: Sequence[str], arabic: bool, with_text: bool) -> str:
    style = files(__package__).joinpath("reading_view.css").read_text(encoding="utf-8")
    switches = []
    for number, label in enumerate(types):
        hue = _HUES.get(label[:3].lower(), zlib.crc32(label.encode()) % 360)
        style += f".t{number} {{ --hue: {hue}; }}\n"
        style += f"body:has(#s{number}:not(:checked)) main .t{number} {{ background: none; border: none; }}\n"
        switches.append(
            f'<input type="checkbox" id="s{number}" checked>'
            f'<label for="s{number}" class="t{number}">{escape(label)}</label>'
        )
    bar = (
        f'<span class="key"><mark class="doubtful">dashed</mark>: less than {DOUBTFUL:.0%} sure; '
        "| ends a page</span>"
        '<a href="#contents">Contents</a><a href="#index">Index of names</a>'
    )
    direction = 'lang="ar" dir="rtl"' if arabic else 'dir="ltr"'
    return (
        f'<!DOCTYPE html>\n<html {direction}>\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n</head>\n<body>\n"
        + (f'<nav dir="ltr" lang="en">{"".join(switches)}{bar}</nav>\n' if with_text else "")
        + "<main>\n"
    )


def _paragraph(passage: Passage, types: Sequence[str], number: int, headings: list[str]) -> str:
    """`number` is that of its first mention. A heading is added to `headings`."""
    prose = passage.prose
    inserts = [
        (position, 1, f'<span class="page" data-page="{Place("", volume, page, None)}"></span>')
        for position, volume, page in passage.pages
        if position < len(prose) and page is not None
    ]
    for mention, entity in enumerate(passage.entities, number):
        inserts += [(entity.start, 2, _mark(entity, types, mention)), (entity.end, 0, "</mark>")]
    if passage.masked and "%~%" in passage.text:
        verses = (at for at in range(len(prose)) if passage.text.startswith("%~%", at))
        inserts += [(position, 1, '<span class="caesura"></span>') for position in verses]
    pieces, done = [], 0
    for position, _, markup in sorted(inserts):
        pieces += [escape(prose[done:position], quote=False), markup]
        done = position
    body = "".join([*pieces, escape(prose[done:], quote=False)]).strip()
    if not body:
        return ""
    level = heading_level(passage) if 0 < len(prose.split()) <= _LONGEST_HEADING else 0
    if not level:
        return f"<p>{body}</p>\n" if passage.masked else f'<p class="lines">{body}</p>\n'
    anchor = ""
    if level <= _CONTENTS_DEPTH:
        anchor = f' id="h{len(headings)}"'
        headings.append(
            f'<li class="level{level}"><a href="#h{len(headings)}">{escape(prose.strip()[:120])}</a></li>'
        )
    return f"<h{min(level + 1, 4)}{anchor}>{body}</h{min(level + 1, 4)}>\n"


def _mark(entity: Entity, types: Sequence[str], mention: int) -> str:
    confidence = entity.confidence or 0
    kind = f"t{types.index(entity.label)}{' doubtful' if confidence < DOUBTFUL else ''}"
    return f'<mark id="m{mention}" class="{kind}" title="{escape(entity.label)}, {confidence:.0%} sure">'


def _index(index: Index, types: Sequence[str], linked: bool) -> Iterator[str]:
    yield '<h1 id="index" dir="ltr" lang="en">Index of names</h1>\n<p dir="ltr" lang="en" class="key">'
    yield "Found by a model: some are wrong, some are missing, and namesakes share an entry. "
    yield "Pages are volume/page. Go to: "
    yield " · ".join(f'<a href="#i{number}">{escape(label)}</a>' for number, label in enumerate(types))
    yield "</p>\n"
    for label, entries in groupby(index.entries(), key=lambda entry: entry.label):
        yield f'<h2 id="i{types.index(label)}">{escape(label)}</h2>\n'
        yield from (_entry(entry, linked, index.has_several_sources) for entry in entries)


def _entry(entry: Entry, linked: bool, name_sources: bool) -> str:
    def shown(place: Place) -> str:
        return f'<a href="#m{entry.places[place]}">{place}</a>' if linked else f"<bdi>{place}</bdi>"

    others = "، ".join(escape(spelling) for spelling in entry.spellings if spelling != entry.name)
    places = " ".join(
        (f"<br><cite>{escape(source)}</cite> " if name_sources else "") + " ".join(map(shown, own))
        for source, own in entry.places_by_source().items()
    )
    doubt = ' class="doubtful"' if entry.confidence < DOUBTFUL else ""
    return (
        f'<p class="entry"><b{doubt} title="{entry.confidence:.0%} sure">{escape(entry.name)}</b> '
        f'<bdi class="count">×{entry.count}</bdi> '
        + (f'<bdi class="spellings">{others}</bdi> ' if others else "")
        + f'<span class="places">{places}</span></p>\n'
    )
