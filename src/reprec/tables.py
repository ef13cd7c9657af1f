"""Tables from users' files."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import pandas as pd


def as_paths(paths: str | PathLike[str] | Iterable[str | PathLike[str]]) -> list[Path]:
    """One path or many as a list."""
    return [Path(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]


def read_table(path: str | PathLike[str]) -> pd.DataFrame:
    """Every cell as text."""
    return pd.read_csv(path, dtype="str", keep_default_na=False)
