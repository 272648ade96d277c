"""The main job: train on one corpus, and score every system on another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from corpora.loading import Source
from dem.ensemble import in_report_order
from dem.model import Model
from dem.options import Options
from dem.training import fit_all
from experiments.panel import Panel
from experiments.run import Run, System
from experiments.run_folder import MODEL, check_destination, save_run
from learners.prediction import Prediction


@dataclass(frozen=True, repr=False)
class TrainedRun(Run):
    model: Model | None = None

    def save(self, folder: str | PathLike[str], force: bool = False) -> None:
        """Write the run folder. `force` replaces an earlier run, but never other files."""
        extras: dict[str, Callable[[Path], None]] = {}
        if self.model:
            extras[MODEL] = self.model.save
        save_run(self, Path(folder), extras, force)


def run(
    train: Source | Sequence[Source],
    test: Source,
    *,
    out: str | PathLike[str] | None = None,
    force: bool = False,
    **options: Any,
) -> TrainedRun:
    """Train learners and ensembles on `train` and score them on `test`. With `out`, write the run folder.

    `options` are the fields of `Options`, which match the command line's.
    """
    if out is not None:
        check_destination(Path(out), force)
    trained = fit_all(train, test, Options(**options))
    inputs, text = trained.inputs, trained.inputs.test
    assert text is not None
    panel = Panel.of(trained.predictions, inputs.types, inputs.io, text.sentences)
    learners = trained.info["settings"]["learners"]
    systems = {name: System("learner", panel.members[name], learners[name]["settings"]) for name in learners}
    systems |= {name: e.system(e.combiner.predict(panel)) for name, e in trained.ensembles.items()}
    systems = in_report_order(systems, panel, Prediction.from_spans(text.sentences))
    info, reason = dict(trained.info), trained.unsavable()
    if reason:
        info["notes"] = [*info["notes"], f"This run has no {MODEL}: {reason}."]
    result = TrainedRun(text, systems, trained.held_out, info, None if reason else trained.model())
    if out is not None:
        result.save(out, force)
    return result
