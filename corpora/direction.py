"""Which way a text is read."""

import regex

_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=AL}\p{Bidi_Class=R}]")
_LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}")


def direction_of(text: str) -> str:
    """`rtl` or `ltr`, as in HTML, by most of its letters."""
    return "rtl" if len(_RIGHT_TO_LEFT.findall(text)) > len(_LEFT_TO_RIGHT.findall(text)) else "ltr"
