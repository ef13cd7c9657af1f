"""From scores to top-n lists."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reprec._core.ids import is_many
from reprec._core.threads import one_blas_thread
from reprec.errors import ConfigError, ReprecError

_BLOCK_CELLS = 2**23
"""Scores held at once: 32 MB, enough to make numpy's cost for each call negligible."""
_GROUPS_A_SLOT = 8
"""With this many, a list's best seldom share a group, so that few other scores pass the floor."""
_CROWD = 4
"""More scores than this for each group pass the floor only if they are tied at it."""


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Slices of rows, each small enough to score against every column at once."""
    step = max(1, _BLOCK_CELLS // max(columns, 1))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


@one_blas_thread()
def score_table(
    score_rows: Callable[[Any], NDArray[np.floating]], width: int, rows: NDArray, columns: NDArray
) -> NDArray[np.float32]:
    """`rows` × `columns` of the scores that `score_rows` gives for all `width` columns."""
    scores = np.empty((len(rows), len(columns)), np.float32)
    for block in blocks(len(rows), width):
        scores[block] = score_rows(rows[block])[:, columns]
    return scores


def list_length(n: int, name: str = "n") -> int:
    """`n`, checked to be a whole number of at least 1. `name` is what the user knows it as."""
    if isinstance(n, bool) or not hasattr(n, "__index__") or n < 1:
        raise ConfigError(f"{name} must be a whole number of at least 1, not {n!r}.")
    return operator.index(n)


def cutoffs(k: Any) -> list[int]:
    """The list lengths that `evaluate` was asked for, checked."""
    if lengths := [list_length(each, "k") for each in (k if is_many(k) else [k])]:
        return list(dict.fromkeys(lengths))
    raise ConfigError("Give evaluate at least one k.")


def refuse_nan(scores: NDArray[np.floating]) -> None:
    """A NaN compares as neither better nor worse, so it would give any rank at all."""
    if np.isnan(scores).any():
        raise ReprecError("The model gave NaN scores, which cannot be ranked.")


def top_n(
    scores: NDArray[np.floating], n: int, tie_rank: NDArray[np.integer] | None = None
) -> NDArray[np.int64]:
    """Columns of each row's `n` best scores, best first; -1 fills a short list.

    A score of -inf is no candidate. Ties go to the lower `tie_rank` (default: the lower column).

    >>> top_n(np.array([[1.0, -np.inf, 2.0, 1.0]]), 4).tolist()
    [[2, 0, 3, -1]]
    """
    best = np.full((len(scores), n), -1, dtype=np.int64)
    width = scores.shape[1]
    if width == 0:
        return best
    # The n-th largest maximum of some disjoint groups is a floor for the n-th largest score.
    groups = min(width, _GROUPS_A_SLOT * n)
    maxima = np.maximum.reduceat(scores, np.arange(groups) * width // groups, axis=1)
    refuse_nan(maxima)
    floor = np.sort(maxima, axis=1)[:, max(groups - n, 0)]
    floor = np.maximum(floor, np.finfo(scores.dtype).min)
    hopeful = scores >= floor[:, None]
    tie_rank = np.arange(width) if tie_rank is None else tie_rank
    crowded = np.count_nonzero(hopeful) > _CROWD * groups * len(scores)
    if crowded:  # by a mass of ties at the floor, which would be slow to sort
        for row, level in enumerate(floor):
            tied = np.flatnonzero(scores[row] == level)
            if len(tied) > n:
                hopeful[row, tied[np.argpartition(tie_rank[tied], n)[n:]]] = False
    rows, columns = np.divmod(np.flatnonzero(hopeful), width)
    order = np.lexsort((tie_rank[columns], -scores[rows, columns], rows))
    place = np.arange(len(rows)) - np.searchsorted(rows, rows)
    kept = place < n
    best[rows[kept], place[kept]] = columns[order[kept]]
    return best
