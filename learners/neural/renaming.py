"""Giving the types of a model trained elsewhere the names that they have in the user's corpus."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from dem.corpora.errors import DemError, require_known
from dem.corpora.labels import parse_map
from dem.corpora.meanings import meaning_of
from dem.corpora.model import OUTSIDE
from dem.corpora.schemes import split_tag

_log = logging.getLogger("dem")


def types_of(tags: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted({split_tag(tag)[1] for tag in tags} - {""}))


def read_label_map(setting: Any, tags: Sequence[str], learner: str) -> dict[str, str]:
    """From text such as `PER=PERS,MISC=O`, or a table of the same, for a model with these tags."""
    pairs = (
        [f"{old}={new}" for old, new in setting.items()]
        if isinstance(setting, Mapping)
        else [str(setting or "")]
    )
    try:
        mapping = parse_map(filter(None, pairs))
    except DemError:
        raise DemError(
            f"The setting {learner}.labels is written like PER=PERS,MISC=O, not {setting!r}."
        ) from None
    require_known(f"type of {learner}", mapping, types_of(tags))
    return mapping


def renamed(tags: Sequence[str], setting: Any, wanted: Sequence[str], learner: str) -> list[str]:
    """The tags under the label map, or else the `wanted` type's usual other name. The rest become O."""
    by_meaning = {meaning_of(label): label for label in wanted}
    given = read_label_map(setting, tags, learner)
    mapping = {label: by_meaning.get(meaning_of(label), OUTSIDE) for label in types_of(tags)} | given
    if dropped := [label for label, new in mapping.items() if new == OUTSIDE and label not in given]:
        _log.warning(
            f"{learner}: the corpus has no type {', '.join(dropped)}, so those names are not tagged. "
            f"To keep them, give --set {learner}.labels={dropped[0]}=TYPE."
        )
    parts = [(prefix, mapping.get(label, OUTSIDE)) for prefix, label in map(split_tag, tags)]
    return [label if label == OUTSIDE else f"{prefix or 'I'}-{label}" for prefix, label in parts]
