"""The serendipity of a collaborator, as the weight of a directed edge (eq. 1)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reprec._core.storage import storable
from reprec._core.streams import AuthorStream
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.serendipity.areas import Areas
from reprec.seren2vec.settings import WeightSettings

# Scores this close, relatively, differ by rounding alone.
ROUNDING = 1e-9


@storable("seren2vec.Measures")
@dataclass(frozen=True, eq=False)
class Measures:
    """The three scores before any scaling, and what they were made from."""

    relevance: NDArray[np.float64]
    """On edges: RS(i, j)."""
    relevance_tolerance: float
    """No RS is further from the exact one, relatively."""
    unexpectedness: NDArray[np.float64]
    """On edges: US(i, j)."""
    eigenvector: NDArray[np.float64]
    """On nodes: VS(·, j)."""
    betweenness: NDArray[np.float64]
    betweenness_sources: int | None
    """The size of the sample that betweenness was estimated from; None if it is exact."""
    areas: Areas
    without_area: NDArray[np.bool_]
    """The authors who passed the threshold for no area, and took the nearest."""
    topic_mix: NDArray[np.float32]
    topic_words: list[list[str]]

    def suit(self, graph: Graph) -> bool:
        """Whether these can be the scores of `graph`: sᵢ·RS(i, j) = sⱼ·RS(j, i) on its edges."""
        if (len(self.betweenness), len(self.relevance)) != (len(graph), graph.ties.nnz):
            return False
        flow = graph.row_sums(graph.ties.data)[graph.source] * self.relevance
        return np.allclose(flow, flow[graph.reverse])


def edge_weights(graph: Graph, measures: Measures, settings: WeightSettings) -> NDArray[np.float64]:
    """On edges: α·RS + β·US + γ·VS (eq. 1), each score scaled first."""
    relevance = scale(measures.relevance, settings.scaling)
    unexpected = scale(measures.unexpectedness, settings.scaling)
    value = scale(measures.eigenvector[graph.target], settings.scaling)
    weights = settings.alpha * relevance + settings.beta * unexpected + settings.gamma * value
    if settings.shuffle_weights:
        return np.random.default_rng([settings.seed, AuthorStream.SHUFFLED_WEIGHTS]).permutation(
            weights
        )
    return weights


def scale(scores: NDArray[np.float64], scaling: str) -> NDArray[np.float64]:
    """`rank` is the percentile among all edges, with ties averaged; `minmax` maps to [0, 1].

    >>> scale(np.array([5.0, 0.0, 5.0, 9.0]), "rank").tolist()
    [0.625, 0.25, 0.625, 1.0]
    """
    if scaling == "none":
        return scores
    if scaling == "minmax":
        span = np.ptp(scores)
        return (scores - scores.min()) / span if span > ROUNDING * scores.max() else 0 * scores
    distinct, which = np.unique(scores, return_inverse=True)
    tier = np.concatenate([[0], np.cumsum(np.diff(distinct) > ROUNDING * distinct[1:])])[which]
    counts = np.bincount(tier)
    return (np.cumsum(counts) - (counts - 1) / 2)[tier] / len(scores)
