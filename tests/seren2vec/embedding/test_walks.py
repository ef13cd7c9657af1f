import networkx as nx
import numpy as np
import pytest
from scipy.stats import chisquare

from reprec.errors import DataError
from reprec.seren2vec.embedding.walks import Walks

BIASES = [(1, 1), (0.25, 4), (4, 0.25), (0.1, 0.5), (3, 1), (2, 2)]


def walk(graph, weights, rounds, length, seed=0, **bias):
    return np.vstack(list(Walks(graph, weights, rounds=rounds, length=length, seed=seed, **bias)))


def assert_frequencies(counts, weights):
    assert chisquare(counts, weights / weights.sum() * counts.sum()).pvalue > 1e-4


@pytest.mark.parametrize(("p", "q"), BIASES)
@pytest.mark.parametrize("length", [2, 3, 30])
def test_every_step_is_an_edge_and_loners_never_walk(as_graph, random_graph, p, q, length):
    graph = as_graph(random_graph(0))
    walks = walk(graph, graph.ties.data, 3, length, p=p, q=q)
    assert walks.shape == (3 * len(graph.nodes), length)
    assert (graph.ties[walks[:, :-1].ravel(), walks[:, 1:].ravel()] > 0).all()
    assert np.array_equal(np.bincount(walks[:, 0], minlength=len(graph)), 3 * (graph.degree > 0))


@pytest.mark.parametrize(("p", "q"), BIASES)
def test_steps_follow_the_weights_and_the_bias(as_graph, p, q):
    graph = as_graph(nx.Graph([(0, 1), (0, 2), (1, 2), (1, 3), (1, 4), (3, 4), (4, 5)]))
    weights = np.random.default_rng(0).uniform(0.3, 3, graph.ties.nnz)  # differs by direction
    walks, dense = walk(graph, weights, 600, 60, p=p, q=q), graph.matrix(weights).toarray()
    counts = np.zeros((6, 6, 6))
    np.add.at(counts, (walks[:, :-2], walks[:, 1:-1], walks[:, 2:]), 1)
    for previous, here in zip(graph.source, graph.target, strict=True):
        bias = np.where(dense[previous] > 0, 1, 1 / q)
        bias[previous] = 1 / p
        if len(near := graph.neighbours(here)) > 1:
            assert_frequencies(counts[previous, here, near], (dense[here] * bias)[near])


@pytest.mark.parametrize(("p", "q"), [(0.25, 4), (4, 0.25)])
def test_the_bias_holds_at_a_hub_with_more_neighbours_than_marked_bits(as_graph, p, q):
    # 0 is the hub. 1 is tied to every third leaf from 70 on, and so to none of the first 64.
    star = nx.star_graph(150)
    tied = np.arange(70, 151, 3)
    star.add_edges_from((1, leaf) for leaf in tied)
    graph = as_graph(star)
    weights = np.where((graph.source == 1) & (graph.target == 0), 100.0, 1.0)
    walks = walk(graph, weights, 200, 80, p=p, q=q)
    after = walks[:, 2:][(walks[:, :-2] == 1) & (walks[:, 1:-1] == 0)]
    bias = np.full(151, 1 / q)
    bias[tied], bias[1] = 1, 1 / p
    assert_frequencies(np.bincount(after, minlength=151)[1:], bias[1:])


def test_a_hub_of_ten_thousand(as_graph):
    graph = as_graph(nx.star_graph(10_000))
    weights = np.random.default_rng(0).uniform(0.2, 5, graph.ties.nnz)
    walks = walk(graph, weights, 2, 101)
    counts = np.bincount(walks[:, 1:][walks[:, :-1] == 0], minlength=len(graph))
    assert_frequencies(counts[1:], weights[:10_000])


def test_a_row_of_zeros_is_uniform_and_a_lone_zero_is_never_taken(as_graph):
    graph = as_graph(nx.complete_graph(4))
    weights = np.where((graph.source == 0) | (graph.target == 0), 0.0, 1.0)
    walks = walk(graph, weights, 3000, 5)
    assert (walks[:, 1:] != 0).all()
    assert_frequencies(np.bincount(walks[walks[:, 0] == 0, 1])[1:], np.ones(3))


@pytest.mark.parametrize("bad", [-1, np.nan, np.inf])
def test_bad_weights_are_refused(as_graph, bad):
    with pytest.raises(DataError, match="weights"):
        walk(as_graph(nx.path_graph(2)), np.array([1, bad]), 1, 5)


@pytest.mark.parametrize(("p", "q"), BIASES[:2])
def test_walks_depend_on_the_seed_and_not_on_the_batches(as_graph, random_graph, p, q):
    graph = as_graph(random_graph(0))
    walks = Walks(graph, graph.ties.data, rounds=2, length=20, seed=0, p=p, q=q)
    small = np.vstack([walks.make(batch) for batch in walks.batches(100)])
    assert np.array_equal(small, np.vstack(list(walks)))
    assert not np.array_equal(small, walk(graph, graph.ties.data, 2, 20, seed=1, p=p, q=q))
