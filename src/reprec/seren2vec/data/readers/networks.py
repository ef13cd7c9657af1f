"""A networkx co-author graph as papers."""

import math
from numbers import Real
from typing import TYPE_CHECKING

import pandas as pd

from reprec._core.ids import as_id
from reprec._reading.intake import Intake
from reprec.errors import DataError
from reprec.seren2vec.data.clean import CleanPapers

if TYPE_CHECKING:
    import networkx as nx


def papers_from_networkx(graph: "nx.Graph", weight: str = "weight") -> CleanPapers:
    """Each edge as one untitled paper of year 0, which adds the edge's `weight` to its tie.

    Parallel edges add up. Of the two directions of a tie, the stronger counts.
    """
    names = {node: as_id(node) for node in graph}
    if len(set(names.values())) < len(names):
        raise DataError("Two nodes of the graph, such as 7 and '7', have the same name as text.")
    intake, arcs = Intake(), dict[tuple[str, str], float]()
    intake.read["edges in the graph"] = graph.number_of_edges()
    for u, v, strength in graph.edges(data=weight, default=1):
        if not isinstance(strength, Real) or not 0 <= float(strength) < math.inf:
            raise DataError(
                f"The edge {u!r}-{v!r} has the {weight} {strength!r}. A weight must be a finite "
                "number, and cannot be negative."
            )
        if u == v or strength == 0:
            intake.dropped["self-loops" if u == v else "edges of weight 0"] += 1
        else:
            arcs[names[u], names[v]] = arcs.get((names[u], names[v]), 0) + float(strength)
    ties: dict[tuple[str, ...], float] = {}
    for arc, strength in arcs.items():
        ties[tuple(sorted(arc))] = max(strength, arcs.get(arc[::-1], 0))
    merged = graph.number_of_edges() - intake.dropped.total() - len(ties)
    intake.merged["edges between the same two authors"] = merged
    loners = set(names.values()).difference(*ties)
    intake.noted["nodes without an edge"] = len(loners)
    rows = [*((list(pair), x) for pair, x in ties.items()), *(([name], 1.0) for name in loners)]
    papers = pd.DataFrame(rows, columns=["authors", "weight"]).assign(year=0)
    return CleanPapers.from_lists(papers, intake)
