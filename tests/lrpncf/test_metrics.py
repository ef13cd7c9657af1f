import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import ndcg_score

from reprec import ConfigError, DataError, ReprecError
from reprec._core.statistics import RESULT_COLUMNS
from reprec.lrpncf import EASE, Interactions, PopN, evaluate
from reprec.lrpncf.metrics import Ranks, Task


class Outside:
    """A model from outside the library, with fixed scores."""

    def __init__(self, data, scores):
        self.table = pd.DataFrame(scores, data.users.names, data.repos.names)

    def score(self, users, repos):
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
