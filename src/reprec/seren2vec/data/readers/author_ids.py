"""The column of author ids: whether it fits the bylines, and whether files agree on it."""

from collections.abc import Sequence

import pandas as pd

from reprec._reading import cells
from reprec._reading.tables import Table
from reprec.errors import DataError
from reprec.seren2vec.data.readers.list_cells import MARK, as_lists, entries_of
from reprec.seren2vec.data.readers.matching import words_of

_OPENALEX = "https://openalex.org/"
_NO_ID = [*cells.UNKNOWN, "[no author id available]", "a9999999999", "a5317838346"]
"""The last two are OpenAlex's, for everyone it has not identified and for deleted authors."""
_STRAY_ROWS = 0.05
"""The share of rows whose ids may fail to fit their names before the column itself is in doubt."""
_IDS_COMPARED = 1000
"""So many shared ids show well enough whether two files number their authors alike."""


def read_id_lists(table: Table) -> pd.Series | None:
    """Each paper's ids as a `joined` cell, if the table has any."""
    if "author_ids" not in table.frame:
        return None
    found = table.frame["author_ids"]
    return as_lists(cells.emptied(found, found.str.lower().isin(_NO_ID)))


def fitted_ids(table: Table, id_lists: pd.Series, sizes: pd.Series) -> pd.Series:
    """An id or "" for each author. `sizes` counts each paper's authors."""
    counts = id_lists.str.count(MARK)
    last_is_empty = table.frame["author_ids"].str.endswith(";") & (counts + 1 == sizes)
    id_lists = id_lists.mask(last_is_empty, id_lists + MARK)
    unread = (id_lists == "") | (sizes == 0)
    misfit = ~unread & ~last_is_empty & (counts != sizes)
    if misfit.mean() > _STRAY_ROWS:
        advice = 'are not one for each author. To leave them unread, pass --column author_ids=""'
        table.refuse(misfit, "author_ids", advice)
    why = "papers whose author ids were left unread, as they are not one for each author"
    table.intake.noted[why] += int(misfit.sum())
    blanks = pd.Series(MARK, sizes.index, "str").str.repeat(sizes)
    ids = entries_of(id_lists.mask(unread | misfit, blanks))
    ids = ids.str.strip().str.removeprefix(_OPENALEX)
    return ids.mask(ids.str.lower().isin(_NO_ID), "")


def refuse_clashing_ids(forms: Sequence[pd.DataFrame], sources: Sequence[str]) -> None:
    """Refuse tables that each number their own authors, as that would make one of strangers.

    `forms` has each table's `id`, `name` and `key`. One person may change their name, so a clash
    is several ids, and most of those shared, whose names have no word in common.
    """
    if len(forms) < 2:
        return
    named = pd.concat(
        found.loc[(found["id"] != "") & (found["key"] != ""), ["id", "name", "key"]]
        .drop_duplicates("id")
        .assign(source=number)
        for number, found in enumerate(forms)
    )
    again = named.duplicated("id").to_numpy()
    shared = named[again].merge(named[~again], on="id", suffixes=("", "_first"))
    for source, rows in shared.groupby("source"):
        rows = rows.head(_IDS_COMPARED)
        clashes = [row for row in rows.itertuples() if _are_unrelated(row.key, row.key_first)]
        if len(clashes) > max(1, len(rows) / 2):
            clash = clashes[0]
            raise DataError(
                f"The author id {clash.id!r} is {clash.name_first!r} in "
                f"{sources[clash.source_first]}, but {clash.name!r} in {sources[source]}, and so "
                "with most ids that they share. Give each file's ids a prefix, or leave them "
                'unread with --column author_ids="".'
            )


def _are_unrelated(key: str, other_key: str) -> bool:
    return set(words_of(key)).isdisjoint(words_of(other_key))
