"""The rule by which no owner fills a list."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec.lrpncf.arrays import Rows, Scores

_PLACES, _PAGE = 3, 10
"""An owner has at most this many places in each page of this many results."""
_EVERYBODYS_SHARE = 0.25
"""An owner of this share of all repositories, as in one company's data, is not limited."""
_HAIR = 0.01
"""How far below the end of a page, at most, a result that had to leave it is put."""


def owner_of(repo: str) -> str:
    """The part of an id before its last slash, without letter case; "" if it has none."""
    return repo.rpartition("/")[0].casefold()


def limited_owners(repos: Iterable[str]) -> NDArray[np.int32]:
    """A number for each repository, shared by those of one owner who is subject to the limit."""
    owners, names = pd.factorize(np.array([owner_of(repo) for repo in repos], object))
    free = (np.bincount(owners) >= _EVERYBODYS_SHARE * len(owners)) | (names == "")
    return np.where(free[owners], len(names) + np.arange(len(owners)), owners).astype(np.int32)


def spread_owners(scores: Scores, owners: Rows) -> Scores:
    """People × candidates: `scores`, lowered where an owner would have too many places on a page.

    An owner's second three come after the tenth best of all owners' first three, and so on.

    >>> spread = spread_owners(-np.arange(12.0)[None], np.array([[0, 0, 0, 0, *range(1, 9)]]))
    >>> np.argsort(-spread)[0].tolist()
    [0, 1, 2, 4, 5, 6, 7, 8, 9, 10, 3, 11]
    """
    slots = np.arange(scores.shape[1])
    order = np.lexsort((-scores, owners))
    grouped = np.take_along_axis(owners, order, axis=1)
    first = np.where(np.diff(grouped, prepend=-1) != 0, slots, 0)
    pages = np.empty_like(order)
    np.put_along_axis(pages, order, (slots - np.maximum.accumulate(first, axis=1)) // _PLACES, 1)

    unmoved = -np.sort(np.where(pages == 0, -scores, np.inf), axis=1)
    last = np.isfinite(unmoved).sum(axis=1, keepdims=True) - 1
    ceilings = np.take_along_axis(unmoved, np.minimum(pages * _PAGE - 1, last).clip(0), axis=1)
    moved = (pages > 0) & (scores >= ceilings) & np.isfinite(scores)
    spread = scores.copy()
    # They keep their order, also where few owners leave several pages with one ceiling.
    spread[moved] = ceilings[moved] - _HAIR / (1 + scores[moved] - ceilings[moved])
    return spread
