"""The signal `fashion`: which repositories are trending, whether or not the data says when.

One that is going round is starred by people who follow the news in many languages, and they
share the other repositories of the moment too. Neither sign needs the order of any list.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.kernels import kernel
from reprec._core.storage import storable
from reprec.lrpncf.arrays import Scores
from reprec.lrpncf.data.holdout import holdout_ranks
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.query import Columns, Query, Signal
from reprec.lrpncf.ranker.star_lists import StarLists

_USER_PRIOR, _PAIR_PRIOR = 5, 100
"""Imagined average stargazers, and pairs of them, which keep a rare repository near the average."""
_LONGEST_LIST = 500
"""Overlaps cost the square of a list's length, so a longer list is sampled."""


@storable("lrpncf.FashionSignal")
@dataclass(frozen=True, eq=False)
class FashionSignal(Signal):
    """Two signs of a trend for each repository."""

    breadth: Scores
    """The mean entropy of its stargazers' languages."""
    cohesion: Scores
    """The log chance that two of its stargazers' other stars are the same repository."""

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self:
        sample = data.select(holdout_ranks(data.pairs, seed, newest=False) < _LONGEST_LIST).matrix
        return cls(_breadth(data).astype(np.float32), _cohesion(sample).astype(np.float32))

    def columns(self, query: Query, candidates: NDArray[np.int32]) -> Columns:
        return [self.breadth[candidates], self.cohesion[candidates]]


def _breadth(data: Interactions) -> Scores:
    stars, used = data.matrix, data.matrix @ data.repo_languages
    shares = used.data / np.repeat(used.sum(axis=1), np.diff(used.indptr))
    used.data = -shares * np.log(shares)
    entropy = used.sum(axis=1)
    return (entropy @ stars + _USER_PRIOR * entropy.mean()) / (stars.sum(axis=0) + _USER_PRIOR)


def _cohesion(stars: sparse.csr_array) -> Scores:
    stargazers = stars.T.tocsr()
    popularity, others = np.diff(stargazers.indptr).astype(float), np.diff(stars.indptr) - 1.0
    matches = _matches(stargazers.indptr, stargazers.indices, stars.indptr, stars.indices)
    tries = (stargazers @ others) ** 2 - stargazers @ others**2
    chance = (popularity @ (popularity - 1) + 1) / stars.nnz**2
    imagined = _PAIR_PRIOR * (stars.nnz / stars.shape[0]) ** 2
    return np.log((matches + imagined * chance) / (tries + imagined))


@kernel
def _matches(first: NDArray, stargazers: NDArray, starts: NDArray, repos: NDArray) -> NDArray:
    """For each repository, Σ over ordered pairs of its stargazers of the others that they share."""
    matches, shared = np.zeros(len(first) - 1), np.zeros(len(first) - 1, np.int32)
    for repo in range(len(matches)):
        users = stargazers[first[repo] : first[repo + 1]]
        for user in users:
            for other in repos[starts[user] : starts[user + 1]]:
                matches[repo] += 2 * shared[other] * (other != repo)
                shared[other] += 1
        for user in users:
            for other in repos[starts[user] : starts[user + 1]]:
                shared[other] = 0
    return matches
