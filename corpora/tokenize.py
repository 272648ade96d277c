"""Running text to tokens. Marks stay with their letter, clitics with their word, and nothing is altered."""

from itertools import accumulate

import regex

MAX_TOKEN = 500  # characters; a longer run of letters is cut

_ARABIC = r"[\u0621-\u065f\u066e-\u06d3\u06d5-\u06dc\u06df-\u06e8\u06ea-\u06ef\u06fa-\u06ff]"
_RARER_ARABIC = r"[[\p{Arabic}&&\p{L}]--[\ufdf0-\ufdff]]"  # the formulae, such as ﷺ, are words of their own
_OTHER = r"[[\p{L}\p{M}\p{N}]--[\p{Arabic}&&\p{L}]--\p{Han}--\p{Hiragana}]"
_UNSEEN = r"[\p{Cf}--\u200b]"  # these may stand inside a word, while a zero-width space parts two
_TYPED_FOR_A_SPACE = r"\u200c(?:ال|بن\b|(?<=\bا?بن.))"  # a non-joiner, as on Persian keyboards
_RUN = f"{{1,{MAX_TOKEN}}}"
_TOKEN = regex.compile(
    rf"""(?![ \n])(
        # For speed, no alternative is tried at a space, and the common case comes first.
        [\u0621-\u0652]{_RUN}+(?=[ \n.:\u060c])
      | (?:{_ARABIC}|{_RARER_ARABIC})
        (?:(?!{_TYPED_FOR_A_SPACE}){_UNSEEN}{{0,9}}(?:{_ARABIC}|{_RARER_ARABIC}|\p{{M}})){{0,{MAX_TOKEN}}}
      | (?:\p{{Lu}}\.){{2,9}}
      | ['’]s\b
      | (?:{_OTHER}|(?<=\d)[.,٫٬](?=\d)|(?<={_OTHER})(?:-|['’](?!s\b)|{_UNSEEN})(?={_OTHER})){_RUN}
      | \.{{2,9}}
      | [^\s\p{{Cf}}\p{{Cc}}]\p{{M}}{{0,9}}
    )""",
    regex.V1 | regex.VERBOSE,
)
_WORD = regex.compile(r"[\p{L}\p{N}]")


def tokenize(text: str) -> list[str]:
    return _TOKEN.findall(text, concurrent=False)  # releasing the GIL at each match is slow


def locate_tokens(text: str) -> tuple[list[str], list[int]]:
    """The tokens and their edges: token i is `text[edges[2 * i] : edges[2 * i + 1]]`."""
    pieces = _TOKEN.split(text, concurrent=False)
    pieces.pop()
    return pieces[1::2], list(accumulate(map(len, pieces)))


def is_word(token: str) -> bool:
    """Whether it has a letter or a digit."""
    return token.isalnum() or _WORD.search(token) is not None
