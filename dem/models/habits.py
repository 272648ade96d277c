"""What a model's training text says about how to read running text."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from dem.corpora.errors import DemError
from dem.corpora.model import Corpus

PARTING = frozenset("،؛:")
_BY_CHARACTER = regex.compile(r"[\p{Han}\p{Hiragana}]")  # our tokeniser makes a token of each
_UNSPACED = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]")
_SAMPLE = 2000  # tokens


@dataclass(frozen=True)
class Habits:
    names_hold_commas: bool = False
    reads_characters: bool = True  # whether Chinese and Japanese came one character a token

    @classmethod
    def of(cls, corpus: Corpus) -> "Habits":
        names = (s.tokens[start + 1 : end - 1] for s in corpus for start, end, _ in s.spans)
        with_commas = sum(not PARTING.isdisjoint(name) for name in names)
        words = {token for sentence in corpus.sentences[:_SAMPLE] for token in sentence.tokens}
        lengths = [len(word) for word in words if _BY_CHARACTER.match(word)]
        return cls(not corpus.io and with_commas >= 20, 2 * lengths.count(1) > len(lengths))

    def require_readable(self, tokens: Sequence[str]) -> None:
        """Refuse running text that is mostly in a script without spaces between its words."""
        text = "".join(tokens[:: 1 + len(tokens) // _SAMPLE])
        unreadable = len(_UNSPACED.findall(text))
        unreadable += 0 if self.reads_characters else len(_BY_CHARACTER.findall(text))
        if 2 * unreadable > len(text):
            raise DemError(
                "This text is in a script without spaces between its words, and the model can't tell them "
                "apart. Cut it into words as its training text was, and give it one token a line."
            )
