import numpy as np
import pandas as pd
import pytest

from reprec import DataError
from reprec._core import storage
from reprec.lrpncf import Interactions, simulate


def test_a_star_and_a_fork_are_one_pair_with_both_actions():
    rows = [("u", "a", "star", 5.0), ("u", "a", "fork", 9.0), ("u", "b", "star", 7.0)]
    data = Interactions.build(pd.DataFrame(rows, columns=["user", "repo", "action", "time"]))
    columns = ["repo", "star", "fork", "time", "position"]
    assert data.to_frame()[columns].values.tolist() == [
        ["a", True, True, 5, 1],
        ["b", True, False, 7, 0],
    ]
    assert data.intake.merged.total() == 1


def test_the_order_of_rows_changes_nothing(stars):
    frame = stars.to_frame()
    shuffled = frame.sample(frac=1, random_state=0)
    assert storage.digest(Interactions.build(frame)) == storage.digest(Interactions.build(shuffled))


def test_positions_come_from_times_or_are_closed_up():
    nan = np.nan
    rows = [
        *[("a", "x", 1, 0), ("a", "y", 3, 9), ("a", "z", 3, 4)],  # positions settle equal times
        *[("b", "x", nan, 40), ("b", "y", nan, 7), ("b", "z", nan, nan)],
        *[("c", "x", 2, nan), ("c", "y", 2, nan), ("c", "z", 1, nan)],
    ]
    data = Interactions.build(pd.DataFrame(rows, columns=["user", "repo", "time", "position"]))
    np.testing.assert_array_equal(data.pairs["position"], [2, 1, 0, 1, 0, nan, 0, 0, 1])
    assert not data.without_order().ordered


def test_a_users_languages_are_the_union_of_their_repositories():
    stars = pd.DataFrame({"user": list("uuuv"), "repo": list("abcc")})
    languages = pd.DataFrame({"repo": list("aabz"), "language": ["C", "Go", "Go", "R"]})
    data = Interactions.build(stars, languages)
    assert list(data.languages) == ["C", "Go"]
    assert data.user_languages.toarray().tolist() == [[1, 1], [0, 0]]
    assert data.intake.dropped.total() == 1


def test_no_rows_is_an_error():
    with pytest.raises(DataError, match="no row"):
        Interactions.build(pd.DataFrame({"user": [], "repo": []}))


def test_the_stand_in_is_seeded_and_skewed():
    one, again, other = (simulate(100, 200, seed=seed) for seed in (0, 0, 1))
    assert storage.digest(one) == storage.digest(again) != storage.digest(other)
    counts = np.sort(one.matrix.sum(axis=0))
    assert counts[-len(counts) // 5 :].sum() > 0.4 * counts.sum()
