"""Columns of cells as text, numbers and times. A cell that cannot be read names its line."""

import re
import warnings

import numpy as np
import pandas as pd

from reprec._reading.intake import Intake
from reprec._reading.tables import Table

UNKNOWN = ("", "-", "?", "na", "n/a", "nan", "nat", "none", "null", "<na>", "\\n", "unknown")
"""How a missing value is spelled, in lower case. As ids, these are ids like any other."""
_SPREADSHEET_ERRORS = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"]
SPACE = " \t\r\n\0\xa0\u200b\u3000\ufeff"
_DAY_AND_MONTH = r"^(\d\d?)([/.-])(\d\d?)[/.-]\d\d"
_DAY_OF_1970 = 25_569  # as spreadsheets count days
_SPREADSHEET_DAYS = (32_874, 73_051)  # 1990 to 2100
_EPOCH = pd.Timestamp(0, tz="UTC").as_unit("us")


def text(column: pd.Series) -> pd.Series:
    """Cells as text, with accents composed and no space around them; "" for an empty one."""
    if (
        column.dtype.kind == "f"
        and ((column.dropna() % 1 == 0) & (column.abs().max() < 2**53)).all()
    ):
        column = column.astype("Int64")  # one missing id turns a column of integers into floats
    try:
        cells = column.astype("string")
    except UnicodeError:  # half of an emoji, as JSON can spell it
        cells = column.map(lambda x: str(x).encode(errors="replace").decode(), na_action="ignore")
    cells = cells.fillna("").astype("str").str.strip(SPACE)
    accented = ~cells.str.isascii()
    if accented.any():
        cells[accented] = cells[accented].str.normalize("NFC")
    return cells.mask(cells.isin(_SPREADSHEET_ERRORS), "")


def ids(table: Table, name: str) -> pd.Series:
    """A column of ids as exact text."""
    column = table.frame[name]
    if column.dtype == object:
        nested = column.map(lambda cell: isinstance(cell, dict | list)).astype(bool)
        table.refuse(nested, name, "should be one name or number")
    return text(column)


def known(column: pd.Series) -> pd.Series:
    """As `text`, with "" for the usual spellings of a missing value too."""
    cells = text(column)
    return cells.mask(cells.str.lower().isin(UNKNOWN), "")


def numbers(cells: pd.Series) -> pd.Series:
    """Text as finite floats, and NaN where it is anything else."""
    values = pd.to_numeric(cells, errors="coerce").astype(np.float64)
    return values.where(np.isfinite(values))


def whole_numbers(cells: pd.Series) -> pd.Series:
    """Text as counts, and NaN where it is anything else.

    >>> whole_numbers(pd.Series(["7.0", "1,200", "1.200", "1.5", "-1"])).tolist()
    [7.0, 1200.0, 1200.0, nan, nan]
    """
    codes, found = pd.factorize(cells)
    distinct = pd.Series(found).str.normalize("NFKC")
    grouped = distinct.str.fullmatch(r"[1-9]\d{0,2}([,. ']\d{3})+")
    if distinct[distinct != ""].str.endswith(".000").all():  # three decimals, not thousands
        grouped[:] = False
    values = numbers(distinct.mask(grouped, distinct.str.replace(r"\D", "", regex=True)))
    return pd.Series(values.where((values >= 0) & (values % 1 == 0)).to_numpy()[codes], cells.index)


def one_spelling(labels: pd.Series, intake: Intake, kind: str) -> pd.Series:
    """Labels with `python`, `Python` and `Python.` under whichever is commonest. Never for ids."""
    spellings = labels.value_counts().sort_index(ascending=False).sort_values(kind="stable").index
    folded = spellings.str.normalize("NFKC").str.casefold().str.removesuffix(".")
    best = dict(zip(folded, spellings, strict=True))
    if len(best) == len(spellings):
        return labels
    intake.merged[f"other spellings of the same {kind}"] += len(spellings) - len(best)
    return labels.map(pd.Series(folded.map(best), spellings))


def seconds(table: Table, name: str) -> pd.Series:
    """A column of dates, or of Unix times, as seconds since 1970. UTC unless a cell says."""
    column = table.frame[name]
    if column.dtype.kind == "M":
        return _since_1970(pd.to_datetime(column, utc=True))
    cells = known(column)
    compact = cells.str.fullmatch(r"(19|20)\d\d([01]\d[0-3]\d(\d{6})?)?") | (cells == "")
    numeric = cells.str.fullmatch(r"[-+]?\d*\.?\d+([eE][-+]?\d+)?")
    numeric &= (numeric & ~compact).any()  # 2024 is a year, unless it stands among Unix times
    times = numbers(cells[numeric]).reindex(cells.index)
    if times.notna().any() and times.dropna().between(*_SPREADSHEET_DAYS).all():
        times = (times - _DAY_OF_1970) * 86_400
        table.intake.noted["times read as a spreadsheet's day numbers"] += int(times.count())
    for _ in ("milli", "micro", "nano"):
        times = times.mask(times.abs() > 1e11, times / 1000)  # 1e11 seconds is the year 5138
    dates = cells[~numeric & cells.str.contains(r"\d")].str.removesuffix(" UTC")
    times = times.fillna(_parse_dates(dates, format="ISO8601"))
    # A cell without a year would be given one.
    spelled = times.isna() & cells.str.contains(r"\d{4}|\d[/.-]\w+[/.-]\d\d")
    if spelled.any():
        day_first = _day_comes_first(table, name, cells)
        turned = spelled & day_first & cells.str.match(r"\d\d?\D")  # never after a year
        times = times.fillna(_parse_dates(cells[turned], format="mixed", dayfirst=True))
        times = times.fillna(_parse_dates(cells[spelled & ~turned], format="mixed"))
    table.refuse(
        times.isna() & (cells != ""), name, "is not a date. Write it as 2024-01-31T12:00:00Z"
    )
    return times


def _parse_dates(cells: pd.Series, **how: object) -> pd.Series:
    with warnings.catch_warnings(action="ignore"):
        return _since_1970(pd.to_datetime(cells, utc=True, errors="coerce", **how))


def _since_1970(moments: pd.Series) -> pd.Series:
    return (moments.dt.as_unit("us") - _EPOCH).dt.total_seconds()


def _day_comes_first(table: Table, name: str, cells: pd.Series) -> bool:
    """Whether 01/02/2024 is in February, as told by the column's other dates."""
    parts = cells.str.extract(_DAY_AND_MONTH, flags=re.ASCII)
    first, second = parts[0].astype(float), parts[2].astype(float)
    day_first = bool((first > 12).any())
    advice = "Write dates as 2024-01-31"
    if day_first:
        table.refuse(second > 12, name, f"has the month first, unlike other dates. {advice}")
    elif not (second > 12).any():
        day_first = bool((parts[1] == ".").any())  # dots are written only that way
        unclear = first.notna() & (first != second) & (parts[1] != ".")
        table.refuse(unclear, name, f"could have the day or the month first. {advice}")
    return day_first
