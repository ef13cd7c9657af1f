"""Splitting a byline into names, and writing each as `First Last`."""

import ast
import html
import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from reprec import cells
from reprec.ids import as_id
from reprec.tables import Table

_SUFFIX = re.compile(r"(?:[JS]r\.?|II|III|IV)")
_INITIALS = re.compile(r"(?:[^\W\d_a-z]\.?[ -]*){1,3}|(?:[^\W\d_]\.[ -]*)+")
_AND = re.compile(r",?\s+(?:and|AND|&)\s+|\n")
_ENTITY = re.compile(r"&#?\w+;")
_NOBODY = {"others", "et al", "et al.", "anonymous", "[anonymous]", "[no author name available]"}
_ET_AL = re.compile(r",?\s+(?:et al\.?|and others)$")


class Literal(str):
    """A name that its format has already put in order, commas and all."""


def plain_name(name: str) -> str:
    """The id for a name as it was written, or "" for what names nobody.

    >>> [plain_name(x) for x in ("Han,  Jiawei", "King, Jr., Martin", "Ada Bo, Jr.", "et al.")]
    ['Jiawei Han', 'Martin King Jr.', 'Ada Bo Jr.', '']
    """
    tidy = as_id(name).strip(cells.SPACE)
    if "  " in tidy or "\n" in tidy or "\xa0" in tidy:
        tidy = " ".join(tidy.split())
    if tidy.lower() in _NOBODY:
        return ""
    if tidy.endswith(("al.", "al", "others")):
        tidy = _ET_AL.sub("", tidy)
    if "," not in tidy or isinstance(name, Literal):
        return tidy
    parts = _comma_parts(tidy)
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    parts = [part for part in parts if part not in suffixes]
    return " ".join([*reversed(parts), *suffixes]) if len(parts) <= 2 else tidy


def split_bylines(table: Table) -> list[Any]:
    """The names in each cell of `authors`, which is a list already or text with separators."""
    column = table.frame["authors"]
    found = column.tolist()
    written = column.dtype != object or column.map(lambda x: not _is_list(x)).to_numpy(bool)
    texts = cells.text(column if written is True else column[written])
    coded = texts.str.contains(_ENTITY.pattern)  # the ; of &uuml; separates nothing
    texts[coded] = [_ENTITY.sub(lambda x: html.unescape(x[0]), text) for text in texts[coded]]
    if texts.str.contains("[|;]").any():
        split = (text.split("|") for text in texts.str.replace(";", "|").tolist())
    else:
        split = iter(_split_prose(texts, table))  # type: ignore[assignment]
    return [_names_in(cell) if _is_list(cell) else _saved_list(cell, next(split)) for cell in found]


def _is_list(cell: object) -> bool:
    return not isinstance(cell, str | bytes) and isinstance(cell, Iterable)


def _names_in(cell: Any) -> list[str]:
    return [name if isinstance(name, str) else "" if pd.isna(name) else str(name) for name in cell]


def _saved_list(cell: object, otherwise: list[str]) -> list[str]:
    """The names in `['A', 'B']`, which is how pandas saves a list in a CSV file."""
    if isinstance(cell, str) and cell.startswith(("['", '["', "[]")):
        try:
            return _names_in(ast.literal_eval(cell))
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            pass
    return otherwise


def _split_prose(texts: pd.Series, table: Table) -> list[list[str]]:
    """Split `A, B and C`. A comma may instead turn one name round, so the column decides."""
    bylines = [[] if text.startswith(("['", '["')) else _AND.split(text) for text in texts.tolist()]
    pieces = (_comma_parts(piece) for byline in bylines for piece in byline if "," in piece)
    full_names = [all(" " in part for part in parts) for parts in pieces if len(parts) > 1]
    commas_separate = 2 * sum(full_names) > len(full_names)
    split = [[_split_commas(piece, commas_separate) for piece in byline] for byline in bylines]
    table.refuse(
        pd.Series([None in byline for byline in split], texts.index, bool),
        "authors",
        "has commas that may stand between people or within names. Put ; between people",
    )
    return [[name for names in byline for name in names or ()] for byline in split]


def _split_commas(piece: str, commas_separate: bool) -> list[str] | None:
    parts = list[str]()
    for part in _comma_parts(piece):
        if parts and _SUFFIX.fullmatch(part):
            parts[-1] += f", {part}"
        else:
            parts.append(part)
    if len(parts) % 2 == 0 and all(map(_INITIALS.fullmatch, parts[1::2])):  # Han, J., Pei, J.
        return [", ".join(pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
    if commas_separate or (len(parts) > 2 and all(" " in part for part in parts)):
        return parts
    return [piece] if len(parts) <= 2 else None


def _comma_parts(text: str) -> list[str]:
    return [part for piece in text.split(",") if (part := piece.strip())]
