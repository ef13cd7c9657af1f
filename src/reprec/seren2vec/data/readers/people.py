"""Who is who: author ids tell namesakes apart, and aliases join spellings. Nothing is guessed."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import pandas as pd

from reprec._reading import cells
from reprec._reading.formats import read_tables
from reprec._reading.intake import Intake
from reprec._reading.schema import Schema
from reprec._reading.sources import Paths, as_paths
from reprec._reading.tables import table_from_frame
from reprec.errors import DataError
from reprec.seren2vec.data.readers.names import plain_name

Aliases: TypeAlias = Paths | Mapping[str, str] | pd.DataFrame | None
_ALIASES = Schema(
    {"alias": "alias, variant, from, old", "name": "name, author, canonical, to, new"},
    required=("alias", "name"),
)


def label_people(names: pd.Series, ids: pd.Series, intake: Intake) -> pd.Series:
    """One label for each author id: its commonest spelling, with the id if others share that."""
    credits = pd.DataFrame({"name": names, "id": ids})[ids != ""]
    if credits.empty:
        return names
    spellings = credits.value_counts().reset_index()
    spellings["length"] = spellings["name"].str.len()
    spellings["count"] *= spellings["length"] > 0
    ranked = spellings.sort_values(["count", "length", "name"], ascending=[False, False, True])
    labels = ranked.drop_duplicates("id").set_index("id")["name"]
    shared = labels.duplicated(keep=False)
    unplaced = names[(ids == "") & (names != "")].isin(labels[shared])
    labels = labels.mask(shared | (labels == ""), (labels + " (" + labels.index + ")").str.lstrip())
    intake.merged["other spellings of a name with the same author id"] += len(ranked) - len(labels)
    intake.noted["namesakes told apart as 'Name (id)'"] += int(shared.sum())
    intake.noted["mentions of a namesake without an id, kept apart"] += int(unplaced.sum())
    return ids.map(labels).fillna(names).astype("str")


def read_aliases(aliases: Aliases) -> dict[str, str]:
    """Each alias and the name it finally stands for, from a mapping or a table of the two."""
    if aliases is None:
        return {}
    if isinstance(aliases, Mapping):
        aliases = pd.DataFrame(list(aliases.items()), columns=["alias", "name"], dtype=object)
    if isinstance(aliases, pd.DataFrame):
        tables = [table_from_frame(aliases, _ALIASES, "the aliases")]
    else:
        tables = [table for path in as_paths(aliases) for table in read_tables(path, _ALIASES)]
    direct: dict[str, str] = {}
    for table in tables:
        alias, name = (cells.text(table.frame[k]).map(plain_name) for k in ("alias", "name"))
        table.refuse((alias == "") | (name == ""), "alias", "needs both an alias and a name")
        clash = [a != n and direct.setdefault(a, n) != n for a, n in zip(alias, name, strict=True)]
        table.refuse(pd.Series(clash, alias.index, bool), "alias", "already has another name")
    for alias in direct:
        chain = {alias: None}
        while (name := direct[next(reversed(chain))]) in direct:
            if name in chain:
                raise DataError(f"The aliases go round in a circle: {', '.join(chain)}.")
            chain[name] = None
        direct.update(dict.fromkeys(chain, name))
    return direct


def apply_aliases(
    names: pd.Series, aliases: Mapping[str, str], intake: Intake, why: str
) -> pd.Series:
    """`names` with each alias replaced, and counted under `why`."""
    replaced = names.isin(list(aliases))
    intake.merged[why] += names[replaced].nunique()
    return names.mask(replaced, names[replaced].map(aliases)) if replaced.any() else names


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
            forms |= {(first[0], last), (last, first[0], *letters), (last, first[0])}
            pairs += [(spelled[form][0], name) for form in forms - {parts} if form in spelled]
    return sorted({pair for pair in pairs if pair[0] != pair[1]})


def _words(name: str) -> tuple[str, ...]:
    if not name.isascii():
        name = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    return tuple(name.casefold().replace("-", "").replace(".", " ").split())
