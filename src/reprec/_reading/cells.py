"""Columns of cells as text and numbers. A cell that cannot be read names its line."""

import numpy as np
import pandas as pd

from reprec._reading.intake import Intake
from reprec._reading.tables import Table
from reprec.errors import DataError

UNKNOWN = ("", "-", "?", "na", "n/a", "nan", "nat", "none", "null", "<na>", "\\n", "unknown")
"""How a missing value is spelled, in lower case. As ids, these are ids like any other."""
_SPREADSHEET_ERRORS = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"]
SPACE = " \t\r\n\0\xa0\u200b\u3000\ufeff"
MAX_NESTING = 32
"""Levels of lists and objects in one cell. OpenAlex's authorships, the deepest we know, have 5."""
_EXACT_INTEGERS = 2**53
"""Floats hold every integer up to this."""
_CONTAINERS = (list, tuple, dict, np.ndarray)


def text(column: pd.Series) -> pd.Series:
    """Cells as text, with accents composed and no space around them; "" for an empty one."""
    if column.dtype.kind == "f" and _are_integers(column.dropna()):
        column = column.astype("Int64")  # one missing id turns a column of integers into floats
    try:
        cells = column if column.dtype == "str" else column.astype("string")
    except UnicodeError:  # half of an emoji, as JSON can spell it
        cells = column.map(lambda x: str(x).encode(errors="replace").decode(), na_action="ignore")
    cells = (cells.fillna("") if cells.hasnans else cells).astype("str").str.strip(SPACE)
    accented = ~cells.str.isascii()
    if accented.any():
        cells[accented] = cells[accented].str.normalize("NFC")
    return emptied(cells, cells.isin(_SPREADSHEET_ERRORS))


def emptied(cells: pd.Series, unwanted: pd.Series) -> pd.Series:
    """`cells` with "" for the `unwanted`. If there is none, a large column is not copied."""
    return cells.mask(unwanted, "") if unwanted.any() else cells


def _are_integers(values: pd.Series) -> bool:
    return bool(((values % 1 == 0) & (values.abs() < _EXACT_INTEGERS)).all())


def check_nesting(table: Table) -> None:
    """Refuse lists within lists so deep that nothing could be done with them."""
    for name, column in table.frame.items():
        if column.dtype != object:
            continue
        level = [cell for cell in column.tolist() if isinstance(cell, _CONTAINERS)]
        for _ in range(MAX_NESTING):
            inner = (cell.values() if isinstance(cell, dict) else cell for cell in level)
            level = [x for values in inner for x in values if isinstance(x, _CONTAINERS)]
        if level:
            raise DataError(
                f"{table.source}: a cell of {name} nests too deeply. The limit is {MAX_NESTING} "
                "levels of lists and objects."
            )


def ids(table: Table, name: str) -> pd.Series:
    """A column of ids as exact text."""
    column = table.frame[name]
    if column.dtype == object:
        nested = column.map(lambda cell: isinstance(cell, _CONTAINERS)).astype(bool)
        table.refuse(nested, name, "should be one name or number")
    return text(column)


def known(column: pd.Series) -> pd.Series:
    """As `text`, with "" for the usual spellings of a missing value too."""
    cells = text(column)
    return emptied(cells, cells.str.lower().isin(UNKNOWN) & (cells != ""))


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
