"""From rows of results to tables with a line for each method, and to numbers as text."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from reprec._core.method_key import Key
from reprec._core.metric_names import LOWER_IS_BETTER, NO_SHARES
from reprec._core.statistics import LEVEL
from reprec._runner.report.parts import ABOVE, BELOW, Cell

_SMALLEST_P = 0.001
"""Further out, a p-value rests more on the test's approximation than on the data."""


def with_intervals(
    rows: pd.DataFrame, index: list[str], columns: str, digits: int = 3
) -> pd.DataFrame:
    """Rows with a `mean`, `low` and `high` as a wide table of "mean [low, high]"."""
    texts = []
    for row in rows.to_dict("records"):
        mean, low, high = (mean_text(row, column, digits) for column in ("mean", "low", "high"))
        texts.append(mean if math.isnan(row["low"]) else f"{mean} [{low}, {high}]")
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


def names_of(rows: pd.DataFrame) -> list[str]:
    """Each row's method in a few words, as the `reference` column has it."""
    return [Key(*key).name for key in rows[list(Key._fields)].to_numpy()]


def references_of(rows: pd.DataFrame) -> list[str]:
    """The names of the methods that `rows` are compared with."""
    return [name for name in rows["reference"].unique() if name]


def mean_text(row: Any, column: str = "mean", digits: int = 4) -> str:
    """A row's mean, or an end of its interval. A metric that is no share gets two decimals.

    >>> mean_text({"metric": "ndcg", "mean": 0.01234}), mean_text({"metric": "novelty", "mean": 9})
    ('0.0123', '9.00')
    """
    if math.isnan(row[column]):
        return "–"
    return f"{row[column]:.{2 if row.get('metric') in NO_SHARES else digits}f}"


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
