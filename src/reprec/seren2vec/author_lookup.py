"""Finding an author by a name as people type it."""

from collections import defaultdict
from functools import cached_property

from reprec._core.lookup import Lookup, folded


class AuthorLookup(Lookup):
    """Also finds `Han, Jiawei`, and initials however they are dotted, spaced or placed.

    >>> from reprec._core.ids import Vocabulary
    >>> authors = AuthorLookup(Vocabulary(["Jürgen Han", "O. P. Renn"], "author"), "author", [1, 1])
    >>> authors.rows(["han, jurgen", "Renn OP"]).tolist()
    [0, 1]
    """

    def _loose_matches(self, name: str) -> list[int]:
        if found := super()._loose_matches(name):
            return found
        # Imported here, as the readers are slow to load and most names need none of them.
        from reprec.seren2vec.data.readers.names import name_keys, plain_name

        name = plain_name(name)
        if name in self.ids:
            return self.ids.find(name).tolist()
        if found := super()._loose_matches(name):
            return found
        keys = {folded(key) for key in name_keys(name) if key}
        longest = max(folded(name).replace(".", " ").split(), key=len, default="")
        return [
            row
            for row in self._by_word.get(longest, [])
            if keys.intersection(map(folded, name_keys(self.ids.names[row])))
        ]

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        """The rows that have each word, so that only a few normal forms need to be found."""
        rows = defaultdict(list)
        for row, name in enumerate(self._folded_ids):
            for word in name.replace(".", " ").split():
                rows[word].append(row)
        return rows
