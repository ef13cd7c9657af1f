"""Finding an author by a name as people type it."""

from collections import defaultdict
from functools import cached_property

from reprec._core.lookup import Lookup, folded


class AuthorLookup(Lookup):
    """Also finds `Han, Jiawei`, and initials with or without their dots and spaces.

    >>> import numpy as np
    >>> from reprec._core.ids import Vocabulary
    >>> authors = AuthorLookup(Vocabulary(["Jürgen Han", "O. P. Renn"], "author"), "author", [1, 1])
    >>> authors.rows(["han, jurgen", "Renn, O.P."]).tolist()
    [0, 1]
    """

    def _loose_matches(self, name: str) -> list[int]:
        if "," in name:
            # Imported here, as the readers are slow to load and most names need none of them.
            from reprec.seren2vec.data.readers.names import plain_name

            if found := super()._loose_matches(name):
                return found
            name = plain_name(name)
            if name in self.ids:
                return self.ids.find(name).tolist()
        return super()._loose_matches(name) or self._by_words.get(_words(folded(name)), [])

    @cached_property
    def _by_words(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for name, found in self._by_folded_name.items():
            rows[_words(name)] += found
        return rows


def _words(name: str) -> str:
    return " ".join(name.replace(".", " ").split())
