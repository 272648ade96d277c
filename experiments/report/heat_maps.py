"""Which tables are shaded, and the correlations laid out for that."""

from collections.abc import Mapping

from dem.experiments.analysis.tables import Column, Table

SHADED = ("types", "entities", "predictors-divided")


def _by_learner(found: Mapping[str, Table], level: str, key: str, title: str) -> Table:
    pooled, each = found[level].rows, found[f"{level}-by-learner"].rows
    learners = dict.fromkeys(row["learner"] for row in each)
    rows = [
        {
            "predictor": row["predictor"] + (" ÷ length" if row.get("form") == "divided" else ""),
            "all learners": row[key],
        }
        | {one["learner"]: one[key] for one in each[index :: len(pooled)]}
        for index, row in enumerate(pooled)
    ]
    columns = [Column("all learners", "all", "r"), *(Column(name, name, "r") for name in learners)]
    return Table(title, [Column("predictor", "predictor"), *columns], rows)


def correlation_maps(found: Mapping[str, Table]) -> dict[str, Table]:
    """Each correlation as predictors × learners."""
    wanted = {
        "correlation-precision": ("sentence", "precision_r", "Against a sentence's precision"),
        "correlation-recall": ("sentence", "recall_r", "Against a sentence's recall"),
        "correlation-token": ("token", "r", "Against a token being right"),
    }
    return {
        name: _by_learner(found, level, key, title)
        for name, (level, key, title) in wanted.items()
        if level in found
    }
