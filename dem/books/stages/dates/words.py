"""A passage as normal forms and pauses, without the editors' marks that may stand inside a date."""

import re
from bisect import bisect_right
from functools import lru_cache

from dem.corpora.arabic.spelling import normalise
from dem.corpora.notes import mask_notes

STOP, COMMA, COLON, DASH = ".", "،", ":", "-"
PAUSES = frozenset([COMMA, COLON, DASH])
_MARKS = {**dict.fromkeys(".؟!۔", STOP), **dict.fromkeys("،,؛;", COMMA), ":": COLON}
_MARKS |= dict.fromkeys("-–—ـ", DASH)
_LETTERS = "\u0621-\u065f\u0670-\u06d3\u06d5-\u06ed\ufb50-\ufd3d\ufe70-\ufefc"
# A folio such as /15/, a footnote's letter such as (ب), and an ellipsis are matched to be passed over.
_TOKEN = re.compile(
    rf"[{_LETTERS}]+|\d+|(?<!\d)/\d+/|\([\u0621-\u064a]{{1,2}}\)|\.\.+|[{re.escape(''.join(_MARKS))}]"
)
_BEFORE_A_YEAR = ("سنه", "وسنه", "عام", "ت")
_MOST_NOTES = 30  # on a page. After سنة, a higher number in brackets is the year
_LONGEST_NUMBER = 4  # digits


@lru_cache(maxsize=1 << 17)
def _form(token: str) -> str:
    if token.isdecimal():
        return str(int(token)) if len(token) <= _LONGEST_NUMBER else ""
    return _MARKS.get(token) or ("" if token[0] in "(./" else normalise(token))


class Words:
    """`words[i]` is a normal form, and is empty outside the passage, so that a rule may look around."""

    def __init__(self, prose: str) -> None:
        self.prose = prose
        self.forms: list[str] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        without_notes, previous = mask_notes(prose), ""
        for token in _TOKEN.finditer(prose):
            form, (start, end) = _form(token[0]), token.span()
            if form.isdecimal() and previous in _BEFORE_A_YEAR and int(form) > _MOST_NOTES:
                pass
            elif not form or without_notes[start] == " ":
                continue
            elif form.isdecimal() and previous.isalpha() and start == self.ends[-1]:
                continue  # a footnote's number, typed against its word
            if previous == "و" and form.isalpha():
                previous = self.forms[-1] = "و" + form
                self.ends[-1] = end
            else:
                previous = form
                self.forms.append(form)
                self.starts.append(start)
                self.ends.append(end)

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, index: int) -> str:
        return self.forms[index] if 0 <= index < len(self.forms) else ""

    def at(self, position: int) -> int:
        """The word that holds this character, or else the next."""
        return bisect_right(self.ends, position)

    def text(self, first: int, end: int) -> str:
        return " ".join(self.prose[self.starts[first] : self.ends[end - 1]].split())

    def gap(self, index: int) -> str:
        """What stands between a word and the one before it, such as a bracket or a line end."""
        start = self.ends[index - 1] if index else 0
        return self.prose[start : self.starts[index] if index < len(self) else None]

    def after(self, index: int, passed: frozenset[str]) -> int:
        """The first word from `index` on that isn't one of these."""
        while self[index] in passed:
            index += 1
        return index

    def before(self, index: int, passed: frozenset[str]) -> int:
        """The last word ahead of `index` that isn't one of these."""
        index -= 1
        while self[index] in passed:
            index -= 1
        return index
