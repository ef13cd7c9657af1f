import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reprec.seren2vec.serendipity.local_walk import LocalWalk
from reprec.seren2vec.serendipity.relevance import edge_relevance, neighbour_relevance
from reprec.seren2vec.serendipity.rwr import RandomWalk


def direct_solve(graph, restart=0.15, weights=None):
    matrix = graph.matrix(graph.ties.data if weights is None else weights).toarray()
    steps = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-300)
    return restart * np.linalg.inv(np.eye(len(graph)) - (1 - restart) * steps)


@given(seed=st.integers(0, 1000), restart=st.sampled_from([0.01, 0.15, 0.9]))
def test_every_edge_is_within_the_tolerance(as_graph, random_graph, seed, restart):
    graph = as_graph(random_graph(seed))
    exact = direct_solve(graph, restart)[graph.source, graph.target]
    np.testing.assert_allclose(edge_relevance(graph, restart), exact, rtol=0.01)


@pytest.mark.parametrize("directed", [False, True])
def test_full_scores_match_a_direct_solve(as_graph, random_graph, directed):
    graph = as_graph(random_graph(0))
    weights = np.random.default_rng(0).random(graph.ties.nnz) if directed else None
    sources = np.r_[np.arange(len(graph))[::-1], 3, 3]
    scores = RandomWalk(graph, weights=weights).scores(sources)
    exact = direct_solve(graph, weights=weights)[sources]
    np.testing.assert_allclose(scores, exact, rtol=1e-6, atol=1e-9)
    alone = RandomWalk(graph, weights=weights).scores(sources[:1])
    np.testing.assert_allclose(alone, exact[:1], rtol=1e-6, atol=1e-9)
    assert not scores[graph.component[sources, None] != graph.component].any()


@given(
    seed=st.integers(0, 1000),
    restart=st.sampled_from([0.01, 0.15, 0.9]),
    threshold=st.sampled_from([1e-2, 1e-4, 1e-6]),
    directed=st.booleans(),
)
def test_a_local_walk_is_within_its_bound(
    as_graph, random_graph, seed, restart, threshold, directed
):
    graph = as_graph(random_graph(seed))
    weights = np.random.default_rng(seed).random(graph.ties.nnz) if directed else None
    exact = direct_solve(graph, restart, weights)
    scores = LocalWalk(graph, restart, weights, threshold).candidate_scores(np.arange(len(graph)))
    assert np.isneginf(scores[graph.component[:, None] != graph.component]).all()
    shortfall, rounding = exact - np.maximum(scores, 0), 1e-4 * exact + 1e-12
    assert (shortfall >= -rounding).all()
    assert (shortfall <= threshold * (graph.degree @ exact) + rounding).all()


def test_a_local_walk_stays_local(as_graph):
    scores = LocalWalk(as_graph(nx.path_graph(5000)), 0.15).candidate_scores(np.array([2500]))
    assert 10 < np.isfinite(scores).sum() < 100


def test_relevance_among_neighbours(as_graph, random_graph):
    graph = as_graph(random_graph(1))
    exact = direct_solve(graph) * (1 - np.eye(len(graph)))
    wanted = [
        exact[np.ix_(near, near)].sum() / max(len(near) * (len(near) - 1), 1)
        for near in map(graph.neighbours, range(len(graph)))
    ]
    np.testing.assert_allclose(neighbour_relevance(graph), wanted, rtol=0.01)


def test_threads_change_nothing(as_graph):
    graph = as_graph(nx.powerlaw_cluster_graph(3000, 2, 0.5, 0))
    assert np.array_equal(edge_relevance(graph), edge_relevance(graph, threads=3))
