"""What a call asks of a collaborator model, with every name and filter resolved to rows."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


@dataclass(frozen=True, eq=False)
class Wanted:
    """Whom the lists of some queries may hold. A model that shortlists must know this first."""

    n: int
    allowed: NDArray[np.bool_]
    """For each author, whether the filters let them through."""
    ruled_out: sparse.csr_array
    """Queries × authors: above 0 for those whom this query alone must not get."""

    def __getitem__(self, queries: slice) -> "Wanted":
        return replace(self, ruled_out=self.ruled_out[queries])


def one_each(authors: NDArray[np.int64], width: int) -> sparse.csr_array:
    """A row for each of `authors`, with 1 in that author's column."""
    cells = np.ones(len(authors), np.float32), authors, np.arange(len(authors) + 1)
    return sparse.csr_array(cells, (len(authors), width))


def one_row(authors: NDArray[np.int64], width: int) -> sparse.csr_array:
    """A single row, with 1 in the column of each of the distinct `authors`."""
    cells = np.ones(len(authors), np.float32), np.sort(authors), [0, len(authors)]
    return sparse.csr_array(cells, (1, width))
