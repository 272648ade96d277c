"""Where the marks of an interval plot go. The page draws them."""

from collections.abc import Sequence
from math import ceil, floor
from typing import Any

from dem.experiments.analysis.comparison import first_tests
from dem.experiments.analysis.tables import Row, shown

_STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5)
_MOST_TICKS = 7


class Axis:
    """Round ends that hold every value and interval of the rows."""

    def __init__(self, rows: Sequence[Row], key: str, also: Sequence[float] = ()) -> None:
        values = [*also, *(row[k] for row in rows for k in (key, "low", "high") if row[k] is not None)]
        low, high = min(values, default=0), max(values, default=0)
        self._key = key
        self._step = next((step for step in _STEPS if high - low <= step * (_MOST_TICKS - 1)), _STEPS[-1])
        self._first = floor(low / self._step)
        self._last = max(ceil(high / self._step), self._first + 1)

    def place(self, value: float) -> str:
        return f"{(value / self._step - self._first) / (self._last - self._first):.2%}"

    @property
    def ticks(self) -> list[tuple[str, str]]:
        values = [index * self._step for index in range(self._first, self._last + 1)]
        return [(self.place(value), f"{100 * value:g}") for value in values]

    def mark(self, row: Row, style: str) -> dict[str, Any]:
        value = row[self._key]
        low, high = (value if row[end] is None else row[end] for end in ("low", "high"))
        return {
            "at": self.place(value),
            "from": self.place(low),
            "to": self.place(high),
            "text": shown(value, style),
            "hint": f"95% interval: {shown(low, style)} to {shown(high, style)}",
            "hollow": row.get("verdict", "better") not in ("better", "worse"),
        }


def interval_plots(scores: Sequence[Row], tests: Sequence[Row]) -> list[dict[str, Any]]:
    """For each run, its systems' F1 beside their differences from its first rival. Runs share axes."""
    tested = first_tests(tests)
    rivals = {run: row["against"] for (run, _), row in tested.items()}
    left, right = Axis(scores, "f1"), Axis(list(tested.values()), "difference", also=[0])
    plots: dict[str, dict[str, Any]] = {}
    for row in scores:
        run, test = row["run"], tested.get((row["run"], row["system"]))
        heading = {"run": run, "level": row["level"], "rival": rivals.get(run), "left": left, "right": right}
        plots.setdefault(run, {**heading, "lines": []})["lines"].append(
            {
                "system": row["system"],
                "kind": row["kind"],
                "score": left.mark(row, "percent"),
                "difference": test and right.mark(test, "points"),
            }
        )
    return list(plots.values())
