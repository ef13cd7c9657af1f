"""RepoRanker's signals, examples and network, each against a slow and plain oracle."""

from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy, spearmanr

from reprec.lrpncf import EASE, simulate
from reprec.lrpncf.ranker.examples import RIVALS, TARGETS, Example, hide, sample_rivals
from reprec.lrpncf.ranker.lists import Question, StarLists, newest_first
from reprec.lrpncf.ranker.network import Network
from reprec.lrpncf.ranker.settings import RepoRankerSettings
from reprec.lrpncf.ranker.signals import time_inference as dating
from reprec.lrpncf.ranker.signals.inputs import SIGNALS, Signals
from reprec.lrpncf.ranker.signals.trend import FashionSignal


def ask(data, name, user, forecast=True):
    lists = StarLists.of(data, forecast)
    person, signal = lists.member(user), SIGNALS[name].fit(data, lists, 0)
    everything = np.arange(len(data.repos), dtype=np.int32)
    question = Question(lists, person, lists.likeness(person), everything)
    return signal, question, signal.columns(question)


def test_peers_vote_by_their_squared_likeness(stars):
    lists, seen = StarLists.of(stars, False), stars.matrix.toarray()
    shared = seen @ (seen[3] / np.sqrt(seen.sum(axis=0) + 5)) / np.sqrt(seen.sum(axis=1))
    shared[3] = 0
    expected = shared**2 / (shared**2).sum() @ seen + lists.fresh
    assert lists.votes(lists.likeness(lists.member(3))) == pytest.approx(expected, rel=1e-4)


def test_ease_is_the_librarys_own(stars):
    expected = EASE(l2=250).fit(stars)._score_rows(np.array([3]))[0]
    assert np.sinh(ask(stars, "ease", 3)[2][0]) / 100 == pytest.approx(expected, abs=1e-5)


def test_owners_are_counted_and_ids_without_one_share_none(lists):
    data = lists(u=["x/a", "X/b", "c"], v=["x/d", "y/e", "f", "c"])
    counts = (np.exp(ask(data, "owner", 0, forecast=False)[2][1]) - 0.01) * 4
    found = dict(zip(data.repos, counts.round(4), strict=True))
    assert (found["x/d"], found["y/e"], found["f"]) == (2, 0, 0)


def test_sequence_sums_match_plain_loops(stars):
    signal, question, columns = ask(stars, "sequence", 3)
    lists, expected = question.lists, np.zeros((len(stars.repos), len(columns)))
    for other in set(range(len(stars.users))) - {3}:
        theirs = lists.member(other).repos.tolist()
        trust = np.where(signal.by_likeness, 20 * question.likeness[other], 1)
        for (age, star), (at, repo) in product(enumerate(question.person.repos), enumerate(theirs)):
            if star in theirs and abs(offset := at - theirs.index(star)) <= 12:
                weight = lists.rarity[star] * 0.5 ** (age / signal.half_lives) * trust
                expected[repo] += weight * signal.by_distance[offset + 12]
    assert np.exp(columns).transpose() - 0.03 == pytest.approx(expected, abs=1e-4)


def test_dates_match_forward_backward_on_the_whole_transition_matrix():
    chances = dating.moves(100)
    (stay, land), prior, change = chances.astype(float), dating._PACE_PRIOR, dating._PACE_CHANGE
    periods, paces = stay.shape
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
    assert dating._posterior(ratios, chances) == pytest.approx(expected, abs=1e-5)


def test_order_alone_dates_stars_better_than_their_positions_do():
    data = simulate(users=300, repos=200, stars=15, events=True)
    lists, pairs = StarLists.of(data, True), data.pairs.iloc[newest_first(data)]
    dates = dating.date_lists(lists.starts, lists.repos, lists.catalogue, dating.moves(200))
    guesses = dates @ np.arange(dating.PERIODS), pairs["position"]
    estimated, plain = (spearmanr(guess, -pairs["time"])[0] for guess in guesses)
    assert estimated > plain + 0.05


def test_a_very_long_list_is_dated_without_underflow():
    dates = dating._posterior(np.full((5000, dating.PERIODS), 0.01, np.float32), dating.moves(15))
    assert dates.sum(axis=1) == pytest.approx(1, abs=1e-4)


@given(st.sampled_from([None, "random", "newest", "time"]), st.booleans(), st.integers(0, 3))
def test_a_forecast_sees_nothing_newer_than_what_it_predicts(stars, held_out, forecast, number):
    data = replace(stars, held_out=held_out)
    hidden, wanted = hide(data, forecast, number, np.random.default_rng(number))
    assert wanted.any() and hidden[wanted].all() and hidden.mean() < 0.5
    if forecast:
        by = data.pairs["user"] if held_out == "newest" else np.zeros(len(data))
        time = data.pairs["time"]
        first_hidden = time.where(hidden, np.inf).groupby(by).min()
        assert (time.where(~hidden).groupby(by).max() <= first_hidden).all()


def test_weighted_rivals_give_unbiased_sums():
    rng = np.random.default_rng(0)
    odds, values = rng.lognormal(size=50), rng.random(50)
    draws = [sample_rivals(odds, 10, rng) for _ in range(4000)]
    sums = [values[places] @ weights for places, weights in draws]
    assert np.mean(sums) == pytest.approx(values.sum(), rel=0.02)


def test_the_network_recovers_the_odds_that_chose_the_targets():
    rng, examples = np.random.default_rng(0), []
    weights = np.r_[1, np.zeros(TARGETS - 1), np.ones(RIVALS)].astype(np.float32)

    def log_odds(x):
        return x[0] + abs(x[1] - 50) / 10  # not linear, and far from unit scale

    for _ in range(1000):
        x = rng.normal([0, 50], [1, 10], (RIVALS + 1, 2)).astype(np.float32)
        x = np.roll(x, -np.argmax(log_odds(x.T) + rng.gumbel(size=len(x))), axis=0)
        examples.append(Example(np.vstack([x[[0] * (TARGETS - 1)], x]), weights))
    network = Network.fit(examples, RepoRankerSettings(hidden=16))
    assert np.std(network(x.T) - log_odds(x.T)) < 0.2


def test_a_score_does_not_depend_on_the_other_candidates(stars):
    signals = Signals.fit(stars, set(SIGNALS) - {"pncf"}, True, 0)
    poll, rows = signals.poll(signals.lists.member(3)), np.arange(50, dtype=np.int32)
    assert poll.inputs(rows[[9, 2]])[0] == pytest.approx(poll.inputs(rows)[0][:, [9, 2]], abs=1e-4)


def test_the_signs_of_fashion_match_their_definitions(stars):
    signal = FashionSignal.fit(stars, StarLists.of(stars, False), seed=0)
    table = stars.matrix.toarray().astype(float)
    popularity, others = table.sum(axis=0), table.sum(axis=1) - 1
    breadths = np.nan_to_num(entropy(table @ stars.repo_languages.toarray(), axis=1))
    imagined = 100 * table.sum(axis=1).mean() ** 2
    chance = (popularity @ (popularity - 1) + 1) / table.sum() ** 2
    for repo in np.argsort(popularity)[[0, 60, -1]]:
        fans = np.flatnonzero(table[:, repo])
        pairs = list(permutations(fans, 2))
        matches = sum(table[u] @ table[v] - 1 for u, v in pairs) + imagined * chance
        tries = sum(others[u] * others[v] for u, v in pairs) + imagined
        assert signal.cohesion[repo] == pytest.approx(np.log(matches / tries), rel=1e-5)
        mean = np.mean([*breadths[fans], *[breadths.mean()] * 5])
        assert signal.breadth[repo] == pytest.approx(mean, rel=1e-5)
