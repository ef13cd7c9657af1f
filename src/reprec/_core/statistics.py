"""Paired bootstrap intervals, and the verdicts on a paper's claims that follow from them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ranking import blocks

RESULT_COLUMNS = [
    "experiment",
    "method",
    "setting",
    "protocol",
    "metric",
    "k",
    "mean",
    "low",
    "high",
]
CLAIM_COLUMNS = ["claim", "protocol", "setting", "paper", "ours", "low", "high", "verdict"]
POSITIVE = (0.0, math.inf)
LEVEL = 0.05
"""The chance of error that intervals and tests allow, by convention."""
RESAMPLES = 10_000
"""For intervals that are widened for many comparisons, whose tails are thin."""
STEADY = 0.05
"""How far, relatively, a figure that a paper calls steady may move."""
_NO_SPREAD = 1e-12
"""A standard error under this is rounding: the statistic is the same in every resample."""
_MISTYPED_ONE_IN = 30
_MOST_MISTYPED = 20
"""Up to one moment in 30, and 20 in all, may be slips; more are taken to be real."""


def bootstrap(
    values: pd.DataFrame,
    resamples: int = 1000,
    seed: int = 0,
    size: int | None = None,
    groups: NDArray[np.integer] | None = None,
) -> pd.DataFrame:
    """Column means of `values` (one row a user): row 0 as observed, then one row a resample.

    Every column is resampled with the same users, so any expression over the columns of the
    result is a paired statistic. NaN is skipped. Users who share a number in `groups` are not
    independent, and are drawn together. With `size`, a resample is that many single users instead.
    """
    table = values.to_numpy(dtype=np.float64)
    has_gaps = np.isnan(table).any(axis=0)
    # Beside the values go their counts: one for all whole columns, and one for each other column.
    cells = np.column_stack(
        [np.nan_to_num(table), np.ones(len(table)), ~np.isnan(table[:, has_gaps])]
    )
    count_column = table.shape[1] + np.where(has_gaps, np.cumsum(has_gaps), 0)
    if groups is not None and size is None:
        cells = group_sums(cells, groups)

    rng, units = np.random.default_rng(seed), len(cells)
    parts = [cells.sum(axis=0, keepdims=True)]
    for block in blocks(resamples, units):
        draws = rng.integers(units, size=(block.stop - block.start, size or units), dtype=np.int32)
        times_drawn = np.array([np.bincount(draw, minlength=units) for draw in draws], float)
        parts.append(times_drawn @ cells)
    totals = np.vstack(parts)
    with np.errstate(invalid="ignore"):
        means = totals[:, : table.shape[1]] / totals[:, count_column]
    return pd.DataFrame(means, columns=values.columns)


def group_sums(rows: NDArray[np.float64], groups: NDArray[np.integer]) -> NDArray[np.float64]:
    """The sum of each group's rows, in the order of the groups' numbers."""
    group = np.unique(groups, return_inverse=True)[1]
    member = sparse.csr_array((np.ones(len(group)), (group, np.arange(len(group)))))
    return member @ rows


def interval(draws: pd.Series, comparisons: int = 1) -> tuple[float, float, float]:
    """The observed value and its 95% interval, widened for `comparisons` (Bonferroni)."""
    tail = LEVEL / 2 / comparisons
    finite = draws.iloc[1:].replace([np.inf, -np.inf], np.nan)
    low, high = finite.quantile([tail, 1 - tail])
    return float(draws.iloc[0]), float(low), float(high)


def interval_of_least(draws: pd.DataFrame, comparisons: int = 1) -> tuple[float, float, float]:
    """As `interval`, for the smallest of several statistics, one in each column.

    The smallest of many noisy figures is too low, so its resamples would refute a claim that is
    narrowly true. The upper end comes from a band that covers all the columns at once.
    """
    draws = draws.replace([np.inf, -np.inf], np.nan)
    least, low, _ = interval(draws.min(axis=1), comparisons)
    observed, error = draws.iloc[0], draws.iloc[1:].std()
    shortfall = ((observed - draws.iloc[1:]) / error.where(error > _NO_SPREAD)).max(axis=1)
    errors_wide = shortfall.fillna(0).quantile(1 - LEVEL / 2 / comparisons)
    return least, low, float((observed + errors_wide * error).min())


def latest(moments: pd.Series) -> float:
    """The present, as the data sees it. The last few are passed over, as they may be mistyped.

    >>> latest(pd.Series([2011] * 20 + [2012] * 20 + [2102]))
    2012.0
    """
    passed_over = min(len(moments) // _MISTYPED_ONE_IN, _MOST_MISTYPED)
    return float(moments.nlargest(1 + passed_over).iloc[-1])


def summarise(
    values: pd.DataFrame, size: int | None = None, groups: NDArray[np.integer] | None = None
) -> pd.DataFrame:
    """`mean`, `low` and `high` of each column of `values`, beside the column's own labels."""
    draws = bootstrap(values, size=size, groups=groups)
    low, high = draws.iloc[1:].quantile([LEVEL / 2, 1 - LEVEL / 2]).to_numpy()
    return pd.DataFrame({"mean": draws.iloc[0], "low": low, "high": high}).reset_index()


@dataclass(frozen=True)
class Claim:
    """A paper's statement as a statistic, which is true when it lies inside `holds`."""

    protocol: str
    claim: str
    setting: str
    draws: pd.Series | pd.DataFrame
    """The statistic, computed on the rows of a `bootstrap`; of several columns, the smallest."""
    holds: tuple[float, float] = POSITIVE
    paper: float = math.nan
    """The paper's own figure, where its text gives one."""


def verdicts(claims: Sequence[Claim]) -> pd.DataFrame:
    """The rows of `claims.csv`. Intervals are adjusted for the claims that share a protocol."""
    rows = []
    for claim in claims:
        family = sum(other.protocol == claim.protocol for other in claims)
        several = pd.DataFrame(claim.draws)
        if several.shape[1] > 1:
            ours, low, high = interval_of_least(several, family)
        else:
            ours, low, high = interval(several.iloc[:, 0], family)
        least, most = claim.holds
        if least < low and high < most:
            verdict = "reproduced"
        elif high < least or most < low:
            verdict = "not reproduced"
        else:
            verdict = "inconclusive"
        rows.append(
            (claim.claim, claim.protocol, claim.setting, claim.paper, ours, low, high, verdict)
        )
    return pd.DataFrame(rows, columns=CLAIM_COLUMNS)
