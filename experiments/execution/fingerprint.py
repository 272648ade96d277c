"""Digests of all that a result depends on: settings, the files they name, and code."""

import ast
import hashlib
import inspect
import json
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any, Literal, get_origin

from dem.corpora.files import sha256
from dem.experiments.execution.shipped_files import with_files_as
from dem.learners.base import Learner
from dem.learners.plain import to_plain

_LAYERS = ("dem.corpora", "dem.learners", "dem.predictors", "dem.experiments", "dem")
_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "python-crfsuite")
_INSTALLED = Path(sysconfig.get_path("purelib"))


def digest(*parts: Any) -> str:
    plain = to_plain(parts, lambda array: [array.shape, hashlib.sha256(array.tobytes()).hexdigest()])
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()


@cache
def versions() -> dict[str, str]:
    found = {name: metadata.version(name) for name in ("dem-ner", *_LIBRARIES)}
    return {"python": sys.version.split()[0], **found}


def fingerprint(learner: Learner) -> str | None:
    """None if it can't be told, as for a class typed into a notebook; its results are then not cached."""
    cls = type(learner)
    contents = with_files_as(
        _open_settings(learner), lambda path, files: [(f.name, sha256(f)) for f in files]
    )
    try:
        settings, contents = to_plain([learner.settings(), contents])
    except TypeError:
        return None
    code = code_version(cls.__module__)
    return code and digest(
        cls.__module__, cls.__qualname__, settings, contents, learner.outside_version(), code
    )


def _open_settings(learner: Learner) -> dict[str, Any]:
    """Those that could name a file. A choice such as mode=frozen doesn't, though a folder has that name."""
    parameters = inspect.signature(type(learner)).parameters
    return {
        name: value
        for name, value in learner.settings().items()
        if name != "device" and get_origin(parameters[name].annotation) is not Literal
    }


@cache
def package_version() -> str:
    """A digest of this project's source."""
    folders = [file.parent for layer in _LAYERS if (file := _source(layer))]
    # A set, since an installed `dem` holds the other layers and a clone has them beside it.
    return digest(sorted({sha256(file) for folder in folders for file in folder.rglob("*.py")}))


@cache
def code_version(module: str) -> str | None:
    """A digest of the module's source and of all that it imports, short of the standard library."""
    if not _source(module):
        return None
    own = {"dem", module.partition(".")[0]}
    found: dict[str, Any] = {}
    pending = [module]
    while pending:
        name = pending.pop()
        top = name.partition(".")[0]
        if name in found or top in sys.stdlib_module_names or not (top_file := _source(top)):
            continue
        if top not in own and top_file.is_relative_to(_INSTALLED):
            found[top] = top_file.stat().st_mtime_ns  # changes with every upgrade
        elif file := _source(name):
            found[name] = sha256(file)
            pending += _imports(name, file)
    return digest(found, versions())


def _source(module: str) -> Path | None:
    try:
        spec = None if module in sys.modules else find_spec(module)
    except (ImportError, AttributeError):  # `from module import function` names no module
        return None
    origin = spec.origin if spec else getattr(sys.modules.get(module), "__file__", None)
    return Path(origin) if origin and Path(origin).is_file() else None


def _imports(module: str, file: Path) -> Iterator[str]:
    package = module if file.stem == "__init__" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(file.read_bytes() if file.suffix == ".py" else "")):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (base, *(f"{base}.{alias.name}" for alias in node.names))
