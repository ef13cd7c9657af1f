import numpy as np
import pandas as pd
import pytest

from reprec._core.ids import Vocabulary
from reprec._core.lookup import Lookup
from reprec.errors import ConfigError, UnknownIdError

PAPERS = {"Jürgen Łoś": 1, "Ada Lo": 2, "ADA LO": 3, "Wei Chan": 1, "Wei Chen": 50, "李明": 1}


@pytest.fixture
def people():
    counts, spellings = np.array(list(PAPERS.values())), {"W. Chen": "Wei Chen"}
    return Lookup(Vocabulary(PAPERS, "author"), "author", counts, spellings, "Try --like.")


def test_an_exact_id_wins_and_other_spellings_are_found(people):
    typed = ["Ada Lo", "ADA LO", "jurgen los", "W. Chen", "w. chen ", "李明"]
    assert people.rows(typed).tolist() == [1, 2, 0, 4, 4, 5]


def test_an_ambiguous_name_is_an_error_that_lists_its_meanings(people):
    with pytest.raises(UnknownIdError, match=r"ambiguous\. Write one of 'ADA LO', 'Ada Lo'"):
        people.rows("ada lo")


@pytest.mark.parametrize("typed", ["Wei Chun", "Wei"])
def test_near_matches_prefer_the_well_known(people, typed):
    with pytest.raises(UnknownIdError, match=r"mean 'Wei Chen' or 'Wei Chan'\? Try --like"):
        people.rows(typed)


def test_unknown_likes_are_named_and_left_out_unless_nothing_remains(people):
    with pytest.warns(UserWarning, match="Left out 2 of 4 as unknown: 'X', 'Y'"):
        liked = people.liked(["Wei Chen", "X", "wei chen", "Y"], needed=True)
    assert liked.tolist() == [4]
    with pytest.raises(UnknownIdError, match="Unknown author 'X'"):
        people.liked(["X"], needed=True)


def test_exclusions_may_be_an_earlier_result(people):
    earlier = pd.DataFrame({"rank": [1, 2, 3], "author": ["ada lo", "李明", "Nobody"]})
    assert np.flatnonzero(~people.allowed(earlier)).tolist() == [1, 2, 5]
    with pytest.raises(ConfigError, match="no 'author' column"):
        people.allowed(earlier[["rank"]])


def test_an_unknown_label_is_told_the_known_ones():
    with pytest.raises(UnknownIdError, match="Known: C, Go"):
        Vocabulary(["C", "Go"], "language").labels("Fortran")
