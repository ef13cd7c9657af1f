"""Unexpectedness: a collaborator who bridges the graph, and works in other areas."""

import numpy as np
from numpy.typing import NDArray

from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.serendipity.areas import Areas


def unexpectedness(
    graph: Graph, betweenness: NDArray[np.float64], areas: Areas, count: str
) -> NDArray[np.float64]:
    """On edges: US(i, j) = j's betweenness + the number of j's areas.

    That is line 4 of Algorithm 1: `count="all"`. The paper's prose counts only the areas that are
    not i's: `count="new"`.
    """
    crossed = np.diff(areas.member.indptr)[graph.target].astype(np.float64)
    if count == "new":
        crossed -= areas.shared(graph.source, graph.target)
    return betweenness[graph.target] + crossed
