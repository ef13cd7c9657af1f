"""Unexpectedness: a collaborator who bridges the graph, and works in other areas."""

import numpy as np
from numpy.typing import NDArray

from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.serendipity.areas import Areas


def unexpectedness(
    graph: Graph, betweenness: NDArray[np.float64], areas: Areas, count: str = "new"
) -> NDArray[np.float64]:
    """On edges: US(i, j) = j's betweenness + the number of j's areas that are not i's.

    That is the paper's prose. Its Algorithm 1 counts all of j's areas: `count="all"`.
    """
    crossed = np.diff(areas.member.indptr)[graph.target].astype(np.float64)
    if count == "new":
        crossed -= areas.shared(graph.source, graph.target)
    return betweenness[graph.target] + crossed
