"""The slices of a data set that match the paper's data (§4.1)."""

import numpy as np
from numpy.typing import NDArray

from reprec.errors import DataError
from reprec.lrpncf.data import holdout
from reprec.lrpncf.data.interactions import Interactions, Split

__all__ = ["Split", "in_turn", "take_slice", "turns"]


def in_turn(data: Interactions, seed: int, newest: bool) -> NDArray[np.int64]:
    """As `holdout.holdout_order`."""
    return holdout.holdout_order(data.pairs, seed, newest)


def turns(data: Interactions, seed: int, newest: bool) -> NDArray[np.int64]:
    """As `holdout.holdout_ranks`."""
    return holdout.holdout_ranks(data.pairs, seed, newest)


def take_slice(
    data: Interactions,
    *,
    with_language: bool = False,
    repos: int | None = None,
    users: int | None = None,
    min_stars: int = 1,
    random_users: bool = False,
    seed: int = 0,
) -> Interactions:
    """The `repos` most starred repositories, then `users` of those with `min_stars` of them.

    The users are the most active, or with `random_users` a draw as in §4.1. Ties go by name.
    """
    stars = np.bincount(data.matrix.indices, minlength=len(data.repos))
    eligible = np.diff(data.repo_languages.indptr) > 0 if with_language else stars >= 0
    kept_repos = _largest(stars, eligible, repos)
    activity = data.matrix @ kept_repos.astype(np.float64)
    merit = np.random.default_rng(seed).random(len(activity)) if random_users else activity
    kept_users = _largest(merit, activity >= min_stars, users)
    if not kept_users.any():
        raise DataError(f"The slice leaves nothing of {data!r}. Loosen or remove `data.slice`.")
    return data.subset(kept_users, kept_repos, "pairs outside the slice")


def _largest(merit: NDArray, eligible: NDArray[np.bool_], count: int | None) -> NDArray[np.bool_]:
    order = np.argsort(-merit, kind="stable")
    return np.isin(np.arange(len(merit)), order[eligible[order]][:count])
