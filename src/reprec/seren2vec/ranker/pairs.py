"""Sparse arithmetic that touches only a shortlist: rows are targets, and columns are authors."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.kernels import kernel


def compact(matrix: sparse.sparray) -> sparse.csr_array:
    """`matrix` in the one layout that the kernels here are compiled for."""
    matrix = sparse.csr_array(matrix, dtype=np.float32)
    matrix.indices, matrix.indptr = (
        part.astype(np.int32, copy=False) for part in (matrix.indices, matrix.indptr)
    )
    return matrix


def scaled(
    matrix: sparse.csr_array, rows: np.ndarray | None = None, columns: np.ndarray | None = None
) -> sparse.csr_array:
    """`matrix` with each row, and each column, multiplied by its own factor."""
    data = matrix.data if rows is None else matrix.data * np.repeat(rows, np.diff(matrix.indptr))
    data = data if columns is None else data * columns[matrix.indices]
    return compact(sparse.csr_array((data, matrix.indices, matrix.indptr), matrix.shape))


def normalised(matrix: sparse.csr_array, power: int = 1) -> sparse.csr_array:
    """Rows that sum to 1, or with `power` 2 have length 1. An empty row stays so."""
    powers = sparse.csr_array((matrix.data**power, matrix.indices, matrix.indptr), matrix.shape)
    sizes = (powers @ np.ones(matrix.shape[1])) ** (1 / power)
    return scaled(matrix, 1 / np.where(sizes > 0, sizes, 1))


def largest(matrix: sparse.sparray, count: int) -> sparse.csr_array:
    """The `count` largest positive entries of each row; a tie goes to the lower column.

    >>> largest(sparse.csr_array([[1, 3, 2], [0, 1, 0]]), 2).toarray().tolist()
    [[0.0, 3.0, 2.0], [0.0, 1.0, 0.0]]
    """
    matrix = compact(matrix)
    data = _largest(matrix.indptr, matrix.indices, matrix.data, count)
    kept = sparse.csr_array((data, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)
    kept.eliminate_zeros()
    return kept


def products(
    left: sparse.csr_array, right: sparse.csr_array, pairs: sparse.csr_array
) -> NDArray[np.float32]:
    """left[i] · right[j], for each stored entry (i, j) of `pairs`."""
    parts = [(m.indptr, m.indices, m.data) for m in map(compact, (left, right))]
    return _products(*parts[0], *parts[1], pairs.indptr, pairs.indices, left.shape[1])


def entries(matrix: sparse.csr_array, pairs: sparse.csr_array) -> NDArray[np.float32]:
    """matrix[i, j], for each stored entry (i, j) of `pairs`."""
    return products(
        matrix, sparse.eye_array(matrix.shape[1], dtype=np.float32, format="csr"), pairs
    )


@kernel
def _largest(indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, count: int) -> np.ndarray:
    kept = np.maximum(data, np.float32(0))
    for row in range(len(indptr) - 1):
        values = kept[indptr[row] : indptr[row + 1]]
        if len(values) > count:
            least = np.partition(values, len(values) - count)[len(values) - count]
            columns = indices[indptr[row] : indptr[row + 1]]
            last = np.sort(columns[values == least])[count - (values > least).sum() - 1]
            for place, value in enumerate(values):
                if value < least or (value == least and columns[place] > last):
                    values[place] = 0
    return kept


@kernel
def _products(
    left_starts: np.ndarray,
    left_columns: np.ndarray,
    left_values: np.ndarray,
    right_starts: np.ndarray,
    right_columns: np.ndarray,
    right_values: np.ndarray,
    pair_starts: np.ndarray,
    partners: np.ndarray,
    width: int,
) -> np.ndarray:
    found, dense = np.empty(len(partners), np.float32), np.zeros(width, np.float32)
    for row in range(len(pair_starts) - 1):
        own = slice(left_starts[row], left_starts[row + 1])
        dense[left_columns[own]] = left_values[own]
        for pair in range(pair_starts[row], pair_starts[row + 1]):
            other, total = partners[pair], np.float32(0)
            for cell in range(np.uint32(right_starts[other]), np.uint32(right_starts[other + 1])):
                total += dense[np.uint32(right_columns[cell])] * right_values[cell]
            found[pair] = total
        dense[left_columns[own]] = 0
    return found
