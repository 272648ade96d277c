"""Where each entry of a dictionary begins and ends: at a mark, a heading or a numbered line."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import regex

from dem.books.biographies.early_headings import EarlyHeadings
from dem.books.biographies.footnotes import without_footnotes
from dem.books.biographies.numbering import BETWEEN_DASHES, LAST_FOOTNOTE, Numbered, entry_numbers
from dem.books.biographies.openings import BookText, Entry, Likeness, Opening
from dem.corpora.arabic.name_parts import name_parts
from dem.corpora.arabic.name_units import COMMON_ISMS, TITLES
from dem.corpora.arabic.spelling import normalise
from dem.corpora.formats.markdown import MAGIC
from dem.corpora.passages import Passage

_FEW = 0.3  # the share of openings that must look like a life, or the book is no dictionary
_MOST = 0.6
_FEWEST_UNMARKED = 10  # entries
_LONGEST_UNMARKED, _LONGEST_NUMBERED = 6000, 100_000  # characters an entry, on average

_MARK = regex.compile(r"\s*(?:###|(?:_ء_)?#(?:[=$][\d-]+[=$])?) *(\$+(?:[A-Z_]+\$)?|@)")
_MARKDOWN_HEADING = regex.compile(r"\ufeff?\s*(#{1,6}) +(?![|$@])")
_MARKS_OF_LIVES = ("$", "$$", "$BIO_MAN$", "$BIO_WOM$")
_FIRST_WORDS = {"عبد", *COMMON_ISMS}
_SPACE = r"[\p{Zs}\t\f\p{Cf}]*+"
_NUMBER = regex.compile(
    rf"""(?<=^|[\r\n])(?<space>{_SPACE})(?:(?:AUTO|CHECK){_SPACE})?(?:
        \[{_SPACE}(?<number>\d{{1,5}}){_SPACE}(?<style>\])
      | \({_SPACE}(?<number>\d{{1,5}}){_SPACE}(?<style>\))
      | (?<style>[-–—ـ]){_SPACE}(?<number>\d{{1,5}}){_SPACE}[-–—ـ]
      | (?<number>\d{{1,5}}){_SPACE}(?:(?<style>[-–—ـ])|(?<style>[.)/:])(?!\d)|(?<style>)(?=\p{{L}}))
    )""",
    regex.VERBOSE,
)
_LINEAGE = regex.compile(r"\P{L}*+(?<name>(?<first>\w+)(?: \w+)? (?:بن|بنت) \w+ \w+)")
_WORD_AFTER_A_PAUSE = regex.compile(r"\s*[،,:]\s*(\w+)")
_CHAPTER_LINE = regex.compile(
    rf"""(?<=^|[\r\n]){_SPACE}[\[(]?(?:حرف|باب|الباب|فصل|الطبقة|و?من[ ]اسمه|ومن[ ]الغرباء|سنة|ذكر[ ]من)[ :]
    [^\r\n.]{{1,45}}(?=[\r\n]|$)""",
    regex.VERBOSE,
)


def find_entries(book: Sequence[Passage]) -> Iterator[Entry]:
    """Chapters, cross-references, events and places are left out."""
    text = BookText(book)
    headings = _headings(book)
    early = EarlyHeadings(text, headings)
    starts, ends = map(early.in_place, _under_headings(text, headings))
    numbered, numbered_ends = _numbered(text, {text.starts[number] for number in headings})
    if len(numbered) > 2 * len(starts):
        starts, ends = sorted({*starts, *numbered}), [*ends, *numbered_ends]
    text = text.reading(without_footnotes(early.blanked(book), sorted({*starts, *ends})))
    if len(opened := _paragraphs_of_names(text, len(starts))) > 2 * len(starts):
        starts = sorted({*starts, *opened})
    edges = sorted({*starts, *ends, text.starts[-1]})
    entries = (text.entry(start, edges[bisect_right(edges, start)]) for start in starts)
    return (early.with_line(entry) for entry in entries if any(word.form.isalpha() for word in entry.words))


def _headings(book: Sequence[Passage]) -> dict[int, int]:
    """The level of each, or 0, by the number of its passage."""
    hashes = [found[1] if (found := _MARKDOWN_HEADING.match(one.text)) else "" for one in book]
    # In mARkdown, one # opens each paragraph.
    is_markdown = 2 * hashes.count("#") <= len(book) and not (
        book and book[0].text.lstrip("\ufeff").startswith(MAGIC)
    )
    levels = {}
    for number, passage in enumerate(book):
        is_section = passage.section_number > (book[number - 1].section_number if number else 0)
        level = passage.heading_level or len(hashes[number]) * is_markdown
        if level or is_section:
            levels[number] = level
    return levels


def _under_headings(text: BookText, headings: Mapping[int, int]) -> tuple[list[int], list[int]]:
    """Where the entries begin, and where anything else does that ends one."""
    positions = [*(text.starts[number] for number in headings), text.starts[-1]]
    groups: dict[str, list[Opening]] = defaultdict(list)
    for number, start, end in zip(headings, positions, positions[1:], strict=False):
        passage = text.passages[number]
        mark = _MARK.match(passage.text)
        if not mark:
            is_numbered = _NUMBER.match(passage.prose.lstrip())
            groups["numbered" if is_numbered else "plain"].append(text.opening(start, end))
        elif mark[1] in _MARKS_OF_LIVES:
            groups["marked"].append(text.opening(start, end))
    starts = {*_if_mostly_names(groups["marked"]), *_if_mostly_names(groups["numbered"])}
    plain = [one for one in groups["plain"] if one.is_all_name]
    named = [one for one in plain if one.likeness == Likeness.NAME or (one.likeness and one.tells_a_life)]
    # In a chronicle, a few headings happen to be names.
    if len(named) >= _FEW * (len(groups["plain"]) + len(starts)):
        starts.update(one.position for one in named)
    # Where most headings of a level are entries, a name may run on into its life.
    level_at = dict(zip(positions, headings.values(), strict=False))
    for level in set(headings.values()):
        own = [one for one in groups["plain"] if level_at[one.position] == level]
        if sum(one.position in starts for one in own) > _MOST * len(own):
            starts.update(one.position for one in own if one.likeness == Likeness.NAME)
    ends, level = [], 0  # that of the entry that is open
    for number in headings:
        passage, position = text.passages[number], text.starts[number]
        if position in starts:
            level = headings[number]
        elif not 0 < level < headings[number] or _NUMBER.match(passage.prose.lstrip()):
            ends.append(position)  # a lesser heading, such as شيوخه, is part of the entry
            level = 0
    return sorted(starts), ends


def _if_mostly_names(openings: Sequence[Opening]) -> list[int]:
    names = [one for one in openings if one.likeness == Likeness.NAME]
    if 2 * len(names) >= len(openings):
        return [one.position for one in openings if one.likeness]
    is_mixed = len(names) >= _FEW / 3 * len(openings)  # as where events are marked like lives
    return [one.position for one in names if one.tells_a_life and is_mixed]


def _numbered(text: BookText, headings: set[int]) -> tuple[list[int], list[int]]:
    """As `_under_headings`, for the lines that open with a number."""
    lines, may_be_notes = [], set()
    noteless = without_footnotes(text.passages, sorted(headings))
    for passage, own_text, offset in zip(text.passages, noteless, text.starts, strict=False):
        for found in _NUMBER.finditer(passage.prose):
            start = found.start() if passage.prose[: found.start()].strip() else 0
            if offset + start not in headings and "~~" not in passage.text[found.start() : found.end()]:
                lines.append((offset + start, int(found["number"]), _style(found)))
                if own_text.prose[found.start("number")] == " " and int(found["number"]) <= LAST_FOOTNOTE:
                    may_be_notes.add(offset + start)
    ends = [*(position for position, _, _ in lines[1:]), text.starts[-1]]
    openings = {line[0]: text.opening(line[0], end) for line, end in zip(lines, ends, strict=False)}
    names = {one.position for one in openings.values() if one.likeness == Likeness.NAME} - may_be_notes
    numbered = [
        Numbered(position, number, style, is_name=position in names) for position, number, style in lines
    ]
    chosen = [openings[one.position] for one in entry_numbers(numbered)]
    is_mere_list = sum(one.tells_a_life for one in chosen) < _FEW * len(chosen)
    if is_mere_list or len(chosen) * _LONGEST_NUMBERED < text.starts[-1]:
        return [], []
    passages = zip(text.passages, text.starts, strict=False)
    chapters = [
        offset + line.start() for one, offset in passages for line in _CHAPTER_LINE.finditer(one.prose)
    ]
    return _if_mostly_names(chosen), [*chapters, *(one.position for one in chosen)]


def _style(number: regex.Match[str]) -> str:
    if number.start("style") < number.start("number"):
        return BETWEEN_DASHES
    return "-" if number["style"] in tuple("–—ـ") else number["style"]


def _paragraphs_of_names(text: BookText, marked: int) -> list[int]:
    """Where nothing marks the entries, each may still open a paragraph with a name and its lineage."""
    pairs = zip([Passage(""), *text.passages], text.passages, text.starts, strict=False)
    starts = [start for before, passage, start in pairs if _opens_with_lineage(passage, before)]
    if len(starts) <= max(2 * marked, _FEWEST_UNMARKED, text.starts[-1] / _LONGEST_UNMARKED):
        return []
    openings = map(text.opening, starts, [*starts[1:], text.starts[-1]])
    named = [one for one in openings if one.likeness == Likeness.NAME]
    return [one.position for one in named] if 2 * sum(one.tells_a_life for one in named) > len(starts) else []


def _opens_with_lineage(passage: Passage, before: Passage) -> bool:
    name = _opening_name(passage)
    if not name:
        return False
    last_words = before.prose.rstrip()
    ends_a_page = any(len(last_words) <= page.position < len(before.text) for page in before.pages)
    goes_on = last_words.endswith(("،", ",", ":")) or (ends_a_page and last_words[-1:].isalpha())
    parts = name_parts(name)
    title = _WORD_AFTER_A_PAUSE.match(passage.prose, passage.entities[0].end if passage.entities else 0)
    is_introduced = bool(title and normalise(title[1]) in TITLES)  # يحيى الرحبي، الفقيه
    return (
        not goes_on
        and name[0] != "و"
        and (bool(parts.fathers and (parts.ism or parts.kunyas)) or is_introduced)
    )


def _opening_name(passage: Passage) -> str:
    """The tagger may have missed it."""
    if passage.entities and not any(map(str.isalpha, passage.prose[: passage.entities[0].start])):
        return passage.entities[0].text
    found = _LINEAGE.match(passage.prose)
    return found["name"] if found and normalise(found["first"]) in _FIRST_WORDS else ""
