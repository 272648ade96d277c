"""The columns of a table, and their coding as the one matrix of numbers that trees work on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dem.learners.lazy import pd


@dataclass(frozen=True)
class Attribute:
    """A column: its name and, unless it holds numbers, the names of its categories."""

    name: str
    categories: tuple[str, ...] | None = None

    @property
    def branches(self) -> int:
        return 2 if self.categories is None else len(self.categories)

    def encode(self, column: "pd.Series") -> np.ndarray:
        """Numbers as they are, categories by position; NaN where missing or never seen."""
        if self.categories is None:
            return column.to_numpy(dtype=np.float64, na_value=np.nan)
        given = pd.Categorical(column)
        position = {name: index for index, name in enumerate(self.categories)}
        positions = [position.get(_name(category), np.nan) for category in given.categories]
        return np.array([*positions, np.nan])[given.codes]


def attributes_of(table: "pd.DataFrame") -> tuple[Attribute, ...]:
    """Numeric columns are numbers; categoricals, text and booleans are categories."""
    return tuple(
        Attribute(str(name))
        if pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)
        else Attribute(str(name), tuple(map(_name, pd.Categorical(column).categories)))
        for name, column in table.items()
    )


def encode(table: "pd.DataFrame", attributes: Sequence[Attribute]) -> np.ndarray:
    """The attributes × rows matrix of a table, whose columns are matched by name."""
    columns = {str(name): column for name, column in table.items()}
    values = np.empty((len(attributes), len(table)))
    for index, attribute in enumerate(attributes):
        if attribute.name not in columns:
            raise ValueError(f"The table has no column {attribute.name!r}.")
        values[index] = attribute.encode(columns[attribute.name])
    return values


def _name(category: object) -> str:
    # One missing value turns a column of integers into floats; 3.0 is still the category 3.
    whole = isinstance(category, float) and category.is_integer()
    return f"{category:.0f}" if whole else str(category)


def condition(attribute: Attribute, threshold: float, branch: int) -> str:
    """What is true of a row that takes this branch (-1 for a missing value)."""
    if branch < 0:
        return f"{attribute.name} is unknown"
    if attribute.categories is not None:
        return f"{attribute.name} = {attribute.categories[branch]}"
    number = np.format_float_positional(threshold, precision=6, trim="-")
    return f"{attribute.name} {('<=', '>')[branch]} {number}"
