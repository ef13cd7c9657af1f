"""Paired bootstrap intervals, and the verdicts on a paper's claims that follow from them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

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
RESAMPLES = 10_000
"""For intervals that are widened for many comparisons, whose tails are thin."""
STEADY = 0.05
"""How far, relatively, a figure that a paper calls steady may move."""


def bootstrap(
    values: pd.DataFrame, resamples: int = 1000, seed: int = 0, size: int | None = None
) -> pd.DataFrame:
    """Column means of `values` (one row a user): row 0 as observed, then one row a resample.

    Every column is resampled with the same users, so any expression over the columns of the
    result is a paired statistic. A resample draws `size` users (default: all). NaN is skipped.
    """
    table = values.to_numpy(dtype=np.float64)
    users = len(table)
    gaps = np.isnan(table).any(axis=0)
    sums = np.hstack([np.nan_to_num(table), ~np.isnan(table[:, gaps])])
    rng = np.random.default_rng(seed)
    totals = [sums.sum(axis=0, keepdims=True)]
    for block in blocks(resamples, users):
        draws = rng.integers(users, size=(block.stop - block.start, size or users), dtype=np.int32)
        totals.append(np.array([np.bincount(d, minlength=users) for d in draws], float) @ sums)
    total, counted = np.hsplit(np.vstack(totals), [table.shape[1]])
    counts = np.full(total.shape, float(size or users))
    counts[0] = users
    counts[:, gaps] = counted
    with np.errstate(invalid="ignore"):
        return pd.DataFrame(total / counts, columns=values.columns)


def interval(draws: pd.Series, comparisons: int = 1) -> tuple[float, float, float]:
    """The observed value and its 95% interval, widened for `comparisons` (Bonferroni)."""
    tail = 0.025 / comparisons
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
    shortfall = ((observed - draws.iloc[1:]) / error.where(error > 1e-12)).max(axis=1).fillna(0)
    return least, low, float((observed + shortfall.quantile(1 - 0.025 / comparisons) * error).min())


def latest(moments: pd.Series) -> float:
    """The present, as the data sees it. The last few are passed over, as they may be mistyped.

    >>> latest(pd.Series([2011] * 20 + [2012] * 20 + [2102]))
    2012.0
    """
    return float(moments.nlargest(1 + min(len(moments) // 30, 20)).iloc[-1])


def summarise(values: pd.DataFrame, size: int | None = None) -> pd.DataFrame:
    """`mean`, `low` and `high` of each column of `values`, beside the column's own labels."""
    draws = bootstrap(values, size=size)
    low, high = draws.iloc[1:].quantile([0.025, 0.975]).to_numpy()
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


def judge(claims: Sequence[Claim]) -> pd.DataFrame:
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
