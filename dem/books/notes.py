"""What the notes on a run of the pipeline share."""

from collections.abc import Sequence

IF_RENAMED = "Corrections go by a book's file name, so if you have renamed the file, give it its old name."


def some_of(names: Sequence[str], most: int = 5) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")
