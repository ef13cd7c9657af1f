import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reprec._core.ids import Vocabulary
from reprec._core.ranking import cutoffs, top_n
from reprec.errors import ConfigError, ReprecError, UnknownIdError


@given(
    seed=st.integers(0, 10**6),
    width=st.integers(1, 600),
    n=st.integers(1, 12),
    levels=st.sampled_from([1, 2, 3, 1000]),
)
def test_top_n_is_a_full_sort(seed, width, n, levels):
    rng = np.random.default_rng(seed)
    scores, tie_rank = (
        rng.integers(levels, size=(4, width)).astype(np.float32),
        rng.permutation(width),
    )
    scores[rng.random(scores.shape) < rng.random((4, 1))] = -np.inf
    for row, best in zip(scores, top_n(scores, n, tie_rank), strict=True):
        order = [column for column in np.lexsort((tie_rank, -row)) if row[column] > -np.inf]
        assert best.tolist() == (order + [-1] * n)[:n]


def test_nan_is_refused():
    with pytest.raises(ReprecError, match="NaN"):
        top_n(np.array([[1.0, np.nan, 2.0]]), 1)


def test_a_wrong_cutoff_is_called_k():
    with pytest.raises(ConfigError, match=r"^k must be a whole number"):
        cutoffs([5, 0])


def test_ids_are_exact_apart_from_how_accents_are_composed():
    ids = Vocabulary(["007", "7", "J\u00fcrgen"], "user")
    assert ids.rows(["7", 7, "Ju\u0308rgen"]).tolist() == [1, 1, 2]
    with pytest.raises(UnknownIdError, match="Did you mean 'Jürgen'"):
        ids.rows("jürgen")
