import numpy as np
import pandas as pd
import pytest

from reprec._core.comparison import paired_gain
from reprec._core.statistics import RESULT_COLUMNS
from reprec.errors import ConfigError, DataError, ReprecError
from reprec.seren2vec import RWR, AdamicAdar, Split, evaluate
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.evaluation.communities import communities
from reprec.seren2vec.evaluation.expected import expected_edges
from reprec.seren2vec.evaluation.ground_truth import GroundTruth, future_ties
from reprec.seren2vec.evaluation.lists import top_lists
from reprec.seren2vec.serendipity.measures import measure
from reprec.seren2vec.settings import ExpectedSettings


class Constant:
    def __init__(self, value=0.0):
        self.value = value

    def score(self, targets, candidates):
        return np.full((len(targets), len(candidates)), self.value)


@pytest.fixture
def truth(as_corpus):
    """a wrote with b (expected) and c. Later: 3 papers with each, and 1 with d and 2 outsiders."""
    train = as_corpus(["a|b", "a|c", "c|d", "d|e", "loner"])
    test = as_corpus(["a|b"] * 3 + ["a|c"] * 3 + ["a|d", "a|newcomer", "a|loner"], 2014)
    graph = Graph.of(train)
    return GroundTruth(
        train,
        graph,
        future_ties(Split(train, test), graph),
        (graph.source == 0) & (graph.target == 1),
    )


def test_a_worked_case_with_an_empty_slot(truth):
    lists = np.array([[1, 2, 4, -1], [3, -1, -1, -1]])
    values = truth.values(lists, np.array([0, 4]), "all", [1, 4])
    wanted = {
        "precision": 2 / 4,
        "recall": 2 / 3,
        "unexpectedness": 2 / 4,
        "value": 2 / 4,
        "serendipity": 1 / 4,
    }
    assert values.xs(4, axis=1, level="k").iloc[0].to_dict() == wanted
    assert values.xs(1, axis=1, level="k").iloc[0].tolist() == [1, 1 / 3, 0, 1, 0]
    assert np.isnan(values["recall", 4][1]) and values["precision", 4][1] == 0


def test_new_recall_counts_new_people_only(truth):
    values = truth.values(np.array([[3, 4]]), np.array([0]), "new", [2]).droplevel("k", axis=1)
    assert values.iloc[0].to_dict() == {"precision": 0.5, "recall": 1, "value": 0}


def test_the_expected_set_is_that_of_a_direct_solve(simulated_split, monkeypatch):
    graph = Graph.of(simulated_split.train)
    measures = measure(simulated_split.train, graph, ExpectedSettings())
    steps = graph.matrix(graph.steps(graph.ties.data)).toarray()
    exact = np.linalg.inv(np.eye(len(graph)) - 0.85 * steps)[graph.source, graph.target]
    scores = pd.DataFrame({"rs": exact, "us": measures.unexpectedness})
    means = scores.groupby(graph.source).transform("mean")
    wanted = (scores["rs"] > means["rs"] * (1 + 1e-6)) & (scores["us"] < means["us"] * (1 - 1e-9))
    assert wanted.any()
    assert np.array_equal(expected_edges(graph, measures, 0.15), wanted)
    monkeypatch.setattr("reprec.seren2vec.data.graph.EXACT_UP_TO", 0)
    scalable = measure(simulated_split.train, graph, ExpectedSettings())
    assert (scalable.relevance_tolerance, scalable.betweenness_sources) == (0.1, 4096)
    assert np.mean(expected_edges(graph, scalable, 0.15) != wanted) < 0.01


def test_ties_break_by_one_seeded_order(simulated_split):
    train, graph = simulated_split.train, Graph.of(simulated_split.train)
    one, other = (top_lists(Constant(x), train.authors, graph, graph.nodes, 5) for x in (0.0, 7.0))
    assert np.array_equal(one["all"], other["all"]) and one["all"].max() > 20
    assert (one["all"] != graph.nodes[:, None]).all() and graph.degree[one["all"]].all()
    assert not graph.ties[np.repeat(graph.nodes, 5), one["new"].ravel()].any()


def test_evaluate_under_each_protocol(simulated_split):
    models = {"walk": RWR().fit(simulated_split.train), "flat": Constant()}
    rows = {p: evaluate(models, simulated_split, p, k=[5, 10]) for p in ("all", "new", "paper")}
    assert list(rows["all"]) == RESULT_COLUMNS
    assert set(rows["new"]["metric"]) == {"precision", "recall", "value"}
    whole, drawn = (
        rows[p].query("metric == 'precision' and k == 5").set_index("method")
        for p in ("all", "paper")
    )
    assert whole.loc["walk", "low"] > 3 * whole.loc["flat", "high"]
    assert drawn.loc["walk", "low"] < whole.loc["walk", "low"] < whole.loc["walk", "mean"]


def test_mistakes(simulated_split, as_corpus):
    with pytest.raises(ReprecError, match="NaN"):
        evaluate({"broken": Constant(np.nan)}, simulated_split, "new")
    with pytest.raises(ReprecError, match=r"not fitted on split\.train"):
        evaluate({"leaky": RWR().fit(simulated_split.test)}, simulated_split, "new")
    with pytest.raises(ConfigError, match="all, new, paper"):
        evaluate({"flat": Constant()}, simulated_split, "full")
    with pytest.raises(ConfigError, match="must come after"):
        simulated_split.train.split((2009, 2011), (2011, 2012))
    with pytest.raises(DataError, match="nothing to test on"):
        evaluate({"flat": Constant()}, Split(as_corpus(["a|b"]), as_corpus(["a|z"], 2014)))


def test_a_model_that_saw_the_test_years_is_refused_even_with_the_same_authors(as_corpus):
    whole = as_corpus(["a|b", "b|c", "a|c"], [2010, 2010, 2013])
    with pytest.raises(DataError, match=r"not fitted on split\.train"):
        evaluate({"leaky": RWR().fit(whole)}, whole.split((2010, 2010), (2013, 2013)), "new")


@pytest.mark.parametrize("protocol", ["all", "new"])
@pytest.mark.parametrize("k", [2, 10])
def test_the_standard_metrics_agree_with_trec_eval(simulated_split, protocol, k):
    pytrec_eval = pytest.importorskip("pytrec_eval")
    model, relevant, run = RWR().fit(simulated_split.train), {}, {}

    def spy(recommended, held_out):
        if held_out:
            query = str(len(run))
            run[query] = {name: float(k - place) for place, name in enumerate(recommended)}
            relevant[query] = dict.fromkeys(held_out, 1)
        return len(held_out.intersection(recommended)) / k

    names = {"recall": f"recall_{k}", "ndcg": f"ndcg_cut_{k}", "mrr": "recip_rank", "map": "map"}
    rows = evaluate(
        {"RWR": model}, simulated_split, protocol, k=k, metrics=[*names, "precision", spy]
    )
    ours = rows.set_index("metric")["mean"]
    theirs = pytrec_eval.RelevanceEvaluator(relevant, set(names.values())).evaluate(run)
    totals = pd.DataFrame(theirs).T[list(names.values())].sum()  # it passes over an empty list
    assert ours[list(names)].tolist() == pytest.approx((totals / len(run)).tolist())
    assert ours["spy"] == pytest.approx(ours["precision"])


def test_stranger_hits_and_the_metrics_of_lists(as_corpus):
    """a knows b, who knows c; d and e are strangers to them. Later a writes with b, c and d."""
    train = as_corpus(["a|b", "a|b", "a|b", "b|c", "d|e"], title=list("vwxyz"))
    truth = GroundTruth.of(Split(train, as_corpus(["a|b", "a|c", "a|d"], 2014)))
    lists, targets = np.array([[1, 2, 3, 4], [0, 1, -1, -1]]), np.array([0, 3])
    metrics = ["stranger_hits", "coverage", "commonest", "novelty"]
    values = truth.values(lists, targets, "all", [4], metrics).droplevel("k", axis=1)
    assert values["stranger_hits"][0] == 250  # d, in one of four slots
    assert np.isnan(values["stranger_hits"][1])  # d has one paper
    assert values["coverage"].tolist() == [1, 1] and values["commonest"].tolist() == [1, 1]
    assert values["novelty"][1] == pytest.approx((np.log2(5 / 1) + np.log2(5 / 2)) / 2)


def test_gains_resample_communities(simulated_split):
    train, truth = simulated_split.train, GroundTruth.of(simulated_split)
    models, graph = {"RWR": RWR().fit(train), "AA": AdamicAdar().fit(train)}, truth.graph
    rows = evaluate(models, simulated_split, "new", metrics="precision", reference="AA")
    precision = []
    for model in models.values():
        lists = top_lists(model, train.authors, graph, graph.nodes, 5)["new"]
        precision.append(truth.values(lists, graph.nodes, "new", [5])["precision", 5])
    expected = paired_gain(*precision, communities(graph)[graph.nodes])
    assert rows.iloc[0, -4:].tolist() == pytest.approx(list(expected))
    assert expected.p != pytest.approx(paired_gain(*precision).p)
