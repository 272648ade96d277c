"""OpenITI mARkdown: its words, pages and entity tags, and the same bytes with entity tags put in."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import regex

from dem.corpora.errors import DemError
from dem.corpora.formats.limits import read_whole
from dem.corpora.meanings import GROUP, PERSON, PLACE, meaning_of
from dem.corpora.passages import (
    NO_PAGE,
    Cut,
    Entity,
    Losses,
    Page,
    PageEnd,
    Passage,
    paragraphs,
    positions,
    short_heading,
)
from dem.corpora.tokenize import is_word, locate_tokens

MAGIC = "######OpenITI#"
SUFFIXES = (".markdown", ".completed", ".inprogress")
MAX_PAGE = 1_000_000  # characters; text further than this from the next page marker has no page

_HEADER_END = "#META#Header#End#"
_PAGE = r"Page(?:End)?V[^P\s]{1,8}P\d{1,6}(?:[ABab]\b)?"
_PAGES = regex.compile(r"Page(Beg|End)?V([^P\s]{1,8})P(\d{1,6})([ABab]\b)?")
_TITLE = regex.compile(r"#META# *(?:\d+\.BookTITLE|(?i:title)|الكتاب)[ \t]*:+([^\r\n]*)")
_SECTION_MARK = regex.compile(r"\s*###(?!#) *(\|++(?![A-Z]+\|))?")
_ENTITY_TAG = regex.compile(r"@(PER|TOP|SOC|SRC|QUR|P|T|S|Q)(\d)(\d{0,6})\b")
_COMMON_MARKS = r"""
    \#META\#.* | \#{4,}\S* | \#\#\#[ ]*(?:\|[A-Z]+\||[|$]+(?:[A-Z_]+\$)?)(?:[ ]AUTO\b)? | \#\$\#\w*
  | %~% | [#~%*$|]+ | PageV\d{1,4}P\d{1,6}(?:[ABab]\b)? | Page(?:Beg|End|Start)V\w+ | -+NO[ ]PAGE[ ]NO-+
  | (?<![A-Za-z])(?:ms[A-Z]?|Milestone)\d+
  | @[A-Z][A-Za-z0-9_]*@? | \bY[BDYA]\d+\b | </?[a-z][^<>\n]{0,200}>
  | !\[[^\]\n]{0,200}\]\(\S{0,300}\)
"""
_RARE_MARKS = rf"""
    (?:~~)?(?:\#[A-Z]{{3}}\$[\w.]+@\d* | \#~:\w+:? | \#?\$[A-Z][A-Z_]+\$) | \#\#\#[ ]*@[ ]RAW\b
  | \#\#\#[ ]*@(?![A-Z]) | @[A-Z][A-Za-z0-9_]*(?:@[A-Za-z0-9_-]+)+@? | {_PAGE}
  | \]\(https?:[^\s)]{{1,300}}\)
"""
_FIRST_CHARACTER = r"(?=[#~%@<*$|PmMY!\]-])"
COMMON_MARKUP = regex.compile(f"{_FIRST_CHARACTER}(?:{_COMMON_MARKS})", regex.VERBOSE)
# The marks that open nearly every line come first, for speed.
_MARKUP = regex.compile(
    rf"{_FIRST_CHARACTER}(?:~~(?![#~%*$|])|\#(?=[ ])|{_RARE_MARKS}|{_COMMON_MARKS})", regex.VERBOSE
)
# Digitised books often open a new paragraph with each page, even in the middle of a name.
_MID_SENTENCE_PAGE_END = (
    r"(?<!\#\#\#.{0,300})" rf"\p{{L}}\p{{M}}*[\s~]{{1,9}}(?:\#[ ])?(?:ms\d+\s{{1,9}})?{_PAGE}\s{{1,9}}"
)
_PARAGRAPH_END = regex.compile(
    rf"""(?:\r*+\n|\r)(?:
        \s{{0,500}}+(?=\#\#)
      | (?:\s{{0,500}}+(?=\#)|[^\S\r\n]*+[\r\n]\s{{0,500}}+)
        (?!~~|(?:\#[ ])?Page(?:End)?V)(?<!{_MID_SENTENCE_PAGE_END})
    )""",
    regex.VERBOSE,
)
_TYPES = {"PER": "PERS", "P": "PERS", "TOP": "LOC", "T": "LOC", "S": "SOC", "Q": "QUR"}
_TAG_OF_MEANING = {PERSON: "P", PLACE: "T", "soc": "S", "src": "SRC", "qur": "QUR"}
_LETTER = regex.compile(r"[^\p{M}\p{Cf}][\p{M}\p{Cf}]*")


def mask(text: str, marks: regex.Pattern = _MARKUP) -> str:
    """The text with a space for each character of markup, so that offsets stay as they are."""
    return marks.sub(lambda markup: " " * len(markup[0]), text)


def with_markup_masked(passage: Passage) -> Passage:
    return replace(passage, masked=mask(passage.text))


def passages(chunks: Iterable[str], source: str = "", cut: Cut | None = None) -> Iterator[Passage]:
    """The header and each paragraph, which together are the whole text."""
    rest = iter(chunks)
    first = next(rest, "")
    header, end, body = first.partition(_HEADER_END)
    texts = paragraphs(chain([body if end else first], rest), _PARAGRAPH_END, cut)
    header_length = len(header.removeprefix("\ufeff") + end) if end else 0
    pieces = chain([header + end] if end else [], texts)
    return _with_pages(pieces, source, header_length, _title(header) if end else "")


def _title(header: str) -> str:
    titles = (title.strip() for title in _TITLE.findall(header))
    return next((title for title in titles if title not in ("", "NODATA", "NOTGIVEN")), "")


def _heading(text: str, masked: str) -> str:
    """The words on the line of a ### mark, or those that follow if it has only a number."""
    line = masked[: len(text.lstrip().partition("\n")[0]) + len(text) - len(text.lstrip())]
    return short_heading(line if any(map(str.isalpha, line)) else masked)


def _page(marker: regex.Match) -> Page:
    volume = int(marker[2]) if marker[2].isdecimal() else marker[2]
    page = int(marker[3])
    if not volume and not page:  # a placeholder
        return NO_PAGE
    return volume, f"{page}{marker[4]}" if marker[4] else page


def _with_pages(pieces: Iterable[str], source: str, header_length: int, title: str) -> Iterator[Passage]:
    """A marker ends its page, so each passage waits for the next one. Only PageBeg begins its page."""
    waiting: deque[tuple[int, int, str, str, list[PageEnd], tuple[str, int, int]]] = deque()
    section, section_number, begun = "", 0, NO_PAGE

    def release(next_end: PageEnd | None) -> Passage:
        offset, line, text, masked, ends, outline = waiting.popleft()
        if next_end:
            ends.append(PageEnd(len(masked), next_end.volume, next_end.page))
        elif begun != NO_PAGE:
            ends.append(PageEnd(len(masked), *begun))
        return Passage(text, (), source, line, offset, masked, None, tuple(ends), (), title, *outline)

    for text, line, offset, masked in positions(pieces):
        masked = masked or (" " * len(text) if offset < header_length else mask(text))
        ends = []
        for marker in _PAGES.finditer(text) if "Page" in text else ():
            begins = marker[1] == "Beg"
            ends.append(PageEnd(marker.start(), *(begun if begins else _page(marker))))
            begun = _page(marker) if begins else NO_PAGE
        while waiting and (ends or offset - waiting[0][0] > MAX_PAGE):
            yield release(ends[0] if ends else None)
        level = 0
        if "###" in text and (mark := _SECTION_MARK.match(text)):
            section, section_number, level = _heading(text, masked), section_number + 1, len(mark[1] or "")
        waiting.append((offset, line, text, masked, ends, (section, section_number, level)))
    while waiting:
        yield release(None)


def _word_edges(passage: Passage) -> tuple[list[int], list[int]]:
    tokens, edges = locate_tokens(mask(passage.text) if passage.masked is None else passage.masked)
    kept = [index for index, token in enumerate(tokens) if is_word(token)]
    return [edges[2 * index] for index in kept], [edges[2 * index + 1] for index in kept]


def _tagged(passage: Passage) -> Iterator[tuple[regex.Match, Entity | None]]:
    """Each entity tag, with its entity if it has a sound one."""
    if not passage.prose.strip():  # the header
        return
    tags = [tag for tag in _ENTITY_TAG.finditer(passage.text) if passage.prose[tag.start()] == " "]
    starts, ends = _word_edges(passage) if tags else ([], [])
    for tag in tags:
        first, count = bisect_right(ends, tag.end()), int(tag[3] or 0)
        if not count or first + count > len(starts):
            yield tag, None
            continue
        letters = [letter.start() for letter in _LETTER.finditer(passage.text, starts[first], ends[first])]
        start = letters[int(tag[2])] if int(tag[2]) < len(letters) else starts[first]
        yield tag, passage.entity(start, ends[first + count - 1], _TYPES.get(tag[1], tag[1]))


def read(path: Path, encoding: str, losses: Losses) -> list[Passage]:
    found = []
    for passage in passages([read_whole(path, encoding, keep_mark=True)], str(path)):
        entities = []
        for tag, entity in _tagged(passage):
            if entity is None:
                line = passage.line + passage.text.count("\n", 0, tag.start())
                raise DemError(
                    f"{path}, line {line}: the tag {tag[0]} needs one digit for the prefix letters, then "
                    "a count of words that ends within its paragraph, as in @P02."
                )
            entities.append(entity)
        found.append(replace(passage, entities=tuple(entities)))
    return found


def write(passages: Iterable[Passage], losses: Losses) -> Iterator[str]:
    """Passages that make up a file keep every character. Others become paragraphs under a header."""
    for index, passage in enumerate(passages):
        if passage.offset is not None:
            yield _with_tags(passage, losses)
            continue
        if not index:
            yield f"{MAGIC}\n\n{_HEADER_END}\n\n"
        if marks := len(_MARKUP.findall(passage.text)):
            losses["pieces of text look like mARkdown's own marks, and will be read as such"] += marks
        yield "# " + regex.sub(r"[\r\n]+", "\n~~", _with_tags(passage, losses).strip()) + "\n"


def _with_tags(passage: Passage, losses: Losses) -> str:
    if not passage.entities:
        return passage.text
    starts, ends = _word_edges(passage)
    present = [entity for _, entity in _tagged(passage) if entity]
    pieces, done = [], 0
    for entity in sorted(passage.entities, key=lambda entity: (entity.start, -entity.end)):
        first, last = bisect_right(ends, entity.start), bisect_right(starts, entity.end - 1) - 1
        kind = _TAG_OF_MEANING.get(meaning_of(entity.label))
        if any(entity.start < other.end and other.start < entity.end for other in present):
            if entity not in present:
                losses["names were left as the text already tags them"] += 1
        elif kind is None:
            hint = f" (--map {entity.label}=SOC writes @S)" if meaning_of(entity.label) == GROUP else ""
            losses[f"{entity.label} entities were left out, as mARkdown has no tag for them{hint}"] += 1
        elif last < first:
            losses["entities without a word were left out"] += 1
        else:
            prefix = len(_LETTER.findall(passage.text[starts[first] : entity.start]))
            if entity.start < starts[first] or entity.end != ends[last] or prefix > 9:
                losses["entities were fitted to whole words"] += 1
            tag = f"@{kind}{prefix if prefix <= 9 else 0}{last - first + 1} "
            pieces += [passage.text[done : max(done, starts[first])], tag]
            done = max(done, starts[first])
    return "".join([*pieces, passage.text[done:]])
