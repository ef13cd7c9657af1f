"""The co-author graph."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.storage import storable
from reprec.errors import DataError
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.settings import MAX_AUTHORS

MAX_EDGES = 200_000_000
"""Directed ties. Each array on edges then takes up to 1.6 GB, and a model needs several."""
EXACT_UP_TO = 100_000
"""Authors with a co-author. The paper's graph has half as many, so it is always exact."""


@storable("seren2vec.Graph")
@dataclass(frozen=True, eq=False)
class Graph:
    """Node i is author i of a corpus; one with no co-author is a node without edges.

    An array "on edges" has one entry for each directed edge, in the order of `ties.data`.
    """

    ties: sparse.csr_array
    """Symmetric, with sorted rows: the number of joint papers."""
    component: NDArray[np.int32]

    @classmethod
    def of(cls, corpus: Corpus, max_authors: int = MAX_AUTHORS) -> "Graph":
        """The graph of `corpus`. A paper with over `max_authors` authors adds no ties."""
        return cls.from_ties(joint_papers(corpus, max_authors))

    @classmethod
    def from_ties(cls, ties: sparse.sparray) -> "Graph":
        """The graph of a symmetric matrix with an empty diagonal."""
        from scipy.sparse.csgraph import connected_components

        ties = sparse.csr_array(ties, dtype=np.float64).sorted_indices()
        ties.indices, ties.indptr = ties.indices.astype(np.int32), ties.indptr.astype(np.int32)
        return cls(ties, connected_components(ties, directed=False)[1].astype(np.int32))

    def __len__(self) -> int:
        return self.ties.shape[0]

    @cached_property
    def degree(self) -> NDArray[np.int32]:
        """Each node's number of co-authors."""
        return np.diff(self.ties.indptr)

    @cached_property
    def nodes(self) -> NDArray[np.int64]:
        """The nodes that have a co-author: the graph of the paper."""
        return np.flatnonzero(self.degree)

    @property
    def is_large(self) -> bool:
        """Whether scalable forms take over from the exact ones."""
        return len(self.nodes) > EXACT_UP_TO

    @cached_property
    def in_largest(self) -> NDArray[np.bool_]:
        """On nodes: whether it is in the largest component."""
        return self.component == np.bincount(self.component).argmax()

    @cached_property
    def source(self) -> NDArray[np.int32]:
        """On edges: i of (i, j)."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.degree)

    @property
    def target(self) -> NDArray[np.int32]:
        """On edges: j of (i, j)."""
        return self.ties.indices

    @cached_property
    def reverse(self) -> NDArray[np.int64]:
        """On edges: where (j, i) stands."""
        return np.argsort(self.target, kind="stable")

    @cached_property
    def by_team(self) -> NDArray[np.int64]:
        """The nodes, in an order that puts each near its closest co-author.

        Numbered so, the nodes that a search reads in turn lie together in memory.
        """
        from scipy.sparse.csgraph import connected_components

        pull = self.ties.data + self.degree[self.target] / len(self)
        most = np.maximum.reduceat(pull, self.ties.indptr[self.nodes])
        chosen = np.flatnonzero(pull == np.repeat(most, self.degree[self.nodes]))
        cells = np.ones(len(chosen)), (self.source[chosen], self.target[chosen])
        teams = connected_components(sparse.csr_array(cells, self.ties.shape), directed=False)[1]
        return np.argsort(teams, kind="stable")

    def neighbours(self, node: int) -> NDArray[np.int32]:
        """The co-authors of one node."""
        return self.target[self.ties.indptr[node] : self.ties.indptr[node + 1]]

    def matrix(self, values: np.ndarray | None = None) -> sparse.csr_array:
        """`values` on edges (default: 1) as a node × node matrix."""
        values = np.ones(self.ties.nnz) if values is None else values
        return sparse.csr_array((values, self.target, self.ties.indptr), self.ties.shape)

    def row_sums(self, values: NDArray[np.floating]) -> NDArray[np.float64]:
        """For each node, the sum of `values` over the edges that leave it."""
        return np.bincount(self.source, values, len(self)).astype(np.float64)

    def steps(self, weights: NDArray[np.floating]) -> NDArray[np.float64]:
        """On edges: p(i, j) = w(i, j) / Σ w(i, ·) (eq. 2), and uniform where that sum is 0."""
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise DataError("Edge weights must be finite, and none may be negative.")
        weights = np.where(self.row_sums(weights)[self.source] > 0, weights, 1.0)
        return weights / self.row_sums(weights)[self.source]


def joint_papers(corpus: Corpus, max_authors: int) -> sparse.csr_array:
    """Authors × authors: papers written together, of those with at most `max_authors` authors."""
    sizes = np.diff(corpus.bylines.indptr).astype(np.int64)
    small = sizes <= max_authors
    if (pairs := int((sizes * (sizes - 1))[small].sum())) > MAX_EDGES:
        raise DataError(
            f"These papers make {pairs:,} ties, over the limit of {MAX_EDGES:,}. "
            "Take fewer years, or lower max_authors."
        )
    wrote = corpus.wrote[:, small]
    ties = (wrote * corpus.papers["weight"].to_numpy()[small]).tocsr() @ wrote.T
    ties = (ties - sparse.diags_array(ties.diagonal())).tocsr()
    ties.eliminate_zeros()
    return ties
