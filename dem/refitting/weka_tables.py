"""An ensemble's table as ARFF, for Weka."""

from collections.abc import Iterator

from dem.combiners.dem import Dem
from dem.combiners.label_table import LabelClassifier
from dem.combiners.operating_point import Lesson
from dem.combiners.vote import Vote
from dem.corpora.errors import DemError
from dem.experiments.runs.results import RunResults
from dem.learners.panel import Panel
from dem.learners.prediction import Prediction
from dem.refitting.ablation import chosen_ensemble, unfitted
from dem.refitting.arff import arff_chunks


def arff_files(run: RunResults, ensemble: str | None = None) -> dict[str, Iterator[str]]:
    """The rows that the ensemble was fitted on and those that it was tested on, under one header."""
    name = chosen_ensemble(run, ensemble)
    assert run.held_out is not None
    combiner = unfitted(run, name)
    if isinstance(combiner, Dem) and combiner.decides_spans(run.panel):
        return _candidate_files(run, name, combiner)
    table = (
        Panel.label_table
        if isinstance(combiner, LabelClassifier | Vote)
        else getattr(combiner, "table", None) or getattr(combiner, "token_table", None)
    )
    if table is None:
        raise DemError(
            f"{name} doesn't learn from a table. Name another with --ensemble, such as dem or c45."
        )
    sides = {
        "train": (run.held_out.fitting(combiner.shifted), run.held_out.gold),
        "test": (run.panel, run.gold),
    }
    golds = Panel.of({side: gold for side, (_, gold) in sides.items()}, run.panel.types, run.panel.io)
    return {
        f"{side}.arff": arff_chunks(table(panel), golds.categorical(golds.codes(gold)), name)
        for side, (panel, gold) in sides.items()
    }


def _candidate_files(run: RunResults, name: str, combiner: Dem) -> dict[str, Iterator[str]]:
    assert run.held_out is not None
    held = run.held_out.fitting(combiner.shifted)
    fitted_on = combiner.cases(Lesson(held, held.codes(run.held_out.gold), on_spans=True))
    # Gold names of a type that no member knows are no candidate's, so they can be left out.
    gold = Prediction.from_spans(
        run.test.relabelled({t: "O" for t in run.test.types if t not in held.types}).sentences
    )
    tested_on = combiner.cases(Lesson(run.panel, run.panel.codes(gold), on_spans=True), fitting=False)
    return {"train.arff": arff_chunks(*fitted_on, name), "test.arff": arff_chunks(*tested_on, name)}
