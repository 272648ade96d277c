"""Build the ready model `arabic`. Needs the extra `neural`.

python -m benchmarks.ship_arabic
"""

import dem
from dem.combiners.dem import Dem
from dem.combiners.dem_plus import DemPlus
from dem.corpora import store
from dem.corpora.catalogue import CATALOGUE
from dem.corpora.model import join
from dem.models.model import READY
from dem.predictors.registry import COMPETENCE

CHRONICLES = CATALOGUE["chronicles"]
TRAINING = [f"chronicles:{split}" for split in ("train", "hard-train", "late-train", "adab-train")]
DEVELOPMENT = [f"chronicles:{split}" for split in ("dev", "late-dev", "adab-dev")]


def settings_of(ensemble: type[Dem | DemPlus]) -> dict[str, list]:
    """The learners all have the same training text, so local competence costs time and gains nothing."""
    return {"predictors": [name for name in ensemble.predictors if name != COMPETENCE]}


if __name__ == "__main__":
    # Whole training books, and none of development or test. The hard passages are from those of `train`.
    books = [
        book for split in ("train", "late-train", "adab-train") for book in store.fetch(CHRONICLES, split)
    ]
    model = dem.train(
        TRAINING,
        learners="encoder,crf",
        ensembles="dem-plus,dem",
        settings={"encoder": {"fine_tune": True}, "dem": settings_of(Dem), "dem-plus": settings_of(DemPlus)},
        folds=2,
        dev=join([dem.load_corpus(name) for name in DEVELOPMENT]),
        skip_loss=0.25,  # running text loses a little more than the sentences of dev
        unlabelled=books,
    )
    model.save(READY["arabic"])
    print(*model.info["notes"], sep="\n")
