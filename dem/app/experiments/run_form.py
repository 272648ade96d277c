"""The form for a run, read as the keywords of `dem.run`."""

import os
import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

from werkzeug.datastructures import MultiDict

from dem.app.experiments import choices, corpora
from dem.app.experiments.choices import number_in
from dem.app.folder import Folder
from dem.app.models import READY, checked_model
from dem.corpora.errors import DemError, require_known
from dem.corpora.labels import parse_map
from dem.corpora.store import SAMPLE
from dem.training.grids import check_options
from dem.training.naming import short_name
from dem.training.options import Options
from dem.training.pools import CLASSIC, DEFAULT_ENSEMBLES

HELD_BACK = ":held-back"  # in place of a test corpus
_TRAINING_SHARE = 0.8
_ROLES = ("train", "test", "dev", "adapt")


class Part(NamedTuple):
    """Of a corpus, in per cent of its tokens."""

    source: str
    start: float = 0
    end: float = 100

    def __str__(self) -> str:
        start, end = (f"{bound:.4f}".rstrip("0").rstrip(".") + "%" for bound in (self.start, self.end))
        bounds = f"[{start if self.start else ''}:{end if self.end < 100 else ''}]"
        return self.source if bounds == "[:]" else self.source + bounds


def usable_corpora(folder: Folder) -> list[corpora.ListedCorpus]:
    return [corpus for corpus in corpora.listed(folder).values() if corpus.state != "missing"]


def first_form(folder: Folder, name: str | None) -> MultiDict:
    """The defaults of `dem run`, on that corpus, or else on the newest file or the sample."""
    files = [one.name for one in usable_corpora(folder) if one.is_file and not one.problem]
    corpus = corpora.find(folder, name or next(iter(files), SAMPLE))
    has_test = {"train", "test"} <= set(corpus.splits)
    is_arabic = (corpus.summary or {}).get("is_arabic", corpus.name == SAMPLE)
    return MultiDict(
        {
            "train": f"{corpus.name}:train" if has_test else corpus.sources[0],
            "test": f"{corpus.name}:test" if has_test else HELD_BACK,
            "learner": [*CLASSIC, *(["encoder"] if is_arabic else [])],
            "ensemble": list(DEFAULT_ENSEMBLES),
        }
    )


def keywords_of(folder: Folder, form: MultiDict) -> dict[str, Any]:
    """Only those that differ from the defaults. All that can be refused without reading a corpus is."""
    offered = choices.all_choices(folder)
    ticked = {field: list(dict.fromkeys(form.getlist(field))) for field in offered}
    for field, names in ticked.items():
        require_known(field, names, [choice.name for choice in offered[field]])
    if not ticked["learner"] and not ticked["tagger"]:
        raise DemError("Tick at least one learner or trained tagger.")
    for name in ticked["tagger"]:
        _check_tagger(folder, name)

    taggers = list(map(_with_plain_name, ticked["tagger"]))
    texts, reading = _corpus_keywords(folder, form)
    keywords = {
        "learners": [*ticked["learner"], *taggers],
        "ensembles": _ensembles(ticked["ensemble"]),
        "predictors": (ticked["predictor"] or ["none"]) if form.get("own_predictors") else None,
        "settings": _settings(form, ticked),
        **reading,
        **{key: number_in(form[key], key.capitalize()) for key in ("folds", "seed", "jobs") if form.get(key)},
        "prune": bool(form.get("prune")),
    }
    keywords = {key: value for key, value in keywords.items() if value or type(value) is int}
    if "jobs" in keywords:
        keywords["jobs"] = min(keywords["jobs"], os.cpu_count() or 1)
    _check(keywords, taggers)
    return texts | keywords


def _check_tagger(folder: Folder, name: str) -> None:
    checked_model(folder, name)
    own = folder.root / READY
    if name == READY and (own.is_file() or (own / "model.dem").exists()):
        raise DemError(f"This folder has its own {READY}, which hides the ready model. Rename it.")


def _with_plain_name(model: str) -> str:
    """A member goes by its file's or its run's name, which for a member may have no spaces or brackets."""
    path = PurePath(model)
    name = path.parent.name if path.name == "model.dem" and path.parent.name else path.stem
    return model if re.fullmatch(r"\w[\w.+-]*", name) else f"{short_name(f'{name}.dem') or 'model'}={model}"


def _check(keywords: Mapping[str, Any], taggers: list[str]) -> None:
    """Without the trained taggers, which are named from the folder and are slow to open."""
    learners = [name for name in keywords["learners"] if name not in taggers]
    check_options(Options(**{**keywords, "learners": learners or ["pattern"]}))


def _ensembles(names: list[str]) -> list[str]:
    """With `default` first, the model tags with the ensemble that is best on held-out text."""
    if not set(DEFAULT_ENSEMBLES) <= set(names):
        return names or ["none"]
    others = [name for name in names if name not in DEFAULT_ENSEMBLES]
    return ["default", *others] if others else []


def _settings(form: MultiDict, ticked: Mapping[str, list[str]]) -> dict[str, dict[str, Any]]:
    """Their fields are named as in `learner.crf.c2`."""
    found: dict[str, dict[str, Any]] = {}
    for kind in ("learner", "ensemble"):
        for name in ticked[kind]:
            for key, text in typed_settings(form, kind, name).items():
                settings = choices.settings_of(kind, name)
                require_known(f"setting of {name} in the app", [key], settings)
                if (value := settings[key].value_of(text, name)) != settings[key].default:
                    found.setdefault(name, {})[key] = value
    return found


def typed_settings(form: MultiDict, kind: str, name: str) -> dict[str, str]:
    prefix = f"{kind}.{name}."
    typed = {field: text.strip() for field, text in form.items() if field.startswith(prefix)}
    return {field.removeprefix(prefix): text for field, text in typed.items() if text}


def rows_of(form: MultiDict, role: str) -> list[tuple[str, str, str]]:
    """Each chosen corpus, with the bounds of its part as they were typed."""
    sources = form.getlist(role)
    starts, ends = ([*form.getlist(f"{role}_{bound}"), *[""] * len(sources)] for bound in ("from", "to"))
    return [row for row in zip(sources, starts, ends, strict=False) if row[0]]


def _part(source: str, start: str, end: str) -> Part:
    first, last = (
        number_in(text.strip(" %٪") or default, "The bound of a part", float)
        for text, default in ((start, "0"), (end, "100"))
    )
    if not 0 <= first < last <= 100:
        raise DemError(f"A part of {source} must lie between 0% and 100%, and end after it starts.")
    return Part(source, first, last)


def _corpus_keywords(folder: Folder, form: MultiDict) -> tuple[dict[str, Any], dict[str, Any]]:
    """The corpora by their roles, and how they are read."""
    parts = {role: [_part(*row) for row in rows_of(form, role)] for role in _ROLES}
    if not parts["train"] or not parts["test"]:
        raise DemError("Choose a corpus to train on and one to test on.")
    if any(part.source == HELD_BACK for part in parts["test"]):
        parts["test"] = [part for part in parts["test"] if part.source != HELD_BACK]
        for index, part in enumerate(parts["train"]):
            cut = part.start + _TRAINING_SHARE * (part.end - part.start)
            parts["train"][index] = part._replace(end=cut)
            parts["test"].append(part._replace(start=cut))
    by_source = {source: corpus for corpus in usable_corpora(folder) for source in corpus.sources}
    sources = [part.source for own in parts.values() for part in own]
    require_known("corpus in this folder", sources, by_source)
    texts: dict[str, Any] = {role: list(map(str, parts[role])) for role in ("train", "test")}
    texts |= {role: str(parts[role][0]) for role in ("dev", "adapt") if parts[role]}
    return texts, _reading([by_source[source] for source in sources], form.get("renames", "").strip())


def _reading(used: list[corpora.ListedCorpus], renames: str) -> dict[str, Any]:
    files = {corpus.reading.encoding: corpus.name for corpus in used if corpus.has_encoding}
    if len(files) > 1:
        named = " and ".join(f"{corpora.title_of(name)} is {encoding}" for encoding, name in files.items())
        raise DemError(
            f"The text files of a run must have one encoding, but {named}. Save them all as UTF-8."
        )
    mapping = parse_map(filter(None, [*(corpus.reading.renames for corpus in used), renames]))
    encoding = next(iter(files), "utf-8")
    return {"mapping": mapping, "encoding": None if encoding == "utf-8" else encoding}
