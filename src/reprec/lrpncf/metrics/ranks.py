"""Metrics from ranks. Ties never flatter a model: each counts as its mean over every order.

The formulas for ties are McSherry and Najork's (ECIR 2008).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]
Values = NDArray[np.float64]


@dataclass(frozen=True)
class Ranks:
    """Where each held-out pair stands among its candidates."""

    above: Counts
    """How many candidates that were not held out score higher."""
    tied: Counts
    """How many of them score the same."""
    relevant: Counts | int = 1
    """How many held-out pairs are in the same ranking, this one included."""
    relevant_above: Counts | int = 0
    """How many of the others score higher."""
    relevant_tied: Counts | int = 0
    """How many of the others score the same."""

    def metric(self, name: str, k: int) -> Values:
        """A figure for each pair, whose mean over a user's pairs is that user's `name` at `k`.

        `hr` and `ndcg` (eq. 13 and 14) rank each pair on its own. The others rank all of a user's
        pairs in one list, as trec_eval does.

        >>> Ranks(np.array([0, 2, 0]), np.array([0, 0, 3])).metric("hr", 2).tolist()
        [1.0, 0.0, 0.5]
        """
        if name in ("hr", "ndcg"):
            alone = Ranks(self.above, self.tied)
            return alone.metric("recall" if name == "hr" else "list_ndcg", k)
        places = np.arange(1, min(k, int((self._before + self._sharing).max())) + 1)
        if name == "recall":
            return self._expected(np.ones(len(places)))
        if name == "precision":
            return self._expected(np.ones(len(places))) * self.relevant / k
        if name == "list_ndcg":
            gains = 1 / np.log2(1 + places)
            ideal = np.cumsum(gains)[np.minimum(self.relevant, len(places)) - 1]
            return self._expected(gains) * self.relevant / ideal
        if name == "map":
            return self._precision_at_own_place(places)
        if name == "mrr":
            return self._reciprocal_rank_if_first(places) * self.relevant
        raise ValueError(f"{name} is no metric of ranks.")

    @property
    def _before(self) -> Counts:
        """The places before the pair's group of equal scores."""
        return self.above + self.relevant_above

    @property
    def _sharing(self) -> Counts:
        """The size of that group."""
        return self.tied + self.relevant_tied + 1

    def _expected(self, gains: Values) -> Values:
        """The mean gain over the places of the pair's group. Those past `gains` gain nothing."""
        total = np.concatenate([[0], np.cumsum(gains)])
        first = np.minimum(self._before, len(gains))
        last = np.minimum(self._before + self._sharing, len(gains))
        return (total[last] - total[first]) / self._sharing

    def _precision_at_own_place(self, places: Counts) -> Values:
        # At place p the hits are this pair, those above, and a share of the p − before − 1 ties.
        share = self.relevant_tied / np.maximum(self._sharing - 1, 1)
        steady = self.relevant_above + 1 - share * (self._before + 1)
        return steady * self._expected(1 / places) + share * self._expected(np.ones(len(places)))

    def _reciprocal_rank_if_first(self, places: Counts) -> Values:
        total = np.zeros(len(self.above))
        # The chance that the pair takes the group's next place, and no other hit came before it.
        chance = np.equal(self.relevant_above, 0) / self._sharing
        for passed in range(min(len(places), int(self.tied.max()) + 1)):
            place = self._before + passed + 1
            total += np.where(place <= len(places), chance / place, 0)
            others_left = np.maximum(self._sharing - 1 - passed, 1)
            chance = chance * np.maximum(self.tied - passed, 0) / others_left
        return total
