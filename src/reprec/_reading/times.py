"""Columns of dates and times as seconds since 1970. What could mean two moments is refused."""

import re
from datetime import UTC, date, datetime
from functools import lru_cache

import numpy as np
import pandas as pd

from reprec._reading import cells
from reprec._reading.tables import Table

_SECONDS_A_DAY = 86_400
_ADVICE = "Write it as 2024-01-31T12:00:00Z"
_EPOCH = pd.Timestamp(0, tz="UTC").as_unit("us")

_NUMBER = r"[-+]?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?"
# A year, then as many as it has of month, day, hour, minute and second: 202401311200.
_COMPACT = (
    r"(19|20)\d\d((0[1-9]|1[0-2])((0[1-9]|[12]\d|3[01])(([01]\d|2[0-3])([0-5]\d){0,2})?)?)?(\.0+)?"
)
_START_OF_A_YEAR = "0101000000"
_DAY_OF_1970 = 25_569  # as spreadsheets count days
_SPREADSHEET_DAYS = (32_874, 73_051)  # 1990 to 2100
_SMALLEST_UNIX_TIME = 1e8
"""March 1973. A smaller number is a count, a day number or a date, and no clock's reading."""
_LARGEST_UNIX_SECONDS = 1e11
"""The year 5138. A larger number counts thousandths, millionths or billionths of a second."""

_CLOCK = re.compile(
    r"""(?:\bat\ |(?<=\d)T|(?<![\d:]))
    (?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?
    (?:\ ?(?P<half>[AP])\.?M\b\.?)?
    (?:\ ?(?:Z|UTC|GMT)(?![A-Z]))?
    (?:\ ?(?P<sign>[-+−])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?(?:\ \([^()]*\)|\ UTC)?)?
    (?![\d:])""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_DAY_AND_MONTH = r"(?<![\d/.:-])(\d\d?)([/.-]) ?(\d\d?)[/.-] ?\d\d"
_WEEKDAY = re.compile(r"\b(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b")
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)\b")
_WITH_MONTH_NAME = ("%d %b %Y", "%b %d %Y", "%Y %b %d", "%b %Y", "%d %b %y", "%b %d %y")
_CLEAR_FORMATS = ("%Y %m %d", *_WITH_MONTH_NAME, *(x.replace("b", "B") for x in _WITH_MONTH_NAME))
_LONGEST_DATE = 100


def seconds(table: Table, name: str) -> pd.Series:
    """A column of dates, or of Unix times, as seconds since 1970. UTC unless a cell says."""
    column = table.frame[name]
    if column.dtype.kind == "M":
        return _since_1970(pd.to_datetime(column, utc=True))
    found = cells.known(column)
    numeric = found.str.fullmatch(_NUMBER)
    times = _from_numbers(table, name, found[numeric]).reindex(found.index)

    dates = found[~numeric & found.str.match(r"[0-9]{4}")].str.removesuffix(" UTC")
    times = times.fillna(_parsed(dates, "ISO8601"))
    written = found[times.isna() & ~numeric & (found != "")]
    if len(written):
        day_first = _day_comes_first(table, name, written)
        moments = {text: written_time(text, day_first) for text in written.unique()}
        times = times.fillna(written.map(moments).astype(np.float64))
    table.refuse(times.isna() & (found != ""), name, f"is not a date that we can read. {_ADVICE}")
    return times


def written_time(text: str, day_first: bool) -> float:
    """A date with or without a time of day, as seconds since 1970; NaN if it is anything else.

    A zone must be UTC or an offset from it, since names such as CST have several meanings.

    >>> written_time("Thu Jan 01 1970 10:00:00 GMT+0200 (Eastern European Time)", True) / 3600
    8.0
    """
    if len(text) > _LONGEST_DATE:
        return np.nan
    text, since_midnight = " ".join(text.split()), 0.0
    if clock := _CLOCK.search(text):
        since_midnight = _time_of_day(clock)
        text = f"{text[: clock.start()]} {text[clock.end() :]}"
    day = _day(text.removesuffix(" UTC").strip().lower(), day_first)
    if day is None:
        return np.nan
    return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp() + since_midnight


def _time_of_day(clock: re.Match[str]) -> float:
    """Seconds after midnight in UTC, which an offset may take into the day before or after."""
    hour = int(clock["hour"])
    if clock["half"] and 1 <= hour <= 12:
        hour = hour % 12 + (12 if clock["half"].upper() == "P" else 0)
    elif clock["half"] or hour > 23:
        return np.nan
    offset = 3600 * int(clock["hours"] or 0) + 60 * int(clock["minutes"] or 0)
    local = (
        3600 * hour + 60 * int(clock["minute"]) + float((clock["second"] or "0").replace(",", "."))
    )
    return local - offset if clock["sign"] == "+" else local + offset


@lru_cache(2**14)
def _day(text: str, day_first: bool) -> date | None:
    text = _ORDINAL.sub("", _WEEKDAY.sub("", text)).strip(", ")
    formats = list(_CLEAR_FORMATS)
    if re.match(_DAY_AND_MONTH, text):
        formats = ["%d %m %Y" if day_first else "%m %d %Y"]
        if "-" not in text:  # 24-01-31 could start with its year
            formats.append("%d %m %y" if day_first else "%m %d %y")
    words = " ".join(re.sub("[-/.,年月日]", " ", text).split()).replace("sept ", "sep ")
    for form in formats:
        try:
            return datetime.strptime(words, form).date()
        except ValueError:
            continue
    return None


def _from_numbers(table: Table, name: str, found: pd.Series) -> pd.Series:
    """Unix times, or what most of the numbers are: dates such as 20240131, or day numbers."""
    values = cells.numbers(found)
    small = values < _SMALLEST_UNIX_TIME
    compact = found.str.fullmatch(_COMPACT)
    days = values.between(*_SPREADSHEET_DAYS)

    times = values
    for _ in ("milli", "micro", "nano"):
        times = times.mask(times.abs() > _LARGEST_UNIX_SECONDS, times / 1000)
    # As Unix times, 12 or 14 digits that spell a date would be from the 1970s or the 2600s.
    as_date = compact & (values > _LARGEST_UNIX_SECONDS)
    starts_with_a_year = values.between(1.9e11, 2.1e11) | values.between(1.9e13, 2.1e13)
    advice = f"looks like a date whose digits were rounded or mistyped. {_ADVICE}"
    table.refuse(starts_with_a_year & ~compact, name, advice)
    if compact.any() and 2 * compact.sum() >= len(found):
        table.refuse(small & ~compact, name, f"is a number among dates. {_ADVICE}")
        as_date = compact
    elif days.any() and 2 * days.sum() >= small.sum():
        advice = (
            "is not a spreadsheet's day number from 1990 to 2100, as others are. Mend or empty it"
        )
        table.refuse(small & ~days, name, advice)
        times = times.mask(days, ((values - _DAY_OF_1970) * _SECONDS_A_DAY).round(3))
        table.intake.noted["times read as a spreadsheet's day numbers"] += int(days.sum())
    else:
        if 2 * small.sum() < len(found):
            table.refuse(small & compact, name, f"is a date among Unix times. {_ADVICE}")
        table.intake.noted["small numbers, read as seconds from 1970"] += int(small.sum())
    if as_date.any():
        digits = found[as_date].str.replace(r"\.0+$", "", regex=True)
        padded = digits + digits.str.len().map(lambda length: _START_OF_A_YEAR[length - 4 :])
        times = times.mask(as_date, _parsed(padded, "%Y%m%d%H%M%S"))
    return times


def _parsed(found: pd.Series, form: str) -> pd.Series:
    return _since_1970(pd.to_datetime(found, utc=True, errors="coerce", format=form))


def _since_1970(moments: pd.Series) -> pd.Series:
    return (moments.dt.as_unit("us") - _EPOCH).dt.total_seconds()


def _may_all_start_with_the_year(written: pd.Series) -> bool:
    """Whether each date is like 24/01/15, which in East Asia is a day of 2024 that has been."""
    short = written.str.extract(r"^(\d\d/\d\d/\d\d)(?!\d)", expand=False)
    days = pd.to_datetime("20" + short, format="%Y/%m/%d", errors="coerce")
    return bool((days <= pd.Timestamp.now()).all())


def _day_comes_first(table: Table, name: str, written: pd.Series) -> bool:
    """Whether 01/02/2024 is in February, as told by the column's other dates."""
    parts = written.str.extract(_DAY_AND_MONTH)
    first, second = parts[0].astype(float), parts[2].astype(float)
    advice = "Write dates as 2024-01-31"
    if _may_all_start_with_the_year(written):
        table.refuse(first.notna(), name, f"could have the day or the year first. {advice}")
    if (first > 12).any():
        table.refuse(second > 12, name, f"has the month first, unlike other dates. {advice}")
        return True
    if (second > 12).any():
        return False
    unclear = first.notna() & (first != second) & (parts[1] != ".")
    table.refuse(unclear, name, f"could have the day or the month first. {advice}")
    return True  # dots are written only that way
