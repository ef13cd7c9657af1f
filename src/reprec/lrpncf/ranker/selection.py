"""The largest entries of each row, unsorted: how peers and shortlists are chosen.

numpy's `partition` is several times slower on rows like these, which are mostly ties.
"""

import numpy as np
from numpy.typing import NDArray

from reprec._core.kernels import inline, kernel
from reprec.lrpncf.arrays import Scores

_GROUPS = 4
"""Groups for each entry to find. More give a tighter floor, which takes longer to find."""


def largest(values: Scores, count: int) -> tuple[NDArray[np.int32], Scores]:
    """The columns of each row's `count` largest positive values, in order, and those values.

    Ties go to the lower column. A row that has fewer is filled with column 0 and the value 0.

    >>> [part.tolist() for part in largest(np.float32([[1, 3, 0, 1], [0, 0, 2, 0]]), 2)]
    [[[0, 1], [2, 0]], [[1.0, 3.0], [2.0, 0.0]]]
    """
    # Read as integers, the bits of positive floats are in the same order, and can be bisected.
    bits = np.ascontiguousarray(values, np.float32).view(np.int32)
    columns, chosen = _largest(bits, min(count, values.shape[1]))
    return columns, chosen.view(np.float32)


@kernel
def _largest(values: NDArray[np.int32], count: int) -> tuple[NDArray, NDArray]:
    """The n-th largest maximum of some disjoint groups is a floor for the n-th largest value."""
    rows, width = values.shape
    columns, chosen = np.zeros((rows, count), np.int32), np.zeros((rows, count), np.int32)
    maxima = np.empty(min(_GROUPS * count, width), np.int32)
    near_columns, near = np.empty(width, np.int32), np.empty(width, np.int32)
    for row in range(rows):
        line, maxima[:] = values[row], 0
        for start in range(0, width, len(maxima)):
            piece = line[start : start + len(maxima)]
            for group in range(len(piece)):
                maxima[group] = max(maxima[group], piece[group])
        floor, found = _nth_largest(maxima, count), 0
        for column in range(width):
            if line[column] >= floor:
                near_columns[found], near[found] = column, line[column]
                found += 1
        floor, kept = _nth_largest(near[:found], count), 0
        ties_left = count - _at_least(near[:found], floor + 1)
        for k in range(found):
            if near[k] > floor or (near[k] == floor and ties_left > 0):
                ties_left -= near[k] == floor
                columns[row, kept], chosen[row, kept] = near_columns[k], near[k]
                kept += 1
    return columns, chosen


@inline
def _nth_largest(values: NDArray[np.int32], n: int) -> int:
    """Found bit by bit; 1 if fewer than `n` are positive."""
    found = 0
    for bit in range(30, -1, -1):
        if _at_least(values, found | 1 << bit) >= n:
            found |= 1 << bit
    return max(found, 1)


@inline
def _at_least(values: NDArray[np.int32], limit: int) -> np.int32:
    count, narrow_limit = np.int32(0), np.int32(limit)
    for k in range(len(values)):
        count = np.int32(count + (values[k] >= narrow_limit))
    return count
