import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

from reprec.lrpncf.data.sampling import Examples, distinct_unseen


def matrix(rows, width):
    return sparse.csr_array(np.array([np.isin(range(width), list(row)) for row in rows], "f4"))


@given(st.lists(st.sets(st.integers(0, 11)), min_size=1, max_size=4), st.integers(1, 14))
def test_candidates_are_distinct_unseen_and_as_many_as_there_are(rows, count):
    drawn = distinct_unseen(matrix(rows, 12), np.arange(len(rows)), count, seed=0)
    for seen, row in zip(rows, drawn, strict=True):
        real = row[row >= 0].tolist()
        assert len(set(real)) == len(real) == min(count, 12 - len(seen))
        assert set(real) <= set(range(12)) - seen


def test_draws_are_uniform_over_the_unseen():
    seen, unseen = matrix([{0, 3, 4, 9}] * 3000, 10), [1, 2, 5, 6, 7, 8]
    training = Examples(seen, 2, seed=0).draw(1)[:, 2:]
    for drawn in distinct_unseen(seen, np.arange(3000), 2, seed=0), training:
        counts = np.bincount(drawn.ravel(), minlength=10)
        assert counts[unseen].sum() == drawn.size
        assert stats.chisquare(counts[unseen]).pvalue > 0.001


def test_an_epoch_has_each_pair_once_in_a_new_order(stars):
    first, second = (Examples(stars.matrix, 1, seed=0).draw(epoch) for epoch in (1, 2))
    assert sorted(first[:, :2].tolist()) == stars.pairs[["user", "repo"]].values.tolist()
    assert (first[:, 0] != second[:, 0]).mean() > 0.9


def test_a_user_who_has_everything_gives_no_example():
    assert Examples(matrix([{0, 1}, {0}], 2), 1, seed=0).draw(1).tolist() == [[1, 0, 1]]
