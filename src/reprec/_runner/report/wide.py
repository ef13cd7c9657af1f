"""From rows of results to tables with a line for each method, and to numbers as text."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from reprec._core.metric_names import LOWER_IS_BETTER
from reprec._core.statistics import LEVEL
from reprec._runner.report.parts import ABOVE, BELOW, Cell

_SMALLEST_P = 0.001
"""Further out, a p-value rests more on the test's approximation than on the data."""


def with_intervals(
    rows: pd.DataFrame, index: list[str], columns: str, digits: int = 3
) -> pd.DataFrame:
    """Rows with a `mean`, `low` and `high` as a wide table of "mean [low, high]"."""
    texts = []
    for mean, low, high in rows[["mean", "low", "high"]].to_numpy():
        text = number(mean, digits)
        if not math.isnan(low):
            text += f" [{number(low, digits)}, {number(high, digits)}]"
        texts.append(text)
    return wide(rows, texts, index, columns)


def wide(rows: pd.DataFrame, texts: Sequence[str], index: list[str], columns: str) -> pd.DataFrame:
    """`texts`, one for each of `rows`, with a line for each `index` in order of first appearance.

    Rows of results also get their marks of significance, and the best of a column is bold.
    """
    cells = [Cell(text) for text in texts]
    if "p" in rows:
        marked = zip(
            texts, _is_best(rows, columns), map(mark, rows.to_dict("records")), strict=True
        )
        cells = [Cell(*parts) for parts in marked]
    lines: dict[tuple[Any, ...], dict[str, Any]] = {}
    for (*names, column), cell in zip(rows[[*index, columns]].to_numpy(), cells, strict=True):
        line = lines.setdefault(tuple(names), dict(zip(index, names, strict=True)))
        line.setdefault(column, cell)
    return pd.DataFrame(list(lines.values()), columns=[*index, *rows[columns].unique()])


def mark(row: Any) -> str:
    """Whether a row of results is significantly above or below its reference."""
    if not row["p"] < LEVEL:
        return ""
    return BELOW if row["gain"] < 0 else ABOVE  # over a reference of 0 the gain is NaN


def number(value: float, digits: int = 4) -> str:
    """`value` with `digits` decimals, or with two if it is over 1.

    >>> number(0.01234), number(12.345)
    ('0.0123', '12.35')
    """
    if math.isnan(value):
        return "–"
    return f"{value:.{2 if abs(value) > 1 else digits}f}"


def gain_text(row: Any) -> str:
    """A row's gain with its interval.

    >>> gain_text({"gain": 0.25, "gain_low": -0.01, "gain_high": 0.5})
    '+25.0% [-1.0, +50.0]'
    """
    if math.isnan(row["gain"]):
        return "–"
    if math.isnan(row["gain_low"]):
        return f"{row['gain']:+.1%}"
    return f"{row['gain']:+.1%} [{100 * row['gain_low']:+.1f}, {100 * row['gain_high']:+.1f}]"


def p_text(p: float) -> str:
    """A p-value as papers print it."""
    if math.isnan(p):
        return "–"
    return f"< {_SMALLEST_P}" if p < _SMALLEST_P else f"{p:.3f}"


def _is_best(rows: pd.DataFrame, columns: str) -> list[bool]:
    """Within a column and an experiment. Where all are equal, none is best."""
    merit = rows["mean"] * np.where(rows["metric"].isin(LOWER_IS_BETTER), -1, 1)
    together = merit.groupby([rows[columns].to_numpy(), rows["experiment"].to_numpy()])
    return ((merit == together.transform("max")) & (merit > together.transform("min"))).tolist()
