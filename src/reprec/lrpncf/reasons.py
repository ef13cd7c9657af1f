"""Which of a person's stars are really related to a result, and how a reason names them."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ranking import top_n
from reprec.lrpncf.arrays import Rows, Scores

_STARS_NAMED = 2
_NAMES_WIDTH = 40
"""Characters for the names in one reason, so that a row fits a terminal. One is always named."""
_LEAST_LIFT = 1.5
"""On large data the faintest tie is significant, so it must also be this many times chance."""
_SURPRISE = 1.5
"""The log-likelihood ratio that a tie needs if only one star is tried: about p = 0.05."""


class Reason(NamedTuple):
    """Why a repository is listed."""

    text: str
    kind: Literal["model", "evidence"]
    """Whether it is the model's own arithmetic, or a fact that supports it."""


def relatedness(stargazers: sparse.csr_array, activity: Rows, stars: Rows, repos: Rows) -> Scores:
    """`repos` × `stars`: how surprising their shared stargazers are; 0 where chance explains them.

    Chance is that the stargazers of a result spend their other stars as everybody does. The
    surprise is the Poisson log-likelihood ratio, and the bar rises with the number of stars tried.
    `stargazers` is repositories × users, and `activity` is each user's number of stars.
    """
    of_stars, of_repos = stargazers[stars], stargazers[repos]
    shared = (of_stars @ of_repos.T).toarray().T
    share_of_all_stars = np.diff(of_stars.indptr) / stargazers.nnz
    expected = np.outer(of_repos @ (activity - 1), share_of_all_stars)
    result, star = np.nonzero((shared >= 2) & (shared >= _LEAST_LIFT * expected))
    seen, chance = shared[result, star], expected[result, star]
    surprise = np.zeros(shared.shape)
    surprise[result, star] = seen * np.log(seen / chance) - (seen - chance)
    return np.where(surprise >= _SURPRISE + np.log(max(len(stars), 1)), surprise, 0)


def strongest_stars(weights: Scores, stars: Rows, names: NDArray) -> list[Rows]:
    """For each row of `weights`, the `stars` with the largest positive ones, as many as fit."""
    chosen = []
    for best in top_n(np.where(weights > 0, weights, -np.inf), _STARS_NAMED):
        rows = stars[best[best >= 0]]
        fitting = np.cumsum([len(names[row]) for row in rows]) <= _NAMES_WIDTH
        fitting[:1] = True
        chosen.append(rows[fitting])
    return chosen


def star_count(count: float) -> str:
    """How many users starred a repository, in words.

    >>> star_count(1), star_count(1200)
    ('1 user starred it', '1,200 users starred it')
    """
    return f"{count:,.0f} {'user' if count == 1 else 'users'} starred it"
