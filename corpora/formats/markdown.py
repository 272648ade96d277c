"""OpenITI mARkdown, also as EIS1600 writes it: its words, pages and tags, and putting tags in."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import regex

from dem.corpora.errors import DemError
from dem.corpora.formats.limits import read_whole
from dem.corpora.formats.page_ends import with_last_pages
from dem.corpora.formats.shamela import PAGE_FOOTER
from dem.corpora.meanings import GROUP, PERSON, PLACE, meaning_of
from dem.corpora.options import can_be_given, option
from dem.corpora.paragraphs import BLANK_LINE, LINE_END, Cut, paragraphs, placed, with_opening
from dem.corpora.passages import NO_PAGE, Entity, Losses, Page, PageEnd, Passage, count_lines, short_heading
from dem.corpora.run_on import joined
from dem.corpora.tokenize import is_word, locate_tokens

MAGIC = ("######OpenITI#", "#MIU#Header#")  # the second opens one biography or event of EIS1600's
SUFFIXES = (".markdown", ".completed", ".inprogress", ".eis1600", ".eis1600tmp")

_HEADER_END = "#META#Header#End#"
_HEADER = regex.compile(rf"(?s)\ufeff?\s*#MIU#Header#.*?#MIU#Header#|.*?{_HEADER_END}")
_PAGE = r"Page(?:End)?V[^P\s]{1,8}P\d{1,6}(?:[ABab]\b)?"
_PAGES = regex.compile(r"Page(Beg|End)?V([^P\s]{1,8})P(\d{1,6})([ABab]\b)?")
_TITLE = regex.compile(r"#META# *(?:\d+\.BookTITLE|(?i:title)|الكتاب)[ \t]*:+([^\r\n]*)")
_EIS_ID = r"[=$]\d{12}(?:-\d{8})?[=$]"
_LEVEL = r" *(\|++(?![A-Z]+\|))?"
_SECTION_MARK = regex.compile(rf"\s*(?:###(?!#)|(?:_ء_)?#{_EIS_ID}){_LEVEL}")
_EIS_SECTION_MARK = regex.compile(rf"\s*(?:###(?!#)|(?:_ء_)?#(?:{_EIS_ID}|(?= [|$@]))){_LEVEL}")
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
# EIS1600 gives each paragraph an identifier and a kind, and its tags have no @.
_IS_EIS = regex.compile(rf"_ء_|{_EIS_ID}|::[A-Z_]+::")
_EIS_MARKUP = regex.compile(
    rf"""_ء_ | \#?{_EIS_ID}(?:[ ]*(?:\|[A-Z]+\||@(?![A-Z])))? | ::[A-Z_]+:: | (?<=\#[ ])@(?![A-Z])
    | \b(?:Ü\w+ | [A-Z]{{1,3}}\d[A-Z0-9]*(?:NoneY)? | [BE]ONOM | NASAB | HEMISTICH)\b | {_MARKUP.pattern}""",
    regex.VERBOSE,
)
_PARAGRAPH_END = regex.compile(
    rf"""{LINE_END}(?:
        \s{{0,500}}+(?=\#\#|_ء_\#)
      | (?:\s{{0,500}}+(?=\#)|{BLANK_LINE}\s{{0,500}}+)(?!~~|(?:\#[ ])?Page(?:End)?V)
    )""",
    regex.VERBOSE,
)
_TYPES = {"PER": "PERS", "P": "PERS", "TOP": "LOC", "T": "LOC", "S": "SOC", "Q": "QUR"}
# @P, @T and @S are kept for tags that a person has put in.
_TAG_OF_MEANING = {PERSON: "PER", PLACE: "TOP", "soc": "SOC", "src": "SRC", "qur": "QUR"}
_LETTER = regex.compile(r"[^\p{M}\p{Cf}][\p{M}\p{Cf}]*")


def mask(text: str, marks: regex.Pattern = _MARKUP) -> str:
    """The text with a space for each character of markup, so that offsets stay as they are."""
    return marks.sub(lambda markup: " " * len(markup[0]), text)


def with_markup_masked(passage: Passage) -> Passage:
    """For a paragraph whose file is not at hand. It may also be plain text with a page's footer in it."""
    marks = _EIS_MARKUP if _IS_EIS.search(passage.text) else _MARKUP
    return replace(passage, masked=mask(mask(passage.text, marks), PAGE_FOOTER))


def passages(chunks: Iterable[str], source: str = "", cut: Cut | None = None) -> Iterator[Passage]:
    """The header and each paragraph, which together are the whole text."""
    opening, chunks = with_opening(chunks)
    first = next(chunks)
    header = found[0] if (found := _HEADER.match(first)) else ""
    texts = paragraphs(chain([first[len(header) :]], chunks), _PARAGRAPH_END, cut)
    pieces = placed(chain([header] if header else [], texts), source)
    is_eis = _IS_EIS.search(opening) is not None
    return joined(with_last_pages(_with_markup_read(pieces, header.removeprefix("\ufeff"), is_eis)))


def _title(header: str) -> str:
    titles = (title.strip() for title in _TITLE.findall(header))
    return next((title for title in titles if title not in ("", "NODATA", "NOTGIVEN")), "")


def _heading(text: str, masked: str) -> str:
    """The words on the line of a ### mark, or those that follow if it has only a number."""
    line = masked[: len(regex.findall(r"\A\s*[^\r\n]*", text)[0])]
    return short_heading(line if any(map(str.isalpha, line)) else masked)


def _page(marker: regex.Match) -> Page:
    volume = int(marker[2]) if marker[2].isdecimal() else marker[2]
    page = int(marker[3])
    if not volume and not page:  # a placeholder
        return NO_PAGE
    return volume, f"{page}{marker[4]}" if marker[4] else page


def _with_markup_read(pieces: Iterable[Passage], header: str, is_eis: bool) -> Iterator[Passage]:
    """A marker ends its page. Only PageBeg begins one."""
    marks, section_mark = (_EIS_MARKUP, _EIS_SECTION_MARK) if is_eis else (_MARKUP, _SECTION_MARK)
    title, section, section_number, begun = _title(header), "", 0, NO_PAGE
    for piece in pieces:
        text, is_header = piece.text, (piece.offset or 0) < len(header)
        masked = piece.masked or (" " * len(text) if is_header else mask(text, marks))
        pages = []
        for marker in _PAGES.finditer(text) if "Page" in text and not is_header else ():
            begins = marker[1] == "Beg"
            pages.append(PageEnd(marker.start(), *(begun if begins else _page(marker))))
            begun = _page(marker) if begins else NO_PAGE
        if begun != NO_PAGE:
            pages.append(PageEnd(len(text), *begun))
        level = 0
        if not is_header and (mark := section_mark.match(text)):
            section, section_number, level = _heading(text, masked), section_number + 1, len(mark[1] or "")
        yield Passage(
            text,
            source=piece.source,
            line=piece.line,
            offset=piece.offset,
            masked=masked,
            pages=tuple(pages),
            title=title,
            section=section,
            section_number=section_number,
            heading_level=level,
        )


def _word_edges(passage: Passage) -> tuple[list[int], list[int]]:
    tokens, edges = locate_tokens(mask(passage.text) if passage.masked is None else passage.masked)
    kept = [index for index, token in enumerate(tokens) if is_word(token)]
    return [edges[2 * index] for index in kept], [edges[2 * index + 1] for index in kept]


def tagged(passage: Passage) -> Iterator[tuple[regex.Match, Entity | None]]:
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
        for tag, entity in tagged(passage):
            if entity is None:
                line = passage.line + count_lines(passage.text, 0, tag.start())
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
            yield f"{MAGIC[0]}\n\n{_HEADER_END}\n\n"
        if marks := len(_MARKUP.findall(passage.text)):
            losses["pieces of text look like mARkdown's own marks, and will be read as such"] += marks
        yield "# " + regex.sub(r"[\r\n]+", "\n~~", _with_tags(passage, losses).strip()) + "\n"


def _with_tags(passage: Passage, losses: Losses) -> str:
    if not passage.entities:
        return passage.text
    starts, ends = _word_edges(passage)
    present = [entity for _, entity in tagged(passage) if entity]
    pieces, done = [], 0
    for entity in sorted(passage.entities, key=lambda entity: (entity.start, -entity.end)):
        first, last = bisect_right(ends, entity.start), bisect_right(starts, entity.end - 1) - 1
        kind = _TAG_OF_MEANING.get(meaning_of(entity.label))
        if any(entity.start < other.end and other.start < entity.end for other in present):
            if entity not in present:
                losses["names were left as the text already tags them"] += 1
        elif kind is None:
            renaming = option("mapping", f"{entity.label}=SOC")
            may_rename = meaning_of(entity.label) == GROUP and can_be_given("mapping")
            hint = f" ({renaming} writes @SOC)" if may_rename else ""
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
