import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import ndcg_score

from reprec import ConfigError, DataError, ReprecError
from reprec._core.statistics import RESULT_COLUMNS
from reprec.lrpncf import EASE, Interactions, PopN, evaluate
from reprec.lrpncf.metrics import Ranks, Task


class Outside:
    """A model from outside the library, with fixed scores."""

    def __init__(self, data, scores):
        self.table = pd.DataFrame(scores, data.users.names, data.repos.names)
        self.asked = []

    def score(self, users, repos):
        self.asked += users
        return self.table.loc[users, repos].to_numpy()


def means(scores, split, *options, **named):
    rows = evaluate({"mine": Outside(split.train, scores)}, split, *options, **named)
    assert list(rows) == RESULT_COLUMNS
    return rows["mean"].tolist()


def test_worked_cases():
    ranks = Ranks(above=np.array([0, 2, 9, 10]), tied=np.zeros(4, int))
    assert ranks.metric("hr", 10).tolist() == [1, 1, 1, 0]
    assert ranks.metric("ndcg", 10) == pytest.approx([1, 0.5, 1 / np.log2(11), 0])


@pytest.mark.parametrize(("above", "tied"), list(itertools.product(range(4), range(1, 4))))
def test_ties_agree_with_scikit_learn(above, tied):
    scores = [1] + [1] * tied + [2] * above + [0]
    expected = ndcg_score([np.arange(len(scores)) == 0], [scores], k=3)
    assert Ranks(np.array([above]), np.array([tied])).metric("ndcg", 3) == pytest.approx([expected])


def test_a_constant_scorer_gets_what_chance_gives(split):
    assert means(1.0, split)[0] == pytest.approx(10 / 101)


@pytest.mark.parametrize("protocol", ["sampled", "full"])
def test_seen_and_validation_repositories_do_not_compete(split, protocol):
    scores = 3 * split.train.matrix + 2 * split.validation.matrix + split.test.matrix
    assert means(scores.toarray(), split, protocol, k=1) == [1, 1]


@pytest.mark.parametrize("protocol", ["sampled", "full"])
def test_nan_scores_raise(split, protocol):
    with pytest.raises(ReprecError, match="NaN"):
        means(np.nan, split, protocol)


def test_full_ranking_agrees_with_sorting(stars, split):
    scores = np.random.default_rng(0).random(stars.matrix.shape)
    hidden = (split.train.matrix + split.validation.matrix).toarray() > 0
    tested = split.test.pairs["user"]
    truth, visible = split.test.matrix.toarray()[tested], np.where(hidden, -1, scores)[tested]
    assert means(scores, split, "full")[1] == pytest.approx(ndcg_score(truth, visible, k=10))


def test_candidates_are_unseen_in_every_part(stars, split):
    task = Task.of(split)
    assert not stars.matrix.toarray()[task.users[:, None], task.candidates[:, 1:]].any()


def test_a_user_who_has_95_of_100_meets_the_other_five():
    rows = [("u", f"r{i}") for i in range(95)] + [(f"v{i}", f"r{i}") for i in range(95, 100)]
    split = Interactions.build(pd.DataFrame(rows, columns=["user", "repo"])).leave_one_out()
    assert means(0.0, split, k=[1, 10])[:2] == pytest.approx([1 / 6, 1])


def test_after_a_time_cut_a_users_test_pairs_do_not_compete(stars):
    split = stars.cut_at("2017-09-01")
    assert means(split.test.matrix.toarray(), split, "full", k=1) == [1, 1]


def test_our_models_score_as_they_would_from_outside(split):
    model = EASE().fit(split.train)
    scores = model.score(split.train.users, split.train.repos)
    for protocol in "sampled", "full":
        ours = evaluate({"EASE": model}, split, protocol)["mean"]
        assert ours.tolist() == pytest.approx(means(scores, split, protocol))


def test_misuse_is_refused(stars, split):
    with pytest.raises(DataError, match="fitted on the test pairs"):
        evaluate({"PopN": PopN().fit(stars)}, split)
    with pytest.raises(ConfigError, match="only an experiment"):
        evaluate({}, split, "paper")
    with pytest.raises(ConfigError, match="by name"):
        evaluate(PopN().fit(split.train), split)
    fitted = {"PopN": PopN().fit(split.train)}
    with pytest.raises(ConfigError, match="Did you mean 'PopN'"):
        evaluate(fitted, split, reference="popn")
    with pytest.raises(ConfigError, match="Did you mean 'recall'"):
        evaluate(fitted, split, metrics="recal")
    with pytest.raises(ConfigError, match='protocol="full"'):
        evaluate(fitted, split, metrics=["ndcg", "coverage"])
    with pytest.raises(ConfigError, match="should give one number"):
        evaluate(fitted, split, "full", metrics=lambda listed, relevant: listed)
    with pytest.raises(ReprecError, match="one row a query"):
        evaluate({"flat": type("Flat", (), {"score": lambda *_: [1.0]})()}, split)


@pytest.mark.parametrize("time_cut", [False, True])
@pytest.mark.parametrize("k", [1, 3, 20])
def test_the_standard_metrics_agree_with_trec_eval(stars, split, time_cut, k):
    pytrec_eval = pytest.importorskip("pytrec_eval")
    split = stars.cut_at("2017-07-01") if time_cut else split
    relevant = split.test.matrix.toarray()
    scores = np.random.default_rng(0).random(relevant.shape) + 0.3 * relevant
    seen = (split.train.matrix + split.validation.matrix).toarray() > 0
    truth, run = {}, {}
    for user in np.flatnonzero(relevant.any(axis=1) & (split.train.matrix.sum(axis=1) > 0)):
        top = np.argsort(-np.where(seen[user], -1, scores[user]))[:k]
        truth[str(user)] = {str(repo): 1 for repo in np.flatnonzero(relevant[user])}
        run[str(user)] = {str(repo): float(k - place) for place, repo in enumerate(top)}
    names = {"recall": f"recall_{k}", "precision": f"P_{k}", "mrr": "recip_rank", "map": "map"}
    names["list_ndcg" if time_cut else "ndcg"] = f"ndcg_cut_{k}"
    theirs = pytrec_eval.RelevanceEvaluator(truth, set(names.values())).evaluate(run)
    expected = pd.DataFrame(theirs).T[list(names.values())].mean().tolist()
    assert means(scores, split, "full", k, metrics=list(names)) == pytest.approx(expected)


@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), max_size=5), st.integers(1, 6))
def test_ties_count_as_the_mean_over_every_order(candidates, k):
    scores, relevant = np.array([(1, True), *candidates]).T
    relevant = relevant.astype(bool)
    own, gains = scores[relevant, None], 1 / np.log2(2 + np.arange(len(scores)))
    ranks = Ranks(
        (scores[~relevant] > own).sum(axis=1),
        (scores[~relevant] == own).sum(axis=1),
        relevant.sum(),
        (scores[relevant] > own).sum(axis=1),
        (scores[relevant] == own).sum(axis=1) - 1,
    )
    figures = []
    for order in map(list, itertools.permutations(range(len(scores)))):
        if (np.diff(scores[order]) <= 0).all():
            places = np.flatnonzero(relevant[order][:k]) + 1
            figures.append(
                {
                    "recall": len(places) / relevant.sum(),
                    "precision": len(places) / k,
                    "mrr": 1 / places[0] if len(places) else 0,
                    "map": (np.arange(1, len(places) + 1) / places).sum() / relevant.sum(),
                    "list_ndcg": gains[places - 1].sum() / gains[: min(k, relevant.sum())].sum(),
                }
            )
    for name, expected in pd.DataFrame(figures).mean().items():
        assert ranks.metric(name, k).mean() == pytest.approx(expected), name


def test_a_constant_scorer_gets_the_recall_of_chance_on_a_time_cut(stars):
    split = stars.cut_at("2017-07-01")
    task = Task.of(split)
    unseen = len(stars.repos) - (split.train.matrix + split.validation.matrix).sum(axis=1)
    expected = np.mean(10 / unseen[task.tested])
    assert means(0.0, split, "full", metrics="recall") == pytest.approx([expected])


def test_metrics_of_lists_and_ones_own(lists):
    split = lists(u="cab", v="dab", w="dbc", x="e").leave_one_out(newest=True)  # train: b, b, c, e
    calls = []

    def first_is_d(recommended, relevant):
        calls.append((recommended, relevant))
        return recommended[0] == "d"

    metrics = ["coverage", "novelty", "commonest", first_is_d]
    found = means([[1, 2, 4, 5, 3]] * 4, split, "full", k=2, metrics=metrics)
    assert calls == [(["d", "c"], {"c"}), (["d", "c"], {"d"}), (["d", "e"], {"d"})]
    assert found == pytest.approx([3 / 5, 2, 1, 1])  # 2 bits: at most one of four users has each


@pytest.mark.parametrize("protocol", ["sampled", "full"])
def test_a_time_cut_scores_each_user_once(stars, protocol):
    split = stars.cut_at("2017-07-01")
    model = Outside(split.train, 0.0)
    evaluate({"mine": model}, split, protocol)
    assert len(set(model.asked)) == len(model.asked) < len(split.test) / 2


def test_a_reference_adds_the_paired_gain_and_its_adjusted_test(split):
    models = {"EASE": EASE(l2=50), "PopN": PopN(), "again": PopN()}
    models = {name: model.fit(split.train) for name, model in models.items()}
    rows = evaluate(models, split, "full", metrics="NDCG", reference="PopN").set_index("method")
    task = Task.of(split)
    ours, theirs = (task.full(models[name]).full.metric("ndcg", 10) for name in ("EASE", "PopN"))
    assert rows["gain"].tolist() == pytest.approx([ours.mean() / theirs.mean() - 1, 0, 0])
    assert rows["p"]["EASE"] == pytest.approx(2 * stats.ttest_rel(ours, theirs).pvalue)
    assert np.isnan(rows["p"]["PopN"]) and rows["p"]["again"] == 1
