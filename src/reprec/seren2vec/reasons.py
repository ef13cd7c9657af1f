"""The evidence behind a recommended collaborator, in words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reprec._core.ids import Vocabulary
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.network import chains
from reprec.seren2vec.serendipity.areas import Areas

_SHARED_TOPIC = 0.2
"""The least share of both authors' words that makes a topic worth naming."""
_WORDS_SHOWN = 4


def path_reasons(
    graph: Graph, authors: Vocabulary, starts: Sequence[int], chosen: NDArray[np.integer]
) -> list[str]:
    """A shortest chain of co-authors from any of `starts` to each chosen author."""
    found = chains(graph, starts, chosen)
    return [f"path: {' → '.join(authors.names[chain])}" if chain else "" for chain in found]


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
    """The topic that each chosen author shares most with `starts`, if it is a fair part of both."""
    overlap = np.minimum(mix[list(starts)].mean(axis=0), mix[chosen])
    reasons = []
    for shares in overlap:
        shown = ", ".join(words[shares.argmax()][:_WORDS_SHOWN])
        reasons.append(f"shared topic: {shown}" if shares.max() >= _SHARED_TOPIC else "")
    return reasons
