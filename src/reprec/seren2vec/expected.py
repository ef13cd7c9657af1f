"""The expected set: co-authors who are more relevant, and less unexpected, than a target's mean."""

import numpy as np
from numpy.typing import NDArray

from reprec.ranking import blocks
from reprec.seren2vec.graph import Graph
from reprec.seren2vec.measures import EXACT_UP_TO, RELEVANCE_TOLERANCE
from reprec.seren2vec.relevance import RandomWalk, relevance_on
from reprec.seren2vec.weights import ROUNDING, Measures

_SOLVER_ROUNDING = 1e-6  # full solves come as float32
_LARGE_TOLERANCE = 1e-3


def expected_edges(graph: Graph, measures: Measures, restart: float) -> NDArray[np.bool_]:
    """On edges: RS(i, j) is above i's mean and US(i, j) is below it, beyond rounding error."""

    def mean(scores: NDArray[np.float64]) -> NDArray[np.float64]:
        return graph.row_sums(scores)[graph.source] / graph.degree[graph.source]

    familiar = measures.unexpectedness < mean(measures.unexpectedness) * (1 - ROUNDING)
    # Where RS is so near the mean that its error could decide, it is solved exactly.
    relevance = measures.relevance.copy()
    close = np.abs(relevance - mean(relevance)) < RELEVANCE_TOLERANCE * (
        relevance + mean(relevance)
    )
    unsure = np.unique(graph.source[familiar & close])
    if len(graph.nodes) > EXACT_UP_TO:  # a full solve for each would take quadratic time
        again = np.isin(graph.source, unsure)
        relevance[again] = relevance_on(graph, again, restart, _LARGE_TOLERANCE)
        return familiar & (relevance > mean(relevance) * (1 + 2 * _LARGE_TOLERANCE))
    walk = RandomWalk(graph, restart)
    for part in blocks(len(unsure), len(graph)):
        edges = np.flatnonzero(np.isin(graph.source, unsure[part]))
        rows = np.searchsorted(unsure[part], graph.source[edges])
        relevance[edges] = walk.scores(unsure[part])[rows, graph.target[edges]]
    return familiar & (relevance > mean(relevance) * (1 + _SOLVER_ROUNDING))
