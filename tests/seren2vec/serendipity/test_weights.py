import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from reprec._core import storage
from reprec.errors import DataError
from reprec.seren2vec import RWRW, Corpus, Seren2vec
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.serendipity.areas import agreement, infer_areas, labelled_areas
from reprec.seren2vec.serendipity.topics import Topics, fit_topics
from reprec.seren2vec.serendipity.weights import percentiles, weight_terms


def test_ties_count_joint_papers_and_a_crowd_adds_none(as_corpus):
    graph = Graph.of(as_corpus(["a|b", "b|a|c", "d", "a|d|e|f"]), max_authors=3)
    assert graph.ties.toarray()[:3, :3].tolist() == [[0, 2, 1], [2, 0, 1], [1, 1, 0]]
    assert graph.nodes.tolist() == [0, 1, 2]


@pytest.mark.parametrize("count", ["new", "all"])
def test_edges_follow_from_nodes_as_the_paper_says(simulated_split, count):
    model = RWRW(scaling="none", area_count=count).fit(simulated_split.train)
    edges, nodes = model.edges_, model.nodes_
    here, there = nodes.loc[edges["source"]], nodes.loc[edges["target"]]
    crossed = [
        len(set(theirs) - set(own if count == "new" else ()))
        for own, theirs in zip(here["areas"], there["areas"], strict=True)
    ]
    assert any(crossed)
    np.testing.assert_allclose(edges["unexpectedness"], there["betweenness"] + crossed)
    np.testing.assert_allclose(edges["value"], there["eigenvector"])
    mixed = edges[["relevance", "unexpectedness", "value"]] @ [0.25, 0.375, 0.375]
    np.testing.assert_allclose(edges["weight"], mixed)


def test_share_scaling_gives_each_score_its_share_of_every_step(simulated_split):
    model = RWRW(scaling="share", alpha=0.2, beta=0.3, gamma=0.5).fit(simulated_split.train)
    graph = model.graph_
    terms = weight_terms(graph, model.measures_, model.settings)
    for term, share in zip(terms, [0.2, 0.3, 0.5], strict=True):
        np.testing.assert_allclose(graph.row_sums(term)[graph.nodes], share)
    edges = model.edges_
    value_share = edges["value"] / edges.groupby("source")["value"].transform("sum")
    np.testing.assert_allclose(terms[2], 0.5 * value_share)


def test_algorithm_1_measures_what_the_baselines_and_the_evaluator_do(simulated_split):
    embedded = Seren2vec(dim=8, walks=1).fit(simulated_split.train)
    walked = RWRW().fit(simulated_split.train)
    assert storage.digest(embedded.measures_) == storage.digest(walked.measures_)


def test_measures_of_another_corpus_are_refused(simulated_split, as_corpus):
    foreign = RWRW().fit(as_corpus(["a|b", "b|c"])).measures_
    for model in Seren2vec(), RWRW():
        with pytest.raises(DataError, match="another corpus"):
            model.fit(simulated_split.train, foreign)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=40))
def test_rank_scaling_is_scipys_even_with_rounding_noise(values):
    noisy = np.array(values) * (1 + 1e-14 * np.arange(len(values)))
    np.testing.assert_allclose(percentiles(noisy), rankdata(values) / len(values))


@pytest.mark.parametrize("scaling", ["none", "share", "rank", "minmax"])
def test_equal_scores_give_no_nan(as_corpus, scaling):
    model = Seren2vec(dim=8, walks=2, scaling=scaling).fit(as_corpus(["a|b|c|d"]))
    assert np.isfinite(model.edges_["weight"]).all()
    assert len(model.recommend("a", include_known=True)) == 3


def test_lda_recovers_planted_areas(simulated_split):
    corpus = simulated_split.train
    inferred = infer_areas(corpus, fit_topics(corpus, 10, 0.1, 0.1, 100, 0), 0.6)
    assert agreement(*inferred, labelled_areas(corpus)) > 0.6


def test_areas_by_threshold_by_nearest_and_without_labels(as_corpus):
    mix = np.array([[1, 0, 0], [0, 1, 0], [0.5, 0.5, 0], [0.35, 0.33, 0.32], [0, 0, 0]], np.float32)
    topics, bylines = Topics(mix, [["x"], ["y"], ["z"]]), list("abcde")
    areas, without = infer_areas(as_corpus(bylines, area=["A", "B", "", "", ""]), topics, 0.65)
    assert [areas.of(i) for i in range(5)] == [("A",), ("B",), ("A", "B"), ("A",), ()]
    assert without.tolist() == [False, False, False, True, False]
    assert infer_areas(as_corpus(bylines), topics, 0.65)[0].of(1) == ("topic 2: y",)


def test_a_future_paper_changes_nothing(simulated_split):
    past = simulated_split.train.to_frame()
    future = past.tail(3).assign(
        year=2014, title="Zymurgy quux", authors=[[past["authors"][0][0], "Aaa"]] * 3
    )
    corpora = [
        Corpus.build(pd.concat([past, later])) for later in (past.tail(1).assign(year=2014), future)
    ]
    one, other = (
        Seren2vec(dim=8, walks=2).fit(c.split((2009, 2012), (2013, 2017)).train) for c in corpora
    )
    pd.testing.assert_frame_equal(one.edges_, other.edges_)
    assert np.array_equal(one.measures_.topic_mix, other.measures_.topic_mix)
    assert np.array_equal(one.vectors_, other.vectors_)


def test_graphs_and_vectors_come_back_out():
    pytest.importorskip("gensim")
    graph = nx.relabel_nodes(nx.karate_club_graph(), str)
    model = Seren2vec(dim=8, walks=5).fit(Corpus.from_networkx(graph))
    out, best = model.to_networkx(), model.similar("0", 3)
    assert set(out.edges) == set(graph.to_directed().edges)
    assert out.nodes["0"]["betweenness"] == pytest.approx(nx.betweenness_centrality(graph)["0"])
    assert [name for name, _ in model.to_gensim().most_similar("0", topn=3)] == list(best["author"])


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
def test_a_huge_star_and_a_huge_paper_stay_small():
    program = """
import pandas as pd
from reprec._runner import jobs
from reprec import seren2vec as s
bylines = [["hub", f"leaf {i}"] for i in range(20_000)] + [[f"crowd {i}" for i in range(3000)]]
corpus = s.Corpus.build(pd.DataFrame({"year": 2010, "title": "Big science", "authors": bylines}))
small = {"dim": 16, "walks": 1, "walk_length": 10}
for model in s.Seren2vec(**small), s.Node2vec(**small), s.TANGENT(), s.KFN(), s.AdamicAdar():
    assert len(model.fit(corpus).recommend("leaf 0", 3, include_known=True))
print(jobs.peak_memory_mb())
"""
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert int(done.stdout) < 800
