"""A batch of people to recommend to, their peers, and what a signal must answer about them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reprec._core.kernels import kernel
from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.selection import largest
from reprec.lrpncf.ranker.star_lists import StarLists, ages

_HALF_LIVES = np.array([np.inf, 8, 1.5])
"""In stars. A forecast views a history at each of these rates; other aims at the first."""
FEW_LIKES = 16
"""About the most repositories that someone would type."""

Columns = list[ArrayLike]
"""Inputs of the network, each of which broadcasts to people × candidates."""


@dataclass(frozen=True, eq=False)
class People:
    """Person p's stars are `repos[starts[p] : starts[p + 1]]`, newest first."""

    starts: NDArray[np.int32]
    repos: NDArray[np.int32]
    users: NDArray[np.int32]
    """Each one's row in the training data, or -1. Nobody is their own peer."""
    new: NDArray[np.bool_]
    """Whether to go by the stars alone, and ignore what was learned about the user."""

    @classmethod
    def of(cls, histories: Sequence[Rows], users: ArrayLike = -1, new: ArrayLike = True) -> Self:
        """People with these stars; by default, newcomers."""
        starts = np.cumsum([0, *map(len, histories)], dtype=np.int32)
        repos, count = np.concatenate(histories).astype(np.int32), len(histories)
        return cls(starts, repos, np.full(count, users, np.int32), np.full(count, new, bool))

    @classmethod
    def members(cls, lists: StarLists, users: Rows | list[int]) -> Self:
        """Users of the training data."""
        return cls.of([lists.of_user(user) for user in users], users, new=False)

    def __len__(self) -> int:
        return len(self.users)

    def span(self, person: int) -> slice:
        """Where one person's stars are in `repos`."""
        return slice(self.starts[person], self.starts[person + 1])

    def totals(self, values: Scores) -> Scores:
        """The sum of each person's `values`, of which there is one for each star."""
        return np.bincount(self.person_of, values, len(self)).astype(np.float32)

    def have(self, repos: Rows) -> NDArray[np.bool_]:
        """Whether each person has each of their row of `repos`."""
        return _have(self.starts, self.repos, repos)

    @cached_property
    def lengths(self) -> Rows:
        """Each person's number of stars."""
        return np.diff(self.starts)

    @cached_property
    def typed(self) -> NDArray[np.bool_]:
        """Whether each is a newcomer who has named an interest, rather than given a history."""
        return self.new & (self.lengths <= FEW_LIKES)

    @cached_property
    def person_of(self) -> Rows:
        """The person of each star."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def ages(self) -> Scores:
        """How many newer stars each star's person has."""
        return ages(self.starts).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Query:
    """A batch of people, with what all signals need to know of them."""

    lists: StarLists
    people: People
    forecast: bool
    """Whether the star to predict is the next one, so that recent stars count for more."""
    peer_count: int
    cache: dict[str, Any] = field(default_factory=dict)
    """What a signal worked out for its votes, and needs again for its columns."""

    @cached_property
    def views(self) -> Scores:
        """Views × stars: the weight of each star."""
        half_lives = _HALF_LIVES if self.forecast else _HALF_LIVES[:1]
        return fading(self.people.ages, half_lives[:, None])

    def mean(self, values: Scores, view: int = 0) -> Scores:
        """People × 1: the mean in one view of `values`, of which there is one for each star."""
        totals = self.people.totals
        return (totals(values * self.views[view]) / totals(self.views[view]).clip(1))[:, None]

    @cached_property
    def similarity(self) -> Scores:
        """People × users: their overlap, at unit length. Rare and recent stars count most."""
        lists, people = self.lists, self.people
        weights = self.views.mean(axis=0) * lists.idf[people.repos]
        stargazers = lists.places.indptr, lists.places.indices
        shared = np.zeros((len(people), len(lists.lengths)), np.float32)
        add_lists(stargazers, people.starts, people.repos, weights, shared)
        shared *= lists.norms
        members = np.flatnonzero(people.users >= 0)
        shared[members, people.users[members]] = 0
        shared /= np.sqrt(np.einsum("pu,pu->p", shared, shared))[:, None] + np.float32(1e-9)
        return shared

    @cached_property
    def peers(self) -> tuple[NDArray[np.int32], Scores]:
        """People × peers: the most similar users, and their shares of the vote."""
        users, similarity = largest(self.similarity, self.peer_count)
        shares = similarity**2
        return users, shares / (shares.sum(axis=1, keepdims=True) + np.float32(1e-18))


class Signal:
    """One kind of evidence. A subclass is a storable dataclass of arrays."""

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self | None:
        """The signal, or None if `data` lacks what it needs."""
        raise NotImplementedError

    def refit(self, data: Interactions, lists: StarLists, seed: int) -> Self:
        """`fit`, on part of the stars that this one was fitted on, which have all that it needs."""
        return cast(Self, self.fit(data, lists, seed))

    def vote(self, query: Query, votes: Scores) -> None:
        """Add to `votes` (people × repositories), from which the shortlist is drawn."""

    def subject(self, query: Query, candidates: NDArray[np.int32]) -> Scores | float:
        """How far each candidate is on the subject that a person's likes spell out, in log odds."""
        return 0.0

    def columns(self, query: Query, candidates: NDArray[np.int32]) -> Columns:
        """What it says of each person's row of `candidates`."""
        raise NotImplementedError


def fading(ages: Scores, half_lives: Scores | float) -> Scores:
    """½^(age / half-life). It stops at 2⁻⁴⁰, since numbers near underflow are slow."""
    return np.exp2(-np.minimum(ages / half_lives, 40), dtype=np.float32)


@kernel
def _have(starts: Rows, stars: Rows, repos: Rows) -> NDArray[np.bool_]:
    found = np.zeros(repos.shape, np.bool_)
    for person in range(len(repos)):
        for star in stars[starts[person] : starts[person + 1]]:
            for slot in range(repos.shape[1]):
                found[person, slot] |= repos[person, slot] == star
    return found


@kernel
def add_lists(
    lists: tuple[NDArray, NDArray], starts: Rows, chosen: Rows, weights: Scores, sums: Scores
) -> None:
    """For each person, add each chosen list's weight to their sum for every entry of that list."""
    first, entries = lists
    for person in range(len(sums)):
        own = sums[person]
        for k in range(starts[person], starts[person + 1]):
            weight = weights[k]
            if weight > 0:
                for entry in entries[first[chosen[k]] : first[chosen[k] + 1]]:
                    own[np.uint32(entry)] += weight
