import networkx as nx
import numpy as np
import pytest

import reprec
from reprec.seren2vec import (
    KFN,
    RWR,
    RWRW,
    TANGENT,
    AdamicAdar,
    Corpus,
    FrequentCoauthors,
    RecentRWR,
    Seren2vec,
    evaluate,
)
from reprec.seren2vec.data import graph as graph_module
from reprec.seren2vec.serendipity.local_walk import LocalWalk


@pytest.fixture(scope="module")
def club():
    graph = nx.relabel_nodes(nx.karate_club_graph(), str)
    return graph, Corpus.from_networkx(graph)


def pagerank(graph, source):
    return nx.pagerank(graph, 0.85, {source: 1}, max_iter=1000, tol=1e-13)


def test_rwr_and_rwrw_are_personalised_pagerank(club):
    graph, corpus = club
    weighted = RWRW().fit(corpus)
    for model, steps in (RWR(restart=0.15).fit(corpus), graph), (weighted, weighted.to_networkx()):
        wanted = pagerank(steps, "5")
        np.testing.assert_allclose(model.score("5", wanted)[0], list(wanted.values()), rtol=1e-5)


def test_recent_rwr_is_pagerank_on_faded_shared_ties_times_output(as_corpus):
    corpus = as_corpus(["a|b", "a|b|c", "c|d", "b|e", "e"], year=[2010, 2012, 2011, 2008, 2012])
    model = RecentRWR(restart=0.15, half_life=2, sharing=1, output_half_life=1, output_power=0.5)
    ties = nx.Graph()
    ties.add_weighted_edges_from(
        [("a", "b", 1), ("a", "c", 0.5), ("b", "c", 0.5), ("c", "d", 0.5**0.5), ("b", "e", 0.25)]
    )
    output = {"a": 1.25, "b": 1.3125, "c": 1.5, "d": 0.5, "e": 1.0625}
    wanted = [pagerank(ties, "a")[name] * output[name] ** 0.5 for name in output]
    np.testing.assert_allclose(model.fit(corpus).score("a", list(output))[0], wanted, rtol=1e-5)


@pytest.mark.parametrize("model", [Seren2vec, RWRW, TANGENT, FrequentCoauthors, RecentRWR])
def test_tuning_rwr_moves_no_other_restart(model):
    assert not issubclass(model.settings_type, RWR.settings_type)


def test_tangent_divides_by_relevance_among_neighbours(club):
    graph, corpus = club
    ranks, model = {node: pagerank(graph, node) for node in graph}, TANGENT().fit(corpus)
    for node in "0", "9", "26":
        among = np.mean([ranks[a][b] for a in graph[node] for b in graph[node] if a != b])
        assert model.score("5", node)[0, 0] == pytest.approx(ranks["5"][node] / among, rel=0.01)


@pytest.mark.parametrize("model", [RWR, RecentRWR, RWRW, TANGENT, FrequentCoauthors])
def test_a_large_graph_is_walked_locally_to_the_same_lists(
    model, simulated_split, monkeypatch, tmp_path
):
    fitted = model().fit(simulated_split.train)
    targets = fitted.authors_.names[:20]
    exact = fitted.recommend(targets.tolist(), 5)
    fitted.save(tmp_path / "model.reprec")
    monkeypatch.setattr(graph_module, "EXACT_UP_TO", 0)
    loaded = reprec.load(tmp_path / "model.reprec")
    local = loaded.recommend(targets.tolist(), 5)
    assert isinstance(loaded._walk, LocalWalk)
    np.testing.assert_allclose(local["score"], exact["score"], rtol=0.02)


def test_adamic_adar_is_networkxs(club):
    graph, corpus = club
    others = [node for node in graph if node != "5"]
    wanted = [score for *_, score in nx.adamic_adar_index(graph, [("5", n) for n in others])]
    np.testing.assert_allclose(AdamicAdar().fit(corpus).score("5", others)[0], wanted, rtol=1e-6)


def test_kfn_asks_the_least_similar(as_corpus):
    # Both share "via" with "me"; "far" has more other co-authors, so is the less similar.
    corpus = as_corpus(["me|via", "via|near", "via|far", "near|n", "far|f", "far|g", "far|g"])
    assert KFN(neighbours=1).fit(corpus).recommend("me")["author"].tolist() == ["g", "f"]


def test_the_control_never_lists_an_expected_coauthor(simulated_split):
    control = FrequentCoauthors().fit(simulated_split.train)
    means = evaluate({"control": control}, simulated_split).set_index("metric")["mean"]
    assert control.expected_.any()
    assert means["serendipity"] == means["value"] > 0
