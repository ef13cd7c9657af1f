import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reprec import ConfigError, DataError
from reprec.lrpncf import Interactions
from reprec.lrpncf.data.slices import take_slice


def pairs(data):
    return list(data.to_frame()[["user", "repo"]].itertuples(index=False, name=None))


@given(st.lists(st.text("abcdefgh", max_size=12), max_size=5), st.integers(0, 9), st.booleans())
def test_parts_are_disjoint_add_up_and_leave_no_gap(lists, histories, seed, newest):
    data = lists(long="abcd", **{f"u{n}": history for n, history in enumerate(histories)})
    split = data.leave_one_out(seed, newest)
    assert sorted(pairs(split.train) + pairs(split.validation) + pairs(split.test)) == pairs(data)
    for _, positions in split.train.pairs.groupby("user")["position"]:
        assert sorted(positions) == list(range(len(positions)))


def test_short_histories_train_and_are_counted(lists):
    split = lists(one="a", two="ab", three="abc", five="abcde").leave_one_out(newest=True)
    assert pairs(split.test) == [("five", "a"), ("three", "a")]
    assert pairs(split.validation) == [("five", "b"), ("three", "b")]
    assert split.train.matrix.sum(axis=1).tolist() == [3, 1, 1, 2]
    assert split.untested == 2


def test_the_seed_chooses_the_split(stars):
    one, again, other = (pairs(stars.leave_one_out(seed).test) for seed in (0, 0, 1))
    assert one == again != other


def test_a_time_cut_keeps_the_future_out_of_training(stars):
    split, cut = stars.cut_at("2017-09-01"), pd.Timestamp("2017-09-01", tz="UTC").timestamp()
    assert split.train.pairs["time"].max() < cut <= split.test.pairs["time"].min()
    assert split.validation.pairs["time"].max() < cut
    assert len(split.train) + len(split.validation) + len(split.test) == len(stars)


def test_impossible_splits_say_why(stars, lists):
    with pytest.raises(DataError, match="3 repositories"):
        lists(u="ab").leave_one_out()
    with pytest.raises(DataError, match="`time` or `position`"):
        stars.without_order().leave_one_out(newest=True)
    with pytest.raises(DataError, match="needs a time"):
        lists(u="abc").cut_at("2017-01-01")
    with pytest.raises(DataError, match="Move the cut"):
        stars.cut_at("2030-01-01")
    with pytest.raises(ConfigError, match="not a date"):
        stars.cut_at("soon")


@pytest.mark.filterwarnings("error")
def test_a_cut_is_read_as_a_files_dates_are(stars):
    moment = pd.Timestamp("2017-09-01", tz="UTC")
    seconds, tested = moment.timestamp(), len(stars.cut_at("2017-09-01").test)
    for cut in moment, moment.date(), 20170901, "1 Sep 2017", seconds, int(1000 * seconds):
        assert len(stars.cut_at(cut).test) == tested
    with pytest.raises(ConfigError, match="could be two"):
        stars.cut_at("01/09/2017")


def test_a_slice_takes_repositories_then_users_with_ties_by_name(lists):
    data = take_slice(lists(u="abz", v="ac", w="bxy", x="abc"), repos=2, users=3)
    assert pairs(data) == [("u", "a"), ("u", "b"), ("v", "a"), ("x", "a"), ("x", "b")]
    assert data.intake.dropped.total() == 6


def test_the_paper_sized_slice(real_data):
    folder = real_data / "github"
    data = Interactions.read(folder / "stars.csv.gz", languages=folder / "languages.csv")
    data = take_slice(data, with_language=True, repos=4987, users=3982)
    assert (len(data), len(data.languages)) == (168_688, 24)


def test_a_time_cut_can_end_and_ask_for_a_history():
    years = {"ada": [2015, 2016, 2017, 2020, 2022], "bo": [2016, 2017, 2020], "cy": [2020]}
    rows = [(user, year, f"{year}-06-01") for user in years for year in years[user]]
    data = Interactions.from_frame(pd.DataFrame(rows, columns=["user", "repo", "time"]))
    assert len(data.cut_at("2019").test) == 4
    split = data.cut_at("2019", until="2021", min_history=3)
    assert split.test.to_frame()[["user", "repo"]].to_numpy().tolist() == [["ada", "2020"]]
    assert (len(split.train), len(split.validation)) == (3, 2)
