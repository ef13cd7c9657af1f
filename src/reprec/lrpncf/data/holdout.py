"""Which pairs to hold out (§4.2). `pairs` is the table of an `Interactions`, sorted by user."""

from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec.errors import ConfigError, DataError
from reprec.lrpncf.data.pairs import is_dated


def holdout_order(pairs: pd.DataFrame, seed: int, newest: bool) -> NDArray[np.int64]:
    """The order that puts each user's pairs newest first, or shuffles them; ties fall at random."""
    if newest and "position" not in pairs:
        raise DataError("Holding out the newest needs a `time` or `position` column.")
    user = pairs["user"].to_numpy()
    luck = np.random.default_rng(seed).random(len(pairs))
    return np.lexsort((luck, pairs["position"], user) if newest else (luck, user))


def holdout_ranks(pairs: pd.DataFrame, seed: int, newest: bool) -> NDArray[np.int64]:
    """Each pair's place among its user's in `holdout_order`, from 0."""
    user = pairs["user"].to_numpy()
    counts = np.bincount(user)
    starts = (np.cumsum(counts) - counts)[user]
    ranks = np.empty(len(pairs), np.int64)
    ranks[holdout_order(pairs, seed, newest)] = np.arange(len(pairs)) - starts
    return ranks


def leave_one_out(
    pairs: pd.DataFrame, seed: int, newest: bool
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """A validation and a test pair from each user who has a third to train on."""
    user, ranks = pairs["user"].to_numpy(), holdout_ranks(pairs, seed, newest)
    enough = np.bincount(user) >= 3
    if newest:  # where the order is unknown, so is the newest
        enough &= np.bincount(user, pairs["position"].notna()) >= 2
    return enough[user] & (ranks == 1), enough[user] & (ranks == 0)


def newest_of_each_user(pairs: pd.DataFrame, seed: int) -> NDArray[np.bool_]:
    """The newest pair of each user who has another to train on."""
    user = pairs["user"].to_numpy()
    return (np.bincount(user) >= 2)[user] & (holdout_ranks(pairs, seed, newest=True) == 0)


def from_time_on(pairs: pd.DataFrame, time: object) -> NDArray[np.bool_]:
    """The pairs at or after `time`: a number among the data's times, or a date as in a file."""
    if not is_dated(pairs):
        raise DataError("A time cut needs a time on every row. Hold out the newest star instead.")
    times = pairs["time"]
    if isinstance(time, Real) and times.min() <= time <= times.max():
        return (times >= float(time)).to_numpy()
    # The readers load only here: a saved model answers without them.
    from reprec._reading.tables import Table
    from reprec._reading.times import seconds

    try:
        cut = seconds(Table("", frame=pd.DataFrame({"cut": [str(time)]})), "cut").iloc[0]
    except DataError:
        raise ConfigError(
            f"The cut {time!r} is not a date, or could be two. Write it like 2017-06-30."
        ) from None
    return (times >= cut).to_numpy()
