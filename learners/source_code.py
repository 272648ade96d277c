"""The code that this process runs for a class, which after an edit is not always what its files hold."""

import ast
import hashlib
import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

from dem.learners.loaded_code import is_as_written

# They check input and move files, and decide no result. A change to them is no reason to train again.
_PLUMBING = (
    "dem.corpora.errors",
    "dem.corpora.files",
    "dem.corpora.guard",
    "dem.learners.settings",
    "dem.learners.source_code",
)


@dataclass(frozen=True)
class _Source:
    loading: object  # the module's spec, which a reload replaces; None if it wasn't loaded
    content: bytes
    tree: ast.Module
    digest: str  # without comments and layout
    imports: frozenset[str]


@dataclass(frozen=True)
class Code:
    digests: dict[str, str]  # by module
    libraries: dict[str, Path]  # installed packages, each with its first file


_sources: dict[str, _Source] = {}
_loadings: dict[str, object] = {}
_changes: list[str] = []


def code_of(*modules: str) -> Code | None:
    """The modules and all that they import, short of the standard library.

    The first one's package is read even if it is installed.
    None if that can't be told: one has no file, or what is loaded of it is not what its file held.
    """
    if not all(map(file_of, modules)):
        return None
    own = {"dem", modules[0].partition(".")[0]}
    code, pending = Code({}, {}), list(modules)
    while pending:
        name = pending.pop()
        top = name.partition(".")[0]
        if name in code.digests or name in _PLUMBING or top in sys.stdlib_module_names:
            continue
        if top not in own and (first := file_of(top)) and _is_installed(first):
            code.libraries[top] = first
        elif source := source_of(name):
            if not _is_loaded_as(name, source):
                return None
            code.digests[name] = source.digest
            pending += source.imports
    return code


def modules_of(cls: type) -> list[str] | None:
    """Those of the class and its bases. None if it was made in a function, or a reload has replaced it."""
    modules = []
    for base in cls.__mro__:
        top = base.__module__.partition(".")[0]
        if base is cls or top not in sys.stdlib_module_names:
            if _named(sys.modules.get(base.__module__), base.__qualname__) is not base:
                return None
            modules.append(base.__module__)
    return modules


def source_digests(cls: type) -> dict[str, str]:
    """For `is_running`, in another process. A script is left out, as its classes travel whole."""
    code = code_of(*modules) if (modules := modules_of(cls)) else None
    return {name: digest for name, digest in code.digests.items() if name != "__main__"} if code else {}


def is_running(digests: dict[str, str]) -> bool:
    """Whether this process has the same code for these modules."""
    for name, digest in digests.items():
        source = source_of(name)
        if not (source and source.digest == digest and _is_loaded_as(name, source)):
            return False
    return True


def changes_so_far() -> int:
    """It grows when a module is reloaded or found edited, and other processes' copies are then old."""
    for name, module in sys.modules.copy().items():
        loading = _loading(module)
        if _loadings.setdefault(name, loading) is not loading:
            _loadings[name] = loading
            _changes.append(name)
    return len(_changes)


def source_of(name: str) -> _Source | None:
    """A loaded module's file is read once for each loading, so that a later edit doesn't count."""
    known, loading = _sources.get(name), _loading(sys.modules.get(name))
    if known and loading and known.loading is loading:
        return known
    file = file_of(name)
    if file is None:
        return None
    content = file.read_bytes()
    if known and known.content == content:
        _sources[name] = replace(known, loading=loading)
        return _sources[name]
    tree = _parsed(file, content)
    plain = ast.unparse(tree).encode() or content
    package = name if file.stem == "__init__" else name.rpartition(".")[0]
    imports = frozenset(_imports(tree, getattr(sys.modules.get(name), "__package__", None) or package))
    _sources[name] = _Source(loading, content, tree, hashlib.sha256(plain).hexdigest(), imports)
    if known:
        _changes.append(name)
    return _sources[name]


def file_of(module: str) -> Path | None:
    if module in sys.modules:
        origin = getattr(sys.modules[module], "__file__", None)
    else:
        origin = (spec := _spec(module)) and spec.origin
    return Path(origin) if origin and Path(origin).is_file() else None


def _spec(module: str) -> ModuleSpec | None:
    """Without importing its parents, as `find_spec` would: they may be slow, or need an extra."""
    parent, _, name = module.rpartition(".")
    if not parent:
        try:
            return find_spec(module)
        except ImportError:  # an import hook bars it
            return None
    if parent in sys.modules:
        folders = getattr(sys.modules[parent], "__path__", None)
    else:
        folders = (spec := _spec(parent)) and spec.submodule_search_locations
    return PathFinder.find_spec(name, list(folders)) if folders else None


def _is_loaded_as(name: str, source: _Source) -> bool:
    """Only plug-ins are looked into, since it is they that are edited between runs of one process."""
    if name.partition(".")[0] == "dem" or name not in sys.modules:
        return True
    return is_as_written(sys.modules[name], source.tree)


def _is_installed(file: Path) -> bool:
    return "site-packages" in file.parts or "dist-packages" in file.parts


def _loading(module: Any) -> object:
    """A script has no spec."""
    return inspect.getattr_static(module, "__spec__", None) or module


def _parsed(file: Path, content: bytes) -> ast.Module:
    try:
        return ast.parse(content if file.suffix == ".py" else "")
    except SyntaxError:  # it is in the middle of an edit
        return ast.parse("")


def _imports(tree: ast.Module, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (base, *(f"{base}.{alias.name}" for alias in node.names))


def _named(holder: Any, dotted: str) -> Any:
    for name in dotted.split("."):
        holder = getattr(holder, name, None)
    return holder
