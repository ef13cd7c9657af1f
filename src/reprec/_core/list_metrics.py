"""Metrics of top-k lists that both papers' evaluators share, each with one figure a list.

`lists` has a row of item numbers for each person, best first, with -1 in an empty slot.
"""

from numbers import Real

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Vocabulary
from reprec._core.metric_names import OwnMetric, name_of
from reprec.errors import ConfigError

Lists = NDArray[np.integer]
Values = NDArray[np.float64]


def list_metric(name: str, lists: Lists, popularity: NDArray, items: int, people: int) -> Values:
    """One of `LIST_METRICS`. Of all `people`, `popularity` had each item in the training data."""
    if name == "coverage":
        return coverage(lists, items)
    if name == "novelty":
        return novelty(lists, popularity, people)
    return commonest(lists)


def coverage(lists: Lists, items: int) -> Values:
    """The share of all `items` that are in some list. Every list gets the same figure."""
    return np.full(len(lists), len(np.unique(lists[lists >= 0])) / items)


def novelty(lists: Lists, popularity: NDArray, people: int) -> Values:
    """A list's mean self-information in bits: −log₂ of the share of people who have the item."""
    bits = -np.log2(np.maximum(popularity, 1) / people)  # an item that nobody has counts as rarest
    filled = lists >= 0
    with np.errstate(invalid="ignore"):
        return (bits[lists] * filled).sum(axis=1) / filled.sum(axis=1)


def commonest(lists: Lists) -> Values:
    """1 where a list holds the item that most lists hold.

    >>> commonest(np.array([[4, 2], [2, -1], [3, -1]])).tolist()
    [1.0, 1.0, 0.0]
    """
    most_listed = np.bincount(lists[lists >= 0], minlength=1).argmax()
    return (lists == most_listed).any(axis=1).astype(np.float64)


def own_metric(
    function: OwnMetric, lists: Lists, relevant: sparse.csr_array, items: Vocabulary
) -> Values:
    """`function` of the ids in each list, and of those in the same row of `relevant`."""
    values = np.empty(len(lists))
    for row, listed in enumerate(lists):
        held_out = relevant.indices[relevant.indptr[row] : relevant.indptr[row + 1]]
        value = function(items.names[listed[listed >= 0]].tolist(), set(items.names[held_out]))
        if not isinstance(value, Real | np.bool_):
            raise ConfigError(
                f"The metric {name_of(function)} gave {value!r}. It should give one number, "
                "or NaN to leave a person out."
            )
        values[row] = float(value)
    return values
