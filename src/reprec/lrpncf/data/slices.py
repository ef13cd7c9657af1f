"""Parts of the data that protocols ask for: the paper's slice (§4.1), and the k-core."""

import numpy as np
from numpy.typing import NDArray

from reprec.errors import DataError
from reprec.lrpncf.data.interactions import Interactions


def take_slice(
    data: Interactions,
    *,
    with_language: bool = False,
    repos: int | None = None,
    users: int | None = None,
    min_stars: int = 1,
    random_users: bool = False,
    core: int | None = None,
    seed: int = 0,
) -> Interactions:
    """The `repos` most starred repositories, then `users` of those with `min_stars` of them.

    The users are the most active, or with `random_users` a draw as in §4.1. Ties go by name. With
    `core`, the result is the k-core of that.
    """
    stars = np.bincount(data.matrix.indices, minlength=len(data.repos))
    eligible = np.diff(data.repo_languages.indptr) > 0 if with_language else stars >= 0
    kept_repos = _largest(stars, eligible, repos)
    activity = data.matrix @ kept_repos.astype(np.float64)
    merit = np.random.default_rng(seed).random(len(activity)) if random_users else activity
    kept_users = _largest(merit, activity >= min_stars, users)
    if not kept_users.any():
        raise DataError(f"The slice leaves nothing of {data!r}. Loosen or remove `data.slice`.")
    sliced = data.subset(kept_users, kept_repos, "pairs outside the slice")
    return k_core(sliced, core) if core else sliced


def k_core(data: Interactions, k: int) -> Interactions:
    """The largest part of the data in which every user and every repository has `k` pairs or more.

    Parameters
    ----------
    data
        The interactions to filter.
    k
        The fewest pairs; benchmarks mostly use 5 or 10.

    Returns
    -------
    Interactions
        With only those users and repositories. Its `intake` counts what was dropped.

    Examples
    --------
    >>> from reprec.lrpncf import simulate
    >>> core = k_core(simulate(users=100, repos=300), 5)
    >>> int(core.matrix.sum(axis=0).min())
    5
    """
    user, repo = data.pairs["user"].to_numpy(), data.pairs["repo"].to_numpy()
    while True:  # dropping a user can leave a repository short, and the other way round
        users = np.bincount(user, minlength=len(data.users)) >= k
        repos = np.bincount(repo, minlength=len(data.repos)) >= k
        kept = users[user] & repos[repo]
        if kept.all():
            break
        user, repo = user[kept], repo[kept]
    if not len(user):
        raise DataError(f"The {k}-core of {data!r} is empty. Choose a smaller k.")
    return data.subset(users, repos, f"pairs outside the {k}-core")


def _largest(merit: NDArray, eligible: NDArray[np.bool_], count: int | None) -> NDArray[np.bool_]:
    order = np.argsort(-merit, kind="stable")
    return np.isin(np.arange(len(merit)), order[eligible[order]][:count])
