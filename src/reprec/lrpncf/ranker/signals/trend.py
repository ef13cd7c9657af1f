"""Which repositories are in fashion, for data that does not say when anything was starred.

One that is going round is starred by people who follow the news in many languages, and they
share the other repositories of the moment too. Neither sign needs the order of any list.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from reprec._core.kernels import kernel
from reprec._core.storage import storable
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.split import turns
from reprec.lrpncf.ranker.lists import Columns, Question, StarLists
from reprec.lrpncf.recommender import Scores

# Imagined average stargazers, and pairs of them, which keep a rare repository near the average.
_USER_PRIOR, _PAIR_PRIOR = 5, 100
# Overlaps cost the square of a list's length, so a longer list is sampled.
_LONGEST_LIST = 500
# What each signal's columns add to the log vote to foresee a next star. Data without order cannot
# teach these, so they were fitted on the validation stars of ordered GitHub data.
_NEXT_STAR = {"fashion": (3.6, 1.4), "language": (0, 0.2)}


@storable("lrpncf.FashionSignal")
@dataclass(frozen=True, eq=False)
class FashionSignal:
    """Two signs of fashion for each repository."""

    breadth: Scores
    """The mean entropy of its stargazers' languages."""
    cohesion: Scores
    """The log chance that two of its stargazers' other stars are the same repository."""

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self:
        sample = data.select(turns(data, seed, newest=False) < _LONGEST_LIST).matrix
        return cls(_breadth(data).astype(np.float32), _cohesion(sample).astype(np.float32))

    def columns(self, question: Question) -> Columns:
        return [self.breadth[question.candidates], self.cohesion[question.candidates]]


def next_star_weights(names: list[str]) -> Scores:
    """A weight for each input of a network for missing stars, given each one's signal."""
    weights = np.zeros(len(names), np.float32)
    for signal in _NEXT_STAR.keys() & names:
        weights[np.array(names) == signal] = _NEXT_STAR[signal]
    return weights


def _breadth(data: Interactions) -> Scores:
    stars, used = data.matrix, data.matrix @ data.repo_languages
    used.data = special.entr(used.data / np.repeat(used.sum(axis=1), np.diff(used.indptr)))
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
