"""Training, validation and test pairs (§4.2), and the slices that match the paper's data."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._core.storage import storable
from reprec._reading.cells import seconds
from reprec._reading.tables import Table
from reprec.errors import ConfigError, DataError
from reprec.lrpncf.data.interactions import Interactions


@storable("lrpncf.Split")
@dataclass(frozen=True, eq=False)
class Split:
    """Three disjoint parts that add up to the data and share its users and repositories."""

    train: Interactions
    validation: Interactions
    test: Interactions
    seed: int = 0
    """Draws the sampled candidates, so that they are the same for each method."""

    @property
    def untested(self) -> int:
        """How many users have no test pair. They still train."""
        return len(self.test.users) - self.test.pairs["user"].nunique()

    def for_validation(self) -> "Split":
        """The same split with its test pairs gone, and its validation pairs in their place."""
        return replace(self, test=self.validation)

    def without_order(self) -> "Split":
        """The same split, but no model can see times or positions."""
        return replace(self, train=self.train.without_order())


def leave_one_out(data: Interactions, seed: int = 0, newest: bool = False) -> Split:
    """A test and a validation pair from each user who has a third to train on."""
    turn = turns(data, seed, newest)
    enough = (np.diff(data.matrix.indptr) >= 3)[data.pairs["user"]]
    if newest:  # where the order is unknown, so is the newest
        known = np.bincount(data.pairs["user"], data.pairs["position"].notna())
        enough &= (known >= 2)[data.pairs["user"]]
    if not enough.any():
        raise DataError(f"No user has the 3 repositories that leave-one-out needs: {data!r}.")
    test, validation = enough & (turn == 0), enough & (turn == 1)
    train = replace(data.select(~test & ~validation), held_out="newest" if newest else "random")
    return Split(train, data.select(validation), data.select(test), seed)


def cut_at(data: Interactions, time: Any, seed: int = 0) -> Split:
    """Test on all pairs from `time` on; each user's newest pair before it is for validation."""
    if "time" not in data.pairs or data.pairs["time"].isna().any():
        raise DataError("A time cut needs a time on every row. Hold out the newest star instead.")
    later = (data.pairs["time"] >= _moment(time, data.pairs["time"])).to_numpy()
    past = data.select(~later)
    enough = (np.diff(past.matrix.indptr) >= 2)[past.pairs["user"]]
    validation = enough & (turns(past, seed, newest=True) == 0)
    train = replace(past.select(~validation), held_out="time")
    split = Split(train, past.select(validation), data.select(later), seed)
    if not np.isin(split.test.pairs["user"], split.validation.pairs["user"]).any():
        raise DataError(f"No user has two repositories before {time} and one after. Move the cut.")
    return split


def _moment(time: Any, times: pd.Series) -> float:
    """A number among `times` as it is, and anything else as it would be read from a file."""
    if isinstance(time, Real) and times.min() <= time <= times.max():
        return float(time)
    try:
        return float(seconds(Table("", frame=pd.DataFrame({"cut": [str(time)]})), "cut").iloc[0])
    except DataError:
        raise ConfigError(
            f"The cut {time!r} is not a date, or could be two. Write it like 2017-06-30."
        ) from None


def in_turn(data: Interactions, seed: int, newest: bool) -> NDArray[np.int64]:
    """The order that puts each user's pairs newest first, or shuffles them; ties fall at random."""
    if newest and not data.ordered:
        raise DataError("Holding out the newest needs a `time` or `position` column.")
    user = data.pairs["user"].to_numpy()
    luck = np.random.default_rng(seed).random(len(data))
    return np.lexsort((luck, data.pairs["position"], user) if newest else (luck, user))


def turns(data: Interactions, seed: int, newest: bool) -> NDArray[np.int64]:
    """Each pair's turn to be held out among its user's, from 0."""
    turn, starts = np.empty(len(data), np.int64), data.matrix.indptr[data.pairs["user"]]
    turn[in_turn(data, seed, newest)] = np.arange(len(data)) - starts
    return turn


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
