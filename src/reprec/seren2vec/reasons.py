"""The evidence behind a recommended collaborator, in words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reprec._core.ids import Vocabulary
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.serendipity.areas import Areas


def path_reasons(
    graph: Graph, authors: Vocabulary, starts: Sequence[int], chosen: NDArray[np.integer]
) -> list[str]:
    """A shortest chain of co-authors from any of `starts` to each chosen author."""
    previous = np.full(len(graph), -1)
    previous[list(starts)] = frontier = np.array(starts, dtype=np.int64)
    while len(frontier) and (previous[chosen] < 0).any():
        ties = graph.ties[frontier].tocoo()
        new = np.flatnonzero(previous[ties.col] < 0)
        new = new[np.argsort(-ties.data[new], kind="stable")]  # the strongest tie leads there
        reached, first = np.unique(ties.col[new], return_index=True)
        previous[reached] = frontier[ties.row[new[first]]]
        frontier = reached
    reasons = []
    for author in chosen:
        chain = [author]
        while previous[chain[-1]] not in (-1, chain[-1]):
            chain.append(previous[chain[-1]])
        linked = previous[author] >= 0
        reasons.append(f"path: {' → '.join(authors.names[chain[::-1]])}" if linked else "")
    return reasons


def area_reasons(areas: Areas, starts: Sequence[int], chosen: NDArray[np.integer]) -> list[str]:
    """Each chosen author's areas: those shared with `starts`, and those that are new."""
    own = {area for start in starts for area in areas.of(start)}
    reasons = []
    for author in chosen:
        groups = {
            "shared areas": [area for area in areas.of(author) if area in own],
            "new areas": [area for area in areas.of(author) if area not in own],
        }
        reasons.append("; ".join(f"{k}: {', '.join(v)}" for k, v in groups.items() if v))
    return reasons


def topic_reasons(
    mix: NDArray[np.float32],
    words: list[list[str]],
    starts: Sequence[int],
    chosen: NDArray[np.integer],
) -> list[str]:
    """The topic that each chosen author shares most with `starts`, if it is a fifth of both."""
    overlap = np.minimum(mix[list(starts)].mean(axis=0), mix[chosen])
    return [
        f"shared topic: {', '.join(words[row.argmax()][:4])}" if row.max() >= 0.2 else ""
        for row in overlap
    ]
