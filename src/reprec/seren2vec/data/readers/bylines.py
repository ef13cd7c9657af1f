"""From a table's cells of authors to one row for each author of each paper."""

import ast
import html
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reprec._reading import cells
from reprec._reading.tables import Table
from reprec.seren2vec.data.readers.names import comma_parts, may_be_two, plain_name, split_at_commas

# A list travels as one text with this before each entry: millions of Python lists would be slow.
_MARK = "\x1f"
_AND = re.compile(r",?\s(?:and|AND|&)\s|\n")
_PROSE = r" and | & |\w \S+, \S+ \w"
_BARE_INITIALS = r"\S [A-Z]{1,3}[,;]"
_ENTITY = re.compile(r"&#?\w+;")
_WIDE_SEPARATORS = "[\uff1b\uff0c\u3001]"  # as typed in Chinese and Japanese
_SCOPUS_ID = r" \((\d+)\)\s*$"


def joined(entries: Iterable[str]) -> str:
    """A cell for names, or for their ids, that a format has already told apart."""
    return _MARK.join(["", *entries])


def read_credits(table: Table) -> pd.DataFrame:
    """The `name` and `id` ("" if none) of each author in order, under the label of their row."""
    bylines = _split_names(table)
    written, ids = _entries(bylines), ""
    if "full names" in table.headers.get("authors", "").lower():  # Scopus: Han, Jiawei (123)
        ids = written.str.extract(_SCOPUS_ID, expand=False).fillna("")
        written = written.str.replace(_SCOPUS_ID, "", regex=True)
    elif "author_ids" in table.frame:
        ids = _entries(_split_ids(table, bylines.str.count(_MARK))).str.strip()
    codes, distinct = pd.factorize(written)
    names = pd.Index([plain_name(name) for name in distinct.tolist()], dtype="str")
    turned = distinct.str.contains(",") & ~names.str.contains(",")
    table.intake.noted["names turned round from 'Last, First'"] += names[turned].nunique()
    if doubtful := [name for name in distinct[turned].tolist() if may_be_two(name)]:
        why = f"names such as {doubtful[0][:60]!r}, read as one person with the surname first"
        table.intake.noted[why] += len(doubtful)
    credits = pd.DataFrame({"name": names.array.take(codes), "id": ids}, written.index)
    credits["written"], credits["institutions"] = written.str.strip(), ""
    if "affiliations" in table.frame:
        sizes = bylines.str.count(_MARK)
        given = [_institutions(*x) for x in zip(table.frame["affiliations"], sizes, strict=True)]
        credits["institutions"] = [entry for entries in given for entry in entries]
    return credits[(credits["name"] != "") | (credits["id"] != "")]


def _institutions(cell: Any, size: int) -> list[str]:
    entries = re.split("[;|]", cell) if isinstance(cell, str) else cell
    if not isinstance(entries, list) or len(entries) != size:
        return [""] * size
    return [x.strip() if isinstance(x, str) else "\x1e".join(x or ()) for x in entries]


def _entries(lists: pd.Series) -> pd.Series:
    lists = lists[lists != ""]
    split = pc.split_pattern(pa.array(lists.str.removeprefix(_MARK), pa.large_string()), _MARK)
    rows = np.repeat(lists.index.to_numpy(), pc.list_value_length(split).to_numpy())
    return pd.Series(pd.array(pc.list_flatten(split), dtype="str"), rows)


def _split_names(table: Table) -> pd.Series:
    found = _as_text(table, "authors")
    texts = found[~found.str.startswith(_MARK) & (found != "")]
    texts = texts.str.replace(_WIDE_SEPARATORS, ";", regex=True)
    coded = texts.str.contains(_ENTITY.pattern)  # the ; of &uuml; parts nothing
    texts[coded] = [_ENTITY.sub(lambda x: html.unescape(x[0]), text) for text in texts[coded]]
    if texts.str.contains(_BARE_INITIALS).any() and not texts.str.contains(r"\.[,;| ]").any():
        texts = texts.str.removesuffix(".")  # PubMed closes `Smith J, Lee K.` with a full stop
    marked = texts.str.contains("[|;]")
    # Where most bylines use | or ;, the rest are single names, such as Barnes and Noble.
    if marked.any() and marked.sum() >= texts[~marked].str.contains(_PROSE).sum():
        # Unless those turn their names round, a comma between whole names parts two people.
        turns = texts[marked].str.contains(",").mean() > 0.5
        listed = texts[~marked & ~np.bool_(turns)].map(may_be_two).astype(bool)
        marked = ~listed.reindex(texts.index, fill_value=False)
    found[texts.index] = pd.concat(
        [_split_marked(texts[marked]), _split_prose(texts[~marked], table)]
    ).sort_index()
    return found


def _split_ids(table: Table, sizes: pd.Series) -> pd.Series:
    found = _as_text(table, "author_ids").replace("[No author id available]", "")
    listed = found.str.startswith(_MARK)
    ids = found.where(listed, _split_marked(found))
    ids = ids.mask((found == "") | (sizes == 0), pd.Series(_MARK, sizes.index).str.repeat(sizes))
    advice = 'are not one for each author. To leave them unread, pass --column author_ids=""'
    table.refuse(ids.str.count(_MARK) != sizes, "author_ids", advice)
    return ids


def _split_marked(texts: pd.Series) -> pd.Series:
    return _MARK + texts.str.removesuffix(";").str.replace(";", _MARK).str.replace("|", _MARK)


def _split_prose(texts: pd.Series, table: Table) -> pd.Series:
    """Split `A, B and C`. A comma may instead turn one name round, so the column decides."""
    bylines = [_AND.split(text) for text in texts.tolist()]
    pieces = (comma_parts(piece) for byline in bylines for piece in byline)
    full_names = [all(" " in part for part in parts) for parts in pieces if len(parts) > 1]
    part_people = 2 * sum(full_names) > len(full_names)
    split = [[split_at_commas(piece, part_people) for piece in byline] for byline in bylines]
    table.refuse(
        pd.Series([None in byline for byline in split], texts.index, bool),
        "authors",
        "has commas that may stand between people or within names. Put ; between people",
    )
    lists = [joined(name for names in byline for name in names or ()) for byline in split]
    return pd.Series(lists, texts.index, "str")


def _as_text(table: Table, name: str) -> pd.Series:
    """The column as text, with each list `joined`: a real one, or one saved as `['A', 'B']`."""
    column = table.frame[name]
    if not isinstance(column.dtype, pd.StringDtype):
        column = pd.Series([*map(_joined_if_list, column.tolist())], column.index, object)
        table.refuse(column.map(type).isin([dict]), name, "should be text, or a list of texts")
    texts = cells.text(column)
    saved = texts.str.match(r"""\[['"\]\d]""")
    texts[saved] = [_saved_list(text) for text in texts[saved]]
    return texts


def _joined_if_list(cell: Any) -> Any:
    if isinstance(cell, str | bytes | dict) or not isinstance(cell, Iterable):
        return cell
    entries = sorted(cell) if isinstance(cell, set | frozenset) else list(cell)
    if nested := [entry for entry in entries if isinstance(entry, dict | list | np.ndarray)]:
        return {"entry": nested[0]}
    return joined("" if pd.isna(entry) else str(entry) for entry in entries)


def _saved_list(text: str) -> str:
    try:
        return joined(map(str, ast.literal_eval(text)))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return text
