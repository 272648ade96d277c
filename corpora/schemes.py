"""Tags in any scheme to spans, and back."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from dem.corpora.errors import unknown_name
from dem.corpora.model import OUTSIDE, Span

SCHEMES = ("io", "iob1", "iob2", "bioes", "bilou")
_PREFIXES = {"B": "B", "I": "I", "E": "E", "S": "S", "M": "I", "L": "E", "U": "S"}


@lru_cache(maxsize=4096)
def split_tag(tag: str) -> tuple[str, str]:
    """A tag's prefix (O, B, I, E or S; empty for a bare type name) and its type."""
    if tag == OUTSIDE:
        return OUTSIDE, ""
    prefix, hyphen, label = tag.partition("-")
    return (_PREFIXES[prefix], label) if hyphen and prefix in _PREFIXES else ("", tag)


def to_spans(tags: Sequence[str]) -> tuple[Span, ...]:
    """Read tags of any scheme by conlleval's rules: a tag that can't continue an entity opens one."""
    spans: list[Span] = []
    start, open_label = 0, ""
    for position, tag in enumerate([*tags, OUTSIDE]):
        prefix, label = split_tag(tag)
        if open_label and (label != open_label or prefix in ("B", "S")):
            spans.append(Span(start, position, open_label))
            open_label = ""
        if label and not open_label:
            start, open_label = position, label
        if open_label and prefix in ("E", "S"):
            spans.append(Span(start, position + 1, open_label))
            open_label = ""
    return tuple(spans)


def to_tags(spans: Iterable[Span], length: int, scheme: str = "iob2") -> list[str]:
    if scheme not in SCHEMES:
        raise unknown_name("tag scheme", scheme, SCHEMES)
    tags = [OUTSIDE] * length
    for start, end, label in spans:
        prefixes = ["I"] * (end - start)
        follows_its_type = start > 0 and tags[start - 1][2:] == label
        if scheme != "io" and (scheme != "iob1" or follows_its_type):
            prefixes[0] = "B"
        if scheme in ("bioes", "bilou"):
            last, single = "ES" if scheme == "bioes" else "LU"
            prefixes[-1] = last if end - start > 1 else single
        tags[start:end] = [f"{prefix}-{label}" for prefix in prefixes]
    return tags


def is_io(tags: Iterable[str]) -> bool:
    return all(split_tag(tag)[0] in (OUTSIDE, "", "I") for tag in tags)
