"""An ensemble's table as ARFF, for Weka."""

from collections.abc import Iterator

from corpora.errors import DemError
from dem.ablation import chosen_ensemble
from dem.arff import arff_chunks
from dem.combiners.label_table import LabelClassifier
from dem.combiners.registry import make_combiner
from dem.combiners.voting import Vote
from experiments.panel import Panel
from experiments.run import Run


def arff_files(run: Run, ensemble: str | None = None) -> dict[str, Iterator[str]]:
    """The rows that the ensemble was fitted on and those that it was tested on, under one header."""
    name = chosen_ensemble(run, ensemble)
    assert run.held_out is not None
    combiner = type(make_combiner(name))(**run.systems[name].settings)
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
