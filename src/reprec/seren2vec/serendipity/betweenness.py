"""Betweenness centrality by hop count: Brandes's algorithm, for sixteen sources at a time."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import breadth_first_order

from reprec._core.kernels import kernel
from reprec._core.progress import progress
from reprec._core.simd import LANES, aligned_zeros, keep, load, store, total
from reprec._core.streams import AuthorStream
from reprec._core.threads import in_threads
from reprec.seren2vec.data.graph import Graph

_EDGES_A_CALL = 2**27
"""Sources × edges in one call of the kernel: a fraction of a second, so that Ctrl-C is prompt."""
_WIDE_LEVEL = 16
"""A level with over one node in this many is quicker to read in memory's order than as found."""


def betweenness(
    graph: Graph, sources: int | None = None, seed: int = 0, threads: int = 1
) -> NDArray[np.float64]:
    """Each node's share of the shortest paths between other nodes, normalised as networkx does.

    With `sources`, a component of more nodes than that is estimated from a sample of that size.
    """
    size = len(graph.nodes)
    if size < 3:
        return np.zeros(len(graph))
    order = _near_nodes_together(graph)
    ties = graph.ties[order][:, order].sorted_indices()
    weight = _source_weights(graph.component[order], sources, seed)
    chosen = np.flatnonzero(weight)
    step = LANES * max(1, _EDGES_A_CALL // (LANES * ties.nnz))
    calls = [chosen[start : start + step] for start in range(0, len(chosen), step)]
    indptr, target = ties.indptr.astype(np.uint32), ties.indices.astype(np.uint32)

    def work(part: NDArray[np.int64]) -> NDArray[np.float64]:
        scratch = aligned_zeros((2, size, LANES), np.float64)
        return _dependencies(indptr, target, part, weight, *scratch)

    scores = np.zeros(len(graph))
    scores[order] = sum(progress("Betweenness", in_threads(work, calls, threads), total=len(calls)))
    return scores / ((size - 1) * (size - 2))


def _near_nodes_together(graph: Graph) -> NDArray[np.int64]:
    """The nodes, component by component, and the largest in breadth-first order.

    Sources that are near each other reach most nodes within a level or two of each other, so
    they share their passes over the edges.
    """
    reached = breadth_first_order(graph.ties, graph.degree.argmax(), return_predecessors=False)
    rest = np.setdiff1d(graph.nodes, reached)
    return np.concatenate([reached, rest[np.argsort(graph.component[rest], kind="stable")]])


def _source_weights(component: NDArray[np.int32], sources: int | None, seed: int) -> np.ndarray:
    """How many nodes each stands for as a source: 1, unless its component is sampled."""
    weight, sizes = np.ones(len(component)), np.bincount(component)
    if sources is None:
        return weight
    rng = np.random.default_rng([seed, AuthorStream.BETWEENNESS_SOURCES])
    for large in np.flatnonzero(sizes > sources):
        members = np.flatnonzero(component == large)
        weight[members] = 0
        weight[rng.choice(members, sources, replace=False)] = sizes[large] / sources
    return weight


@kernel
def _dependencies(
    indptr: np.ndarray,
    target: np.ndarray,
    sources: np.ndarray,
    weight: np.ndarray,
    paths: np.ndarray,
    share: np.ndarray,
) -> np.ndarray:
    """Σ over `sources` s of weight(s)·δₛ(v). Each lane, and each bit of a mask, is one source.

    `paths` counts shortest paths σ, and `share` is (weight + δ) / σ. A visit is a node with the
    mask of the sources that reach it at one distance.
    """
    size = len(weight)
    scores, lane_weight = np.zeros(size), np.zeros(LANES)
    seen, mask = np.zeros(size, np.uint16), np.zeros(size, np.uint16)
    visit_node = np.empty(size * LANES + 1, np.uint32)
    visit_mask = np.empty(size * LANES, np.uint16)
    level_start = np.zeros(size + 2, np.int64)
    zeros = load(np.zeros(LANES), 0, 0)
    for first in range(0, len(sources), LANES):
        visits = 0
        for lane, source in enumerate(sources[first : first + LANES]):
            paths[source, lane], lane_weight[lane] = 1, weight[source]
            visit_node[lane], visit_mask[lane], seen[source] = source, 1 << lane, 1 << lane
            visits += 1
        # Nearest first: count the shortest paths, a level of the search at a time.
        levels = 0
        while level_start[levels] < visits:
            level_start[levels + 1] = stop = visits
            for visit in range(level_start[levels], stop):
                node, lanes = visit_node[visit], visit_mask[visit]
                count = load(paths, node * LANES, 0)
                for edge in range(indptr[node], indptr[node + 1]):
                    other = target[edge]
                    new = lanes & ~seen[other]
                    at = other * LANES
                    store(paths, at, 0, load(paths, at, 0) + keep(count, new))
                    # Always written, and kept on the level's first visit: no branch to mispredict.
                    visit_node[np.uint64(visits)] = other
                    visits += (mask[other] == 0) & (new != 0)
                    mask[other] |= new
            if visits - stop > size // _WIDE_LEVEL:
                visit_node[stop:visits] = np.flatnonzero(mask)
            for visit in range(stop, visits):
                node = visit_node[visit]
                visit_mask[visit] = mask[node]
                seen[node] |= mask[node]
                mask[node] = 0
            levels += 1
        # Farthest first. A neighbour whose share is set by now is one step farther out, provided
        # a level's own shares are stored only after all of it has been summed.
        for level in range(levels - 1, 0, -1):
            for visit in range(level_start[level], level_start[level + 1]):
                node, lanes = visit_node[visit], visit_mask[visit]
                beyond = zeros
                for edge in range(indptr[node], indptr[node + 1]):
                    beyond += load(share, target[edge] * LANES, 0)
                count = load(paths, node * LANES, 0)
                scores[node] += total(keep(count * beyond, lanes))
                own_share = load(lane_weight, 0, 0) / count + beyond  # it waits in `paths`
                store(paths, node * LANES, 0, keep(count, ~lanes) + keep(own_share, lanes))
            for visit in range(level_start[level], level_start[level + 1]):
                at, lanes = visit_node[visit] * LANES, visit_mask[visit]
                store(share, at, 0, load(share, at, 0) + keep(load(paths, at, 0), lanes))
        for node in visit_node[:visits]:
            store(paths, node * LANES, 0, zeros)
            store(share, node * LANES, 0, zeros)
            seen[node] = 0
    return scores
