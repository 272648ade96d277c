"""`dem.train`."""

from collections.abc import Mapping, Sequence

from dem.corpora.errors import DemError
from dem.corpora.guard import guarding
from dem.corpora.loading import Source
from dem.experiments.execution.workers import Progress, silent
from dem.learners.settings import NotNegative, check_value
from dem.models.model import Model
from dem.training.fitting import fit_all
from dem.training.options import Ensembles, Learners, Options, Predictors, Settings
from dem.training.skipping import dear_members, with_skipping


@guarding()
def train(
    train: Source | Sequence[Source],
    *,
    pool: str | None = None,
    learners: Learners = (),
    ensembles: Ensembles = "default",
    predictors: Predictors | None = None,
    settings: Settings | None = None,
    dev: Source | None = None,
    adapt: Source | None = None,
    folds: int = 3,
    seed: int = 0,
    mapping: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    jobs: int | None = None,
    threads: int = 1,
    device: str = "auto",
    scheduler: str | None = None,
    progress: Progress = silent,
    skip_loss: float = 0.0,
) -> Model:
    """Train learners and ensembles on one corpus or several. The keywords are those of `dem.run`.

    skip_loss: the points of held-out F1 to give up, so that on long texts `encoder` and the neural learners
        read only the sentences that a cheap member has doubts about.
    """
    options = Options(
        pool=pool,
        learners=learners,
        ensembles=ensembles,
        predictors=predictors,
        settings=settings or {},
        dev=dev,
        adapt=adapt,
        folds=folds,
        seed=seed,
        mapping=mapping or {},
        encoding=encoding,
        jobs=jobs,
        threads=threads,
        device=device,
        scheduler=scheduler,
        progress=progress,
    )
    if not options.named_ensembles():
        raise DemError("A model needs an ensemble, such as --ensembles dem.")
    check_value("skip_loss", skip_loss, NotNegative)
    if skip_loss:
        dear_members(options.members())
        if adapt is not None:
            raise DemError("--skip-loss can't go with --adapt: a sample is too small to measure the loss on.")
    trained = fit_all(train, None, options)
    if skip_loss and trained.held_out:
        return with_skipping(trained.model(), trained.held_out, skip_loss)
    return trained.model()
