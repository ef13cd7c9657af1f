"""The expected set: co-authors who are more relevant, and less unexpected, than a target's mean."""

import numpy as np
from numpy.typing import NDArray

from reprec._core.ranking import blocks
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.serendipity.rwr import RandomWalk
from reprec.seren2vec.serendipity.weights import ROUNDING, Measures

_SOLVER_ROUNDING = 1e-6  # full solves come as float32


def expected_edges(graph: Graph, measures: Measures, restart: float) -> NDArray[np.bool_]:
    """On edges: RS(i, j) is above i's mean and US(i, j) is below it, beyond rounding error."""

    def mean(scores: NDArray[np.float64]) -> NDArray[np.float64]:
        return graph.row_sums(scores)[graph.source] / graph.degree[graph.source]

    familiar = measures.unexpectedness < mean(measures.unexpectedness) * (1 - ROUNDING)
    # Where RS is so near the mean that its error could decide, it is solved exactly; but in a large
    # graph those solves would take quadratic time.
    relevance = measures.relevance.copy()
    if not graph.is_large:
        error = measures.relevance_tolerance * (relevance + mean(relevance))
        close = np.abs(relevance - mean(relevance)) < error
        _solve_exactly(relevance, graph, np.unique(graph.source[familiar & close]), restart)
    return familiar & (relevance > mean(relevance) * (1 + _SOLVER_ROUNDING))


def _solve_exactly(
    relevance: NDArray[np.float64], graph: Graph, unsure: NDArray[np.int32], restart: float
) -> None:
    """Replace the `relevance` of every edge that leaves one of the `unsure` nodes."""
    walk = RandomWalk(graph, restart)
    for part in blocks(len(unsure), len(graph)):
        edges = np.flatnonzero(np.isin(graph.source, unsure[part]))
        rows = np.searchsorted(unsure[part], graph.source[edges])
        relevance[edges] = walk.scores(unsure[part])[rows, graph.target[edges]]
