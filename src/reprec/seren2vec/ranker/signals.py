"""The measures of a pair: a query, and an author on its shortlist."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec.seren2vec.ranker.pairs import entries, products, times
from reprec.seren2vec.ranker.queries import Queries
from reprec.seren2vec.ranker.settings import Signal

_GO_ON = 0.6
"""1 − the restart chance of `RecentRWR`, which the measure `restart` follows for five steps."""


@dataclass(frozen=True)
class Measure:
    """A quantity x ≥ 0 of a pair, which enters the score as (1 + x / `floor`) ^ weight."""

    signal: Signal
    floor: float
    """About the least x that says anything."""
    prior: float = 0
    """The weight that holds until the corpus shows a better one."""


MEASURES = {
    "restart": Measure("walks", 1e-4, 0.2),
    "walk": Measure("walks", 3e-4, 0.3),
    "two_steps": Measure("shared co-authors", 3e-3),
    "shared": Measure("shared co-authors", 1, 0.5),
    "allocated": Measure("shared co-authors", 0.03),
    "words": Measure("topics", 0.05, 0.5),
    "own_words": Measure("topics", 0.05, 0.1),
    "venues": Measure("venues", 0.05),
    "wide_venues": Measure("venues", 0.2, 0.5),
    "related_venues": Measure("venues", 0.5, 0.1),
    "areas": Measure("venues", 0.1),
    "institutions": Measure("institutions", 0.2, 0.3),
    "output": Measure("activity", 0.1),
    "written": Measure("activity", 1),
    "freshness": Measure("activity", 0.1),
    "coauthors": Measure("activity", 0.2, 0.1),
    "team": Measure("activity", 1),
    "known": Measure("tie", 0.5, 1),
    "papers": Measure("tie", 1, 1),
    "step": Measure("tie", 0.02, 0.5),
}
"""Each is a property of `Pairs`, or a trait of the candidate."""


@dataclass(frozen=True, eq=False)
class Pairs:
    """The stored entries of `cells`, which is queries × authors. A measure is taken when asked."""

    queries: Queries
    cells: sparse.csr_array

    def features(self, measures: Sequence[str]) -> NDArray[np.float32]:
        """Pairs × `measures`: log(1 + x / floor)."""
        traits = self.queries.profiles.traits
        columns = [
            traits[name][self.cells.indices] if name in traits else getattr(self, name)
            for name in measures
        ]
        floors = np.array([MEASURES[name].floor for name in measures], np.float32)
        return np.log1p(np.stack(columns, axis=1, dtype=np.float32) / floors)

    @cached_property
    def restart(self) -> NDArray[np.float32]:
        """About the score of a random walk with restart, less its first step."""
        three_steps = entries(self.queries.reached(3), self.cells)
        return self.two_steps + _GO_ON * three_steps + _GO_ON**2 * self.walk

    @cached_property
    def walk(self) -> NDArray[np.float32]:
        """The chance of standing on the author after 4 or 5 steps, which rewards many routes."""
        before = self.queries.frontier(3) + self.queries.frontier(4)
        return products(before, self.queries.profiles.arrivals, self.cells)

    @cached_property
    def two_steps(self) -> NDArray[np.float32]:
        """The chance of standing on the author after 2 steps."""
        return entries(self.queries.reached(2), self.cells)

    @cached_property
    def shared(self) -> NDArray[np.float32]:
        """Co-authors in common."""
        return entries(self.queries.shared, self.cells)

    @cached_property
    def allocated(self) -> NDArray[np.float32]:
        """The resource allocation index (Zhou et al. 2009), in which hubs count little."""
        return entries(self.queries.allocated, self.cells)

    @cached_property
    def words(self) -> NDArray[np.float32]:
        """The cosine of the two circles' words."""
        return products(self.queries.words, self.queries.profiles.words, self.cells)

    @cached_property
    def own_words(self) -> NDArray[np.float32]:
        """The cosine of the two people's own words."""
        return products(self.queries.own_words, self.queries.profiles.own_words, self.cells)

    @cached_property
    def venues(self) -> NDArray[np.float32]:
        """The cosine of the two circles' venues."""
        return products(self.queries.venues, self.queries.profiles.venues, self.cells)

    @cached_property
    def wide_venues(self) -> NDArray[np.float32]:
        """The cosine of the two wider communities' venues."""
        return products(self.queries.wide_venues, self.queries.profiles.wide_venues, self.cells)

    @cached_property
    def related_venues(self) -> NDArray[np.float32]:
        """The mean lift from one of the query's venues to one of the author's."""
        profiles = self.queries.profiles
        related = times(self.queries.own_venues, profiles.venue_lift)
        return products(related, profiles.own_venues, self.cells)

    @cached_property
    def areas(self) -> NDArray[np.float32]:
        """The cosine of their areas."""
        return products(self.queries.areas, self.queries.profiles.areas, self.cells)

    @cached_property
    def institutions(self) -> NDArray[np.float32]:
        """The cosine of their institutions."""
        return products(self.queries.institutions, self.queries.profiles.institutions, self.cells)

    @cached_property
    def papers(self) -> NDArray[np.float32]:
        """Joint papers."""
        return entries(self.queries.papers, self.cells)

    @cached_property
    def known(self) -> NDArray[np.bool_]:
        """Whether the two have a tie."""
        return self.papers > 0

    @cached_property
    def step(self) -> NDArray[np.float32]:
        """The tie's share of the query's recent work."""
        return entries(self.queries.steps, self.cells)
