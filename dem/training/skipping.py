"""Choosing, on held-out text, how many sentences the dear members may skip."""

from collections.abc import Mapping
from dataclasses import replace

from dem.corpora.errors import DemError
from dem.experiments.runs.results import HeldOut
from dem.learners.prediction import Prediction
from dem.learners.scores import headline_level, tally
from dem.models.model import Model
from dem.models.skipping import Skipping, filled_in
from dem.models.tagger import Member

_DOUBTS = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0)


def dear_members(members: Mapping[str, Member]) -> list[str]:
    """`encoder` and the neural learners, which are those that take a device."""
    dear = [name for name, member in members.items() if "device" in member.learner.settings()]
    if len(dear) in (0, len(members)):
        raise DemError("--skip-loss needs both encoder or a neural learner, and a cheap one such as crf.")
    return dear


def with_skipping(model: Model, held_out: HeldOut, loss: float) -> Model:
    """The model that skips most while its first ensemble loses at most `loss` points of held-out F1."""
    panel, dear = held_out.panel, dear_members(model.members)

    def f1(found: Prediction) -> float:
        return 100 * tally(held_out.gold, found, headline_level(panel.io), panel.io).f1

    scout = max(
        (name for name in panel.members if name not in dear), key=lambda name: f1(panel.members[name])
    )
    whole, note = f1(model.ensemble.combiner.predict(panel)), "No sentence can be skipped at so small a loss."
    for doubt in _DOUBTS:
        skipping, scouted = Skipping(scout, dear, doubt), panel.members[scout]
        doubtful = skipping.doubtful(scouted)
        said = {name: filled_in(scouted, doubtful, panel.members[name].select(doubtful)) for name in dear}
        lost = whole - f1(model.ensemble.combiner.predict(replace(panel, members={**panel.members, **said})))
        if lost > loss:
            break
        model, skipped = (
            replace(model, skipping=skipping),
            1 - scouted.lengths[doubtful].sum() / len(scouted.tags),
        )
        note = f"{', '.join(dear)} can skip {skipped:.0%} of the held-out text, for a loss of {lost:.2f} F1."
    return replace(model, info={**model.info, "notes": [*model.info["notes"], note]})
