"""Cells that hold lists: real ones, those that pandas saved as text, and authors as objects.

A list travels as one text with a mark before each entry: millions of Python lists would be slow.
"""

import ast
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reprec._reading import cells
from reprec._reading.tables import Table
from reprec.seren2vec.data.readers.names import VERBATIM

MARK = "\x1f"
INNER_MARK = "\x1e"
"""Between the institutions of one author."""

_SAVED_LIST = r"""\[\s*(?:['"\]\[{\d]|None|nan|null|np\.|list\()|[({]['"]|c\(["]"""
_ITEM = re.compile(
    r"""(?:np\.\w+\()?('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\d+|None|nan|null|NA)(?:\.0)?\)?[\s,]*"""
)
_UNREADABLE = "is not a list that we can read. Put ; between its entries"


def joined(entries: Iterable[str]) -> str:
    """A cell for names, or for their ids, that a format has already told apart."""
    return MARK.join(["", *entries])


def joined_lists(lists: Iterable[Iterable[str]]) -> str:
    """A cell for the institutions of each author."""
    return joined(INNER_MARK.join(entries) for entries in lists)


def as_lists(found: pd.Series) -> pd.Series:
    """Each text as a list that is parted at `;` and `|`. Lists and empty cells stay."""
    stays = found.str.startswith(MARK) | (found == "")
    lists = MARK + found.str.removesuffix(";").str.replace(";", MARK).str.replace("|", MARK)
    return lists.mask(stays, found) if stays.any() else lists


def entries_of(lists: pd.Series, mark: str = MARK) -> pd.Series:
    """Each entry of each `joined` cell, under the label of its row."""
    if (empty := lists == "").any():
        lists = lists[~empty]
    split = pc.split_pattern(pa.array(lists.str.removeprefix(mark), pa.large_string()), mark)
    rows = np.repeat(lists.index.to_numpy(), pc.list_value_length(split).to_numpy())
    return pd.Series(pd.array(pc.list_flatten(split), dtype="str"), rows)


def author_cells(people: Iterable[Any]) -> dict[str, str]:
    """`authors`, `author_ids` and `affiliations` from the authors as a JSON format gives them."""
    names, ids, institutions = [], [], []
    for person in people:
        if not isinstance(person, Mapping):
            person = {"name": person}
        inner = person.get("author") or person  # OpenAlex's authorship holds its author
        names.append(_name(inner) or _scalar(person.get("raw_author_name")))
        ids.append(_scalar(inner.get("id") or inner.get("_id") or inner.get("authorId")))
        institutions.append(_institutions(person))
    return {
        "authors": joined(names),
        "author_ids": joined(ids) if any(ids) else "",
        "affiliations": joined_lists(institutions) if any(institutions) else "",
    }


def unpack_lists(table: Table) -> None:
    """Turn each list in the columns about authors into its `joined` text."""
    found_in_objects: dict[str, dict[int, str]] = {"author_ids": {}, "affiliations": {}}
    for name in ("authors", "author_ids", "affiliations"):
        if name not in table.frame:
            continue
        column = table.frame[name]
        if column.dtype == object:
            is_list = column.map(pd.api.types.is_list_like).astype(bool)
        else:
            is_list = pd.Series(False, column.index)
        texts = cells.text(column.mask(is_list) if is_list.any() else column)
        saved = texts.str.match(_SAVED_LIST)
        unpacked = {}
        for row, cell in [*column[is_list].items(), *texts[saved].items()]:
            try:
                entries = _saved_list(cell) if isinstance(cell, str) else cell
                own = _cells_of(name, entries)
            except (ValueError, TypeError, AttributeError, RecursionError):
                table.refuse(pd.Series(True, [row]), name, _UNREADABLE)
            unpacked[row] = own.pop(name)
            for other, text in own.items():
                if text:
                    found_in_objects[other][row] = text
        table.frame[name] = _updated(texts, unpacked)
    for name, found in found_in_objects.items():
        if found:
            blank = pd.Series("", table.frame.index, "str")
            table.frame[name] = _updated(table.frame.get(name, blank), found)


def _updated(texts: pd.Series, new: Mapping[int, str]) -> pd.Series:
    if not new:
        return texts
    return cells.text(pd.Series(new, dtype=object)).reindex(texts.index).fillna(texts)


def _cells_of(name: str, entries: Any) -> dict[str, str]:
    if isinstance(entries, Mapping):
        entries = [entries]
    entries = sorted(entries) if isinstance(entries, set | frozenset) else list(entries)
    if name == "affiliations":
        return {name: joined_lists(map(_names_in, entries))}
    if name == "authors" and any(isinstance(entry, Mapping) for entry in entries):
        people = author_cells(entries)
        if not (people["authors"] + people["author_ids"]).strip(MARK):
            raise ValueError("The objects have no field for a name.")
        return people
    return {name: joined(map(_scalar, entries))}


def _saved_list(text: str) -> Any:
    """The list that Python, numpy, R or JSON wrote as `text`. numpy puts no commas."""
    body, start, items = text.removeprefix("c")[1:-1].strip(), 0, []
    while item := _ITEM.match(body, start):
        items.append(item[1])
        start = item.end()
    if start == len(body) and text.endswith(("]", ")", "}")):
        return [_saved_item(item) for item in items]
    with suppress(ValueError):
        return json.loads(text)
    try:
        return ast.literal_eval(re.sub(r"\}\s+\{", "}, {", text))
    except (SyntaxError, MemoryError) as error:
        raise ValueError(text) from error


def _saved_item(item: str) -> str:
    if item[0] not in "'\"":
        return item if item.isdecimal() else ""
    if "\\" not in item:
        return item[1:-1]
    try:
        return json.loads(item) if item[0] == '"' and "\\x" not in item else ast.literal_eval(item)
    except SyntaxError as error:
        raise ValueError(item) from error


def _scalar(value: Any) -> str:
    if isinstance(value, str):
        return value
    if pd.api.types.is_list_like(value):
        raise TypeError("A name or an id is one text or number.")
    if isinstance(value, float) and value.is_integer():  # among missing ids, 7 became 7.0
        return str(int(value))
    return "" if pd.isna(value) else str(value)


def _name(person: Mapping[str, Any]) -> str:
    if family := person.get("family") or person.get("lastName"):  # CSL's and Zotero's parts
        given = person.get("given") or person.get("firstName")
        particles = person.get("dropping-particle"), person.get("non-dropping-particle")
        if not given:  # a byline that a reference manager could not take apart may stand here
            return " ".join(filter(None, [*particles, family]))
        return VERBATIM + " ".join(filter(None, [given, *particles, family, person.get("suffix")]))
    if person.get("literal"):
        return VERBATIM + person["literal"]
    return _scalar(person.get("display_name") or person.get("name") or person.get("full_name"))


def _institutions(person: Mapping[str, Any]) -> list[str]:
    for field in ("institutions", "affiliations", "affiliation", "org"):
        if names := _names_in(person.get(field)):
            return names
    return []


def _names_in(value: Any) -> list[str]:
    """One institution or a list of them, each a text or an object with a name."""
    if value is None:
        return []
    many = pd.api.types.is_list_like(value) and not isinstance(value, Mapping)
    names = (
        _name(x) if isinstance(x, Mapping) else _scalar(x) for x in (value if many else [value])
    )
    return [name for name in names if name]
