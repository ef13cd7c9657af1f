"""The parts that the network is made of, in forms that are fast when layers are narrow."""

from typing import Any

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
    """A free vector for each id."""

    def __init__(self, vectors: np.ndarray) -> None:
        super().__init__()
        self.vectors = nn.Parameter(torch.tensor(vectors))

    def forward(self, ids: Tensor) -> Tensor:
        return _Lookup.apply(self.vectors, ids.flatten()).unflatten(0, ids.shape)


class _Lookup(torch.autograd.Function):
    """Rows of a table, whose gradient is added in place. A new one for each step is slow."""

    @staticmethod
    def forward(context: Any, table: Tensor, rows: Tensor) -> Tensor:
        context.table, context.rows = table, rows
        return table.index_select(0, rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, None]:
        if context.table.grad is None:
            context.table.grad = torch.zeros_like(context.table)
        context.table.grad.index_add_(0, context.rows, gradient)
        return None, None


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
        return self._columns(torch.arange(self.distinct.shape[0], device=ids.device)), rows

    def _columns(self, rows: Tensor) -> Tensor:
        if self.dense is not None:
            return self.dense.index_select(0, rows).T
        chosen = self.distinct[rows.cpu().numpy()].tocoo()
        cells = np.stack([chosen.col, chosen.row])
        return torch.sparse_coo_tensor(
            cells, chosen.data, chosen.shape[::-1], device=rows.device, check_invariants=False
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
