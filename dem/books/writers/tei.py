"""Any tagged text as plain TEI, with its sections and page breaks."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

import regex

from dem.books.people.person import Person
from dem.books.sources.book_names import title_of
from dem.books.sources.references import page_label
from dem.books.writers.marks import Cutter, Piece, is_only_a_heading
from dem.books.writers.tei_people import date_attributes, list_person, xml_id
from dem.books.writers.xml_text import escaped, writable
from dem.corpora.dates import Date
from dem.corpora.meanings import GROUP, PERSON, PLACE, meaning_of
from dem.corpora.passages import Entity, Passage

RESPONSIBLE = "urn:x-dem"  # tells our elements from the document's own
_ELEMENTS = {PERSON: "persName", PLACE: "placeName", GROUP: "orgName"}
_NOT_IN_A_TYPE = regex.compile(r"[\p{C}\p{Z}]+")
_IN_ADDRESS = r"(?:[^\p{C}\p{Z}%#\[\]]|%[0-9A-Fa-f]{2})"
_ADDRESS = regex.compile(rf"https?://{_IN_ADDRESS}+(?:#{_IN_ADDRESS}*)?")  # one that `ref` may hold
_INNERMOST = 100  # the level of a biography
_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader><fileDesc>
<titleStmt><title>{title}</title></titleStmt>
<publicationStmt><p>Unpublished. Its names were found by a model.</p></publicationStmt>
<sourceDesc><bibl>{title}</bibl></sourceDesc>
</fileDesc></teiHeader>
<text><body>
"""


def element_name(entity: Entity | Date) -> str:
    return "date" if isinstance(entity, Date) else _ELEMENTS.get(meaning_of(entity.label), "name")


def dates_apart(passage: Passage) -> list[Date]:
    """Those that no name overlaps, since elements can't cross."""
    names = passage.entities
    return [one for one in passage.dates if not any(e.start < one.end and one.start < e.end for e in names)]


def attributes(entity: Entity | Date) -> dict[str, str]:
    if isinstance(entity, Date):
        return date_attributes(entity) | {"resp": RESPONSIBLE}
    held = {"type": _NOT_IN_A_TYPE.sub("_", entity.label)} if element_name(entity) == "name" else {}
    if entity.identity:
        key = entity.identity.id or entity.identity.name
        held["ref" if _ADDRESS.fullmatch(key) else "key"] = key
    if entity.person:
        held["ref"] = f"#{xml_id(entity.person)} {held.get('ref', '')}".strip()
    if entity.confidence is not None:
        held["cert"] = f"{entity.confidence:.2f}"
    return {name: writable(value) for name, value in held.items()} | {"resp": RESPONSIBLE}


def plain_tei(passages: Iterable[Passage], people: Mapping[str, Person] | None = None) -> Iterator[str]:
    worded = (passage for passage in passages if passage.prose.strip())
    first = next(worded, None)
    yield _OPENING.format(title=escaped(title_of(first)) if first else "")
    cutter, section_number = Cutter(), 0
    open_levels: list[int] = []
    named: list[str] = []
    for passage in chain([first], worded) if first else ():
        tag = "p"
        if passage.section_number != section_number:
            section_number, level = passage.section_number, passage.heading_level or _INNERMOST
            while open_levels and open_levels[-1] >= level:
                open_levels.pop()
                yield "</div>\n"
            open_levels.append(level)
            tag = "head" if is_only_a_heading(passage) else "p"
            yield "<div>\n" if tag == "head" else f'<div n="{escaped(passage.section)}">\n'
        content = "".join(_written(piece, passage) for piece in cutter.pieces(passage, dates_apart(passage)))
        named += [one.person for one in passage.entities if one.person]
        yield f"<{tag}>{content}</{tag}>\n"
    yield "</div>\n" * len(open_levels) if first else "<p/>\n"
    yield "</body></text>\n"
    yield list_person(named, people or {}, RESPONSIBLE)
    yield "</TEI>\n"


def _written(piece: Piece, passage: Passage) -> str:
    text = escaped(re.sub(r"\s+", " ", piece.text) if passage.masked else piece.text)
    match piece.mark:
        case "name" | "date":
            held = "".join(f' {name}="{escaped(value)}"' for name, value in attributes(piece.value).items())
            return f"{text}<{element_name(piece.value)}{held}>"
        case "end" | "date end":
            return f"{text}</{element_name(piece.value)}>"
        case "page" if piece.value[1] is None:
            return f"{text}<pb/>"
        case "page":
            return f'{text}<pb n="{escaped(page_label(*piece.value))}"/>'
        case "caesura":
            return f"{text}<caesura/>"
    return text
