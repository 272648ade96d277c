"""`dem.run`."""

from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path

import numpy as np

from dem.api.command import command_record
from dem.api.keywords import with_arguments
from dem.api.outcome import Run
from dem.corpora.errors import DemError
from dem.corpora.guard import guarding
from dem.corpora.loading import is_several_corpora
from dem.experiments.runs.folder import check_destination
from dem.experiments.runs.results import System
from dem.learners.prediction import Prediction
from dem.learners.workers.progress import with_bars
from dem.models.model import MODEL_FILE
from dem.training.ensembles import in_report_order, system_of
from dem.training.fitting import fit_all
from dem.training.inputs import Corpora
from dem.training.options import Options, PathName
from dem.training.trained import Trained


@dataclass(frozen=True)
class RunArguments(Options):
    """Those of `dem.run`.

    train, test: corpora, each a name, a path, a `Corpus` or sentences with their tags. Either may be a list
        of corpora or a dict of them by name. Several test corpora are scored together and each alone.
    out, force: the run folder to write, and whether it may replace an earlier run.
    """

    train: Corpora
    test: Corpora
    _: KW_ONLY
    out: PathName | None = None
    force: bool = False


@with_arguments(RunArguments)
@guarding()
@with_bars()
def run(given: RunArguments) -> Run:
    """Train learners and ensembles on `train`, and score them on `test`."""
    if given.out is not None:
        check_destination(Path(given.out), given.force)
    require_test(given.test)
    result = scored(fit_all(given.train, given.test, given))
    result = replace(result, info={**result.info, **command_record("run", given)})
    if given.out is not None:
        result.save(given.out, given.force)
    return result


def require_test(test: Corpora | None) -> None:
    if test is None or (is_several_corpora(test) and not test):
        raise DemError("A run needs a test corpus. dem.train trains without one.")


def scored(trained: Trained, with_model: bool = True) -> Run:
    text = trained.inputs.test
    assert text is not None
    panel = trained.test_panel()
    if len(trained.inputs.tests) > 1:  # each is tagged as if it were alone
        panel = panel.parted(np.cumsum([0, *map(len, trained.inputs.tests)]))
    learners = trained.info["settings"]["learners"]
    # Not from the panel, where a member takes the others' names of the types that it lacks.
    own = {name: found.over(panel.types) for name, found in trained.predictions.items()}
    systems = {name: System("learner", own[name], learners[name]["settings"]) for name in learners}
    systems |= {
        name: system_of(e.combiner, e.combiner.predict(panel)) for name, e in trained.ensembles.items()
    }
    systems = in_report_order(systems, panel, Prediction.from_spans(text.sentences), trained.inputs.tests)
    info = dict(trained.info)
    if not with_model:
        return Run(text, systems, trained.held_out, info, None)
    try:
        model = trained.model()
        reason = model.why_unsavable()
    except DemError as error:
        model, reason = None, str(error)
    if reason:
        info["notes"] = [*info["notes"], f"This run has no {MODEL_FILE}. {reason}"]
    return Run(text, systems, trained.held_out, info, model)
