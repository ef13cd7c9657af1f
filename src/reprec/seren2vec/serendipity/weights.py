"""The serendipity of a collaborator, as the weight of a directed edge (eq. 1)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reprec._core.storage import storable
from reprec._core.streams import AuthorStream
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.serendipity.areas import Areas
from reprec.seren2vec.settings import WeightSettings

ROUNDING = 1e-9
"""Scores this close, relatively, differ by rounding alone."""


class Relevance(NamedTuple):
    """RS on edges, and the bound on its relative error."""

    scores: NDArray[np.float64]
    tolerance: float


class Unexpectedness(NamedTuple):
    """US on edges, and what it was made from. `Measures` explains each field."""

    scores: NDArray[np.float64]
    betweenness: NDArray[np.float64]
    betweenness_sources: int | None
    areas: Areas
    without_area: NDArray[np.bool_]
    topic_mix: NDArray[np.float32]
    topic_words: list[list[str]]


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
    """On nodes: b_j."""
    betweenness_sources: int | None
    """The size of the sample that betweenness was estimated from; None if it is exact."""
    areas: Areas
    """Each author's areas, as inferred from their topics."""
    without_area: NDArray[np.bool_]
    """The authors who passed the threshold for no area, and took the nearest."""
    topic_mix: NDArray[np.float32]
    """Authors × topics."""
    topic_words: list[list[str]]
    """The likeliest words of each topic."""

    @classmethod
    def of(
        cls, relevance: Relevance, unexpectedness: Unexpectedness, value: NDArray[np.float64]
    ) -> "Measures":
        """The three scores together. `value` is on nodes."""
        return cls(
            relevance=relevance.scores,
            relevance_tolerance=relevance.tolerance,
            unexpectedness=unexpectedness.scores,
            eigenvector=value,
            betweenness=unexpectedness.betweenness,
            betweenness_sources=unexpectedness.betweenness_sources,
            areas=unexpectedness.areas,
            without_area=unexpectedness.without_area,
            topic_mix=unexpectedness.topic_mix,
            topic_words=unexpectedness.topic_words,
        )

    def suit(self, graph: Graph) -> bool:
        """Whether these can be the scores of `graph`: sᵢ·RS(i, j) = sⱼ·RS(j, i) on its edges."""
        if (len(self.betweenness), len(self.relevance)) != (len(graph), graph.ties.nnz):
            return False
        flow = graph.row_sums(graph.ties.data)[graph.source] * self.relevance
        return np.allclose(flow, flow[graph.reverse])


def edge_weights(graph: Graph, measures: Measures, settings: WeightSettings) -> NDArray[np.float64]:
    """On edges: α·RS + β·US + γ·VS (eq. 1)."""
    relevance, unexpectedness, value = weight_terms(graph, measures, settings)
    weights = relevance + unexpectedness + value
    if settings.shuffle_weights:
        rng = np.random.default_rng([settings.seed, AuthorStream.SHUFFLED_WEIGHTS])
        return rng.permutation(weights)
    return weights


def edge_scores(
    graph: Graph, measures: Measures, settings: WeightSettings
) -> dict[str, NDArray[np.float64]]:
    """On edges, by name: the three scores before scaling, and the weight that they make."""
    return {
        "relevance": measures.relevance,
        "unexpectedness": measures.unexpectedness,
        "value": measures.eigenvector[graph.target],
        "weight": edge_weights(graph, measures, settings),
    }


def weight_terms(
    graph: Graph, measures: Measures, settings: WeightSettings
) -> list[NDArray[np.float64]]:
    """On edges: α·RS, β·US and γ·VS, each score scaled first."""
    return [
        settings.alpha * _scaled(graph, measures.relevance, settings.scaling),
        settings.beta * _scaled(graph, measures.unexpectedness, settings.scaling),
        settings.gamma * _scaled(graph, measures.eigenvector[graph.target], settings.scaling),
    ]


def _scaled(graph: Graph, scores: NDArray[np.float64], scaling: str) -> NDArray[np.float64]:
    if scaling == "share":
        return graph.steps(scores)
    if scaling == "rank":
        return percentiles(scores)
    if scaling == "minmax":
        return min_max(scores)
    return scores


def percentiles(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each score's rank divided by their number. Scores equal but for rounding share a mean rank.

    >>> percentiles(np.array([5.0, 0.0, 5.0, 9.0])).tolist()
    [0.625, 0.25, 0.625, 1.0]
    """
    distinct, place = np.unique(scores, return_inverse=True)
    is_higher = np.diff(distinct) > ROUNDING * distinct[1:]
    tier = np.concatenate([[0], np.cumsum(is_higher)])[place]
    tied = np.bincount(tier)
    mean_rank = np.cumsum(tied) - (tied - 1) / 2
    return mean_rank[tier] / len(scores)


def min_max(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """The scores mapped to [0, 1]; all 0 if they are equal.

    >>> min_max(np.array([2.0, 3.0, 6.0])).tolist()
    [0.0, 0.25, 1.0]
    """
    span = np.ptp(scores)
    if span <= ROUNDING * scores.max():
        return np.zeros_like(scores)
    return (scores - scores.min()) / span
