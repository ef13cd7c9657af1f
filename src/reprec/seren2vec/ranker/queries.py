"""The people whom lists are made for: authors of the corpus, and newcomers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec.seren2vec.ranker.pairs import compact, largest, normalised, scaled, times
from reprec.seren2vec.ranker.profiles import VENUES_KEPT, WORDS_KEPT, Profiles, strongest
from reprec.seren2vec.ranker.terms import word_numbers

QUERIES_AT_ONCE = 128
"""A batch whose working arrays still fit in a processor's cache."""
_FRONTIER = 200
"""The likeliest places of a walk, which alone go on. It keeps a query local in any graph."""
_WORDS_SEARCHED = 24
"""A query's main words, whose writers are candidates."""


@dataclass(frozen=True, eq=False)
class Queries:
    """A row for each person who wants a list."""

    profiles: Profiles
    papers: sparse.csr_array
    """× authors: joint papers."""
    steps: sparse.csr_array
    """× authors: the first step of a walk."""
    own_words: sparse.csr_array
    words: sparse.csr_array
    venues: sparse.csr_array
    areas: sparse.csr_array
    own_venues: sparse.csr_array
    wide_venues: sparse.csr_array
    institutions: sparse.csr_array
    """From `own_words` on, these are rows like those of `Profiles`."""

    @classmethod
    def members(cls, profiles: Profiles, rows: NDArray[np.int64]) -> "Queries":
        """Authors of the corpus, with all that it says of them."""
        return cls(
            profiles,
            papers=profiles.papers[rows],
            steps=profiles.steps[rows],
            own_words=profiles.own_words[rows],
            words=profiles.words[rows],
            venues=profiles.venues[rows],
            areas=profiles.areas[rows],
            own_venues=profiles.own_venues[rows],
            wide_venues=profiles.wide_venues[rows],
            institutions=profiles.institutions[rows],
        )

    @classmethod
    def newcomers(
        cls, profiles: Profiles, coauthors: sparse.csr_array, own_words: sparse.csr_array
    ) -> "Queries":
        """People known by `coauthors` and perhaps `own_words`. The rest is borrowed from those."""
        coauthors = compact(coauthors)
        steps = normalised(coauthors)
        return cls(
            profiles,
            papers=coauthors,
            steps=steps,
            own_words=own_words,
            words=normalised(own_words + strongest(steps, profiles.own_words, WORDS_KEPT), 2),
            venues=strongest(steps, profiles.venues, VENUES_KEPT),
            areas=strongest(steps, profiles.areas, VENUES_KEPT),
            own_venues=times(steps, profiles.own_venues),
            wide_venues=strongest(steps, profiles.wide_venues, VENUES_KEPT),
            institutions=strongest(steps, profiles.institutions, VENUES_KEPT),
        )

    def __len__(self) -> int:
        return self.papers.shape[0]

    @cached_property
    def _walks(self) -> dict[int, tuple[sparse.csr_array, sparse.csr_array]]:
        walks, frontier = {}, self.steps
        for length in 2, 3, 4:
            reached = times(frontier, self.profiles.steps)
            frontier = largest(reached, _FRONTIER)
            walks[length] = reached, frontier
        return walks

    def reached(self, length: int) -> sparse.csr_array:
        """× authors: the chance that a walk stands on each after 2, 3 or 4 steps."""
        return self._walks[length][0]

    def frontier(self, length: int) -> sparse.csr_array:
        """The largest entries of `reached`."""
        return self._walks[length][1]

    @cached_property
    def shared(self) -> sparse.csr_array:
        """× authors: the number of co-authors in common."""
        return times(self.papers.sign(), self.profiles.knows)

    @cached_property
    def allocated(self) -> sparse.csr_array:
        """× authors: as `shared`, but each co-author counts 1 over their own number of them."""
        shares = scaled(self.papers.sign(), None, self.profiles.share_of_one)
        return times(shares, self.profiles.knows)

    @cached_property
    def writing_alike(self) -> sparse.csr_array:
        """× authors: how much active authors use the query's main words."""
        return times(largest(self.words, _WORDS_SEARCHED), self.profiles.writers)


def words_of(profiles: Profiles, titles: Sequence[str]) -> sparse.csr_array:
    """One row like those of `own_words`; a word that the corpus lacks is passed over."""
    used = np.zeros((1, len(profiles.vocabulary)), np.float32)
    for title in titles:
        found = word_numbers(title, profiles.vocabulary)
        found = np.unique(found[found >= 0])
        used[0, found] += profiles.idf[found] / (np.linalg.norm(profiles.idf[found]) or 1)
    return normalised(largest(sparse.csr_array(used), WORDS_KEPT), 2)
