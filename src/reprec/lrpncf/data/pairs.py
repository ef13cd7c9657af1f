"""The table of distinct user-repository pairs, and the order in which each user chose theirs."""

import time

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._reading.intake import Intake

ACTIONS = ("star", "fork", "contribute")
_CLOCK_TOLERANCE = 86_400
"""A day, in seconds: a local time that was read as UTC may be up to 14 hours ahead."""


def distinct_pairs(
    user: NDArray[np.intp], repo: NDArray[np.intp], stars: pd.DataFrame
) -> pd.DataFrame:
    """Each pair once, in order, with its earliest time and position and all of its actions."""
    rows = pd.DataFrame({"user": user.astype(np.int32), "repo": repo.astype(np.int32)})
    for name in ("position", "time"):
        if name in stars and stars[name].notna().any():
            rows[name] = stars[name].to_numpy(np.float64)
    if "action" in stars:
        for action in ACTIONS:
            rows[action] = (stars["action"] == action).to_numpy(bool)
    merges = {name: "min" if name == "time" else "max" for name in rows.columns[2:]}
    grouped = rows.groupby(["user", "repo"])
    return grouped.agg(merges).reset_index() if merges else grouped.size().index.to_frame(False)


def is_dated(pairs: pd.DataFrame) -> bool:
    """Whether every pair has a time."""
    return "time" in pairs and bool(pairs["time"].notna().all())


def without_future(times: pd.Series, intake: Intake) -> pd.Series:
    """`times` with those in the future, such as the placeholder 9999, moved to the earliest.

    Models measure age from the newest time, so one such row would make all others ancient. As the
    earliest, a pair still shows a taste, but it makes no trend and is never the one to predict.
    """
    future = times > time.time() + _CLOCK_TOLERANCE
    past = times[~future].dropna()
    if past.empty:
        intake.noted["times in the future, as all are, kept"] += int(future.sum())
        return times
    intake.noted["times in the future, replaced by the earliest time"] += int(future.sum())
    return times.mask(future, past.min())


def renumbered(pairs: pd.DataFrame) -> pd.DataFrame:
    """Positions 0, 1, 2... for each user, so that no gap shows where a removed pair stood."""
    if "time" not in pairs and "position" not in pairs:
        return pairs
    user = pairs["user"].to_numpy()
    times, stated = pairs.reindex(columns=["time", "position"]).to_numpy(np.float64).T
    # Times order a user's pairs, and stated positions settle ties, unless these cover more pairs.
    by_time = np.bincount(user, ~np.isnan(times)) >= np.bincount(user, ~np.isnan(stated))
    age, stated = np.where(by_time[user], -times, stated), np.nan_to_num(stated)
    order = np.lexsort((stated, age, user))
    steps = np.cumsum(np.diff([age[order], stated[order]], prepend=0).any(axis=0))
    position = np.empty(len(pairs))
    position[order] = steps - steps[np.searchsorted(user, user)]
    return pairs.assign(position=np.where(np.isnan(age), np.nan, position))
