"""Everybody's stars, newest first; the person who asks; and the shortlist their peers give."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from reprec._core.kernels import kernel
from reprec._core.storage import storable
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.split import in_turn
from reprec.lrpncf.recommender import Rows, Scores

# In stars. Each view of a history fades at one of these rates; the first does not fade.
_HALF_LIVES = np.array([np.inf, 8, 1.5])
_FRESH_HALF_LIFE = 2
_TELLING_SHARE = 0.2

Columns = list[ArrayLike]


@dataclass(frozen=True, eq=False)
class Person:
    """Someone to recommend to."""

    repos: Rows
    """Newest first."""
    views: Scores
    """Views × stars: the weight of each star. A star at 0 in every view is as good as unseen."""
    user: int = -1
    """Their row in the training data, if any. Nobody is their own peer."""
    new: bool = True
    """Whether to ignore what was learned about `user`, and go by `repos` alone."""


@storable("lrpncf.StarLists")
@dataclass(frozen=True, eq=False)
class StarLists:
    """User u's repositories are `repos[starts[u] : starts[u + 1]]`, newest first."""

    starts: NDArray[np.int32]
    repos: NDArray[np.int32]
    catalogue: int
    forecast: bool
    """Whether the star to predict is the next one, so that recent stars count for more."""

    @classmethod
    def of(cls, data: Interactions, forecast: bool) -> Self:
        """The lists of `data`."""
        stars = data.matrix
        return cls(stars.indptr, stars.indices[newest_first(data)], len(data.repos), forecast)

    def member(self, user: int) -> Person:
        """A user of the training data."""
        repos = self.repos[self.starts[user] : self.starts[user + 1]]
        return Person(repos, self._views(len(repos)), int(user), new=False)

    def newcomer(self, repos: Rows, user: int = -1) -> Person:
        """Someone known only by `repos`, newest first."""
        return Person(repos.astype(np.int32), self._views(len(repos)), int(user))

    def likeness(self, person: Person) -> Scores:
        """Each user's overlap with `person`, at unit length. Rare and recent stars count most."""
        weights = person.views.mean(axis=0) * self.rarity[person.repos]
        shared = sum_rows(self._stargazers, person.repos, weights) * self._brevity
        if person.user >= 0:
            shared[person.user] = 0
        return shared / (np.linalg.norm(shared) + np.float32(1e-9))

    def votes(self, likeness: Scores) -> Scores:
        """The share of peers who have each repository, plus some for being popular lately."""
        peers = np.flatnonzero(likeness).astype(np.int32)
        return sum_rows(self._stars, peers, likeness[peers] ** 2) + self.fresh

    @cached_property
    def popularity(self) -> Scores:
        """The number of users of each repository."""
        return np.bincount(self.repos, minlength=self.catalogue).astype(np.float32)

    @cached_property
    def rarity(self) -> Scores:
        """How much sharing each repository says about two people."""
        return (self.popularity + 5) ** -0.5

    @cached_property
    def fresh(self) -> Scores:
        """A positive vote for each repository, from everybody's latest stars."""
        ages = np.arange(len(self.repos)) - self.starts[self.users]
        weights = (
            0.5 ** (ages / _FRESH_HALF_LIFE) * 3 if self.forecast else np.full(len(ages), 0.05)
        )
        counts = np.bincount(self.repos, weights, self.catalogue) + 0.01 * self.popularity + 0.5
        return (counts / (len(self.starts) - 1)).astype(np.float32)

    @cached_property
    def users(self) -> NDArray[np.int32]:
        """The user of each entry of `repos`."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    @cached_property
    def places(self) -> sparse.csr_array:
        """Repositories × users: where in `repos` each star stands."""
        return self._matrix(np.arange(len(self.repos), dtype=np.int32)).T.tocsr()

    @cached_property
    def _stars(self) -> sparse.csr_array:
        return self._matrix(np.ones(len(self.repos), np.float32))

    @cached_property
    def _stargazers(self) -> sparse.csr_array:
        parts = self._stars.data, self.places.indices, self.places.indptr
        return sparse.csr_array(parts, shape=self.places.shape)

    @cached_property
    def _brevity(self) -> Scores:
        return np.diff(self.starts).clip(1).astype(np.float32) ** -0.5

    def _matrix(self, values: NDArray) -> sparse.csr_array:
        shape = len(self.starts) - 1, self.catalogue
        return sparse.csr_array((values, self.repos, self.starts), shape=shape)

    def _views(self, stars: int) -> Scores:
        half_lives = _HALF_LIVES if self.forecast else _HALF_LIVES[:1]
        return (0.5 ** (np.arange(stars) / half_lives[:, None])).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Question:
    """How well does each of `candidates` suit `person`?"""

    lists: StarLists
    person: Person
    likeness: Scores
    candidates: Rows


class Signal(Protocol):
    """One kind of evidence. It is a storable dataclass of arrays."""

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self | None:
        """The signal, or None if `data` lacks what it needs."""

    def columns(self, question: Question) -> Columns:
        """The network's inputs: each has a value for every candidate, or one for them all."""


def newest_first(data: Interactions) -> Rows:
    """The order that sorts each user's pairs by age. Those of unknown age come last.

    Ties fall at random: in the pairs' own order, a name early in the alphabet would look new.
    """
    return in_turn(data, 0, newest=True) if data.ordered else np.arange(len(data))


def has_telling_order(data: Interactions) -> bool:
    """Whether a fair share of stars are known to be older than another, unlike under one date."""
    if not data.ordered:
        return False
    older = (data.pairs["position"] > 0).sum()
    return bool(older >= _TELLING_SHARE * (len(data) - data.pairs["user"].nunique()))


def sum_rows(matrix: sparse.csr_array, rows: Rows, weights: Scores) -> Scores:
    """`weights @ matrix[rows]`, without scipy's cost for each call."""
    total = np.zeros(matrix.shape[1], np.float32)
    _add_rows(matrix.indptr, matrix.indices, matrix.data, rows, weights, total)
    return total


def dot_rows(matrix: sparse.csr_array, rows: Rows, vector: Scores) -> Scores:
    """`matrix[rows] @ vector`, likewise."""
    return _dot_rows(matrix.indptr, matrix.indices, matrix.data, rows, vector)


@kernel
def _add_rows(
    starts: NDArray, columns: NDArray, values: NDArray, rows: Rows, weights: Scores, total: Scores
) -> None:
    for k, row in enumerate(rows):
        for cell in range(starts[row], starts[row + 1]):
            total[columns[cell]] += weights[k] * values[cell]


@kernel
def _dot_rows(
    starts: NDArray, columns: NDArray, values: NDArray, rows: Rows, vector: Scores
) -> Scores:
    products = np.zeros(len(rows), np.float32)
    for k, row in enumerate(rows):
        for cell in range(starts[row], starts[row + 1]):
            products[k] += values[cell] * vector[columns[cell]]
    return products
