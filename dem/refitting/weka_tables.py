"""An ensemble's table as ARFF, for Weka."""

from collections.abc import Iterator

from dem.combiners.label_table import LabelClassifier
from dem.combiners.vote import Vote
from dem.corpora.errors import DemError
from dem.experiments.runs.results import RunResults
from dem.learners.panel import Panel
from dem.refitting.ablation import chosen_ensemble, unfitted
from dem.refitting.arff import arff_chunks


def arff_files(run: RunResults, ensemble: str | None = None) -> dict[str, Iterator[str]]:
    """The rows that the ensemble was fitted on and those that it was tested on, under one header."""
    name = chosen_ensemble(run, ensemble)
    assert run.held_out is not None
    combiner = unfitted(run, name)
    table = (
        Panel.label_table
        if isinstance(combiner, LabelClassifier | Vote)
        else getattr(combiner, "table", None)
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
