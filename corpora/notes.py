"""Editors' footnote and folio marks, which stand in running text without being part of it."""

import regex

_INSIDE = r"\s?¬?\s?\d{1,4}\s?(?:[/-]?\s?[وظأاب]\s?)?"
_MARK = regex.compile(rf"\({_INSIDE}\)|\[{_INSIDE}\]|«{_INSIDE}»|(?<=\p{{Arabic}}\p{{M}}?\s?)⁽?[⁰¹²³⁴-⁹]+⁾?")
_MAY_HOLD_ONE = regex.compile(r"[(\[«⁰¹²³⁴-⁹]")


def mask_notes(text: str) -> str:
    """With a space for each character of such a mark, so that offsets stay as they are."""
    return _MARK.sub(lambda mark: " " * len(mark[0]), text) if _MAY_HOLD_ONE.search(text) else text


def without_notes(text: str) -> str:
    return " ".join(mask_notes(text).split())
