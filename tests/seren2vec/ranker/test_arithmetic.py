import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import optimize, sparse, special

from reprec.seren2vec import CollaboratorRanker
from reprec.seren2vec.ranker import weights
from reprec.seren2vec.ranker.fallback import gain_over_walk, walk_weights
from reprec.seren2vec.ranker.pairs import compact, largest, products, times
from reprec.seren2vec.ranker.queries import Queries
from reprec.seren2vec.ranker.signals import MEASURES, Pairs

quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)
matrices = arrays(np.float32, (6, 6), elements=st.integers(0, 3))


@quick
@given(matrices, matrices, st.integers(1, 7))
def test_largest_matches_a_stable_sort(left, right, count):
    dense = left @ right
    place = np.argsort(np.argsort(-dense, axis=1, kind="stable"), axis=1)
    unsorted = sparse.csr_array(left) @ sparse.csr_array(right)
    np.testing.assert_array_equal(largest(unsorted, count).toarray(), dense * (place < count))


@quick
@given(matrices, matrices, matrices)
def test_products_match_a_dense_product(left, right, wanted):
    found = products(*(compact(sparse.csr_array(m)) for m in (left, right, wanted)))
    np.testing.assert_array_equal(found, (left @ right.T)[wanted > 0])


@quick
@given(matrices, matrices)
def test_a_product_with_few_columns_in_use_matches_a_dense_one(left, right):
    wide = np.zeros((6, 60_000), np.float32)
    wide[:, ::10_000] = right
    found = times(compact(sparse.csr_array(left)), compact(sparse.csr_array(wide)))
    np.testing.assert_array_equal(found.toarray(), left @ wide)


def test_measures_of_a_worked_case(as_corpus):
    bylines, years = ["a|b|c", "a|b", "c|d", "b|d"], [2010, 2012, 2012, 2012]
    profiles = CollaboratorRanker().fit(as_corpus(bylines, years, venue=list("XXYY"))).profiles_
    ties = np.array([[0, 1.25, 0.25, 0], [1.25, 0, 0.25, 1], [0.25, 0.25, 0, 1], [0, 1, 1, 0]])
    steps = ties / ties.sum(axis=1, keepdims=True)
    after = {k: np.linalg.matrix_power(steps, k)[0, 1:] for k in range(1, 6)}
    pairs = Pairs(Queries.members(profiles, np.array([0])), compact(np.array([[0, 1, 1, 1]])))
    assert pairs.papers.tolist() == [2, 1, 0]
    assert pairs.shared.tolist() == [1, 1, 2]
    assert pairs.allocated == pytest.approx([1 / 3, 1 / 3, 2 / 3])
    assert pairs.step == pytest.approx(after[1])
    assert pairs.two_steps == pytest.approx(after[2])
    assert pairs.walk == pytest.approx(after[4] + after[5])
    assert pairs.restart == pytest.approx(after[2] + 0.6 * after[3] + 0.36 * (after[4] + after[5]))
    assert profiles.traits["freshness"][1:] == pytest.approx([2.5 / 3, 1.5 / 2, 1])
    at_venues = np.array([[2, 0], [2, 1], [1, 1], [0, 2]])
    shares = at_venues / at_venues.sum(axis=1, keepdims=True)
    together = shares.T @ at_venues
    lift = together * together.sum() / np.outer(together.sum(axis=1), together.sum(axis=0))
    assert pairs.related_venues == pytest.approx((shares @ lift @ shares.T)[0, 1:])


def examples_ranked_by(truth, lists):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(lists, 20, len(MEASURES))).astype(np.float32)
    scores = features @ truth + rng.gumbel(size=(lists, 20)) / 4
    outcome = (scores == scores.max(axis=1, keepdims=True)).astype(np.float32).ravel()
    shortlist = np.repeat(np.arange(lists), 20)
    return weights.Examples(features.reshape(len(outcome), -1), shortlist < 0, outcome, shortlist)


def test_learned_weights_gain_only_where_the_walk_is_not_the_truth():
    by_words = np.array([name == "words" for name in MEASURES], np.float32)
    assert gain_over_walk(examples_ranked_by(by_words, 120)) > 2
    assert gain_over_walk(examples_ranked_by(walk_weights(), 120)) < 1
    assert gain_over_walk(examples_ranked_by(by_words, 50)) is None


def test_newton_finds_the_optimum_that_scipy_does():
    rng, width = np.random.default_rng(0), len(MEASURES)
    features = rng.normal(size=(50, 8, width)).astype(np.float32)
    outcome = rng.integers(1, 4, (50, 8)) * (features[..., 0] > 0)
    outcome[:, 0] += 1
    counted = outcome / np.sqrt(outcome.sum(axis=1, keepdims=True))

    def loss(change):
        chances = special.log_softmax(features @ (weights.priors() + change), axis=1)
        return weights.PENALTY * change @ change / 2 - (counted * chances).sum()

    best = weights.priors() + optimize.minimize(loss, np.zeros(width)).x
    flat = features.reshape(-1, width), np.zeros(400, bool), outcome.ravel().astype(np.float32)
    found = weights.fit_new(weights.Examples(*flat, np.repeat(np.arange(50), 8)))
    assert found == pytest.approx(best, abs=0.01)
    assert weights.fit_new(weights.Examples.join([])) == pytest.approx(weights.priors())
