"""Where to draw the network around a list: in columns, from its target to the listed authors.

Columns keep every name clear of the others, in any script, which a force layout does not.
"""

from dataclasses import dataclass
from statistics import fmean

import networkx as nx

WIDTH = 1000
"""In the picture's own units, as are all lengths here."""
_LINE = 36
_SIDE = 200
"""The room for names beside the outer columns."""
_ARC = 28
"""How far an edge within one column bows out, for each line that it spans, as a root."""
_THICKEST = 5


@dataclass(frozen=True)
class Node:
    name: str
    role: str
    """One of "target", "link" and "listed"."""
    rank: int | None
    x: float
    y: float


@dataclass(frozen=True)
class Edge:
    path: str
    """In SVG's notation."""
    width: float
    papers: float


@dataclass(frozen=True)
class Picture:
    nodes: list[Node]
    edges: list[Edge]
    height: float
    width: float = WIDTH


def lay_out(graph: nx.Graph, targets: list[str], listed: list[str]) -> Picture:
    """Targets on the left, `listed` on the right in their order, and links between by distance."""
    ranks = {name: rank for rank, name in enumerate(listed, 1)}
    links = [name for name in graph if name not in ranks and name not in targets]
    hops = {name: hop for hop, layer in enumerate(nx.bfs_layers(graph, targets)) for name in layer}
    depth = {name: hops.get(name, 1) for name in links}
    between = [[x for x in links if depth[x] == hop] for hop in sorted(set(depth.values()))]
    columns = [column for column in (list(targets), *between, listed) if column]

    height = _LINE * (max(map(len, columns), default=0) + 1)
    step = (WIDTH - 2 * _SIDE) / max(len(columns) - 1, 1)
    right = WIDTH - _SIDE if len(columns) > 1 else WIDTH / 2
    places: dict[str, tuple[float, float]] = {}
    for number, column in enumerate(reversed(columns)):
        if number:  # level with those they lead to, so that few edges cross
            levels = {x: [places[y][1] for y in graph[x] if y in places] for x in column}
            column.sort(key=lambda x: fmean(levels[x] or [height]))
        for line, name in enumerate(column, 1):
            places[name] = right - number * step, height * line / (len(column) + 1)

    roles = dict.fromkeys(targets, "target") | dict.fromkeys(listed, "listed")
    nodes = [Node(x, roles.get(x, "link"), ranks.get(x), *place) for x, place in places.items()]
    edges = [
        Edge(_path(places[one], places[other]), min(papers**0.5, _THICKEST), papers)
        for one, other, papers in graph.edges(data="weight", default=1)
        if one not in depth or depth[one] != depth.get(other)  # those would only hide the paths
    ]
    return Picture(nodes, edges, height)


def _path(start: tuple[float, float], end: tuple[float, float]) -> str:
    """An S-curve between columns, or an arc to the left within one."""
    (x0, y0), (x1, y1) = start, end
    bend = (x0 + x1) / 2 if x0 != x1 else x0 - _ARC * (abs(y1 - y0) / _LINE) ** 0.5
    return f"M{x0:.0f},{y0:.0f} C{bend:.0f},{y0:.0f} {bend:.0f},{y1:.0f} {x1:.0f},{y1:.0f}"
