"""Short names for the books of an index."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from pathlib import Path, PurePath

import regex

from dem.corpora.detection import format_named_by
from dem.corpora.passages import Passage

_OPENITI = regex.compile(r"(\d{4}[A-Za-z]+\.\w+)\.[\w-]+-[a-z]{3}\d.*")  # author, book, and then the version


def title_of(passage: Passage) -> str:
    """Of its book, or else its file's name without the folders and the extension."""
    return passage.title or without_extension(PurePath(passage.source).name)


def without_extension(name: str) -> str:
    """A full stop in a title, as in `Vol. 2`, begins none."""
    path = PurePath(name)
    is_known = path.suffix.lower() == ".txt" or format_named_by(path)
    return name.removesuffix(path.suffix) if is_known else name


def as_titles(names: Mapping[str, str]) -> dict[str, str]:
    """Each name without its extension, unless only that tells it from another."""
    bearers = Counter(map(without_extension, names.values()))
    titles = {source: without_extension(name) for source, name in names.items()}
    return {source: title if bearers[title] == 1 else names[source] for source, title in titles.items()}


@lru_cache(maxsize=1 << 10)
def names_for(source: str) -> tuple[str, ...]:
    """Shortest first: OpenITI's author and book, the file's name, and that with more and more folders."""
    parts = regex.split(r"[/\\]", source)
    names = ["/".join(parts[start:]) for start in reversed(range(len(parts)))]
    openiti = _OPENITI.fullmatch(parts[-1])
    return (openiti[1], *names) if openiti else tuple(names)


def short_names(sources: Iterable[str]) -> dict[str, str]:
    """For each source, the shortest name that no other one has."""
    names = {source: names_for(source) for source in sources}
    bearers = Counter(name for own in names.values() for name in own)
    return {
        source: next((name for name in own if bearers[name] == 1), own[-1]) for source, own in names.items()
    }


def distinct_endings(paths: Collection[Path]) -> dict[Path, str]:
    """Of absolute paths, all with as few parts as tell them apart."""
    length = 1
    while len({path.parts[-length:] for path in paths}) < len(paths):
        length += 1
    return {path: "/".join(path.parts[1:][-length:]) for path in paths}
