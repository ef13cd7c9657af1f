import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from reprec.seren2vec.serendipity import betweenness as module
from reprec.seren2vec.serendipity.betweenness import betweenness
from reprec.seren2vec.serendipity.value import FLOOR, eigenvector_centrality


def by_networkx(graph):
    scores = nx.betweenness_centrality(graph.edge_subgraph(graph.edges))  # weights are ignored
    return [scores.get(node, 0) for node in graph]


@given(seed=st.integers(0, 1000))
def test_betweenness_matches_networkx_on_hop_counts(as_graph, random_graph, seed):
    graph = random_graph(seed)
    np.testing.assert_allclose(betweenness(as_graph(graph)), by_networkx(graph), atol=1e-14)


@pytest.mark.parametrize(
    "graph", [nx.path_graph(2), nx.path_graph(70), nx.complete_graph(20), nx.grid_2d_graph(9, 9)]
)
def test_betweenness_on_odd_graphs(as_graph, graph):
    np.testing.assert_allclose(betweenness(as_graph(graph)), by_networkx(graph), atol=1e-14)


def test_betweenness_is_the_same_on_any_number_of_threads(as_graph, random_graph, monkeypatch):
    monkeypatch.setattr(module, "_EDGES_A_CALL", 1)
    graph = as_graph(random_graph(0, 300))
    assert np.array_equal(betweenness(graph), betweenness(graph, threads=3))


def test_sampled_betweenness_is_unbiased_and_exact_in_small_components(as_graph, random_graph):
    graph = as_graph(random_graph(0, 200))
    exact, samples = betweenness(graph), [betweenness(graph, 50, seed) for seed in range(200)]
    np.testing.assert_allclose(np.mean(samples, axis=0), exact, rtol=0.05, atol=1e-3)
    np.testing.assert_allclose(samples[0][200:], exact[200:])
    assert not np.allclose(samples[0], exact)


def test_eigenvector_of_a_path(as_graph):
    np.testing.assert_allclose(
        eigenvector_centrality(as_graph(nx.path_graph(3))), [0.5, 0.5**0.5, 0.5]
    )


@pytest.mark.parametrize("size", [20, 150])
def test_equal_components_score_alike_and_as_networkx_does(as_graph, size):
    part = nx.powerlaw_cluster_graph(size, 2, 0.5, 0)
    graph = as_graph(nx.disjoint_union_all([part, part, nx.empty_graph(1)]))
    wanted = list(nx.eigenvector_centrality(part, 10_000, 1e-13).values())
    scores = eigenvector_centrality(graph)
    np.testing.assert_allclose(scores, np.r_[wanted, wanted, 0] / 2, rtol=1e-7)
    assert np.array_equal(scores, eigenvector_centrality(graph))


def test_the_eigenvector_is_the_same_on_any_number_of_blas_threads(as_graph):
    graph = as_graph(nx.barabasi_albert_graph(30_000, 2, 0))  # long enough for BLAS to split
    found = []
    for threads in 1, 2:
        with threadpool_limits(threads):
            found.append(eigenvector_centrality(graph))
    assert np.array_equal(*found)


def test_tiny_entries_are_accurate_down_to_the_floor(as_graph):
    lollipop = nx.lollipop_graph(30, 50)
    adjacency, wanted = nx.to_numpy_array(lollipop), np.ones(80)
    for _ in range(2000):
        wanted += adjacency @ wanted
        wanted /= np.linalg.norm(wanted)
    wanted = np.maximum(wanted, FLOOR * wanted.max())
    np.testing.assert_allclose(eigenvector_centrality(as_graph(lollipop)), wanted, rtol=0.01)
