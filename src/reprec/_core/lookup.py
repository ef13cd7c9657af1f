"""Finding ids as people type them, and the one rule for an id that cannot be found.

An exact id always wins. Whom a list is for must be found, or it is an error. Likes that are not
found are left out and named, and exclusions that are not found exclude nothing.
"""

import re
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._core.ids import Vocabulary, as_ids
from reprec.errors import ConfigError, UnknownIdError

_SHOWN = 5
"""Ids that one message lists."""
_NEAR_MATCHES = 3
_NEAR_ENOUGH = 70
"""The least similarity of a near match, in percent."""
_FAME_BONUS = 15
"""The percentage points of similarity that the best known id is given over the least known."""
_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters whose stroke or ligature Unicode does not count as an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)


def folded(name: str) -> str:
    """`name` without letter case, accents and surrounding space.

    >>> folded(" Łukasz Müller")
    'lukasz muller'
    """
    if name.isascii():
        return name.lower().strip()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", name.casefold()))
    return bare.translate(_PLAIN_LETTERS).strip()


class Lookup:
    """The ids of one kind, found in any letter case and without accents.

    `column` heads these ids in a list of results. `prominence` (stars, papers) orders suggestions,
    `spellings` maps other names to ids, and `advice` ends the error for an unknown id. A subclass
    adds the forms of its own kind of id in `_loose_matches`.
    """

    def __init__(
        self,
        ids: Vocabulary,
        column: str,
        prominence: NDArray[np.number],
        spellings: Mapping[str, str] | None = None,
        advice: str = "",
    ) -> None:
        self.ids, self.column, self.prominence = ids, column, prominence
        self._spellings, self._advice = spellings or {}, advice

    def matches(self, name: str) -> list[int]:
        """The rows that `name` may mean, best known first: none, one, or several if ambiguous."""
        for exact in (name, self._spellings.get(name)):
            if exact is not None and exact in self.ids:
                return [int(self.ids.find(exact)[0])]
        return sorted(set(self._loose_matches(name)), key=lambda row: (-self.prominence[row], row))

    def rows(self, names: object) -> NDArray[np.int64]:
        """The row of each of `names`. An unknown or an ambiguous one is an error."""
        typed = self._typed(names)
        rows = self._find(typed)
        if (rows < 0).any():
            raise self._unknown(typed[int(np.argmin(rows))])
        return rows

    def liked(self, names: object, *, needed: bool) -> NDArray[np.int64]:
        """The distinct rows of a newcomer's likes, in order. Unknown ones are named in a warning.

        If the likes are `needed`, as nothing else describes the newcomer, one must be known.
        """
        typed = list(dict.fromkeys(self._typed(names)))
        rows = self._find(typed)
        unknown = [name for name, row in zip(typed, rows, strict=True) if row < 0]
        if unknown and needed and len(unknown) == len(typed):
            raise self._unknown(unknown[0])
        if unknown:
            hint = self.suggestion(unknown[0]) if len(unknown) == 1 else ""
            counts = f"{len(unknown):,} of {len(typed):,}"
            warnings.warn(f"Left out {counts} as unknown: {some_of(unknown)}.{hint}", stacklevel=3)
        return pd.unique(rows[rows >= 0])

    def allowed(self, exclude: object) -> NDArray[np.bool_]:
        """For each id, whether it is none of those that `exclude` may mean."""
        allowed = np.ones(len(self.ids), bool)
        for name in self._typed(exclude):
            allowed[self.matches(name)] = False
        return allowed

    def suggestion(self, name: str) -> str:
        """A sentence with up to three ids like `name`, the well known first; "" if none is."""
        from rapidfuzz import fuzz, process

        typed, known = folded(name), self._folded_ids
        similarity = process.cdist([typed], known, scorer=fuzz.ratio, score_cutoff=_NEAR_ENOUGH)[0]
        if words := re.findall(r"\w+", typed):  # a surname alone, or a name turned round
            longest = max(words, key=len)
            for row in (row for row, text in enumerate(known) if longest in text):
                if all(word in known[row] for word in words):
                    similarity[row] = max(similarity[row], _NEAR_ENOUGH + _FAME_BONUS)
        near = np.flatnonzero(similarity)
        if not len(near):
            return ""
        fame = np.log1p(self.prominence[near]) / np.log1p(max(self.prominence.max(), 1))
        best = near[np.argsort(-similarity[near] - _FAME_BONUS * fame, kind="stable")]
        return f" Did you mean {' or '.join(map(repr, self.ids.names[best[:_NEAR_MATCHES]]))}?"

    def _loose_matches(self, name: str) -> list[int]:
        """The rows that `name`, which is no exact id, may mean."""
        return self._by_folded_name.get(folded(name), [])

    @cached_property
    def _folded_ids(self) -> list[str]:
        return [folded(name) for name in self.ids]

    @cached_property
    def _by_folded_name(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, name in enumerate(self._folded_ids):
            rows[name].append(row)
        for spelling, name in self._spellings.items():
            if name in self.ids:
                rows[folded(spelling)].append(int(self.ids.find(name)[0]))
        return rows

    def _typed(self, names: object) -> list[str]:
        """One id, many, or an earlier table of results, as a list."""
        if not isinstance(names, pd.DataFrame):
            return as_ids(names)
        if self.column not in names:
            raise ConfigError(f"This table has no {self.column!r} column. Pass a list of ids.")
        return as_ids(names[self.column])

    def _find(self, typed: list[str]) -> NDArray[np.int64]:
        """The row of each name, or -1 for an unknown one. An ambiguous one is an error."""
        rows = self.ids.find(typed)
        for place in np.flatnonzero(rows < 0):
            found = self.matches(typed[place])
            if len(found) > 1:
                raise UnknownIdError(
                    f"The {self.ids.kind} {typed[place]!r} is ambiguous. Write one of "
                    f"{some_of(self.ids.names[found])}."
                )
            if found:
                rows[place] = found[0]
        return rows

    def _unknown(self, name: str) -> UnknownIdError:
        message = f"Unknown {self.ids.kind} {name!r}.{self.suggestion(name)} {self._advice}"
        return UnknownIdError(message.strip())


def some_of(names: Iterable[str]) -> str:
    """The first few of `names` for a message, and how many more there are."""
    names = list(names)
    shown = ", ".join(map(repr, names[:_SHOWN]))
    return f"{shown} and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else shown
