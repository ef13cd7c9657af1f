"""Paired gains over a reference method, with intervals and p-values, and the rows of results."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from reprec._core.method_key import Key
from reprec._core.metric_names import OF_ALL_LISTS
from reprec._core.statistics import LEVEL, RESULT_COLUMNS, group_sums, summarise
from reprec.errors import ConfigError, did_you_mean

Groups = NDArray[np.integer] | None
GAIN_COLUMNS = ["gain", "gain_low", "gain_high", "p"]
CELL = ["protocol", "metric", "k"]
MIN_USERS = 30
"""With fewer, the mean of a metric that is mostly 0 is too far from normal to test."""
MIN_GROUPS = 5
"""With fewer independent groups, counted by their sizes, their spread cannot be estimated."""


class Gain(NamedTuple):
    """A mean over the reference's mean, less 1; its 95% interval; and the p-value of no gain."""

    gain: float
    gain_low: float = math.nan
    gain_high: float = math.nan
    p: float = math.nan


def enough_to_test(users: int, groups: Groups = None) -> bool:
    """Whether this many users, in these groups, can carry a test or a verdict."""
    return users >= MIN_USERS and _effective_groups(users, groups) >= MIN_GROUPS


def paired_gain(
    values: ArrayLike, reference: ArrayLike, groups: Groups = None, comparisons: int = 1
) -> Gain:
    """The gain of `values` over `reference`, which each hold one figure a user. NaN is skipped.

    The spread comes from the jackknife, which leaves out one group at a time; without `groups`,
    the test is then the paired t-test. The interval is Fieller's for a ratio, which excludes 0
    exactly when p is under 0.05. Both are adjusted for `comparisons` (Bonferroni).

    >>> round(paired_gain([0.2, 0.4] * 20, [0.1, 0.3] * 20).gain, 2)
    0.5
    """
    from scipy.special import stdtr, stdtrit

    ours, theirs = np.asarray(values, np.float64), np.asarray(reference, np.float64)
    both = ~np.isnan(ours) & ~np.isnan(theirs)
    if not both.any():
        return Gain(math.nan)
    users, groups = int(both.sum()), None if groups is None else groups[both]
    pairs = np.column_stack([ours - theirs, theirs])[both]
    if pairs[:, 1].mean() < 0:  # a gain is a share of the reference's size, whatever its sign
        pairs[:, 1] *= -1
    lead, base = pairs.mean(axis=0)
    gain = lead / base if base else math.nan
    if not enough_to_test(users, groups):
        return Gain(gain)

    covariance = _jackknife(pairs, groups)
    freedom = _effective_groups(users, groups) - 1
    if covariance[0, 0] > 0:
        p = 2 * stdtr(freedom, -abs(lead) / math.sqrt(covariance[0, 0]))
    else:  # every user has the same lead
        p = 1.0 if lead == 0 else 0.0
    critical = stdtrit(freedom, 1 - LEVEL / 2 / comparisons)
    low, high = _fieller(lead, base, critical**2 * covariance)
    return Gain(float(gain), low, high, min(1.0, float(p) * comparisons))


def result_rows(
    values: Mapping[Key, pd.DataFrame],
    references: Mapping[Key, Key],
    groups: Groups = None,
    size: int | None = None,
) -> pd.DataFrame:
    """Rows of `results.csv`. Each frame has a row for each user, and a column for each `CELL`.

    A method in `references` gains over the one that it maps to, adjusted for all that do so.
    """
    wide = pd.concat(values, axis=1, names=list(Key._fields))
    rows = summarise(wide, size, groups)[RESULT_COLUMNS]
    comparisons = Counter(base for key, base in references.items() if key != base)
    names, gains = [], []
    for key, frame in values.items():
        base = references.get(key)
        for cell in frame:
            names.append(base.name if base else "")
            if base is None:
                gains.append(Gain(math.nan))
            elif base == key:
                gains.append(Gain(0.0))
            else:
                gains.append(
                    paired_gain(frame[cell], values[base][cell], groups, comparisons[base])
                )
    rows = rows.assign(reference=names).join(pd.DataFrame(gains, columns=GAIN_COLUMNS))
    rows.loc[rows["metric"].isin(OF_ALL_LISTS), ["low", "high", *GAIN_COLUMNS[1:]]] = math.nan
    return rows


def check_models(models: object, reference: str | None) -> None:
    """Refuse wrong `models` or `reference` arguments of `evaluate`, before any scoring."""
    if not isinstance(models, Mapping) or not models:
        raise ConfigError('evaluate takes fitted models by name: evaluate({"mine": model}, split).')
    if reference is not None and reference not in models:
        hint = did_you_mean(str(reference), map(str, models))
        raise ConfigError(f"The reference {reference!r} is not among the models.{hint}")


def evaluation_rows(
    values: Mapping[Any, pd.DataFrame],
    reference: str | None,
    groups: Groups = None,
    size: int | None = None,
) -> pd.DataFrame:
    """What `evaluate` returns, from each model's values by its name."""
    keyed = {Key("evaluate", name): frame for name, frame in values.items()}
    if reference is None:
        return result_rows(keyed, {}, groups, size)[RESULT_COLUMNS]
    references = dict.fromkeys(keyed, Key("evaluate", reference))
    return result_rows(keyed, references, groups, size)[RESULT_COLUMNS + GAIN_COLUMNS]


def _effective_groups(users: int, groups: Groups) -> float:
    """Kish's count, in which a few large groups among many small ones are few."""
    if groups is None:
        return users
    sizes = np.unique(groups, return_counts=True)[1].astype(np.float64)
    return float(users**2 / (sizes**2).sum())


def _jackknife(pairs: NDArray[np.float64], groups: Groups) -> NDArray[np.float64]:
    """The covariance of the two columns' means, from their means without each group."""
    sums = np.column_stack([pairs, np.ones(len(pairs))])
    if groups is not None:
        sums = group_sums(sums, groups)
    rest = sums.sum(axis=0) - sums
    means = rest[:, :2] / rest[:, 2:]
    return (len(means) - 1) * np.cov(means, rowvar=False, bias=True)


def _fieller(lead: float, base: float, spread: NDArray[np.float64]) -> tuple[float, float]:
    """The gains g for which lead − g × base does not differ from 0: a g² − 2 b g + c ≤ 0."""
    a, b, c = base**2 - spread[1, 1], lead * base - spread[0, 1], lead**2 - spread[0, 0]
    if a <= 0:  # the reference's own mean may be 0, so the ratio has no bound
        return math.nan, math.nan
    root = math.sqrt(max(b**2 - a * c, 0))
    return float((b - root) / a), float((b + root) / a)
