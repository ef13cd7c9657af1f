"""Measuring relevance, unexpectedness and value on a corpus (Algorithm 1, lines 1 to 6)."""

from collections.abc import Callable
from typing import Any

from reprec._core.threads import thread_count
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.serendipity.areas import infer_areas
from reprec.seren2vec.serendipity.betweenness import betweenness
from reprec.seren2vec.serendipity.relevance import LARGE_TOLERANCE, TOLERANCE, edge_relevance
from reprec.seren2vec.serendipity.topics import fit_topics
from reprec.seren2vec.serendipity.unexpectedness import unexpectedness
from reprec.seren2vec.serendipity.value import eigenvector_centrality
from reprec.seren2vec.serendipity.weights import Measures
from reprec.seren2vec.settings import MeasureSettings

SAMPLED_SOURCES = 4096


def measure(corpus: Corpus, graph: Graph, settings: MeasureSettings) -> Measures:
    """All three scores of `graph`, the co-author graph of `corpus`."""
    results = [stage(*arguments) for stage, arguments in stages(corpus, graph, settings)]
    return assemble(corpus, graph, settings, *results)


def stages(
    corpus: Corpus, graph: Graph, settings: MeasureSettings
) -> list[tuple[Callable[..., Any], tuple[Any, ...]]]:
    """The slow parts as separate calls, so that an experiment can cache and share each."""
    s, threads, sources = settings, thread_count(settings.threads), _sources(graph, settings)
    return [
        (edge_relevance, (graph, s.restart, _tolerance(graph), threads)),
        (betweenness, (graph, sources, s.seed if sources else 0, threads)),
        (fit_topics, (corpus, s.topics, s.topic_prior, s.word_prior, s.topic_sweeps, s.seed)),
    ]


def assemble(corpus: Corpus, graph: Graph, settings: MeasureSettings, *results: Any) -> Measures:
    """The scores, from the results of `stages`."""
    relevance, between, topics = results
    areas, without_area = infer_areas(corpus, topics, settings.area_threshold)
    return Measures(
        relevance=relevance,
        relevance_tolerance=_tolerance(graph),
        unexpectedness=unexpectedness(graph, between, areas, settings.area_count),
        eigenvector=eigenvector_centrality(graph),
        betweenness=between,
        betweenness_sources=_sources(graph, settings),
        areas=areas,
        without_area=without_area,
        topic_mix=topics.mix,
        topic_words=topics.words,
    )


def _tolerance(graph: Graph) -> float:
    return LARGE_TOLERANCE if graph.is_large else TOLERANCE


def _sources(graph: Graph, settings: MeasureSettings) -> int | None:
    return settings.betweenness_sources or (SAMPLED_SOURCES if graph.is_large else None)
