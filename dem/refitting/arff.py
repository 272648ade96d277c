"""A table of categories and numbers, with its class, in Weka's ARFF format."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from dem.trees.attributes import Attribute, attributes_of

_BATCH_ROWS = 10_000
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def arff_text(table: pd.DataFrame, classes: Any, relation: str = "dem") -> str:
    """The whole file. `classes` has one label a row, and becomes the last attribute.

    Categoricals declare all their categories, used or not, so two tables with the same
    categories get the same header, which Weka demands of a training and a test file.
    """
    return "".join(arff_chunks(table, classes, relation))


def arff_chunks(table: pd.DataFrame, classes: Any, relation: str = "dem") -> Iterator[str]:
    """`arff_text` in pieces, for writing a large table with `writelines`."""
    class_name = "class"
    while class_name in table.columns:
        class_name += "_"
    table = table.assign(**{class_name: pd.Categorical(classes)})
    attributes = attributes_of(table)
    yield f"@relation {_quoted(relation)}\n\n"
    for attribute in attributes:
        categories = attribute.categories
        kind = "numeric" if categories is None else "{" + ",".join(map(_quoted, categories)) + "}"
        yield f"@attribute {_quoted(attribute.name)} {kind}\n"
    yield "\n@data\n"
    for start in range(0, len(table), _BATCH_ROWS):
        batch = table.iloc[start : start + _BATCH_ROWS]
        columns = [_cells(a, batch.iloc[:, index]) for index, a in enumerate(attributes)]
        yield "".join(",".join(row) + "\n" for row in zip(*columns, strict=True))


def _cells(attribute: Attribute, column: pd.Series) -> list[str]:
    codes, distinct = pd.factorize(attribute.encode(column))
    if attribute.categories is None:
        # Every digit, so that Weka computes with exactly the numbers that we do.
        texts = [repr(n).removesuffix(".0").replace("inf", "Infinity") for n in distinct.tolist()]
    else:
        texts = [_quoted(attribute.categories[int(position)]) for position in distinct]
    return np.array([*texts, "?"], dtype=object)[codes].tolist()


def _quoted(name: str) -> str:
    return f"'{name.translate(_ESCAPES)}'"
