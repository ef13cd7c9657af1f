"""Dating stars by the order of the lists alone."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import spearmanr

from reprec.lrpncf import simulate
from reprec.lrpncf.ranker.signals import time_inference as inference
from reprec.lrpncf.ranker.star_lists import StarLists, newest_first


def test_dates_match_forward_backward_on_the_whole_transition_matrix():
    chances, paces = inference.moves(100), len(inference._PACES)
    (stay, land), periods = chances[..., :paces].astype(float), inference.PERIODS
    prior, change = inference._PACE_PRIOR[:paces], inference._PACE_CHANGE
    move, start = np.zeros((periods, paces, periods, paces)), np.zeros((periods, paces))
    for p, t in product(range(paces), range(periods)):
        start[t, p] = prior[p] * np.prod(1 - land[:t, p]) * land[t, p]
        move[t, p, t, p] = stay[t, p]
        for to in range(t + 1, periods):
            move[t, p, to, p] = (1 - stay[t, p]) * np.prod(1 - land[t + 1 : to, p]) * land[to, p]
    switch = np.kron(np.eye(periods), (1 - change) * np.eye(paces) + change * prior)
    step = switch @ move.reshape(periods * paces, -1)
    assert step.sum(axis=1) == pytest.approx(1, abs=1e-5)

    ratios = np.random.default_rng(0).lognormal(size=(3, periods)).astype(np.float32)
    a, b, c = np.repeat(ratios, paces, axis=1)
    first = start.ravel() * a
    second = first @ step * b
    joint = [first * (step @ (b * (step @ c))), second * (step @ c), second @ step * c]
    expected = np.reshape(joint, (3, periods, paces)).sum(axis=2) / joint[0].sum()
    assert inference._posterior(ratios, chances) == pytest.approx(expected, abs=1e-5)


def test_order_alone_dates_stars_better_than_their_positions_do():
    data = simulate(users=300, repos=200, stars=15, events=True)
    lists, pairs = StarLists.of(data), data.pairs.iloc[newest_first(data)]
    dates = inference.from_order(lists.starts, lists.repos, lists.catalogue, horizon=200)
    guesses = dates.clock, pairs["position"]
    estimated, plain = (spearmanr(guess, -pairs["time"])[0] for guess in guesses)
    assert estimated > plain + 0.05
    assert dates.counts.sum(axis=1)[:-1] == pytest.approx(lists.popularity, rel=0.05)


def test_a_very_long_list_is_dated_without_underflow():
    ratios = np.full((5000, inference.PERIODS), 0.01, np.float32)
    dates = inference._posterior(ratios, inference.moves(15))
    assert dates.sum(axis=1) == pytest.approx(1, abs=1e-4)
