"""Value: a collaborator's eigenvector centrality."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import eigsh

from reprec._core.threads import one_blas_thread
from reprec.seren2vec.data.graph import Graph

FLOOR = 1e-12
"""Below this share of a component's largest entry, the order of entries is rounding noise."""
_DENSE_UP_TO = 64
"""Components this small are many, and quicker to solve all at once as dense matrices."""
_POLISHING_STEPS = 40
"""Each carries accuracy one hop farther from the centre; by then entries are under `FLOOR`."""


def eigenvector_centrality(graph: Graph) -> NDArray[np.float64]:
    """VS(·, j) for each node j, on the unweighted graph.

    Each component has its own unit-length principal eigenvector, times its share of the nodes.
    Entries under `FLOOR` of their component's largest tie at that floor.
    """
    adjacency, component = graph.matrix(), graph.component
    sizes = np.bincount(component)
    vector = np.zeros(len(graph))
    by_component = np.argsort(component, kind="stable")
    with one_blas_thread():  # the last bits would vary with the number of threads
        for size in np.unique(sizes[sizes > 1]):
            members = by_component[sizes[component[by_component]] == size]
            vector[members] = np.abs(_principal(adjacency[members][:, members], size))
    # A solver's error is absolute. Power steps add positive numbers only, so they make the tiny
    # entries accurate too, and equal for nodes with the same neighbours.
    for _ in range(_POLISHING_STEPS):
        vector += adjacency @ vector
        lengths = np.sqrt(np.bincount(component, vector**2))
        vector /= np.where(lengths > 0, lengths, 1)[component]
    largest = np.zeros(len(sizes))
    np.maximum.at(largest, component, vector)
    floored = np.maximum(vector, FLOOR * largest[component])
    return floored * sizes[component] / max(len(graph.nodes), 1)


def _principal(blocks: sparse.csr_array, size: int) -> NDArray[np.float64]:
    """The principal eigenvector of each `size` × `size` block on the diagonal, end to end."""
    if size <= _DENSE_UP_TO:
        cells = blocks.tocoo()
        stack = np.zeros((blocks.shape[0] // size, size, size))
        stack[cells.row // size, cells.row % size, cells.col % size] = 1
        return np.linalg.eigh(stack).eigenvectors[:, :, -1].ravel()
    vectors = []
    for start in range(0, blocks.shape[0], size):
        block = blocks[start : start + size, start : start + size]
        _, principal = eigsh(block, k=1, which="LA", v0=np.ones(size))  # the default v0 is random
        vectors.append(principal[:, 0])
    return np.concatenate(vectors)
