"""Editors' footnote, folio and page marks, which stand in running text without being part of it."""

import re

import regex

_GAP = r"\s{0,9}"  # a line may be wrapped inside a mark
_KIND = rf"(?:[¬^]|(?:[صقلو]|ورقة|لوحة|fol|[fp]){_GAP}[.:]?|\d{{1,2}}{_GAP}/)"
_INSIDE = rf"{_GAP}{_KIND}?{_GAP}\d{{1,4}}{_GAP}(?:[/-]?{_GAP}[وظأابrv])?{_GAP}"
_MARK = regex.compile(
    rf"""\({_INSIDE}\) | \[{_INSIDE}\] | «{_INSIDE}» | (?<!\S)ـ[ ]\d{{1,4}}[ ]ـ(?!\S) | _{{4,}}
    | (?=[⁽⁰¹²³⁴-⁹])(?<=\p{{Arabic}}\p{{M}}{{0,3}}{_GAP})⁽?[⁰¹²³⁴-⁹]+⁾?
    # A page's number, on a line of its own in the middle of a paragraph.
    | [\r\n](?=[ \t\f]*+[-–—ـ\d])(?<=\p{{L}}\p{{M}}{{0,3}}\s{{1,9}})
      [ \t\f]*+[-–—ـ]?[ ]?\d{{1,4}}[ ]?[-–—ـ]?[ ]*(?=[\r\n]\s*\p{{L}})""",
    regex.VERBOSE,
)
_MAY_HOLD_ONE = re.compile(r"[_⁰¹²³⁴-⁹\d]")


def mask_notes(text: str) -> str:
    """With a space for each character of such a mark, so that offsets stay as they are."""
    return _MARK.sub(lambda mark: " " * len(mark[0]), text) if _MAY_HOLD_ONE.search(text) else text


def without_notes(text: str) -> str:
    return " ".join(mask_notes(text).split())
