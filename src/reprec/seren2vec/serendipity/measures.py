"""Measuring relevance, unexpectedness and value on a corpus (Algorithm 1, lines 1 to 6)."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reprec._core.threads import thread_count
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.serendipity.areas import infer_areas
from reprec.seren2vec.serendipity.betweenness import betweenness
from reprec.seren2vec.serendipity.relevance import LARGE_TOLERANCE, TOLERANCE, edge_relevance
from reprec.seren2vec.serendipity.topics import Topics, fit_topics
from reprec.seren2vec.serendipity.unexpectedness import unexpectedness
from reprec.seren2vec.serendipity.value import eigenvector_centrality
from reprec.seren2vec.serendipity.weights import Measures, Relevance, Unexpectedness
from reprec.seren2vec.settings import MeasureSettings

SAMPLED_SOURCES = 4096
"""Of betweenness in a large graph, where the exact one would take quadratic time."""


class Stage(NamedTuple):
    """A slow call, kept apart so that an experiment can cache it and share it among fits."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    def run(self) -> Any:
        """The call's result."""
        return self.function(*self.arguments)


def measure(corpus: Corpus, graph: Graph, settings: MeasureSettings) -> Measures:
    """All three scores of `graph`, the co-author graph of `corpus`."""
    results = [stage.run() for stage in stages(corpus, graph, settings)]
    return assemble(corpus, graph, settings, *results)


def measure_relevance(graph: Graph, settings: MeasureSettings) -> Relevance:
    """RS on every edge, by a random walk with restart."""
    return Relevance(_relevance_stage(graph, settings).run(), _tolerance(graph))


def measure_unexpectedness(
    corpus: Corpus, graph: Graph, settings: MeasureSettings
) -> Unexpectedness:
    """US on every edge, from betweenness and from the areas that topics point to."""
    centrality = _betweenness_stage(graph, settings).run()
    topics = _topics_stage(corpus, settings).run()
    return _unexpectedness(corpus, graph, settings, centrality, topics)


def stages(corpus: Corpus, graph: Graph, settings: MeasureSettings) -> list[Stage]:
    """The slow parts of `measure`, each with only the settings that it depends on."""
    return [
        _relevance_stage(graph, settings),
        _betweenness_stage(graph, settings),
        _topics_stage(corpus, settings),
    ]


def assemble(corpus: Corpus, graph: Graph, settings: MeasureSettings, *results: Any) -> Measures:
    """The scores, from the results of `stages`."""
    relevance, centrality, topics = results
    return Measures.of(
        Relevance(relevance, _tolerance(graph)),
        _unexpectedness(corpus, graph, settings, centrality, topics),
        eigenvector_centrality(graph),
    )


def _unexpectedness(
    corpus: Corpus,
    graph: Graph,
    settings: MeasureSettings,
    centrality: NDArray[np.float64],
    topics: Topics,
) -> Unexpectedness:
    areas, without_area = infer_areas(corpus, topics, settings.area_threshold)
    return Unexpectedness(
        scores=unexpectedness(graph, centrality, areas, settings.area_count),
        betweenness=centrality,
        betweenness_sources=_betweenness_sources(graph, settings),
        areas=areas,
        without_area=without_area,
        topic_mix=topics.mix,
        topic_words=topics.words,
    )


def _relevance_stage(graph: Graph, settings: MeasureSettings) -> Stage:
    threads = thread_count(settings.threads)
    return Stage(edge_relevance, (graph, settings.restart, _tolerance(graph), threads))


def _betweenness_stage(graph: Graph, settings: MeasureSettings) -> Stage:
    sources = _betweenness_sources(graph, settings)
    seed = settings.seed if sources else 0  # exact betweenness is then shared by all seeds
    return Stage(betweenness, (graph, sources, seed, thread_count(settings.threads)))


def _topics_stage(corpus: Corpus, settings: MeasureSettings) -> Stage:
    priors = settings.topic_prior, settings.word_prior
    arguments = corpus, settings.topics, *priors, settings.topic_sweeps, settings.seed
    return Stage(fit_topics, arguments)


def _tolerance(graph: Graph) -> float:
    return LARGE_TOLERANCE if graph.is_large else TOLERANCE


def _betweenness_sources(graph: Graph, settings: MeasureSettings) -> int | None:
    if settings.betweenness_sources is None and graph.is_large:
        return SAMPLED_SOURCES
    return settings.betweenness_sources
