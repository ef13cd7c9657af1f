"""Relevance: the scores of a random walk with restart, solved only for a node's co-authors."""

import numpy as np
from numpy.typing import NDArray

from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.serendipity.edge_push import push_to_edges

TOLERANCE = 0.01
"""The bound on the relative error of RS. No walk could show so small a difference."""
NEIGHBOUR_TOLERANCE = 0.003
"""Finer than for RS: what neighbours give themselves is subtracted, and its error is not."""
LARGE_TOLERANCE = 0.1
"""Both bounds in a large graph. The error that is reached is about a quarter of it."""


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
    from_stronger = (here > there) | ((here == there) & (graph.source < graph.target))
    one_way = push_to_edges(graph, from_stronger, restart, tolerance, threads)
    return (one_way + one_way[graph.reverse]) * there


def neighbour_relevance(
    graph: Graph, restart: float = 0.15, tolerance: float = NEIGHBOUR_TOLERANCE, threads: int = 1
) -> NDArray[np.float64]:
    """For each node, the mean score that one of its neighbours gives another; 0 without a pair.

    Scores are linear in the source, so one push from all the neighbours sums over every pair. What
    they give themselves is then taken off.
    """
    strength = graph.row_sums(graph.ties.data)[graph.target]
    inflow = edge_relevance(graph, restart, tolerance, threads) * graph.ties.data
    own_score = restart + (1 - restart) * graph.row_sums(inflow / strength)
    has_pair = graph.degree[graph.source] > 1
    pushed = push_to_edges(graph, has_pair, restart, tolerance, threads, from_neighbours=True)
    from_others = np.where(has_pair, pushed * strength - own_score[graph.target], 0)
    pairs = np.maximum(graph.degree * (graph.degree - 1.0), 1)
    return graph.row_sums(from_others) / pairs
