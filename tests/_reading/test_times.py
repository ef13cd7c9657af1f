from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reprec._reading import times
from reprec._reading.tables import Table
from reprec.errors import DataError

DAY = 1706659200  # 2024-01-31


def seconds(values):
    return times.seconds(Table("t.csv", frame=pd.DataFrame({"time": values})), "time").tolist()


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
        "31st Jan. 2024",
        "31-Jan-24",
        "2024年1月31日",
        "2024-01-31 02:00:00 GMT+0200",
        "2024-01-31 09:00 UTC+09:00",
        "2024-01-31 09:00 UTC+9",
        "30 Jan 2024 19:00:00 GMT-05:00",
        "Wed Jan 31 2024 01:00:00 GMT+0100 (Central European Standard Time)",
        "Wed, 31 Jan 2024 00:00:00 GMT",
        "Wed Jan 31 00:00:00 +0000 2024",
        "2024-01-31 00:00:00 +0000 UTC",
        "2024/01/30 16:00:00 -0800",
        "January 31, 2024 at 12:00 AM",
        "20240131",
        "20240131.0",
        "2024013100",
        "202401310000",
        "20240131000000",
        "20240131T000000Z",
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
        (["31 Jan 2024 10:00 CST"], "not a date"),
        (["2024-01-31 10:00 EST"], "not a date"),
        (["10:00 2024"], "not a date"),
        (["31 Jan"], "not a date"),
        (["24-01-31"], "not a date"),
        (["31 Jan 2024 13:00 PM"], "not a date"),
        (["20240231"], "not a date"),
        (["45322", "45323", "0"], "line 3: the time '0' is not a spreadsheet's day number"),
        (["20240131", "20240201", "0"], "line 3: the time '0' is a number among dates"),
    ],
)
def test_a_time_is_never_guessed(values, message):
    with pytest.raises(DataError, match=message):
        seconds(values)


def test_missing_times():
    assert np.isnan(seconds(["", "N/A", None, "#N/A", "3"])).tolist() == [True] * 4 + [False]


def test_kinds_of_number_in_one_column():
    assert seconds([DAY, DAY * 1000, "202401310000", "2024-01-31"]) == [DAY] * 4
    assert seconds(["45322.5", "2024-01-31"]) == [DAY + 43_200, DAY]
    assert seconds(range(3000)) == list(range(3000))  # a count, of which some look like years
    assert seconds(["202401", "2024"]) == [DAY - 30 * 86_400] * 2


MOMENTS = st.datetimes(datetime(1980, 1, 1), datetime(2060, 1, 1)).map(
    lambda moment: moment.replace(microsecond=0, tzinfo=UTC)
)
ZONES = st.integers(-48, 56).map(lambda quarters: timezone(timedelta(minutes=15 * quarters)))
FORMS = [
    "%Y-%m-%dT%H:%M:%S%z",
    "%Y-%m-%d %H:%M:%S UTC%z",
    "%Y/%m/%d %H:%M:%S %z",
    "%d.%m.%Y %H:%M:%S %z",
    "%a %b %d %Y %H:%M:%S GMT%z",
    "%a, %d %b %Y %H:%M:%S %z",
    "%A, %B %d, %Y %I:%M:%S %p %z",
]


@given(st.lists(st.tuples(MOMENTS, ZONES, st.sampled_from(FORMS)), min_size=1))
def test_a_moment_is_read_back_in_any_zone_and_form(written):
    cells = [moment.astimezone(zone).strftime(form) for moment, zone, form in written]
    assert seconds(cells) == [moment.timestamp() for moment, _, _ in written]


@given(st.lists(MOMENTS, min_size=1), st.sampled_from(["%d/%m/%Y %H:%M:%S", "%m/%d/%Y %H:%M:%S"]))
def test_day_and_month_are_read_rightly_or_refused(moments, form):
    cells = [moment.strftime(form) for moment in moments]
    if all(x.day <= 12 for x in moments) and any(x.day != x.month for x in moments):
        with pytest.raises(DataError, match="day or the month first"):
            seconds(cells)
    else:
        assert seconds(cells) == [moment.timestamp() for moment in moments]


@given(st.lists(st.sampled_from([*"0123456789-/.:+ TZe", "Jan", "2024", "GMT", "pm"])).map("".join))
def test_any_text_is_a_finite_time_or_missing_or_refused(text):
    try:
        (time,) = seconds([text])
    except DataError as refusal:
        assert "t.csv, line 1" in str(refusal)
    else:
        assert np.isfinite(time) or text.strip() in ("", "-")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["2.02401E+11"], "rounded or mistyped"),  # what a spreadsheet makes of 202401311000
        (["20241331100000"], "rounded or mistyped"),
        ([str(DAY), "20240131", str(DAY)], "a date among Unix times"),
        (["24/01/15", "24/02/20 10:00"], "the day or the year first"),
    ],
)
def test_what_would_be_read_as_another_year_is_refused(cells, message):
    with pytest.raises(DataError, match=message):
        seconds(cells)


def test_one_date_can_show_that_the_year_comes_last():
    assert seconds(["15/01/24", "31/01/24", "15/01/2024"])[1] == DAY
