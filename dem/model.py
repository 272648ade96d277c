"""A trained ensemble, and its file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from corpora.errors import DemError, unknown_name
from corpora.model import Sentence
from corpora.passages import Entity
from dem.ensemble import Ensemble
from dem.options import Member
from dem.tagging.finding import tag_text
from experiments.archive import read_archive, write_archive
from experiments.encoding import encode_together
from experiments.fitting import predict_checked
from experiments.panel import Panel
from experiments.run_folder import MODEL
from learners.prediction import Prediction
from learners.registry import LEARNERS


@dataclass(frozen=True, repr=False)
class Model:
    members: Mapping[str, Member]  # fitted
    ensembles: Mapping[str, Ensemble]  # the first is the one that tags
    types: tuple[str, ...]
    io: bool
    info: Mapping[str, Any]  # what it was trained on, and how

    def __repr__(self) -> str:
        return f"<Model: {next(iter(self.ensembles))} over {', '.join(self.members)}>"

    @property
    def ensemble(self) -> Ensemble:
        return next(iter(self.ensembles.values()))

    def using(self, ensemble: str) -> "Model":
        """The same model, tagging with another of its ensembles."""
        if ensemble not in self.ensembles:
            raise unknown_name("ensemble in this model", ensemble, self.ensembles)
        return replace(self, ensembles={ensemble: self.ensembles[ensemble], **self.ensembles})

    def panel(self, sentences: Sequence[Sentence]) -> Panel:
        """What each member says."""
        encode_together((member.learner for member in self.members.values()), sentences)
        predictions = {
            name: predict_checked(member.learner, sentences) for name, member in self.members.items()
        }
        return Panel.of(predictions, self.types, self.io, sentences)

    def predict(self, sentences: Sequence[Sentence]) -> Prediction:
        return self.ensemble.combiner.predict(self.panel(sentences))

    def tag(self, text: str) -> list[Entity]:
        """The names in plain text or mARkdown, each with a confidence and its offsets in `text`."""
        return tag_text(self, text)

    def save(self, path: str | PathLike[str]) -> None:
        members = {
            name: {
                "kind": member.kind,
                "settings": member.learner.settings(),
                "state": member.learner.state(),
            }
            for name, member in self.members.items()
        }
        ensembles = {name: ensemble.state() for name, ensemble in self.ensembles.items()}
        content = {
            "members": members,
            "ensembles": ensembles,
            "types": self.types,
            "io": self.io,
            "info": self.info,
        }
        write_archive(Path(path), "model", content)


def load(path: str | PathLike[str], device: str = "auto") -> Model:
    """Open a model file, or the one in a run folder. No code in the file is run."""
    file = Path(path) / MODEL if Path(path).is_dir() else Path(path)
    if not file.is_file():
        raise DemError(f"There is no model file {file}.")
    stored = read_archive(file, "model")
    try:
        return Model(
            {name: _restore_member(member, device) for name, member in stored["members"].items()},
            {name: Ensemble.restore(name, ensemble) for name, ensemble in stored["ensembles"].items()},
            tuple(stored["types"]),
            stored["io"],
            stored["info"],
        )
    except (KeyError, TypeError, AttributeError) as error:
        raise DemError(f"{file} doesn't hold a model that this release can use ({error!r}).") from None


def _restore_member(stored: Mapping[str, Any], device: str) -> Member:
    LEARNERS.require_registered(stored["kind"])
    settings = {key: device if key == "device" else value for key, value in stored["settings"].items()}
    return Member(stored["kind"], LEARNERS.find(stored["kind"])(**settings).restore(stored["state"]))
