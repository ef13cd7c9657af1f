"""Lists of authors as a graph for Gephi: the network around them, and an edge for each row."""

from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd

from reprec._cli.output.answer import Answer
from reprec._cli.terminal import harmless
from reprec.errors import ConfigError

_LIST_COLUMNS = ["rank", "score", "reason", "matches", "titles"]


def write_gexf(answer: Answer, path: Path) -> None:
    """Edges have a `kind`: "co-authors", "recommended", or both.

    A row's rank, score and reason go on the edge from its target or, with no one target, its node.
    """
    if answer.network_around is None:
        raise ConfigError("GEXF is for lists of authors. Save as .csv, .json, .xlsx or .html.")
    lists = answer.flat()
    graph = answer.network_around(answer.targets, list(lists["author"].unique()))
    nx.set_edge_attributes(graph, "co-authors", "kind")
    for _, targets, rows in answer.by_target(lists):
        details = rows[rows.columns.intersection(_LIST_COLUMNS)].to_dict("records")
        for author, row in zip(rows["author"], details, strict=True):
            if len(targets) != 1:
                graph.nodes[author].update(row)
            elif not graph.has_edge(targets[0], author):
                graph.add_edge(targets[0], author, kind="recommended", **row)
            elif graph.edges[targets[0], author]["kind"] == "co-authors":
                graph.add_edge(targets[0], author, kind="co-authors, recommended", **row)

    legal = nx.Graph(name="reprec")  # XML cannot hold control characters
    legal.add_nodes_from((harmless(x), _legal(data)) for x, data in graph.nodes(data=True))
    for one, other, data in graph.edges(data=True):
        legal.add_edge(harmless(one), harmless(other), **_legal(data))
    with path.open("wb") as file:
        nx.write_gexf(legal, file)


def _legal(attributes: dict[str, Any]) -> dict[str, Any]:
    return {
        name: harmless(value.replace("\n", "; ")) if isinstance(value, str) else value
        for name, value in attributes.items()
        if not pd.isna(value)
    }
