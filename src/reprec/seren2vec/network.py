"""Chains of co-authors, and the co-author graph as networkx and Gephi take it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec.seren2vec.data.graph import Graph

if TYPE_CHECKING:
    import networkx as nx

_LONGEST_DRAWN = 4
"""The most ties in a chain that a picture shows. Nobody can ask for a longer introduction."""
_COAUTHORS_DRAWN = 8
"""A target's closest co-authors, who are drawn even where no chain passes through them."""


def chains(
    graph: Graph, starts: Sequence[int], ends: NDArray[np.integer], longest: int | None = None
) -> list[list[int]]:
    """A shortest chain of co-authors from any of `starts` to each of `ends`; [] for none."""
    previous = np.full(len(graph), -1, np.int32)
    previous[list(starts)] = frontier = np.array(starts, dtype=np.int64)
    for _ in range(longest or len(graph)):
        if not len(frontier) or (previous[ends] >= 0).all():
            break
        ties = graph.ties[frontier].tocoo()
        new = np.flatnonzero(previous[ties.col] < 0)
        new = new[np.argsort(-ties.data[new], kind="stable")]  # the strongest tie leads there
        reached, first = np.unique(ties.col[new], return_index=True)
        previous[reached] = frontier[ties.row[new[first]]]
        frontier = reached
    found = []
    for end in ends:
        chain = [int(end)]
        while previous[chain[-1]] not in (-1, chain[-1]):
            chain.append(int(previous[chain[-1]]))
        found.append(chain[::-1] if previous[end] >= 0 else [])
    return found


def linking(
    graph: Graph, targets: NDArray[np.int64], listed: NDArray[np.int64]
) -> NDArray[np.int64]:
    """`targets`, their closest co-authors, the `listed`, and those on short chains between."""
    nodes = [*targets, *listed]
    for target in targets:
        ties = graph.ties[[target]]
        nodes += list(ties.indices[np.argsort(-ties.data, kind="stable")[:_COAUTHORS_DRAWN]])
    for chain in chains(graph, targets.tolist(), listed, _LONGEST_DRAWN):
        nodes += chain
    return np.unique(np.array(nodes, np.int64))


def as_networkx(nodes: pd.DataFrame, edges: Mapping[str, Any], directed: bool) -> "nx.Graph":
    """A graph whose attributes are plain numbers and text, which is all that GEXF can hold.

    `nodes` is indexed by name. `edges` has `source` and `target` among its columns.
    """
    import networkx as nx

    graph = nx.DiGraph() if directed else nx.Graph()
    for name, attributes in zip(nodes.index, _records(nodes), strict=True):
        graph.add_node(name, **attributes)
    for attributes in _records(pd.DataFrame(edges)):
        graph.add_edge(attributes.pop("source"), attributes.pop("target"), **attributes)
    return graph


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows of `table`, with each tuple of names as one text."""
    columns = {
        name: ["; ".join(cell) if isinstance(cell, tuple) else cell for cell in column.tolist()]
        for name, column in table.items()
    }
    return [{name: cells[row] for name, cells in columns.items()} for row in range(len(table))]
