"""RepoRanker's first stage and signals, each against a slow and plain oracle."""

from dataclasses import replace
from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import entropy

from reprec.lrpncf import EASE, IALS
from reprec.lrpncf.ranker.query import People, Query
from reprec.lrpncf.ranker.scoring import Aim, Scorer
from reprec.lrpncf.ranker.selection import largest
from reprec.lrpncf.ranker.signals import SIGNALS, fit_signals, latent, peers_in_time
from reprec.lrpncf.ranker.signals.trend import FashionSignal
from reprec.lrpncf.ranker.star_lists import StarLists


def ask(data, name, user, forecast=True):
    """The signal, the query, and inputs × repositories for one member."""
    lists = StarLists.of(data)
    signal = SIGNALS[name].fit(data, lists, 0)
    query = Query(lists, People.members(lists, [user]), forecast, peer_count=30)
    return signal, query, columns_of(signal, query)


def columns_of(signal, query):
    everything = np.arange(query.lists.catalogue, dtype=np.int32)[None]
    return np.array(np.broadcast_arrays(*signal.columns(query, everything)))[:, 0]


@given(
    arrays(np.float32, (3, 40), elements=st.sampled_from([0, 0, 0.5, 1, 2, 7])), st.integers(1, 45)
)
def test_the_largest_are_those_of_a_stable_sort(values, count):
    columns, chosen = largest(values, count)
    for row, line in enumerate(values):
        best = np.argsort(-line, kind="stable")[:count]
        expected = np.sort(best[line[best] > 0])
        assert columns[row][chosen[row] > 0].tolist() == expected.tolist()
        assert chosen[row].sum() == line[expected].sum()


def test_the_nearest_peers_vote_by_their_squared_similarity(stars):
    lists, seen = StarLists.of(stars), stars.matrix.toarray()
    shared = seen @ (seen[3] / np.sqrt(seen.sum(axis=0) + 5)) / np.sqrt(seen.sum(axis=1))
    shared[3] = 0
    shared[np.argsort(-shared)[20:]] = 0
    expected = shared**2 / (shared**2).sum() @ seen + lists.prior(forecast=False)
    scorer = Scorer(lists, {}, Aim(False, [], [], peers=20, depth=1), size=10)
    found = scorer.shortlists(People.members(lists, [3]))
    assert found.votes[0] == pytest.approx(expected, rel=1e-4)
    assert set(found.repos[0]) == set(np.argsort(-expected * (1 - seen[3]))[:10])


def test_ease_is_the_librarys_own(stars):
    expected = EASE(l2=250).fit(stars)._score_rows(np.array([3]))[0]
    assert np.sinh(ask(stars, "ease", 3)[2][0]) / 100 == pytest.approx(expected, abs=1e-5)


def test_ials_is_the_librarys_own_and_its_cosines_are_plain_ones(stars):
    model, columns = IALS(**latent._FACTORS[1]).fit(stars), ask(stars, "ials", 3, False)[2][5:]
    assert columns[0] == pytest.approx(model._score_histories(stars.matrix[[3]])[0], abs=2e-3)
    unit = model.repo_vectors_ / np.linalg.norm(model.repo_vectors_, axis=1, keepdims=True)
    cosines = unit[stars.matrix[[3]].indices] @ unit.T
    assert columns[1] == pytest.approx(cosines.sum(axis=0) / (len(cosines) + 0.5), abs=2e-3)
    assert columns[3] == pytest.approx(cosines.max(axis=0).clip(1e-3), abs=2e-3)


def test_owners_are_counted_and_ids_without_one_share_none(lists):
    data = lists(u=["x/a", "X/b", "c"], v=["x/d", "y/e", "f", "c"])
    counts = (np.exp(ask(data, "owner", 0, forecast=False)[2][1]) - 0.01) * 4
    found = dict(zip(data.repos, counts.round(4), strict=True))
    assert (found["x/d"], found["y/e"], found["f"]) == (2, 0, 0)


def test_agreement_counts_the_words_that_pairs_of_stars_share(stars):
    signal, query, columns = ask(stars, "name", 3, forecast=False)
    tags, own = signal.tags.toarray(), query.people.repos
    agreed = np.sqrt(2 * sum(tags[a] * tags[b] for a, b in combinations(own, 2)))
    assert np.exp(columns[2]) - 0.01 == pytest.approx(tags @ agreed / (len(own) + 1), abs=1e-5)


def test_a_topic_comes_from_the_names_starred_nearby(lists):
    maps = {f"m{n}": [f"a/map-{n}", "qgis/QGIS", f"b/map-{n}", "l/Leaflet"] for n in range(5)}
    games = {f"g{n}": [f"a/game-{n}", "g/godot", f"b/game-{n}"] for n in range(5)}
    data = lists(**maps, **games, me=["qgis/QGIS"])
    match = ask(data, "topic", data.users.rows("me")[0], forecast=False)[2][1]
    leaflet, godot = np.exp(match[data.repos.rows(["l/Leaflet", "g/godot"])]) - 0.01
    assert (leaflet, godot) == pytest.approx((0.5, 0), abs=1e-5)


def test_sequence_sums_match_plain_loops(stars):
    signal, query, columns = ask(stars, "sequence", 3)
    lists, own, channels = query.lists, query.people.repos.tolist(), signal.for_next
    expected = np.zeros(columns.shape).T
    for other, (age, star) in product(set(range(len(stars.users))) - {3}, enumerate(own)):
        theirs = lists.of_user(other).tolist()
        if star not in theirs:
            continue
        near = {repo: at - theirs.index(star) for at, repo in enumerate(theirs)}
        near = {repo: offset for repo, offset in near.items() if abs(offset) <= 12}
        also = near.keys() & set(own) - {star}
        match = sum(0.5 ** ((own.index(repo) + abs(near[repo])) / 5) for repo in also)
        trust = np.array([1, 20 * query.similarity[0, other], match, match**2])
        weight = lists.idf[star] * 0.5 ** (age / channels.half_lives)
        for repo, offset in near.items():
            by_offset = channels.by_offset[offset + 12]
            expected[repo] += weight * trust[channels.trusts.astype(int)] * by_offset
    assert pytest.approx(expected, rel=1e-4, abs=1e-4) == np.exp(columns).T - 0.03


def test_reading_fewer_lists_keeps_the_size_of_the_sums(stars):
    signal, query, exact = ask(stars, "sequence", 3, forecast=False)
    cheap = replace(signal, for_missing=replace(signal.for_missing, visits=150))
    sampled = columns_of(cheap, query)
    assert not np.allclose(sampled, exact)
    assert np.exp(sampled[2]).sum() == pytest.approx(np.exp(exact[2]).sum(), rel=0.2)


def test_peers_stars_count_by_their_distance_in_time(stars):
    signal, query, columns = ask(stars, "timeline", 3)
    lists, (users, shares) = query.lists, query.peers
    width, shift, at_person, closest = peers_in_time._WINDOWS
    middle, expected = (
        at_person * signal.clock[lists.starts[3]] + shift,
        np.zeros((lists.catalogue, 16)),
    )
    for user, share in zip(users[0], shares[0], strict=True):
        weight = np.where(closest, share**2 / (shares**2).sum(), share)
        for star in range(lists.starts[user], lists.starts[user + 1]):
            expected[lists.repos[star]] += weight / (
                1 + ((signal.clock[star] - middle) / width) ** 2
            )
    assert pytest.approx(expected, abs=1e-5) == np.exp(columns[11:27]).T - 1e-3


@pytest.mark.parametrize("forecast", [False, True])
def test_inputs_depend_neither_on_the_other_candidates_nor_on_the_other_people(stars, forecast):
    lists = StarLists.of(stars)
    signals = fit_signals(stars, lists, set(SIGNALS) - {"pncf"}, 0)
    scorer = Scorer(lists, signals, Aim(forecast, list(signals), list(signals), 50, 1), 50)

    def inputs(users, candidates):
        shortlists = scorer.shortlists(People.members(lists, users))
        return scorer.inputs(shortlists, np.tile(np.int32(candidates), (len(users), 1)))

    expected = inputs([7, 3], range(50))[:, 1, [9, 2, 9]]
    assert inputs([3], [9, 2, 9])[:, 0] == pytest.approx(expected, abs=1e-4)


def test_the_signs_of_a_trend_match_their_definitions(stars):
    signal = FashionSignal.fit(stars, StarLists.of(stars), seed=0)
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
