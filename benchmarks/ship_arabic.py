"""Build the ready model `arabic`. Needs the extra `neural`.

python -m benchmarks.ship_arabic
"""

import dem
from dem.corpora import store
from dem.corpora.catalogue import CATALOGUE
from dem.models.model import READY

if __name__ == "__main__":
    model = dem.train(
        "chronicles",
        learners="encoder,crf",
        ensembles="dem,dem-plus",
        settings={"encoder": {"fine_tune": True}},
        folds=2,
        dev="chronicles",
        skip_loss=0.25,  # running text loses a little more than the sentences of dev
        unlabelled=store.fetch(CATALOGUE["chronicles"], "train"),  # whole, and no book of dev or test
    )
    model.save(READY["arabic"])
    print(*model.info["notes"], sep="\n")
