"""Relevance: the scores of a random walk with restart, solved only for a node's co-authors."""

import numpy as np
from numpy.typing import NDArray

from reprec._core.kernels import kernel
from reprec._core.progress import progress
from reprec._core.threads import in_threads
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.serendipity.rwr import relaxation_for

TOLERANCE = 0.01
# Finer than for RS: what neighbours give themselves is subtracted, and its error is not.
NEIGHBOUR_TOLERANCE = 0.003
LARGE_TOLERANCE = 0.1  # a bound; the error that is reached is about a quarter of it
_SOURCES_A_CALL = 512


def edge_relevance(
    graph: Graph, restart: float = 0.15, tolerance: float = TOLERANCE, threads: int = 1
) -> NDArray[np.float64]:
    """On edges: RS(i, j), the score of j in a walk from i.

    Forward push looks only as far as it must. Each edge is solved from its stronger end, and the
    other way follows from sᵢ·RS(i, j) = sⱼ·RS(j, i), where s is a node's total tie strength.
    Every score is within `tolerance` of the true one, relatively.
    """
    strength = graph.row_sums(graph.ties.data)
    here, there = strength[graph.source], strength[graph.target]
    owned = (here > there) | ((here == there) & (graph.source < graph.target))
    symmetric = _pushed(graph, restart, tolerance, owned, False, threads)
    return (symmetric + symmetric[graph.reverse]) * there


def neighbour_relevance(
    graph: Graph, restart: float = 0.15, tolerance: float = NEIGHBOUR_TOLERANCE, threads: int = 1
) -> NDArray[np.float64]:
    """For each node, the mean score that one of its neighbours gives another; 0 without a pair.

    Scores are linear in the source, so one push from all the neighbours sums over every pair. What
    they give themselves is then taken off.
    """
    strength = graph.row_sums(graph.ties.data)
    inflow = edge_relevance(graph, restart, tolerance, threads) * graph.ties.data
    itself = restart + (1 - restart) * graph.row_sums(inflow / strength[graph.target])
    paired = graph.degree[graph.source] > 1
    from_all = _pushed(graph, restart, tolerance, paired, True, threads) * strength[graph.target]
    pairs = np.maximum(graph.degree * (graph.degree - 1.0), 1)
    return graph.row_sums(paired * (from_all - itself[graph.target])) / pairs


def _pushed(
    graph: Graph,
    restart: float,
    tolerance: float,
    wanted: NDArray[np.bool_],
    from_neighbours: bool,
    threads: int,
) -> NDArray[np.float64]:
    """On `wanted` edges (i, j): j's score ÷ sⱼ, in a walk from i or from each neighbour of i."""
    strength = graph.row_sums(graph.ties.data)
    shares = (1 - restart) * graph.ties.data / strength[graph.target]
    order = graph.by_team
    place, moved = np.argsort(order).astype(np.int32), graph.matrix(np.arange(len(shares)))[order]
    edges, sources = moved.data, np.unique(place[graph.source[wanted]])
    system = moved.indptr, place[moved.indices], shares[edges], strength[order]
    rates, wanted, found = (restart, relaxation_for(restart)), wanted[edges], np.zeros(len(edges))
    calls = np.array_split(sources, max(1, len(sources) // _SOURCES_A_CALL))

    def work(part: NDArray[np.int32]) -> None:
        _push(*system, *rates, tolerance, wanted, from_neighbours, part, found)

    for _ in progress("Relevance", in_threads(work, calls, threads), total=len(calls)):
        pass
    symmetric = np.empty_like(found)
    symmetric[edges] = found
    return symmetric


@kernel
def _push(
    indptr: np.ndarray,
    target: np.ndarray,
    shares: np.ndarray,
    strength: np.ndarray,
    restart: float,
    relaxation: float,
    tolerance: float,
    wanted: np.ndarray,
    from_neighbours: bool,
    sources: np.ndarray,
    symmetric: np.ndarray,
) -> None:
    """Fill in `symmetric` for each source. Estimates and residuals are scores ÷ strength.

    What is still to be pushed changes that figure by a weighted mean of the residuals, so by less
    than the largest. The threshold drops until it is `tolerance` of the smallest figure wanted.
    """
    size = len(strength)
    residual, estimate = np.zeros(size), np.zeros(size)
    state = np.zeros(size, np.uint8)  # bit 0: touched; bit 1: waiting in `queue`
    touched = np.empty(size + 1, np.uint32)
    queue, later = np.empty(size + 1, np.uint32), np.empty(size + 1, np.uint32)
    for number, source in enumerate(sources):
        seeds = (
            target[indptr[source] : indptr[source + 1]]
            if from_neighbours
            else sources[number : number + 1]
        )
        reached = len(seeds)
        for place, seed in enumerate(seeds):
            residual[seed], state[seed], touched[place] = 1 / strength[seed], 1, seed
        threshold = np.inf
        while True:
            least = np.inf
            for edge in range(indptr[source], indptr[source + 1]):
                if wanted[edge]:
                    symmetric[edge] = estimate[target[edge]] + restart * residual[target[edge]]
                    first = (
                        1 / strength[target[edge]]
                        if from_neighbours
                        else shares[edge] / strength[source]
                    )
                    least = min(least, max(symmetric[edge], restart * first))
            if threshold <= tolerance * (least - threshold):
                break
            threshold = (
                min(0.9 * tolerance * least, 0.9 * threshold) if threshold < np.inf else least
            )
            waiting = 0
            for node in touched[:reached]:
                queue[waiting] = node
                due = abs(residual[node]) > threshold
                state[node] |= 2 * due
                waiting += due
            while waiting:
                found = 0
                for node in queue[:waiting]:
                    amount = relaxation * residual[node]
                    estimate[node] += restart * amount
                    residual[node] -= amount
                    again = abs(residual[node]) > threshold
                    state[node], later[np.uint64(found)] = 1 + 2 * again, node
                    found += again
                    for edge in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
                        other = np.uint32(target[edge])
                        residual[other] += shares[edge] * amount
                        was = state[other]
                        due = (abs(residual[other]) > threshold) & (was < 2)
                        state[other] = was | 1 | 2 * due
                        touched[np.uint64(reached)] = later[np.uint64(found)] = other
                        reached += was == 0
                        found += due
                queue, later, waiting = later, queue, found
        for node in touched[:reached]:
            residual[node] = estimate[node] = state[node] = 0
