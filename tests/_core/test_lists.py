import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from reprec._core import ranking
from reprec._core.lists import top_lists


@given(st.integers(0, 1000), st.integers(0, 7), st.integers(1, 12), st.booleans())
def test_dense_and_sparse_scores_give_what_sorting_gives(seed, queries, n, as_sparse):
    rng, shape = np.random.default_rng(seed), (queries, 9)
    scores = rng.integers(-2, 3, shape).astype(np.float32)  # ties, and zeros that are candidates
    candidate, known = rng.random(shape) < rng.random(), rng.random(shape) < 0.3
    allowed = rng.random(9) < 0.8

    def score(batch):
        if as_sparse:
            stored = scores[batch][candidate[batch]], candidate[batch].nonzero()
            return sparse.csr_array(stored, shape=scores[batch].shape)
        return np.where(candidate, scores, -np.inf)[batch]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranking, "_BLOCK_CELLS", 20)
        lists = top_lists(score, sparse.csr_array(known), allowed, n)

    expected = []
    for query in range(queries):
        eligible = np.flatnonzero(candidate[query] & ~known[query] & allowed)
        best = sorted(eligible, key=lambda item: -scores[query, item])[:n]
        expected += [(query, rank, x, scores[query, x]) for rank, x in enumerate(best, 1)]
    assert list(zip(lists.query, lists.rank, lists.item, lists.score, strict=True)) == expected
