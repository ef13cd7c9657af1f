import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import optimize, sparse, special

from reprec.seren2vec.ranker import weights
from reprec.seren2vec.ranker.pairs import compact, largest, products
from reprec.seren2vec.ranker.profiles import Profiles
from reprec.seren2vec.ranker.signals import MEASURES, shortlist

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


def test_measures_of_a_worked_case(as_corpus):
    corpus = as_corpus(["a|b|c", "a|b", "c|d", "b|d"], [2010, 2012, 2012, 2012])
    profiles = Profiles.of(corpus, max_authors=100, half_life=2)
    ties = np.array([[0, 1.25, 0.25, 0], [1.25, 0, 0.25, 1], [0.25, 0.25, 0, 1], [0, 1, 1, 0]])
    steps = ties / ties.sum(axis=1, keepdims=True)
    found = shortlist(profiles, profiles.members(np.array([0])), 5)
    assert found.pairs.indices.tolist() == [1, 2, 3]
    assert found["papers"].tolist() == [2, 1, 0]
    assert found["shared"].tolist() == [1, 1, 2]
    walk = np.linalg.matrix_power(steps, 4) + np.linalg.matrix_power(steps, 5)
    np.testing.assert_allclose(found["walk"], walk[0, 1:], rtol=1e-5)
    np.testing.assert_allclose(found["step"], steps[0, 1:], rtol=1e-5)
    np.testing.assert_allclose(found["freshness"], [2.5 / 3, 1.5 / 2, 1], rtol=1e-5)


def test_newton_finds_the_optimum_that_scipy_does():
    rng, width = np.random.default_rng(0), len(MEASURES)
    features = rng.normal(size=(50, 8, width)).astype(np.float32)
    known, outcome = rng.random((50, 8)) < 0.3, rng.integers(1, 4, (50, 8)) * (features[..., 0] > 0)
    outcome[:, 0] += 1
    prior = np.array([measure.prior for measure in MEASURES.values()])

    def loss(change):
        scores = features @ (prior + change[:width]) + known * (features @ change[width:])
        fit = -(outcome * special.log_softmax(scores, axis=1)).sum()
        return fit + weights._PENALTY * change @ change / 2

    best = optimize.minimize(loss, np.zeros(2 * width)).x
    flat = features.reshape(-1, width), known.ravel(), outcome.ravel(), np.full(50, 8)
    found = weights.fit_weights([weights.Examples(*flat)])
    assert found.new == pytest.approx(prior + best[:width], abs=0.01)
    assert found.known - found.new == pytest.approx(best[width:], abs=0.01)
    assert weights.fit_weights([]).new == pytest.approx(prior)
