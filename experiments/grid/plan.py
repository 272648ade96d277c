"""An experiment's description, checked and multiplied out into cells."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from pathlib import PurePath
from typing import Any, NamedTuple

from dem.corpora.errors import DemError, unknown_name
from dem.experiments.execution.fingerprint import digest

MAX_CELLS = 10_000
_WHOLE_FILE = {"title": str, "level": str, "against": list, "correlate": bool, "examples": str, "case": list}
_IN_A_CASE = ("name", "train", "test", "seeds", "grid", "variants", "cross_validation")
_AXES = ("train", "test", "pool")
_ALIASES = {"map": "mapping", "seed": "seeds"}
_WANTED = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}

Kinds = Mapping[str, tuple[type, ...]]  # the options of a run, and the TOML types that each takes


class Fold(NamedTuple):
    number: int
    folds: int
    repeat: int
    repeats: int


@dataclass(frozen=True)
class Cell:
    """One run. Cells with the same label differ only in seed or fold."""

    label: str
    train: tuple[str, ...]
    test: str  # with a fold, the corpus that is cut
    options: Mapping[str, Any]
    fold: Fold | None = None

    @property
    def replicate(self) -> str:
        if self.fold:
            return f"repeat {self.fold.repeat + 1}, fold {self.fold.number + 1}"
        return f"seed {self.options['seed']}"

    @property
    def folder(self) -> str:
        """Named for people, and then for what the cell does, so that other cells can come and go."""
        words = re.sub(r"\W+", "-", f"{self.label[:50]} {self.replicate}").strip("-")
        return f"{words}-{digest(self.train, self.test, dict(self.options), self.fold)[:8]}"


@dataclass(frozen=True)
class Plan:
    name: str
    cells: Sequence[Cell]
    title: str = ""
    level: Any = None
    against: Sequence[str] = ()
    correlate: bool = False
    examples: str | None = None


def _require(key: str, value: Any, *kinds: type) -> None:
    if type(value) not in kinds:
        raise DemError(f"{key} takes {' or '.join(_WANTED[kind] for kind in kinds)}, not {value!r}.")


def _choices(key: str, value: Any) -> list[Any]:
    choices = value if isinstance(value, list) else [value]
    if not choices or any(choices.count(choice) > 1 for choice in choices[:MAX_CELLS]):
        raise DemError(f"{key} needs at least one value, and none of them twice.")
    return choices


def _merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        both = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if both else value
    return merged


def _canonical(table: Mapping[str, Any], known: Sequence[str]) -> dict[str, Any]:
    renamed = {_ALIASES.get(key, key.replace("-", "_")): value for key, value in table.items()}
    for key in renamed:
        if key not in known:
            raise unknown_name("key", key, known)
    if len(renamed) < len(table):
        raise DemError(f"A key is given under two names: {', '.join(table)}.")
    return renamed


def _dotted(table: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """TOML reads an unquoted crf.c2 as a table within a table."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", item) for inner, item in value.items())
        else:
            yield key, value


def _axes(case: Mapping[str, Any], kinds: Kinds, pinned: Collection[str]) -> dict[str, list[Any]]:
    """The choices for each option or NAME.SETTING. The grid yields to what is `pinned`."""
    axes = {key: _choices(key, case[key]) for key in _AXES if key in case}
    for name, choices in _dotted(case.get("grid", {})):
        if "." not in name and (name not in kinds or name == "seed"):
            raise unknown_name("option for [grid]", name, [*sorted(kinds.keys() - {"seed"}), "NAME.SETTING"])
        _require(f"grid.{name}", choices, list)
        if name not in pinned:
            axes[name] = _choices(name, choices)
    return axes


def _text(value: Any, short: bool) -> str:
    if isinstance(value, list):
        return "+".join(_text(item, short) for item in value) or "none"
    if not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return PurePath(value).name if short else value


def _label(axes: Mapping[str, list[Any]], point: Mapping[str, Any]) -> str:
    def part(key: str) -> str:
        names_differ = len({_text(value, short=True) for value in axes[key]}) == len(axes[key])
        return f"{key}={_text(point[key], names_differ)}"

    return ", ".join(part(key) for key in axes if len(axes[key]) > 1)


def _options(case: Mapping[str, Any], point: Mapping[str, Any], kinds: Kinds) -> dict[str, Any]:
    options = {key: value for key, value in {**case, **point}.items() if key in kinds}
    for key, value in options.items():
        _require(key, value, *kinds[key])
        for item in value if isinstance(value, list) else ():
            _require(f"Each of {key}", item, str)
    for old, new in options.get("mapping", {}).items():
        _require(f"map.{old}", new, str)
    settings, aliases = options.get("settings", {}), []
    for name, given in [*settings.items(), *case.get("variants", {}).items()]:
        _require(f"The settings of {name}", given, dict)
    for name, variant in case.get("variants", {}).items():
        if not isinstance(variant.get("learner"), str):
            raise DemError(f'variants.{name} must say what it is a variant of, as in learner = "crf".')
        aliases.append(f"{name}={variant['learner']}")
        settings = _merged({name: {key: v for key, v in variant.items() if key != "learner"}}, settings)
    if aliases:
        named = options.get("learners", [])
        named = [name.strip() for name in named.split(",")] if isinstance(named, str) else named
        options["learners"] = [*(name for name in named if name not in case["variants"]), *aliases]
    for key, value in point.items():
        if "." in key:
            name, _, setting = key.rpartition(".")
            settings = _merged(settings, {name: {setting: value}})
    return options | {"settings": settings}


def _replicates(case: Mapping[str, Any]) -> list[tuple[int, Fold | None]]:
    seeds = _choices("seeds", case.get("seeds", 0))
    if not all(type(seed) is int and 0 <= seed < 2**31 for seed in seeds):
        raise DemError(f"seeds takes whole numbers from 0, such as [0, 1, 2], not {case['seeds']!r}.")
    if "cross_validation" not in case:
        return [(seed, None) for seed in seeds]
    given = {"folds": 10, "repeats": 1} | _canonical(case["cross_validation"], ("folds", "repeats"))
    folds, repeats = given["folds"], given["repeats"]
    if {type(folds), type(repeats)} != {int} or folds < 2 or not 0 < folds * repeats <= MAX_CELLS:
        raise DemError(
            f"cross_validation needs at least 2 folds and 1 repeat, and at most {MAX_CELLS:,} cells."
        )
    if len(seeds) > 1:
        raise DemError("Cross-validation takes one seed: each of its repeats has the next.")
    return [(seeds[0] + r, Fold(n, folds, r, repeats)) for r in range(repeats) for n in range(folds)]


def _cells(case: Mapping[str, Any], kinds: Kinds, pinned: Collection[str]) -> Iterator[Cell]:
    for key in ("grid", "variants", "cross_validation"):
        _require(key, case.get(key, {}), dict)
    if "test" not in case or not case.keys() & {"train", "cross_validation"}:
        raise DemError("An experiment needs test, and either train or [cross_validation].")
    axes, replicates = _axes(case, kinds, pinned), _replicates(case)
    if prod(map(len, axes.values())) * len(replicates) > MAX_CELLS:
        raise DemError(f"This grid has more than the limit of {MAX_CELLS:,} cells.")
    for values in product(*axes.values()):
        point = dict(zip(axes, values, strict=True))
        train, test = point.get("train", []), point["test"]
        train = train if isinstance(train, list) else [train]
        for corpus in (*train, test):
            _require("A corpus", corpus, str)
        if not train and "cross_validation" not in case:
            raise DemError("Without [cross_validation], each value of train must name a corpus.")
        label = ", ".join(filter(None, [str(case.get("name", "")), _label(axes, point)]))
        options = _options(case, point, kinds)
        for seed, fold in replicates:
            yield Cell(label, tuple(train), test, options | {"seed": seed}, fold)


def make_plan(name: str, description: Mapping[str, Any], kinds: Kinds, overrides: Mapping[str, Any]) -> Plan:
    """`overrides` are keys of the file that win over it, in every case."""
    in_a_case = [*_IN_A_CASE, *(key for key in kinds if key != "seed")]
    shared = _canonical(description, [*_WHOLE_FILE, *in_a_case])
    whole = {key: shared.pop(key) for key in _WHOLE_FILE if key in shared}
    for key, value in whole.items():
        _require(key, value, _WHOLE_FILE[key])
    forced, cases, cells = _canonical(overrides, in_a_case), whole.pop("case", None) or [{}], []
    pinned = {*forced, *dict(_dotted(forced.get("settings", {})))}
    for number, given in enumerate(cases, 1):
        _require("Each [[case]]", given, dict)
        named = {"name": f"case {number}"} if len(cases) > 1 else {}
        case = _merged(_merged(shared | named, _canonical(given, in_a_case)), forced)
        cells += [replace(cell, label=cell.label or name) for cell in _cells(case, kinds, pinned)]
    if len({(cell.label, cell.replicate) for cell in cells}) < len(cells):
        raise DemError("Two cases have the same name.")
    if len({cell.fold is None for cell in cells}) > 1:
        raise DemError("Either every case is cross-validated, or none.")
    return Plan(name, cells, **whole)
