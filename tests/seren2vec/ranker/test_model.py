import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from reprec.errors import ConfigError, DataError
from reprec.seren2vec import RWR, CollaboratorRanker, Corpus, RecentRWR, evaluate
from reprec.seren2vec.ranker import fallback
from reprec.seren2vec.ranker.training import cuts


@pytest.fixture(scope="module")
def model(simulated_split):
    return CollaboratorRanker(candidates=40).fit(simulated_split.train)


@pytest.fixture(scope="module")
def people(model):
    return model.authors_.names[np.argsort(-model.graph_.degree, kind="stable")[:60]].tolist()


@pytest.fixture(scope="module")
def two_fields(as_corpus):
    bylines = ["a|b", "b|c", "x|y", "y|z", "miner", "painter"]
    titles = ["Mining itemsets", "Mining streams", "Shading hair", "Shading skin"]
    titles += ["Itemsets in streams", "Hair and skin"]
    return CollaboratorRanker().fit(as_corpus(bylines, title=titles))


def test_topics_serve_loners_and_newcomers(two_fields):
    assert set(two_fields.recommend("miner", 3)["author"]) == set("abc")
    assert set(two_fields.recommend("painter", 3)["author"]) == set("xyz")
    best = two_fields.recommend_for(titles="SHADING of hair", n=4, why=True)
    assert set(best["author"]) == {*"xyz", "painter"}
    assert "“Shading hair” (2010)" in best["reason"][0]
    assert two_fields.recommend_for(coauthors="a", n=1)["author"].tolist() == ["b"]


def test_titles_of_unknown_words_are_refused_unless_coauthors_help(two_fields):
    with pytest.raises(DataError, match="None of the words"):
        two_fields.recommend_for(titles=["Quantum basketry"])
    with_both = two_fields.recommend_for(titles=["Quantum basketry"], coauthors=["a"])
    pd.testing.assert_frame_equal(with_both, two_fields.recommend_for(coauthors=["a"]))


@pytest.mark.parametrize(
    "titles",
    [
        ["数据挖掘方法", "流数据挖掘", "头发渲染", "皮肤渲染"],
        ["हिंदी भाषा", "भाषा विज्ञान", "मशीन लर्निंग", "डीप लर्निंग"],
    ],
)
def test_titles_in_other_scripts_give_topics(as_corpus, titles):
    model = CollaboratorRanker().fit(as_corpus(["a|b", "b|c", "x|y", "y|z"], title=titles))
    for title, field in (titles[0], "abc"), (titles[3], "xyz"):
        assert set(model.recommend_for(titles=title, n=3)["author"]) == set(field)


def test_a_mistyped_year_is_noted_and_does_not_take_over_the_lists(simulated_split, people):
    papers = simulated_split.train.to_frame()
    papers.loc[0, "year"] = 9012
    corpus, listed = Corpus.from_frame(papers), papers["authors"][0]
    assert corpus.intake.noted["papers dated before 1500, or after next year"] == 1
    lists = CollaboratorRanker().fit(corpus).recommend(people, 1)
    assert lists["author"].isin(listed).mean() < 0.1


def test_similar_authors_need_no_path(two_fields):
    similar = two_fields.similar("miner", 10, exclude="c")
    assert set(similar["author"]) == {"a", "b"}
    assert similar["score"].between(0, 1).all()


@pytest.mark.parametrize("dial", [0, 0.5, 1])
def test_the_factors_multiply_to_the_score(model, people, dial):
    model = model.with_serendipity(dial)
    lists = [
        model.recommend([people[1], people[0], people[1]], 30, include_known=True, why=True),
        model.recommend_for(coauthors=people[0], why=True),
        model.recommend_for(coauthors=people[0], titles="Wireless sensor", why=True),
        model.recommend_for(titles="Wireless sensor", why=True),
    ]
    assert all(len(found) for found in lists)
    for row in pd.concat(lists).itertuples():
        assert np.prod(list(row.factors.values())) == pytest.approx(row.score, rel=1e-4)


def test_the_dial_moves_from_friends_of_friends_to_established_strangers(model, people):
    graph = model.to_networkx()

    def strangers(serendipity):
        lists = model.with_serendipity(serendipity).recommend(people, 5, facts=True)
        pairs = zip(lists["target"], lists["author"], strict=True)
        return lists[[not set(graph[one]) & {*graph[other], other} for one, other in pairs]]

    assert len(strangers(0)) < len(strangers(0.5)) < len(strangers(1)) == 5 * len(people)
    assert strangers(1)["papers"].min() >= 3
    assert model.serendipity == 0
    with pytest.raises(ConfigError, match="serendipity"):
        model.with_serendipity(2)


def test_setting_the_dial_takes_effect(model, people):
    turned = model.with_serendipity(0)
    turned.serendipity = 1
    lists = turned.recommend(people[0])
    pd.testing.assert_frame_equal(lists, model.with_serendipity(1).recommend(people[0]))
    assert not lists.equals(model.recommend(people[0]))


def test_a_star_does_not_crowd_the_lists_of_strangers(as_corpus):
    rng = np.random.default_rng(0)
    bylines = [f"a{k}|b{k}" for k in range(300)] * 3 + [f"star|fan{k}" for k in range(50)]
    titles = [f"Graphs w{k}" for k in rng.integers(40, size=900)] + ["Graphs"] * 50
    model = CollaboratorRanker(serendipity=1).fit(as_corpus(bylines, title=titles))
    pairs = [f"a{k}" for k in range(300)]
    assert (model.recommend(pairs, 5)["author"] == "star").sum() <= 0.05 * 300
    model.crowding_ = model.crowding_ * 0
    assert (model.recommend(pairs, 5)["author"] == "star").sum() > 0.2 * 300


def test_filters_apply_before_the_shortlist_is_cut(model, people):
    for area in model.areas_.names:
        assert len(model.recommend(people[0], 20, area=area)) == 20
    first = model.recommend(people[0], 40)
    assert len(model.recommend(people[0], 40, exclude=first)) == 40


def test_a_long_list_holds_as_many_as_there_are(model, people):
    assert len(model.recommend(people[0], 200)) == 200
    known = len(model.graph_.neighbours(model.authors_.rows(people[0])[0]))
    assert len(model.recommend(people[0], 1000)) == len(model.authors_) - known - 1


def test_the_walk_ranks_where_validation_shows_no_gain(simulated_split, people, monkeypatch):
    monkeypatch.setattr(fallback, "gain_over_walk", lambda examples: 0.99)
    model = CollaboratorRanker().fit(simulated_split.train)
    assert model.validation_gain_ == 0.99
    ours, walk = (
        set(fitted.recommend(people, 5)[["target", "author"]].itertuples(index=False))
        for fitted in (model, RecentRWR().fit(simulated_split.train))
    )
    assert len(ours & walk) > 0.8 * len(walk)


def test_a_score_does_not_depend_on_the_batch(model):
    rows = np.arange(len(model.authors_))
    together = model._score_rows(rows)
    for row in rows[::9]:
        np.testing.assert_allclose(model._score_rows(rows[[row]])[0], together[row], rtol=1e-5)


def test_it_learns_what_the_corpus_rewards(as_corpus):
    """Each hub's friend knows one person on the hub's subject, and another who is not."""

    def best_after(partner):
        rows = []
        for k in range(150):
            own, other = f"subject{k}", f"hobby{k}"
            rows += [(2010, f"hub{k}|friend{k}", "Notes")]
            rows += [(2010, f"friend{k}|{name}{k}", "Notes") for name in ("alike", "other")]
            rows += [(2010, f"hub{k}", own), (2010, f"alike{k}", own)] * 2
            rows += [(2010, f"other{k}", other)] * 2
            rows += [(2011, f"hub{k}|{partner}{k}", "")] * 2 * (k > 0)
        years, bylines, titles = zip(*rows, strict=True)
        fitted = CollaboratorRanker(candidates=3).fit(as_corpus(bylines, years, titles))
        return fitted.recommend("hub0", 1)["author"][0]

    assert (best_after("alike"), best_after("other")) == ("alike0", "other0")


def test_a_signal_that_is_left_out_has_no_factor(simulated_split, people):
    model = CollaboratorRanker(without=["topics", "tie"], candidates=20).fit(simulated_split.train)
    factors = model.recommend(people[0], 1, include_known=True, why=True)["factors"][0]
    assert "walks" in factors and not {"topics", "tie"} & set(factors)


@pytest.mark.parametrize(
    ("years", "first_foreseen"),
    [([1, 2, 3], [2, 3]), (range(1, 13), [5, 11]), ([1] * 50 + [2] * 49 + [3], [2])],
)
def test_cuts_fall_between_years(as_corpus, years, first_foreseen):
    corpus = as_corpus(["a|b"] * len(years), list(years))
    masks, year = cuts(corpus, np.random.default_rng(0)), corpus.papers["year"]
    assert [mask.tolist() for mask in masks] == [(year >= y).tolist() for y in first_foreseen]


def test_one_year_is_learned_by_hiding_papers(simulated_split):
    one_year = Corpus.build(simulated_split.train.to_frame().assign(year=2012))
    (hidden,) = cuts(one_year, np.random.default_rng(0))
    assert hidden.sum() == len(one_year) // 3
    models = {"ours": CollaboratorRanker().fit(one_year), "RWR": RWR().fit(one_year)}
    rows = evaluate(models, simulated_split, "new").query("metric == 'precision'")
    assert rows["mean"].iloc[0] > rows["mean"].iloc[1]


def test_a_bare_graph_ranks_coauthors_then_their_coauthors(random_graph):
    graph = nx.relabel_nodes(random_graph(0), str)
    model = CollaboratorRanker().fit(Corpus.from_networkx(graph))
    assert cuts(Corpus.from_networkx(graph), np.random.default_rng(0)) == []
    hops = nx.single_source_shortest_path_length(graph, "30")
    best = model.recommend("30", len(graph["30"]) + 2, include_known=True, why=True)
    assert [hops[name] for name in best["author"]] == [1] * len(graph["30"]) + [2, 2]
    assert np.isfinite(model.score(model.authors_, model.authors_)).all()


@pytest.mark.parametrize(
    ("bylines", "years"),
    [(["a|b"], 2010), (["a", "b", "a|b"], [1, 2, 3]), (["a|b", "c|d"], [1, 3000])],
)
def test_the_smallest_corpora(as_corpus, bylines, years):
    model = CollaboratorRanker().fit(as_corpus(bylines, years))
    best = model.recommend("a", include_known=True, why=True)
    assert best["author"][0] == "b" and np.isfinite(best["score"]).all()
    assert model.recommend("a", exclude=model.authors_, why=True).empty
    assert model.recommend_for(coauthors="a", exclude=model.authors_, why=True).empty
    assert model.recommend([], why=True).empty


def test_a_saved_model_answers_without_the_heavy_libraries(model, people, tmp_path):
    model.save(tmp_path / "model.reprec")
    code = (
        "import sys, reprec; model = reprec.load(sys.argv[1]); "
        "print(model.recommend(sys.argv[2], why=True)['author'][0]); "
        "assert not {'numba', 'sklearn', 'torch'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", code, tmp_path / "model.reprec", people[0]]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed.strip() == model.recommend(people[0])["author"][0]


def test_it_beats_a_random_walk_on_real_data(real_data):
    split = Corpus.read(real_data / "dblp" / "papers.csv.gz").split((2007, 2007), (2008, 2012))
    models = {"ours": CollaboratorRanker().fit(split.train), "RWR": RWR().fit(split.train)}
    rows = evaluate(models, split, "new", targets=6000).query("metric == 'precision'")
    assert rows["mean"].iloc[0] > 1.1 * rows["mean"].iloc[1]
