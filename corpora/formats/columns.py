"""Which column of a table of tokens is which, by the header's names or else by what the columns hold."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import regex

from dem.corpora.labels import looks_like_tag

Row = tuple[int, list[str]]  # a line number and its cells; no cells is a sentence break
DOCUMENT_START = "-DOCSTART-"

_TOKEN_NAMES = ("token", "tokens", "word", "words", "form", "الكلمة", "كلمة", "text")
_TAG_NAMES = (
    *("gold", "ner", "nertag", "nertags", "ne", "entity", "label", "labels", "class", "tag", "tags"),
    *("prediction", "predicted", "pred", "bio", "iob", "الوسم", "وسم", "التصنيف"),
)
_POS_NAMES = ("pos", "upos", "postag", "postags")
_SENTENCE_NAMES = ("sentence", "sentenceid", "sentid", "sent", "sentenceno", "sentencenumber")
_HEADER_REACH = 20
_SAMPLE = 2000
_NUMBER = regex.compile(r"[-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?%?")


@dataclass(frozen=True)
class Columns:
    width: int
    token: int
    tag: int | None  # None for a list of tokens alone
    pos: int | None = None
    sentence: int | None = None
    header: tuple[str, ...] = ()
    first_row: int = 0  # the index of the first row below any title and header
    guessed_titles: tuple[int, ...] = ()  # lines that were skipped though no known header follows them

    def named(self, names: Sequence[str]) -> int | None:
        return _find(self.header, names)


def _find(header: Sequence[str], names: Sequence[str]) -> int | None:
    plain = [regex.sub(r"[\W_]", "", cell).casefold() for cell in header]
    return next((plain.index(name) for name in names if name in plain), None)


def _sample(rows: Sequence[Row], start: int) -> list[list[str]]:
    filled = (cells for _, cells in islice(rows, start, None) if cells and cells[0] != DOCUMENT_START)
    return list(islice(filled, _SAMPLE))


def _by_column(sample: list[list[str]], width: int) -> list[list[str]]:
    return [[cells[index].strip() for cells in sample if len(cells) > index] for index in range(width)]


def is_numeric(values: Sequence[str]) -> bool:
    return all(_NUMBER.fullmatch(value) for value in values if value)


def holds_tags(values: Sequence[str]) -> bool:
    return 3 * sum(map(looks_like_tag, values)) > len(values)


def _tag_column(values: list[list[str]], others: Sequence[int | None]) -> int | None:
    """The last that holds tags, else the last that holds anything but numbers."""
    free = [index for index in reversed(range(len(values))) if index not in others]
    tagged = (index for index in free if holds_tags(values[index]))
    return next(tagged, next((index for index in free if index and not is_numeric(values[index])), None))


def find_columns(rows: Sequence[Row], tagged: bool = True) -> Columns:
    """Without `tagged`, the table may be tokens alone."""
    return _by_header(rows, tagged) or _by_content(rows, tagged)


def _by_header(rows: Sequence[Row], tagged: bool) -> Columns | None:
    for index, (_, cells) in enumerate(rows[:_HEADER_REACH]):
        token, tag = _find(cells, _TOKEN_NAMES), _find(cells, _TAG_NAMES)
        is_data = any(map(looks_like_tag, cells[1:]))
        if token is None or (is_data and tag is None):
            if is_data and len(cells) == Counter(map(len, _sample(rows, index))).most_common(1)[0][0]:
                return None
            continue
        sample = _sample(rows, index + 1)
        if 2 * sum(len(below) > max(token, tag or 0) for below in sample) < len(sample):
            continue  # a title with such words in it
        values = _by_column(sample, len(cells))
        pos, sentence = _find(cells, _POS_NAMES), _find(cells, _SENTENCE_NAMES)
        by_content = _tag_column(values, (token, pos, sentence))
        if tag is None or (by_content and holds_tags(values[by_content]) and not holds_tags(values[tag])):
            tag = by_content
            if tag is not None and (not cells[tag].strip() or cells[tag].strip() in values[tag]):
                continue
            if tag is None and (tagged or (index and len(cells) == 1)):
                continue
        return Columns(len(cells), token, tag, pos, sentence, tuple(cells), index + 1)
    return None


def _by_content(rows: Sequence[Row], tagged: bool) -> Columns:
    sample = _sample(rows, 0)
    widths = Counter(len(cells) for cells in sample if not is_comment(cells))
    width = max(widths, key=lambda width: (widths[width], width > 1), default=2)
    if width == 1 and not tagged:
        return Columns(1, 0, None)
    width = max(width, 2)
    values = _by_column([cells for cells in sample if len(cells) == width], width)
    tag = _tag_column(values, ())
    tag = width - 1 if tag is None else tag
    body = [column[1:] or column for column in values]  # less what may be a header
    before = [index for index in range(tag or width) if index != tag]
    token = next((index for index in before if not is_numeric(body[index])), before[-1])
    first_row = _below_titles(rows, width, tag, values[tag])
    return Columns(
        width,
        token,
        tag,
        pos=token + 1 if token + 1 < tag and not holds_tags(values[token + 1]) else None,
        sentence=next((index for index in range(token) if numbers_sentences(body[index])), None),
        first_row=first_row,
        guessed_titles=tuple(line for line, cells in rows[:first_row] if cells and not is_comment(cells)),
    )


def numbers_sentences(values: Sequence[str]) -> bool:
    numbers = [int(value) for value in values if value.isdecimal() and len(value) < 12]
    return numbers == sorted(numbers) and 0 < 2 * len(set(numbers)) <= len(numbers)


def _below_titles(rows: Sequence[Row], width: int, tag: int, tags: Sequence[str]) -> int:
    """Skip leading lines of prose, and a header whose name for the tags can't be one of this file's tags."""
    others = {value for value in tags if not looks_like_tag(value) and value}
    prefixed = len(others) == 1 and any(len(value) > 1 and looks_like_tag(value) for value in tags)
    stands_out = prefixed or (len(tags) > 100 and list(Counter(tags).values()).count(1) == 1)
    for index, (_, cells) in enumerate(rows[:_HEADER_REACH]):
        name = cells[tag].strip() if len(cells) == width else ""
        is_prose = not name and len(" ".join(cells).split()) > 1 and not any(map(looks_like_tag, cells))
        is_header = name[:1].isalpha() and stands_out and name in others and tags.count(name) == 1
        if cells and not is_prose and not (is_header and "-" not in name):
            return index
    return 0


def is_comment(cells: Sequence[str]) -> bool:
    """A line such as `# sent_id = 4`. A `#` with a tag is a token."""
    words = " ".join(cells).split() if cells[0].startswith("#") else []
    return len(words) > 2 and words[0] == "#" and not any(map(looks_like_tag, (*cells[1:2], words[-1])))
