"""The embedding layer (§3.2): an id's own vector, joined to its encoded features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from reprec.errors import ConfigError
from reprec.lrpncf.pncf.features import Feature

_DENSE_COLUMNS = 256


def dense_layer(inputs: int, outputs: int) -> nn.Linear:
    """Glorot weights and a zero bias, with which a narrow ReLU layer does not start dead."""
    layer = nn.Linear(inputs, outputs)
    nn.init.xavier_uniform_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


def through(layers: Sequence[nn.Module] | nn.ModuleList, columns: Tensor) -> Tensor:
    """ReLU layers (eq. 7) on one example a column, which is twice as fast when they are narrow."""
    for layer in layers:
        assert isinstance(layer, nn.Linear)
        columns = torch.addmm(layer.bias[:, None], layer.weight, columns).relu_()
    return columns


class IdEmbedding(nn.Module):
    """A free vector for each id."""

    def __init__(self, vectors: np.ndarray) -> None:
        super().__init__()
        self.vectors = nn.Parameter(torch.from_numpy(vectors))

    def forward(self, rows: Tensor) -> Tensor:
        return _Lookup.apply(self.vectors, rows)


class _Lookup(torch.autograd.Function):
    """Rows of a table, whose gradient is added in place. A new one for each step is slow.

    Unlike the gradient of `table[rows]`, `index_add_` sums repeatably.
    """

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


class PreferenceEncoder(nn.Module):
    """Feature vectors through a feed-forward network (eq. 6 and 7)."""

    which: Tensor
    dense: Tensor | None

    def __init__(self, vectors: sparse.csr_array, layers: nn.ModuleList) -> None:
        super().__init__()
        self.layers, vectors = layers, vectors.astype(np.float32).sorted_indices()
        # Many ids have the same vector: thousands of repositories, a few dozen languages.
        first: dict[bytes, int] = {}
        cells = [slice(*vectors.indptr[row : row + 2]) for row in range(vectors.shape[0])]
        keys = (vectors.indices[cell].tobytes() + vectors.data[cell].tobytes() for cell in cells)
        twins = [first.setdefault(key, row) for row, key in enumerate(keys)]
        rows, which = np.unique(twins, return_inverse=True)
        self.distinct = vectors[rows]
        narrow = vectors.shape[1] <= _DENSE_COLUMNS
        self.register_buffer("which", torch.from_numpy(which))
        self.register_buffer("dense", torch.from_numpy(self.distinct.toarray()) if narrow else None)

    def forward(self, rows: Tensor) -> Tensor:
        which, distinct = self.which.index_select(0, rows), self.distinct.shape[0]
        if distinct >= len(rows):
            return self._encode(which)
        encoded = self._encode(torch.arange(distinct, device=rows.device))
        return encoded.contiguous().index_select(0, which)

    def _encode(self, which: Tensor) -> Tensor:
        if self.dense is not None:
            return through(self.layers, self.dense.index_select(0, which).T).T
        first, *rest = self.layers
        assert isinstance(first, nn.Linear)
        bags = self.distinct[which.cpu().numpy()]
        parts = bags.indices.astype(np.int64), bags.indptr[:-1].astype(np.int64), bags.data
        columns, starts, weights = (torch.from_numpy(part).to(which.device) for part in parts)
        summed = nn.functional.embedding_bag(
            columns, first.weight.T, starts, mode="sum", per_sample_weights=weights
        )
        return through(rest, (summed + first.bias).relu().T).T


class Tower(nn.Module):
    """One side's embeddings, concatenated (eq. 1, 2 and 8)."""

    def __init__(self, parts: Sequence[nn.Module]) -> None:
        super().__init__()
        self.parts = nn.ModuleList(parts)

    def forward(self, rows: Tensor) -> Tensor:
        parts = [part(rows) for part in self.parts]
        return torch.cat(parts, dim=1) if len(parts) > 1 else parts[0]


def encoders(feature: Feature, dim: int, depth: int, shared: bool) -> list[nn.Module | None]:
    """The users' and the repositories' encoder of `feature`; None for a side without it."""
    widths = {vectors.shape[1] for vectors in feature if vectors is not None}
    if shared and len(widths) > 1:
        raise ConfigError("shared_encoder needs a feature to have the same columns on both sides.")
    made: list[nn.Module | None] = []
    layers = None
    for vectors in feature:
        if vectors is not None and (layers is None or not shared):
            inputs = [vectors.shape[1]] + [dim] * (depth - 1)
            layers = nn.ModuleList(dense_layer(width, dim) for width in inputs)
        made.append(
            None if vectors is None or layers is None else PreferenceEncoder(vectors, layers)
        )
    return made
