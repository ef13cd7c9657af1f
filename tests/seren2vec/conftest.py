import networkx as nx
import numpy as np
import pandas as pd
import pytest

from reprec.seren2vec import Corpus
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.data.simulation import simulate


@pytest.fixture(scope="session")
def as_graph():
    """Our graph of a networkx one, whose nodes keep their order."""
    return lambda graph: Graph.from_ties(nx.to_scipy_sparse_array(graph))


@pytest.fixture(scope="session")
def as_corpus():
    """A corpus of bylines such as "a|b"."""

    def make(bylines, year=2010, title="Graph methods", **columns):
        frame = pd.DataFrame({"authors": bylines, "year": year, "title": title, **columns})
        return Corpus.build(frame.assign(authors=frame["authors"].str.split("|")))

    return make


@pytest.fixture(scope="session")
def random_graph():
    """A weighted networkx graph with hubs, several components and a loner."""

    def make(seed, size=60):
        rng = np.random.default_rng(seed)
        parts = [nx.powerlaw_cluster_graph(size, 2, 0.5, seed), nx.gnp_random_graph(12, 0.2, seed)]
        graph = nx.disjoint_union_all([*parts, nx.path_graph(2), nx.empty_graph(1)])
        for _, _, data in graph.edges(data=True):
            data["weight"] = int(rng.geometric(0.4))
        return graph

    return make


@pytest.fixture(scope="session")
def simulated_split():
    return simulate(500, seed=1).split((2009, 2012), (2013, 2017))
