"""Everybody's stars, newest first, and the counts that every signal shares."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.storage import storable
from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.data.holdout import holdout_order
from reprec.lrpncf.data.interactions import Interactions

_TELLING_SHARE = 0.2
"""Data has an order if at least this share of its stars is known to be older than another."""
_RECENT_HALF_LIFE = 2
"""In stars: a user's newest few show what is being starred now."""
_RECENT_VOTE, _LASTING_VOTE = 3, 0.05
"""What a stranger's newest star counts in a forecast, and any of theirs otherwise."""
_IDF_PRIOR = 5
"""Imagined stargazers, so that one shared obscure repository does not make two people peers."""
_IMAGINED_SHARE, _DOUBTED_SHARE = 0.5, 0.03
"""Of the stars that a typical star's repository has: on all the GitHub stars, 39 and 2."""
HEAD = 50_000
"""The most repositories that get a dense row in a signal. Rarer ones have too few stars for one."""


@storable("lrpncf.StarLists")
@dataclass(frozen=True, eq=False)
class StarLists:
    """User u's repositories are `repos[starts[u] : starts[u + 1]]`, newest first."""

    starts: NDArray[np.int32]
    repos: NDArray[np.int32]
    catalogue: int

    @classmethod
    def of(cls, data: Interactions) -> Self:
        """The lists of `data`."""
        stars = data.matrix
        return cls(stars.indptr, stars.indices[newest_first(data)], len(data.repos))

    def without(self, hidden: NDArray[np.bool_]) -> Self:
        """The same lists, less the entries of `repos` that are `hidden`."""
        starts = np.concatenate([[0], np.cumsum(~hidden)])[self.starts].astype(np.int32)
        return type(self)(starts, self.repos[~hidden], self.catalogue)

    def of_user(self, user: int) -> NDArray[np.int32]:
        """One user's repositories."""
        return self.repos[self.starts[user] : self.starts[user + 1]]

    def head_rows(self, size: int) -> NDArray[np.int32]:
        """A row for each of the `size` most starred repositories. The rest share one more."""
        head = np.zeros(self.catalogue, bool)
        head[np.argsort(-self.popularity, kind="stable")[:size]] = True
        return np.where(head, np.cumsum(head) - 1, head.sum()).astype(np.int32)

    def prior(self, forecast: bool) -> Scores:
        """Each repository's votes before any peer's: for being starred lately, or at all."""
        return self._recent_prior if forecast else self._lasting_prior

    def discount_for(self, stars: Scores, power: float) -> Scores:
        """What fame costs a repository: its `stars` to the power −`power`.

        Imagined stars are added first, so that obscurity is not rewarded, and one that hardly
        anybody has starred is also doubted.
        """
        stars = stars.clip(1)
        typical = np.float32(np.sum(self.popularity**2, dtype=float) / len(self.repos))
        trust = stars / (stars + _DOUBTED_SHARE * typical)
        return trust * (stars + _IMAGINED_SHARE * typical) ** -power

    def discounts(self, power: float) -> Scores:
        """That, for every repository."""
        if power not in self._discounts:
            self._discounts[power] = self.discount_for(self.popularity, power)
        return self._discounts[power]

    @cached_property
    def lengths(self) -> Rows:
        """The number of stars of each user."""
        return np.diff(self.starts)

    @cached_property
    def norms(self) -> Scores:
        """What scales each user's row of stars to unit length."""
        return self.lengths.clip(1).astype(np.float32) ** -0.5

    @cached_property
    def popularity(self) -> Scores:
        """The number of users of each repository."""
        return np.bincount(self.repos, minlength=self.catalogue).astype(np.float32)

    @cached_property
    def unstarred(self) -> Rows:
        """The repositories that nobody has."""
        return np.flatnonzero(self.popularity == 0)

    @cached_property
    def idf(self) -> Scores:
        """How much sharing each repository says about two people."""
        return (self.popularity + _IDF_PRIOR) ** -0.5

    @cached_property
    def places(self) -> sparse.csr_array:
        """Repositories × users: where in `repos` each star stands."""
        parts = np.arange(len(self.repos), dtype=np.int32), self.repos, self.starts
        return sparse.csr_array(parts, shape=(len(self.lengths), self.catalogue)).T.tocsr()

    @cached_property
    def stargazers(self) -> sparse.csr_array:
        """Repositories × users: 1 for each star."""
        parts = np.ones(len(self.repos), np.float32), self.places.indices, self.places.indptr
        return sparse.csr_array(parts, shape=self.places.shape)

    @cached_property
    def _discounts(self) -> dict[float, Scores]:
        return {}

    @cached_property
    def _recent_prior(self) -> Scores:
        by_age = _RECENT_VOTE * 0.5 ** (np.arange(self.lengths.max()) / _RECENT_HALF_LIFE)
        return self._prior(np.bincount(self.repos, by_age[ages(self.starts)], self.catalogue))

    @cached_property
    def _lasting_prior(self) -> Scores:
        return self._prior(_LASTING_VOTE * self.popularity)

    def _prior(self, counts: NDArray) -> Scores:
        """`counts` as a share of the users, smoothed so that every repository's is positive."""
        return ((counts + 0.01 * self.popularity + 0.5) / len(self.lengths)).astype(np.float32)


def ages(starts: Rows) -> Rows:
    """For lists laid end to end, each star's place in its own list."""
    return np.arange(starts[-1]) - np.repeat(starts[:-1], np.diff(starts))


def newest_first(data: Interactions) -> Rows:
    """The order that sorts each user's pairs by age. Those of unknown age come last.

    Ties fall at random: in the pairs' own order, a name early in the alphabet would look new.
    """
    return holdout_order(data.pairs, 0, newest=True) if data.ordered else np.arange(len(data))


def has_telling_order(data: Interactions) -> bool:
    """Whether a fair share of stars are known to be older than another, unlike under one date."""
    if not data.ordered:
        return False
    older = (data.pairs["position"] > 0).sum()
    return bool(older >= _TELLING_SHARE * (len(data) - data.pairs["user"].nunique()))
