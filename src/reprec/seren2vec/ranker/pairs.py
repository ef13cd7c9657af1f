"""Sparse arithmetic that touches only a shortlist: rows are queries, and columns are authors.

There is no numba here, as loading it would take longer than the rest of an answer.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

_WIDE = 50
"""Columns for each term of a product, beyond which it pays to renumber the columns in use."""


def compact(matrix: sparse.sparray) -> sparse.csr_array:
    """`matrix` in 32 bits, which halves its memory."""
    matrix = sparse.csr_array(matrix, dtype=np.float32)
    matrix.indices = matrix.indices.astype(np.int32, copy=False)
    matrix.indptr = matrix.indptr.astype(np.int32, copy=False)
    return matrix


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """Other `values` in the cells of `matrix`. The two share their indices."""
    cells = values.astype(np.float32, copy=False), matrix.indices, matrix.indptr
    return sparse.csr_array(cells, matrix.shape)


def row_of(matrix: sparse.csr_array) -> NDArray[np.int64]:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def only(matrix: sparse.csr_array, kept: NDArray[np.bool_]) -> sparse.csr_array:
    """The stored entries of `matrix` for which `kept` is true."""
    places = np.flatnonzero(kept)
    starts = places.searchsorted(matrix.indptr).astype(matrix.indptr.dtype)
    return sparse.csr_array((matrix.data[places], matrix.indices[places], starts), matrix.shape)


def scaled(
    matrix: sparse.csr_array, rows: np.ndarray | None = None, columns: np.ndarray | None = None
) -> sparse.csr_array:
    """`matrix` with each row, and each column, multiplied by its own factor."""
    values = matrix.data
    if rows is not None:
        values = values * np.repeat(rows, np.diff(matrix.indptr))
    if columns is not None:
        values = values * columns[matrix.indices]
    return with_values(matrix, values)


def row_sums(matrix: sparse.csr_array, values: np.ndarray) -> NDArray[np.float64]:
    """The sum of `values` over each row's cells. In 64 bits, so that equal people stay tied."""
    filled, sums = np.diff(matrix.indptr) > 0, np.zeros(matrix.shape[0])
    sums[filled] = np.add.reduceat(values, matrix.indptr[:-1][filled], dtype=np.float64)
    return sums


def normalised(matrix: sparse.csr_array, power: int = 1) -> sparse.csr_array:
    """Rows that sum to 1, or with `power` 2 have length 1. An empty row stays so."""
    sizes = row_sums(matrix, matrix.data**power) ** (1 / power)
    return scaled(matrix, 1 / np.where(sizes > 0, sizes, 1))


def times(left: sparse.csr_array, right: sparse.csr_array) -> sparse.csr_array:
    """`left @ right`, without scipy's pass over every column where few of them are reached."""
    terms = (right.indptr[left.indices + 1] - right.indptr[left.indices]).sum(dtype=np.int64)
    if terms * _WIDE > right.shape[1]:
        return left @ right
    rows = right[left.indices]
    columns, numbers = np.unique(rows.indices, return_inverse=True)
    narrow = sparse.csr_array((rows.data, numbers, rows.indptr), (left.nnz, len(columns)))
    picks = left.data, np.arange(left.nnz), left.indptr
    product = (sparse.csr_array(picks, (left.shape[0], left.nnz)) @ narrow).sorted_indices()
    cells = product.data, columns[product.indices], product.indptr
    return compact(sparse.csr_array(cells, (left.shape[0], right.shape[1])))


def largest(matrix: sparse.sparray, count: int) -> sparse.csr_array:
    """The `count` largest positive entries of each row; a tie goes to the lower column.

    >>> largest(sparse.csr_array([[1, 3, 2], [0, 1, 0]]), 2).toarray().tolist()
    [[0.0, 3.0, 2.0], [0.0, 1.0, 0.0]]
    """
    matrix = compact(matrix)
    lengths, starts = np.diff(matrix.indptr), matrix.indptr
    least = np.zeros(len(lengths), np.float32)
    for row in np.flatnonzero(lengths > count).tolist():
        least[row] = np.partition(matrix.data[starts[row] : starts[row + 1]], -count)[-count]
    matrix = only(matrix, (matrix.data >= np.repeat(least, lengths)) & (matrix.data > 0))
    matrix.sort_indices()
    # Where ties leave a row too long, its last tied entries go.
    rows = row_of(matrix)
    tied = matrix.data == least[rows]
    tied_so_far = np.cumsum(np.concatenate([[0], tied]))
    tied_after = tied_so_far[matrix.indptr[1:]][rows] - tied_so_far[1:]
    surplus = np.diff(matrix.indptr) - count
    return only(matrix, ~tied | (tied_after >= surplus[rows]))


def entries(matrix: sparse.csr_array, pairs: sparse.csr_array) -> NDArray[np.float32]:
    """matrix[i, j], for each stored entry (i, j) of `pairs`."""
    found, dense = np.zeros(pairs.nnz, np.float32), np.zeros(matrix.shape[1], np.float32)
    spans = zip(pairwise(matrix.indptr.tolist()), pairwise(pairs.indptr.tolist()), strict=True)
    for (start, stop), (first, last) in spans:
        columns = matrix.indices[start:stop].astype(np.intp)
        dense[columns] = matrix.data[start:stop]
        dense.take(pairs.indices[first:last], out=found[first:last], mode="clip")
        dense[columns] = 0
    return found


def products(
    left: sparse.csr_array, right: sparse.csr_array, pairs: sparse.csr_array
) -> NDArray[np.float32]:
    """left[i] · right[j], for each stored entry (i, j) of `pairs`."""
    partners = right[pairs.indices]  # pairs × columns
    cells = partners.data, partners.indices, partners.indptr[pairs.indptr]
    by_query = sparse.csr_array(cells, left.shape)
    return row_sums(partners, entries(left, by_query) * partners.data).astype(np.float32)
