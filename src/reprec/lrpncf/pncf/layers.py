"""The parts that the network is made of.

A vector is a column, as in the paper. With vectors of 8 or 16 numbers that is also twice as fast as
rows, because every operation then runs along the batch.
"""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

_MAX_DENSE_WIDTH = 256
"""A wider feature stays sparse, since a row for each id would take too much memory."""


class Dense(nn.Linear):
    """W × p + b, for one vector p in each column."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        # With Glorot weights and no bias, a narrow ReLU layer does not start dead.
        nn.init.xavier_uniform_(self.weight)
        nn.init.zeros_(self.bias)

    def forward(self, columns: Tensor) -> Tensor:
        if columns.is_sparse:
            return torch.sparse.mm(columns.t(), self.weight.T).T + self.bias[:, None]
        return torch.addmm(self.bias[:, None], self.weight, columns)


class Embedding(nn.Module):
    """A free vector for each id. `vectors` has a row for each; `weight` has a column."""

    def __init__(self, vectors: np.ndarray) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.from_numpy(vectors.T.copy()))

    def forward(self, ids: Tensor) -> Tensor:
        return take_columns(self.weight, ids)


def concatenate(vectors: list[Tensor]) -> Tensor:
    """`torch.cat`, but with no copy where there is nothing to join, as in GMF and NeuMF."""
    return torch.cat(vectors) if len(vectors) > 1 else vectors[0]


def take_columns(table: Tensor, columns: Tensor) -> Tensor:
    """`table[:, columns]`, but with a gradient that is summed in the same order every time."""
    return table.index_select(1, columns.flatten()).view(len(table), *columns.shape)


class PreferenceVectors(nn.Module):
    """One feature's fixed vector for each id, with equal vectors held once.

    Many ids have the same one: there are thousands of repositories, and a few dozen languages.
    """

    row_of_id: Tensor
    dense: Tensor | None

    def __init__(self, vectors: sparse.csr_array) -> None:
        super().__init__()
        self.distinct, row_of_id = _distinct_rows(vectors.astype(np.float32).sorted_indices())
        narrow = vectors.shape[1] <= _MAX_DENSE_WIDTH
        dense = torch.from_numpy(self.distinct.toarray()) if narrow else None
        self.register_buffer("row_of_id", torch.from_numpy(row_of_id), persistent=False)
        self.register_buffer("dense", dense, persistent=False)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor | None]:
        """Vectors in columns, and each id's column; None if they are simply in the ids' order."""
        rows = self.row_of_id.index_select(0, ids)
        if self.distinct.shape[0] >= len(ids):
            return self._columns(rows), None
        return self._columns(None), rows

    def _columns(self, rows: Tensor | None) -> Tensor:
        """These `rows` of the distinct vectors, or all of them, as columns."""
        if self.dense is not None:
            return (self.dense if rows is None else self.dense.index_select(0, rows)).T
        chosen = (self.distinct if rows is None else self.distinct[rows.cpu().numpy()]).tocoo()
        cells, device = torch.tensor(np.stack([chosen.col, chosen.row])), self.row_of_id.device
        return torch.sparse_coo_tensor(
            cells, chosen.data, chosen.shape[::-1], device=device, check_invariants=False
        )


def _distinct_rows(vectors: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    """The distinct rows of `vectors`, and the place of each row among them."""
    first_with: dict[bytes, int] = {}
    firsts = []
    for row in range(vectors.shape[0]):
        cells = slice(vectors.indptr[row], vectors.indptr[row + 1])
        content = vectors.indices[cells].tobytes() + vectors.data[cells].tobytes()
        firsts.append(first_with.setdefault(content, row))
    rows, places = np.unique(firsts, return_inverse=True)
    return vectors[rows], places
