"""The stars that a round hides, the negatives beside them, and the network that learns."""

from dataclasses import astuple, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reprec.lrpncf import RepoRanker, simulate
from reprec.lrpncf.data.holdout import holdout_ranks
from reprec.lrpncf.ranker.hiding import hide
from reprec.lrpncf.ranker.network import TARGETS, Network
from reprec.lrpncf.ranker.scoring import TYPED, Aim
from reprec.lrpncf.ranker.star_lists import newest_first
from reprec.lrpncf.ranker.training_set import draw_examples, priority_sample


@given(st.sampled_from([None, "random", "newest", "time"]), st.booleans(), st.integers(0, 3))
def test_a_forecast_sees_nothing_newer_than_what_it_predicts(stars, held_out, forecast, number):
    data, order = replace(stars, held_out=held_out), newest_first(stars)
    hidden, wanted = hide(data, order, forecast, number, np.random.default_rng(number))
    assert wanted.any() and hidden[wanted].all() and hidden.mean() < 0.5
    if forecast:
        pairs = data.pairs.iloc[order]
        by = pairs["user"] if held_out == "newest" else np.zeros(len(data))
        first_hidden = pairs["time"].where(hidden, np.inf).groupby(by).min()
        assert (pairs["time"].where(~hidden).groupby(by).max() <= first_hidden).all()


@pytest.mark.parametrize(("length", "users"), [(32, 10), (16, 20), (8, 40)])
def test_shorter_lists_are_made_up_for_by_more_users(length, users):
    data = simulate(users=300, repos=200, stars=40)
    data = data.subset(users=np.diff(data.matrix.indptr) >= length)
    data = data.select(holdout_ranks(data.pairs, 0, newest=False) < length)
    settings = RepoRanker(rounds=1, round_users=10).settings
    rounds = draw_examples(data, {}, Aim(False, [], [], 30, 1), settings, np.random.default_rng(0))
    assert sum((inputs[:, 0, TYPED] == 0).sum() for inputs, _ in rounds) == users


def test_weighted_negatives_give_unbiased_sums():
    rng = np.random.default_rng(0)
    odds, values = np.r_[rng.lognormal(size=50), np.zeros(5)], rng.random(55)
    places, weights = priority_sample(np.tile(odds, (8000, 1)), 10, rng)
    assert (values[places] * weights).sum(axis=1).mean() == pytest.approx(
        values[:50].sum(), rel=0.02
    )


def test_too_few_candidates_are_all_taken_once():
    places, weights = priority_sample(np.array([[0.0, 2, 5]]), 4, np.random.default_rng(0))
    assert sorted(places[weights > 0]) == [1, 2] and weights.sum() == 2


def test_gradients_match_autograd():
    import torch

    rng = np.random.default_rng(0)
    network = Network(*(rng.normal(size=shape) for shape in [3, (5, 3), 5, 5]))
    inputs, votes = rng.normal(size=(2, 9, 3)), rng.normal(size=(2, 9))
    weights = np.array([[1.0, 1, 0, 0, 1, 3, 2, 0, 1], [1, 0, 0, 0, 2, 2, 1, 1, 5]])
    direct, hidden, bias, output = parts = [
        torch.tensor(p, requires_grad=True) for p in astuple(network)
    ]
    x, w = torch.tensor(inputs), torch.tensor(weights)
    odds = (torch.tensor(votes) + x @ direct + (x @ hidden.T + bias).relu() @ output).exp()
    negatives = (w * odds)[:, TARGETS:].sum(1, keepdim=True)
    chances = odds[:, :TARGETS] / (odds[:, :TARGETS] + negatives)
    (-w[:, :TARGETS] * chances.log()).sum(1).mean().backward()
    for found, part in zip(network.gradients(inputs, votes, weights), parts, strict=True):
        assert found == pytest.approx(part.grad.numpy())


def test_the_network_recovers_the_odds_that_chose_the_targets():
    rng, negatives = np.random.default_rng(0), 60

    def added(x):
        return abs(x[..., 1] - 50) / 10  # not linear, and far from unit scale

    x = rng.normal([0, 50], [1, 10], (1500, negatives + 1, 2)).astype(np.float32)
    order = np.argsort(-(x[..., 0] + added(x) + rng.gumbel(size=x.shape[:2])), axis=1)
    slots = order[:, [0] * (TARGETS - 1) + list(range(negatives + 1))]
    weights = np.tile(np.float32([1, *[0] * (TARGETS - 1), *[1] * negatives]), (len(x), 1))
    network = Network.fit(np.take_along_axis(x, slots[..., None], 1), weights, 16, 10, rng)
    assert np.std(network(x[0].T) - added(x[0])) < 0.2
