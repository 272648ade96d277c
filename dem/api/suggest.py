"""`dem.suggest`."""

from os import PathLike

from dem.corpora.passages import Passage
from dem.learners.settings import PositiveInt, check_value
from dem.models.finding import text_passages
from dem.models.model import Model, as_model
from dem.tagging.suggesting import DEFAULT_SENTENCES, suggest_among


def suggest(
    model: Model | str | PathLike[str], text: str, sentences: int = DEFAULT_SENTENCES
) -> list[Passage]:
    """The sentences most worth labelling, best first, each with its `text` and the model's `entities`."""
    check_value("sentences", sentences, PositiveInt)
    opened = as_model(model)
    return suggest_among(opened, text_passages(opened, text), sentences)
