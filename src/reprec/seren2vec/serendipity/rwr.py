"""Random walk with restart (RWR), solved for every node.

The scores π of a walk from i satisfy π = c·eᵢ + (1 − c)·πP, with restart chance c and steps P.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reprec._core.kernels import inline, kernel
from reprec._core.simd import ALL_LANES, LANES, aligned_zeros, lanes_below, load, store
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.serendipity.local_walk import LocalWalk

_SOLVED = 1e-11
"""Sweeps end once none changes a score by this much, which leaves an error under 1e-9."""


class RandomWalk:
    """RWR scores of every node, for any sources. `weights` on edges default to tie strength."""

    def __init__(
        self, graph: Graph, restart: float = 0.15, weights: NDArray[np.floating] | None = None
    ) -> None:
        self.graph, self.restart = graph, restart
        steps = graph.steps(graph.ties.data if weights is None else weights)
        # Sweeps go component by component and hubs first: runs of equal degree keep the loop over
        # edges predictable, and the rows read most often lie together.
        self._order = np.lexsort((-graph.degree, graph.component))
        self._place = np.argsort(self._order)
        self._component_start = np.concatenate([[0], np.cumsum(np.bincount(graph.component))])
        inflow = graph.matrix((1 - restart) * steps[graph.reverse])[self._order][:, self._order]
        self._inflow = (
            inflow.indptr.astype(np.uint32),
            inflow.indices.astype(np.uint32),
            inflow.data,
        )
        # Over-relaxation is only sure to converge on symmetric weights.
        self._relaxation = relaxation_for(restart) if weights is None else 1.0

    def scores(self, sources: NDArray[np.integer]) -> NDArray[np.float32]:
        """Sources × nodes, exact to float32 or 1e-9, and 0 outside a source's component."""
        size = len(self.graph)
        scores = np.zeros((len(sources), size), np.float32)
        # Alone, a source pays for no idle lanes.
        solution = aligned_zeros((size, LANES) if len(sources) > 1 else (size,), np.float64)
        component = self.graph.component[sources]
        by_component = np.argsort(component, kind="stable")
        for start in range(0, len(sources), LANES):
            rows = by_component[start : start + LANES]
            places = self._places_of(np.unique(component[rows]))
            seeds = self._place[sources[rows]]
            _solve(*self._inflow, self.restart, self._relaxation, places, seeds, solution)
            _collect(solution.reshape(size, -1), places, self._order, scores, rows)
        return scores

    def candidate_scores(self, sources: NDArray[np.integer]) -> NDArray[np.float32]:
        """`scores`, with -inf outside a source's component."""
        scores, component = self.scores(sources), self.graph.component
        np.copyto(scores, -np.inf, where=component[sources, None] != component)
        return scores

    def _places_of(self, components: NDArray[np.int32]) -> NDArray[np.int64]:
        starts = self._component_start
        return np.concatenate([np.arange(starts[each], starts[each + 1]) for each in components])


Walk = RandomWalk | LocalWalk


def restart_walk(graph: Graph, restart: float, weights: NDArray[np.floating] | None = None) -> Walk:
    """The walk that a model answers with: exact, or in a large graph local and within a bound."""
    if graph.is_large:
        return LocalWalk(graph, restart, weights)
    return RandomWalk(graph, restart, weights)


def relaxation_for(restart: float) -> float:
    """Young's optimal factor for successive over-relaxation."""
    return 2 / (1 + np.sqrt(1 - (1 - restart) ** 2))


@kernel
def _solve(
    indptr: np.ndarray,
    target: np.ndarray,
    inflow: np.ndarray,
    restart: float,
    relaxation: float,
    nodes: np.ndarray,
    sources: np.ndarray,
    solution: np.ndarray,
) -> None:
    """Gauss-Seidel sweeps over `nodes`, with one source in each lane, or one in a flat array."""
    # The term c·eᵢ of a node is row `restart_row[node]` of `restarts`. Row 0 is all zeros.
    restarts = np.zeros((LANES + 1, *solution.shape[1:]))
    restart_row = np.zeros(len(solution), np.uint8)
    for lane, source in enumerate(sources):
        if restart_row[source] == 0:  # a source may be given twice
            restart_row[source] = lane + 1
        restarts.reshape(LANES + 1, -1)[restart_row[source], lane] = restart
    settled = 0  # a bit for each lane
    while settled != ALL_LANES:
        settled = ALL_LANES
        for node in nodes:
            new = _row(restarts, restart_row[node])
            for edge in range(indptr[node], indptr[node + 1]):
                new += inflow[edge] * _row(solution, target[edge])
            old = _row(solution, node)
            change = relaxation * (new - old)
            if solution.ndim == 1:
                solution[node] = old + change
                settled = settled if abs(change) < _SOLVED else 0
            else:
                store(solution, node * LANES, 0, old + change)
                settled &= lanes_below(change * change, _SOLVED**2)


@inline
def _row(array: np.ndarray, node: int) -> Any:
    """A node's number in a flat array, or else its row of lanes."""
    if array.ndim == 1:
        return array[np.uint32(node)]
    return load(array, node * LANES, 0)


@kernel
def _collect(
    solution: np.ndarray,
    places: np.ndarray,
    order: np.ndarray,
    scores: np.ndarray,
    rows: np.ndarray,
) -> None:
    """Move each lane of `solution` to its row of `scores`, and leave zeros behind."""
    for lane, row in enumerate(rows):
        for place in places:
            scores[row, order[place]] = max(solution[place, lane], 0.0)
            solution[place, lane] = 0
