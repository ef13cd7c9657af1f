import numpy as np
import pandas as pd
import pytest

from reprec._reading import cells
from reprec._reading.intake import Intake
from reprec._reading.tables import Table
from reprec.errors import DataError

DAY = 1706659200  # 2024-01-31


def seconds(values):
    return cells.seconds(Table("t.csv", frame=pd.DataFrame({"time": values})), "time").tolist()


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31",
        "2024-01-31T00:00:00Z",
        "2024-01-31 05:30:00+05:30",
        "2024-01-31 00:00:00 UTC",
        "2024/01/31",
        "31/01/2024",
        "1/31/24",
        "31.01.2024 00:00",
        "31 Jan 2024",
        "January 31, 2024",
        "20240131",
        "45322",
        str(DAY),
        DAY * 1000,
        DAY * 10**9,
        pd.Timestamp("2024-01-31 01:00", tz="Europe/Paris"),
    ],
)
def test_spellings_of_a_time(cell):
    assert seconds([cell]) == [DAY]


def test_other_dates_settle_which_comes_first():
    assert seconds(["01/02/2024", "31/01/2024"]) == [DAY + 86_400, DAY]
    assert seconds(["02/01/2024", "01/31/2024"]) == [DAY + 86_400, DAY]
    assert seconds(["01.02.2024"]) == [DAY + 86_400]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["01/01/2024", "01/02/2024"], "line 2: the time '01/02/2024' could have the day"),
        (["31/01/2024", "01/31/2024"], "line 2: .* has the month first"),
        (["2024-01-31", "soon"], "line 2: the time 'soon' is not a date"),
        (["now"], "not a date"),
        (["March"], "not a date"),
        (["2024-13-45"], "not a date"),
    ],
)
def test_a_time_is_never_guessed(values, message):
    with pytest.raises(DataError, match=message):
        seconds(values)


def test_missing_times():
    assert np.isnan(seconds(["", "N/A", None, "#N/A", "3"])).tolist() == [True] * 4 + [False]


def test_text_is_exact_but_for_space_and_composition():
    column = pd.Series([" 007\xa0", 7, 7.5, "NA", "Ju\u0308rgen", None, "\ud83d"], dtype=object)
    assert cells.text(column).tolist() == ["007", "7", "7.5", "NA", "Jürgen", "", "?"]


def test_integers_that_a_missing_value_turned_into_floats():
    assert cells.text(pd.Series([7, None])).tolist() == ["7", ""]


def test_labels_take_their_commonest_spelling():
    intake, labels = Intake(), pd.Series(["python", "Python", "Python", "Python.", "C", "C#"])
    assert cells.one_spelling(labels, intake, "language").tolist() == ["Python"] * 4 + ["C", "C#"]
    assert intake.merged.total() == 2
