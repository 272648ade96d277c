"""The corpus `chronicles`: our labels, laid over the books that the catalogue pins.

A line of labels.jsonl is a passage. Its `start` and `end` count the characters of its book, read as UTF-8
with the line ends unchanged, and those of its `names` count from the passage's start.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import regex

from dem.corpora.alignment import sentences_of
from dem.corpora.catalogue import HARD_PASSAGES
from dem.corpora.collector import collector_paused
from dem.corpora.formats import markdown
from dem.corpora.model import Corpus, Sentence
from dem.corpora.paragraphs import paragraphs, placed
from dem.corpora.passages import Entity, Losses, Passage

NAME = "chronicles"

# The corpus is published with these paragraph breaks, so they don't follow changes to the reader of books.
_PARAGRAPH_END = regex.compile(
    r"""\n(?:
        \s{0,500}+(?=\#\#)
      | (?:\s{0,500}+(?=\#)|[^\S\n]*+\n\s{0,500}+)(?!~~|(?:\#[ ])?Page(?:End)?V)
        (?<!  # a page that ends in mid-sentence
            (?<!\#\#\#.{0,300})\p{L}\p{M}*[\s~]{1,9}(?:\#[ ])?(?:ms\d+\s{1,9})?
            Page(?:End)?V[^P\s]{1,8}P\d{1,6}(?:[ABab]\b)?\s{1,9}
        )
    )""",
    regex.VERBOSE,
)


def excerpts(books: Sequence[Path], split: str) -> Iterator[Passage]:
    """The passages of this split in these of its books, in mARkdown as they stand there."""
    records = defaultdict(list)
    for line in Path(__file__).with_name("labels.jsonl").read_bytes().splitlines():
        record = json.loads(line)
        if (record["chosen"] == "hard") == (split == HARD_PASSAGES):
            records[record["file"]].append(record)
    for book in books:
        whole = book.read_bytes().decode()
        line_number, counted = 1, 0
        for record in records[book.name]:
            line_number += whole.count("\n", counted, record["start"])
            counted = record["start"]
            text = whole[record["start"] : record["end"]]
            names = tuple(Entity(start, end, label, text[start:end]) for start, end, label in record["names"])
            yield Passage(text, names, str(book), line_number, record["start"])


def _sentences(excerpt: Passage) -> Iterator[Sentence]:
    """Paragraphs are told apart without looking at the names, so one that crosses them is in two pieces."""
    for paragraph in placed(paragraphs([excerpt.text], _PARAGRAPH_END), excerpt.source):
        offset, size = paragraph.offset or 0, len(paragraph.text)
        names = tuple(
            name._replace(start=max(name.start - offset, 0), end=min(name.end - offset, size))
            for name in excerpt.entities
            if name.end > offset and name.start < offset + size
        )
        # The published tokens stay as they are, so mARkdown's rarer marks count as words here.
        masked = markdown.mask(paragraph.text, markdown.COMMON_MARKUP)
        labelled = replace(paragraph, masked=masked, entities=names, line=excerpt.line + paragraph.line - 1)
        yield from sentences_of(labelled, Losses())


@collector_paused()
def read(books: Sequence[Path], split: str) -> Corpus:
    return Corpus(NAME, tuple(one for excerpt in excerpts(books, split) for one in _sentences(excerpt)))
