"""Columns of cells as text, numbers and times. A cell that cannot be read names its line."""

import re
import warnings

import numpy as np
import pandas as pd

from reprec.tables import Table

UNKNOWN = ("", "-", "?", "na", "n/a", "nan", "nat", "none", "null", "<na>", "\\n", "unknown")
"""How a missing value is spelled, in lower case. As ids, these are ids like any other."""
_SPREADSHEET_ERRORS = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"]
SPACE = " \t\r\n\0\xa0\u200b\u3000\ufeff"
_DAY_AND_MONTH = r"^(\d\d?)([/.-])(\d\d?)[/.-]\d\d"
_EPOCH = pd.Timestamp(0, tz="UTC").as_unit("us")


def text(column: pd.Series) -> pd.Series:
    """Cells as text, with accents composed and no space around them; "" for an empty one."""
    if (
        column.dtype.kind == "f"
        and ((column.dropna() % 1 == 0) & (column.abs().max() < 2**53)).all()
    ):
        column = column.astype("Int64")  # one missing id turns a column of integers into floats
    cells = column.astype("string").fillna("").astype("str").str.strip(SPACE)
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
    codes, distinct = pd.factorize(cells)
    values = pd.to_numeric(distinct, errors="coerce").to_numpy(np.float64)
    return pd.Series(np.where(np.isfinite(values), values, np.nan)[codes], cells.index)


def seconds(table: Table, name: str) -> pd.Series:
    """A column of dates, or of Unix times, as seconds since 1970. UTC unless a cell says."""
    column = table.frame[name]
    if column.dtype.kind == "M":
        return _since_1970(pd.to_datetime(column, utc=True))
    cells = known(column)
    compact = cells.str.fullmatch(r"(19|20)\d\d([01]\d[0-3]\d(\d{6})?)?") | (cells == "")
    numeric = cells.str.fullmatch(r"[-+]?\d*\.?\d+([eE][-+]?\d+)?") & ~compact.all()
    times = numbers(cells[numeric]).reindex(cells.index)
    for _ in ("milli", "micro", "nano"):
        times = times.mask(times.abs() > 1e11, times / 1000)  # 1e11 seconds is the year 5138
    dates = cells[~numeric & (cells != "")].str.removesuffix(" UTC")
    times = times.fillna(_parse_dates(dates, format="ISO8601"))
    # A cell without a year would be given one.
    spelled = times.isna() & cells.str.contains(r"\d{4}|\d[/.-]\w+[/.-]\d\d")
    if spelled.any():
        day_first = _day_comes_first(table, name, cells)
        times = times.fillna(_parse_dates(cells[spelled], format="mixed", dayfirst=day_first))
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
