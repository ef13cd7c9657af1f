"""The models on item neighbours, against dense arithmetic."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from reprec.lrpncf import Interactions, ItemKNN, RecentKNN
from reprec.lrpncf.baselines.cosines import nearest_neighbours
from reprec.lrpncf.settings import ItemKNNSettings

PLAIN = {"shrink": 2, "asymmetry": 0.5}


def cosines(x):
    shared = x.T @ x
    norms = np.sqrt(shared.diagonal())
    return (shared - np.diag(shared.diagonal())) / (np.outer(norms, norms) + PLAIN["shrink"])


def everything(model):
    return model.score(model.users_, model.repos_)


def test_itemknn_sums_the_cosines_with_a_users_stars(stars):
    x = stars.matrix.toarray()
    assert np.allclose(everything(ItemKNN(**PLAIN).fit(stars)), x @ cosines(x), atol=1e-5)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(1, 45), st.floats(0.05, 0.9))
def test_the_largest_are_kept_and_ties_go_to_the_lower_column(seed, count, density):
    x = (np.random.default_rng(seed).random((8, 40)) < density).astype(np.float32)
    stars = sparse.csr_array(x)
    every = nearest_neighbours(stars, ItemKNNSettings(**PLAIN)).toarray()
    assert np.allclose(every, cosines(x))
    np.put_along_axis(every, np.argsort(-every, kind="stable")[:, count:], 0, axis=1)
    kept = nearest_neighbours(stars, ItemKNNSettings(neighbours=count, **PLAIN))
    assert np.array_equal(kept.toarray(), every)


def test_asymmetry_is_the_power_of_the_starred_repositorys_count(lists):
    model = ItemKNN(shrink=0, asymmetry=1).fit(lists(u="ab", v="a", w="ac", x="a"))
    assert model.neighbours_.toarray()[:2, :2].tolist() == [[0, 0.25], [1, 0]]


def test_rare_repositories_have_a_few_neighbours_and_are_nobodys(stars):
    model = ItemKNN(max_repos=50, **PLAIN).fit(stars)
    common = np.argsort(-stars.matrix.sum(axis=0), kind="stable")[:50]
    kept, expected = model.neighbours_.toarray(), cosines(stars.matrix.toarray())
    assert np.allclose(kept[np.ix_(common, common)], expected[np.ix_(common, common)])
    assert not np.delete(kept, common, axis=1).any()
    assert np.count_nonzero(np.delete(kept, common, axis=0), axis=1).max() == 10


def test_any_number_of_threads_finds_the_same_neighbours(stars, monkeypatch):
    monkeypatch.setattr("reprec.lrpncf.baselines.cosines._ROWS_AT_ONCE", 7)
    one, three = (ItemKNN(neighbours=9, threads=threads).fit(stars) for threads in (1, 3))
    assert np.array_equal(one.neighbours_.toarray(), three.neighbours_.toarray())


def test_recentknn_is_faded_cosines_times_the_trend(stars):
    halves = {"half_life": 8, "history_half_life": 3, "trend_half_life": 2}
    rest = {"floor": 0.01, "trend_prior": 0.1, "trend_power": 0.5, "clock": "position"}
    model = RecentKNN(**PLAIN, **halves, **rest).fit(stars)
    faded, history, recent = (
        stars.weighted(0.5 ** (stars.pairs["position"] / half)).toarray()
        for half in halves.values()
    )
    expected = (history @ cosines(faded) + 0.01) * np.sqrt(recent.sum(axis=0) + 0.1)
    assert np.allclose(everything(model), expected, atol=1e-4)


def test_recentknn_ages_a_star_by_everyones_times():
    rows = [("u", "a", 1), ("u", "b", 2), ("v", "a", 3), ("v", "c", 4)]
    data = Interactions.build(pd.DataFrame(rows, columns=["user", "repo", "time"]))
    by_time, by_position = (
        RecentKNN(trend_half_life=0.5, trend_prior=1, clock=clock).fit(data).trend_ - 1
        for clock in ("time", "position")
    )
    assert by_time == pytest.approx([1 / 8 + 1 / 2, 1 / 4, 1])
    assert by_position == pytest.approx([1 / 4 + 1 / 4, 1, 1])


def test_recentknn_reads_a_newcomers_order_only_if_the_data_had_one(stars):
    own = stars.to_frame().query("user == 'user1'").sort_values("position")["repo"].tolist()
    model = RecentKNN().fit(stars)
    pd.testing.assert_frame_equal(model.recommend_for(own), model.recommend("user1"), rtol=1e-4)
    assert not model.recommend_for(own[::-1]).equals(model.recommend_for(own))
    model.fit(stars.without_order())
    pd.testing.assert_frame_equal(model.recommend_for(own[::-1]), model.recommend("user1"))
