"""Finding and loading Hugging Face models, by name or folder."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from dem.corpora.errors import DemError
from dem.corpora.files import sha256


@dataclass(frozen=True)
class Pretrained:
    """One exact version of a model."""

    name: str
    version: str  # the hub's commit, or a digest of the folder's files

    @property
    def is_local(self) -> bool:
        return Path(self.name).expanduser().is_dir()

    def load(self, loader: str, **options: Any) -> Any:
        """Through one of transformers' Auto classes. Code that comes with a model is never run."""
        source, revision = (
            (Path(self.name).expanduser(), "main") if self.is_local else (self.name, self.version)
        )
        with _loading(self.name), quiet_transformers() as transformers:
            return getattr(transformers, loader).from_pretrained(
                source, revision=revision, trust_remote_code=False, **options
            )

    def network(self, loader: str, **options: Any) -> Any:
        """Left to itself, the library makes up the weights that a model lacks."""
        network, report = self.load(loader, output_loading_info=True, **options)
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise DemError(f"Could not load the model {self.name}: it lacks weights such as {missing[0]}.")
        return network

    def tokenizer(self) -> Any:
        """Left to itself, the library makes up an empty one for a model that has none."""
        tokenizer = self.load("AutoTokenizer", add_prefix_space=True)
        if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
            raise DemError(f"Could not load the model {self.name}: it has no tokenizer files.")
        return tokenizer


def find_model(name: str, version: str | None = None) -> Pretrained:
    """The model as it is now, or the `version` that something was trained with."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        if name.startswith((".", "~")) or folder.is_absolute() or folder.is_file():
            raise DemError(f"There is no model folder {name}.")
        return Pretrained(name, version or _latest_commit(name))
    if not (folder / "config.json").is_file():
        raise DemError(f"{name} is not a Hugging Face model folder: it has no config.json.")
    files = sorted(path for path in folder.resolve().iterdir() if path.is_file() and path.name[0] != ".")
    found = _digest(tuple((path, path.stat().st_mtime_ns) for path in files))
    if version not in (None, found):
        raise DemError(f"The files in {name} are not those that this model was trained with.")
    return Pretrained(name, found)


@cache
def _digest(files: tuple[tuple[Path, int], ...]) -> str:
    return hashlib.sha256("".join(sha256(path) for path, _ in files).encode()).hexdigest()


@cache
def _latest_commit(name: str) -> str:
    # transformers takes seconds to import, and cached encodings don't need it.
    from transformers.utils import cached_file

    with _loading(name):
        return Path(str(cached_file(name, "config.json"))).parent.name


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's client and each weight format raise their own kinds
        reason = str(error).strip().partition("\n")[0]
        raise DemError(f"Could not load the model {name}: {reason}") from None


@contextmanager
def quiet_transformers() -> Iterator[Any]:
    """The library, without its reports on the layers that we leave out on purpose."""
    import transformers

    logging = transformers.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield transformers
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
