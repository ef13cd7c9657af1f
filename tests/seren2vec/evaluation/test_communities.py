import networkx as nx
import numpy as np
import pytest

from reprec._core.comparison import paired_gain
from reprec.seren2vec import simulate
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.evaluation.communities import communities


def as_sets(labels):
    return [set(np.flatnonzero(labels == label).tolist()) for label in np.unique(labels)]


def test_cliques_in_a_ring_are_the_communities_and_a_loner_is_one_too(as_graph):
    ring = nx.disjoint_union(nx.ring_of_cliques(6, 5), nx.empty_graph(1))
    expected = [set(range(start, start + 5)) for start in range(0, 30, 5)] + [{30}]
    assert sorted(as_sets(communities(as_graph(ring))), key=min) == expected


@pytest.mark.parametrize("seed", range(3))
def test_modularity_is_as_high_as_by_networkx(as_graph, random_graph, seed):
    graph = random_graph(seed, size=400)
    ours = nx.community.modularity(graph, as_sets(communities(as_graph(graph))))
    theirs = nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=0))
    assert ours > theirs - 0.01


def test_intervals_cover_when_luck_is_shared_by_a_papers_authors():
    corpus, rng = simulate(3000), np.random.default_rng(0)
    graph, wrote = Graph.of(corpus), corpus.wrote
    worlds = []
    for _ in range(400):  # a paper suits each of two methods by chance, and so do its authors
        suits = 10.0 * (rng.random((len(corpus), 2)) < 0.1)
        luck = (wrote @ suits / wrote.sum(axis=1)[:, None])[graph.nodes]
        worlds.append(rng.binomial(5, 0.06 * np.array([1.2, 1]) * luck).T / 5)

    def covered(groups):
        gains = [paired_gain(*world, groups) for world in worlds]
        return np.mean([gain.gain_low <= 0.2 <= gain.gain_high for gain in gains])

    assert 0.92 < covered(communities(graph)[graph.nodes]) < 0.98 and covered(None) < 0.88
