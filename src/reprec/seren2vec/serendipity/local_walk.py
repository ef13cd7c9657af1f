"""Random walk with restart in a large graph, by forward push (Andersen, Chung and Lang 2006).

A push settles the restart share of the mass that waits at a node, and hands the rest to its
neighbours. Nodes are pushed until less than `threshold` × degree waits at each. That reads at most
1 / (`threshold` × restart) edges, whatever the size of the graph.

The mass r left waiting would add Σᵤ r(u)·πᵤ(j) to the score of j. So no score is too high, and
none is too low by more than `threshold` × Σᵤ degree(u)·πᵤ(j). That sum is j's PageRank, in units
that add up to the number of edges: about j's degree, and exactly so when all weights are equal.
"""

import numpy as np
from numpy.typing import NDArray

from reprec._core.kernels import kernel
from reprec.seren2vec.data.graph import Graph

THRESHOLD = 1e-6
"""Scores in a list of ten are around 1e-3, and the work grows as the inverse of this."""


class LocalWalk:
    """RWR scores near each source. `weights` on edges default to tie strength."""

    def __init__(
        self,
        graph: Graph,
        restart: float,
        weights: NDArray[np.floating] | None = None,
        threshold: float = THRESHOLD,
    ) -> None:
        self.graph, self.restart = graph, restart
        steps = graph.steps(graph.ties.data if weights is None else weights)
        self._outflow = ((1 - restart) * steps).astype(np.float32)
        self._limit = (threshold * graph.degree).astype(np.float32)

    def candidate_scores(self, sources: NDArray[np.integer]) -> NDArray[np.float32]:
        """Sources × nodes, and -inf for a node that the push did not reach."""
        ties = self.graph.ties
        scores = np.zeros((len(sources), len(self.graph)), np.float32)
        for source, row in zip(sources, scores, strict=True):
            _push(ties.indptr, ties.indices, self._outflow, self._limit, self.restart, source, row)
        return scores


@kernel
def _push(
    indptr: np.ndarray,
    target: np.ndarray,
    outflow: np.ndarray,
    limit: np.ndarray,
    restart: float,
    source: int,
    scores: np.ndarray,
) -> None:
    """Fill the zeros of `scores`. A node joins the next round as its mass crosses its limit."""
    size = len(scores)
    waiting = np.zeros(size, np.float32)
    this_round, next_round = np.empty(size + 1, np.uint32), np.empty(size + 1, np.uint32)
    waiting[source], this_round[0], due = 1, source, 1
    while due:
        due_next = 0
        for node in this_round[:due]:
            mass, waiting[node] = waiting[node], 0
            scores[node] += restart * mass
            # Unsigned indices spare numba's test for negative ones.
            for edge in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
                other = np.uint32(target[edge])
                before = waiting[other]
                waiting[other] = before + mass * outflow[edge]
                # Always written and seldom kept: a branch here would often be mispredicted.
                next_round[np.uint64(due_next)] = other
                due_next += (before <= limit[other]) & (waiting[other] > limit[other])
        this_round, next_round, due = next_round, this_round, due_next
    for node in range(size):
        score = scores[node] + np.float32(restart) * waiting[node]
        scores[node] = score if score > 0 else -np.inf
