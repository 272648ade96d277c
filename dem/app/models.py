"""The models that the app may use: the ready one, and the folder's model files and runs.

Offer `list_models(folder)` in a form, and pass the chosen name through `checked_model` before loading it.
"""

import inspect
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from dem.app.folder import Folder
from dem.corpora.errors import DemError, unknown_name

READY = "arabic"
TAUGHT = "models/taught-"  # and the number of the job that taught it
RUN_FOLDERS = ("*", "*/*", "*/cells/*", "runs/*/*", "runs/*/cells/*")  # an experiment's runs are its cells
_PLACES = ("*.dem", "models/*.dem", *(f"{place}/model.dem" for place in RUN_FOLDERS))
_HUB_SETTINGS = ("model", "encoder")


class ListedModel(NamedTuple):
    name: str  # `arabic`, or its file's path from the folder
    title: str


def list_models(folder: Folder) -> list[ListedModel]:
    """The ready model, then the newest first. A model that is saved in `models/` appears here."""
    files = {path for place in _PLACES for path in folder.root.glob(place)}
    usable = [path for path in files if is_shown(folder, path)]
    usable.sort(key=lambda path: path.stat().st_mtime, reverse=True)
    own = [ListedModel(folder.relative(path), _title(folder, path)) for path in usable]
    return [ListedModel(READY, "The ready model for classical Arabic"), *own]


def is_shown(folder: Folder, file: Path) -> bool:
    """Drafts are hidden files, and a link may lead outside."""
    is_hidden = any(part.startswith(".") for part in file.relative_to(folder.root).parts)
    return not is_hidden and file.is_file() and folder.holds(file)


def _title(folder: Folder, path: Path) -> str:
    if path.name == "model.dem" and path.parent != folder.root:
        return f"The model of the run \u2068{path.parent.name}\u2069"
    if folder.relative(path).startswith(TAUGHT):
        saved = time.localtime(path.stat().st_mtime)
        return f"The model that you taught on {saved.tm_mday} {time.strftime('%b %Y at %H:%M', saved)}"
    return f"The model \u2068{path.stem}\u2069"


def checked_model(folder: Folder, name: str) -> Path:
    """The file to give to `dem.load`. A model that names a hub model, a server or another file is refused."""
    from dem.learners.archive import read_archive
    from dem.models import model

    names = [listed.name for listed in list_models(folder)]
    if name not in names:
        raise unknown_name("model in this folder", name, names)
    if name == READY:
        return model.READY[READY]
    path = folder.inside(name)
    try:
        _check_members(read_archive(path, "model"), name)
    except (KeyError, TypeError, AttributeError):
        raise DemError(f"{name} doesn't hold a model that this release can use.") from None
    return path


def outside_settings(learner: type) -> set[str]:
    """Those that name a file or a model on a hub."""
    return {*getattr(learner, "file_settings", ()), *_HUB_SETTINGS}


def _check_members(stored: Mapping[str, Any], name: str) -> None:
    for member, state in stored["members"].items():
        if state.get("tagger") == "model":
            _check_members(state["state"], name)
        elif "tagger" in state or _names_outside(state["kind"], state["settings"]):
            raise DemError(
                f"The member {member} of {name} names a model, a server or a file outside the folder, and "
                "the app follows no such name. If you trust this model, use it on the command line."
            )


def _names_outside(kind: str, settings: Mapping[str, Any]) -> bool:
    from dem.learners.registry import LEARNERS

    learner = LEARNERS.find_stored(kind)
    parameters = inspect.signature(learner).parameters
    given = [key for key in outside_settings(learner) if settings.get(key)]
    return any(key not in parameters or settings[key] != parameters[key].default for key in given)
