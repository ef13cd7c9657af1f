"""The languages of repositories, from a table of their own or from a column beside the stars."""

from typing import Any

import pandas as pd

from reprec._reading import cells
from reprec._reading.tables import Table
from reprec.lrpncf.data.readers.identity import complete_names

_LIST_MARKS = r"""^\[?\s*['"]|['"]\s*\]?$|^\[\]$"""  # of a Python or JSON list saved as text
_BETWEEN = r"""[,;|]|['"]\s+['"]"""  # numpy prints a list without commas


def clean_languages(table: Table) -> pd.DataFrame:
    """The rows of a table of languages that name both a repository and a language."""
    cells.check_nesting(table)
    table.frame["repo"] = cells.ids(table, "repo")
    table.drop(table.frame["repo"] == "", "language rows without a repository")
    complete_names(table)
    table.frame["language"] = language_cells(table.frame["language"])
    table.drop(table.frame["language"] == "", "language rows without a language")
    repeated = table.frame.duplicated(["repo", "language"])
    table.intake.merged["repeated language rows"] += int(repeated.sum())
    return language_pairs(table.frame)


def language_cells(column: pd.Series) -> pd.Series:
    """As text. GitHub's APIs also give `{"name": "C"}`, or `{"C": bytes, "Go": bytes}`."""

    def as_text(cell: Any) -> Any:
        if isinstance(cell, dict) and "name" in cell:
            return cell["name"]
        return "|".join(str(as_text(x)) for x in cell) if pd.api.types.is_list_like(cell) else cell

    if not isinstance(column.dtype, pd.StringDtype):
        column = pd.Series([*map(as_text, column.tolist())], column.index, object)
    return cells.known(column)


def language_pairs(frame: pd.DataFrame) -> pd.DataFrame:
    """One row for each repository and language, from cells that may list several."""
    pairs = frame[["repo", "language"]].dropna().drop_duplicates()
    pairs = pairs.assign(language=pairs["language"].str.split(_BETWEEN, regex=True))
    pairs = pairs.explode("language", ignore_index=True)
    pairs["language"] = cells.text(pairs["language"]).str.replace(_LIST_MARKS, "", regex=True)
    return pairs[pairs["language"] != ""]
