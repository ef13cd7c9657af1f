"""Louvain communities (Blondel et al., 2008), which intervals resample in place of authors.

Co-authors gain new co-authors together, so their results are not independent. networkx finds
communities as good, but takes some eighty times as long on DBLP.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.kernels import kernel
from reprec.seren2vec.data.graph import Graph

_ORDER_SEED = 0
"""Not a model's seed, so that every model is judged on the same communities."""
_MAX_PASSES = 20
"""Over the nodes of one level. Later passes move few, which the next level makes up for."""


def communities(graph: Graph) -> NDArray[np.int64]:
    """On nodes: the number of its community. A node without ties is one of its own."""
    rng = np.random.default_rng(_ORDER_SEED)
    ties, community = graph.ties, np.arange(len(graph))
    while True:
        size = ties.shape[0]
        arrays = ties.indptr.astype(np.int64), ties.indices.astype(np.int64), ties.data
        moved = _move_nodes(*arrays, ties.sum(axis=1), rng.permutation(size))
        kept, merged = np.unique(moved, return_inverse=True)
        if len(kept) == size:
            return community
        community = merged[community]
        member = sparse.csr_array((np.ones(size), (merged, np.arange(size))))
        ties = (member @ ties @ member.T).tocsr()  # each community is a node of the next level


@kernel
def _move_nodes(
    indptr: NDArray, indices: NDArray, weights: NDArray, strength: NDArray, order: NDArray
) -> NDArray:
    """Move each node to the neighbouring community where modularity gains most, until none does."""
    community, community_strength = np.arange(len(order)), strength.copy()
    total, links = strength.sum(), np.zeros(len(order))
    for _ in range(_MAX_PASSES):
        moves = 0
        for node in order:
            edges = range(indptr[node], indptr[node + 1])
            for edge in edges:
                if indices[edge] != node:
                    links[community[indices[edge]]] += weights[edge]
            home, share = community[node], strength[node] / total
            community_strength[home] -= strength[node]
            best, best_gain = home, links[home] - share * community_strength[home]
            for edge in edges:
                other = community[indices[edge]]
                gain = links[other] - share * community_strength[other]
                if gain > best_gain and other != home:
                    best, best_gain = other, gain
            for edge in edges:
                links[community[indices[edge]]] = 0
            community[node] = best
            community_strength[best] += strength[node]
            moves += best != home
        if moves == 0:
            break
    return community
