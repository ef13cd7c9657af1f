"""Random walk with restart (RWR), solved for every node.

The scores π of a walk from i satisfy π = c·eᵢ + (1 − c)·πP, with restart chance c and steps P.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reprec._core.kernels import inline, kernel
from reprec._core.simd import LANES, aligned_zeros, lanes_below, load, store
from reprec.seren2vec.data.graph import Graph

_SOLVED = 1e-11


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
        self._starts = np.concatenate([[0], np.cumsum(np.bincount(graph.component))])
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
        scores = np.zeros((len(sources), len(self.graph)), np.float32)
        lanes = (LANES,) if len(sources) > 1 else ()  # alone, a source pays for no idle lanes
        solution = aligned_zeros((len(self.graph), *lanes), np.float64)
        component = self.graph.component[sources]
        by_component = np.argsort(component, kind="stable")
        for start in range(0, len(sources), LANES):
            rows = by_component[start : start + LANES]
            spans = [np.arange(*self._starts[c : c + 2]) for c in np.unique(component[rows])]
            places, seeds = np.concatenate(spans), self._place[sources[rows]]
            _solve(*self._inflow, self.restart, self._relaxation, places, seeds, solution)
            _collect(solution.reshape(len(solution), -1), places, self._order, scores, rows)
        return scores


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
    seeds, seed_of = np.zeros((LANES + 1, *solution.shape[1:])), np.zeros(len(solution), np.uint8)
    for lane, source in enumerate(sources):
        seed_of[source] = seed_of[source] or lane + 1
        seeds.reshape(LANES + 1, -1)[seed_of[source], lane] = restart
    settled = 0
    while settled != 2**LANES - 1:
        settled = 2**LANES - 1
        for node in nodes:
            fresh = _row(seeds, seed_of[node])
            for edge in range(indptr[node], indptr[node + 1]):
                fresh += inflow[edge] * _row(solution, target[edge])
            old = _row(solution, node)
            change = relaxation * (fresh - old)
            if solution.ndim == 1:
                solution[node] = old + change
                settled *= abs(change) < _SOLVED
            else:
                store(solution, node * LANES, 0, old + change)
                settled &= lanes_below(change * change, _SOLVED**2)


@inline
def _row(array: np.ndarray, node: int) -> Any:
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
