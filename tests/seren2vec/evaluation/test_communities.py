import networkx as nx
import numpy as np
import pytest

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
