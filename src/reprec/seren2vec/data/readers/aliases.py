"""Spellings that the user, or DBLP, says are one person; and names that may be."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import pandas as pd

from reprec._core.lookup import folded
from reprec._reading import cells
from reprec._reading.formats import read_tables
from reprec._reading.schema import Schema
from reprec._reading.sources import Paths, as_paths
from reprec._reading.tables import table_from_frame
from reprec.errors import DataError
from reprec.seren2vec.data.readers.names import name_keys, plain_name

Aliases: TypeAlias = Paths | Mapping[str, str] | pd.DataFrame | None
_CAPITALS = re.compile(r"[A-Z][. ]*[A-Z]\b")
_ALIASES = Schema(
    {"alias": "alias, variant, from, old", "name": "name, author, canonical, to, new"},
    required=("alias", "name"),
    formats="Aliases are read from tables of alias and name.",
)


def read_aliases(aliases: Aliases, encoding: str = "utf-8") -> dict[str, str]:
    """Each alias and the name it finally stands for, from a mapping or a table of the two."""
    if aliases is None:
        return {}
    if isinstance(aliases, Mapping):
        aliases = pd.DataFrame(list(aliases.items()), columns=["alias", "name"], dtype=object)
    if isinstance(aliases, pd.DataFrame):
        tables = [table_from_frame(aliases, _ALIASES, "the aliases")]
    else:
        paths = as_paths(aliases)
        tables = [x for path in paths for x in read_tables(path, _ALIASES, encoding=encoding)]
    direct: dict[str, str] = {}
    for table in tables:
        cells.check_nesting(table)
        alias, name = (cells.text(table.frame[k]).map(plain_name) for k in ("alias", "name"))
        table.refuse((alias == "") | (name == ""), "alias", "needs both an alias and a name")
        clash = [a != n and direct.setdefault(a, n) != n for a, n in zip(alias, name, strict=True)]
        table.refuse(pd.Series(clash, alias.index, bool), "alias", "already has another name")
    for alias in direct:
        chain, name = {alias: None}, direct[alias]
        while name in direct:
            if name in chain:
                raise DataError(f"The aliases go round in a circle: {', '.join(chain)}.")
            chain[name], name = None, direct[name]
        direct.update(dict.fromkeys(chain, name))
    return direct


def apply_aliases(
    labels: pd.Series, spellings: dict[str, str], aliases: Mapping[str, str]
) -> tuple[pd.Series, dict[str, str], int]:
    """`labels` and `spellings` once aliases are replaced, and how many aliases named an author.

    An alias, and the name that it stands for, may be any spelling of a person.
    """
    if not aliases:
        return labels, spellings, 0
    named = labels[labels.isin([*aliases, *aliases.values()])]
    label_of = spellings | dict(zip(named, named, strict=True))
    used = sorted(alias for alias in aliases if alias in label_of)
    renames = {label_of[aliases[x]]: aliases[x] for x in used if aliases[x] in label_of}
    renames |= {label_of[alias]: aliases[alias] for alias in used}

    renamed = labels.isin(list(renames))
    labels = labels.mask(renamed, labels[renamed].map(renames)) if renamed.any() else labels
    label_of |= {name: name for name in renames.values()}
    label_of |= {x: label_of[name] for x, name in aliases.items() if name in label_of}
    spellings = {spelling: renames.get(label, label) for spelling, label in label_of.items()}
    return labels, {x: label for x, label in spellings.items() if x != label}, len(used)


def likely_duplicates(names: Iterable[str]) -> list[tuple[str, str]]:
    """Pairs of a name and a fuller one that may be the same person.

    >>> likely_duplicates(["J. Han", "Jiawei Han", "Jun Zhu", "Jun Zhu 0001", "Jian Pei"])
    [('J. Han', 'Jiawei Han')]
    """
    # A number or an id at the end says that this person has already been told apart.
    words = {name: _words(name) for name in sorted(names) if name[-1] not in ")0123456789"}
    spelled: dict[tuple[str, ...], list[str]] = {}
    for name, parts in words.items():
        spelled.setdefault(parts, []).append(name)
    pairs = [(same[0], name) for parts, same in spelled.items() for name in same[1:] if parts]
    for name, parts in words.items():
        if len(parts) > 1:
            first, *middle, last = parts
            letters = [word[0] for word in middle]
            forms = {(first, *letters, last), (first, last), (first[0], *letters, last)}
            forms |= {(first[0], last), (last, first[0])}
            pairs += [(spelled[form][0], name) for form in forms - {parts} if form in spelled]
    return sorted({pair for pair in pairs if pair[0] != pair[1]})


def _words(name: str) -> tuple[str, ...]:
    if _CAPITALS.search(name):  # `Han JW` is `J. W. Han`
        name = name_keys(name, initials_last=True)[0]
    return tuple(folded(name).replace("-", "").replace(".", " ").split())
