"""A corpus from what users type: a name or a path, then perhaps `:split` or `:column`, and a `[slice]`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal

from dem.corpora import store
from dem.corpora.arguments import file_and_column
from dem.corpora.catalogue import CATALOGUE
from dem.corpora.errors import DemError, unknown_name
from dem.corpora.given_text import InMemory, checked_corpus, given_corpus
from dem.corpora.guard import note_input
from dem.corpora.in_memory import described, is_list, is_sentence, is_table
from dem.corpora.model import Corpus, join
from dem.corpora.reading import read_file
from dem.corpora.splitting import sentence_at, with_sentence_breaks, with_whole_entities

Role = Literal["train", "adapt", "dev", "test"]
CorpusSource = str | PathLike[str] | Corpus | InMemory

_BOUND = r"\s*(\d+(?:\.\d+)?%?|)\s*"
_SLICE = re.compile(rf"(.+)\[{_BOUND}:{_BOUND}\]")


def load_corpus(
    source: CorpusSource,
    role: Role | None = None,
    *,
    mapping: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
) -> Corpus:
    """Read a corpus, or make one of tokens and tags in memory.

    With a `role`, pick that split by default and refuse what can't serve in it.
    Test text keeps the sentence breaks that were made without its labels; for any other use, a break
    inside an entity moves to the entity's end.
    """
    mapping = mapping or {}
    if isinstance(source, str | PathLike):
        corpus = read_corpus(fspath(source), role, mapping, encoding)
    else:
        corpus = as_corpus(source, role or "corpus", mapping)
        for file in {sentence.source for sentence in corpus}:
            note_input(Path(file))
    corpus = corpus.relabelled(mapping)
    if role:
        require_usable(corpus)
    return corpus if role == "test" else with_whole_entities(corpus)


def as_corpus(given: Any, name: str, mapping: Mapping[str, str]) -> Corpus:
    """Its types are not yet renamed. A `Corpus` keeps its own name."""
    if isinstance(given, Corpus):
        return checked_corpus(given)
    if not (is_list(given) or isinstance(given, Mapping) or is_sentence(given)):
        raise DemError(
            f"A corpus is a name, a path, a dem.Corpus or sentences with their tags, not {described(given)}."
        )
    return with_sentence_breaks(given_corpus(given, name, mapping))


def is_several_corpora(given: Any) -> bool:
    """Whether it is a list of corpora or a dict of them by name, rather than the sentences of one."""
    if isinstance(given, Mapping):
        return not is_table(given)
    return isinstance(given, list | tuple) and not (given and is_sentence(given[0]))


def require_usable(corpus: Corpus) -> None:
    fatal = [flaw for flaw in corpus.flaws if flaw.fatal]
    if fatal:
        more = f" `dem corpora show` lists all {len(fatal):,} such tags." if len(fatal) > 1 else ""
        raise DemError(f"{fatal[0]}.{more}")
    if not corpus.entity_counts:
        raise DemError(
            f"No entities were found in {corpus.name}: every tag is O. If it was exported from INCEpTION "
            "with a custom layer, export it as WebAnno TSV instead."
        )


def without_slice(argument: str) -> str:
    sliced = None if Path(argument).is_file() else _SLICE.fullmatch(argument)
    return sliced[1] if sliced else argument


def read_corpus(argument: str, role: Role | None, mapping: Mapping[str, str], encoding: str) -> Corpus:
    whole = without_slice(argument)
    name, _, split = whole.partition(":")
    path, column = file_and_column(whole)
    if name in store.names():
        if path.is_file() and not column:
            raise DemError(f"{whole} is both a corpus name and a file here. For the file, write ./{whole}")
        if name in CATALOGUE and split in CATALOGUE[name].slices:
            parts = [slice_corpus(read_corpus(name, None, mapping, encoding), CATALOGUE[name].slices[split])]
        else:
            parts = [store.read(name, chosen, mapping) for chosen in _splits(name, split, role)]
    elif path.exists():
        parts = [read_file(path, mapping, encoding, column=column)]
    elif re.fullmatch(r"[\w:-]+", whole):
        raise unknown_name("corpus or file", name, store.names())
    else:
        hint = " A slice is written like [:25%] or [1000:5000]." if whole.endswith("]") else ""
        raise DemError(f"There is no file {whole}.{hint}")
    corpus = replace(join([with_sentence_breaks(part) for part in parts]), name=argument)
    return slice_corpus(corpus, argument[len(whole) :]) if whole != argument else corpus


def _splits(name: str, split: str, role: Role | None) -> list[str]:
    known = store.splits(name)
    if not split and (role is None or known == [store.WHOLE]):
        return store.main_splits(name)
    chosen = split or ("dev" if role == "adapt" else str(role))
    if chosen not in known:
        raise unknown_name(
            f"split of {name}", chosen, [*known, *(CATALOGUE[name].slices if name in CATALOGUE else ())]
        )
    return [chosen]


def slice_corpus(corpus: Corpus, bounds: str) -> Corpus:
    """The sentences within `bounds`, such as `[:25%]`, which count tokens."""
    written = _SLICE.fullmatch(f"text{bounds}")
    if not written or written[1] != "text":
        raise DemError(f"A slice is written like '[25%:]' or '[1000:5000]', not {bounds!r}.")
    start, end = written[2], written[3]

    def sentence(bound: str) -> int:
        share = bound.endswith("%")
        return sentence_at(corpus, float(bound[:-1]) * corpus.token_count / 100 if share else float(bound))

    sentences = corpus.sentences[sentence(start or "0") : sentence(end or "100%")]
    if not sentences:
        raise DemError(f"The slice {corpus.name} holds no sentences.")
    return corpus.with_sentences(sentences)
