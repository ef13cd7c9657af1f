"""What was in fashion when a person was last active, or throughout their list."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.storage import storable
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.lists import Columns, Question, StarLists, newest_first
from reprec.lrpncf.ranker.signals import time_inference as dating
from reprec.lrpncf.ranker.signals.time_inference import PERIODS
from reprec.lrpncf.recommender import Scores

_HORIZON_IN_LISTS = 15
# Windows around a person's moment: a width and a shift toward the past, both in periods.
_WINDOWS = ((0.3, 0), (1, -1.5), (2, -4), (4, 0), (2, 4))
_PERIOD = np.arange(PERIODS, dtype=np.float32)


@storable("lrpncf.TimelineSignal")
@dataclass(frozen=True, eq=False)
class TimelineSignal:
    """Each repository's stars over time: by the data's times, or else by estimated ones."""

    horizon: float
    counts: Scores
    """Repositories × periods."""
    moments: Scores
    """Users × periods: when the newest star was given, or for a missing star, when any was."""

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self | None:
        if not data.ordered:
            return None
        lengths = np.diff(lists.starts)
        horizon = _HORIZON_IN_LISTS * float(np.median(lengths[lengths > 0]))
        if is_dated(data):
            # The unit of age is one star for each user, as for estimated times.
            ages = data.pairs["time"].rank(ascending=False).to_numpy() / len(lengths)
            periods = np.digitize(ages[newest_first(data)], dating.period_edges(horizon)[1:-1])
            dates = np.eye(PERIODS, dtype=np.float32)[periods]
        else:
            chances = dating.moves(horizon)
            dates = dating.date_lists(lists.starts, lists.repos, lists.catalogue, chances)
        stars = np.arange(len(dates))
        weights = stars == lists.starts[lists.users] if lists.forecast else 1 / lengths[lists.users]
        owners = sparse.csr_array((weights.astype(np.float32), stars, lists.starts))
        counts = dating.count_by_period(lists.repos, dates, lists.catalogue)
        return cls(horizon, counts.clip(0), owners @ dates)

    def columns(self, question: Question) -> Columns:
        person = question.person
        if person.new:
            dates = dating.date_list(person.repos, self.counts, self._totals, self._chances)
            moment = dates[0] if question.lists.forecast else dates.mean(axis=0)
        else:
            moment = self.moments[person.user]
        counts, stars = self.counts[question.candidates], question.lists.popularity
        stars = stars[question.candidates]
        windows = np.vstack([moment @ _windows(), _windows()[1:4:2, 0]])  # the last two: today
        then = moment @ _PERIOD
        return [
            *np.log(windows * self._scale @ counts.T + 2),
            then,
            np.sqrt(moment @ (_PERIOD - then) ** 2),
            (counts @ _PERIOD + PERIODS / 2) / (stars + 1),
            # A soft maximum: about when the repository was first starred.
            np.log((counts @ np.exp(_PERIOD / 4) + 1) / (stars + 1)),
        ]

    @cached_property
    def _totals(self) -> NDArray[np.float64]:
        return self.counts.sum(axis=0, dtype=np.float64)

    @cached_property
    def _scale(self) -> Scores:
        return (self._totals.sum() / (self._totals + dating.PERIOD_PRIOR)).astype(np.float32)

    @cached_property
    def _chances(self) -> Scores:
        return dating.moves(self.horizon)


def is_dated(data: Interactions) -> bool:
    """Whether every pair has a time."""
    return "time" in data.pairs and bool(data.pairs["time"].notna().all())


@cache
def _windows() -> Scores:
    """Windows × periods × periods; each row adds up to 1."""
    offsets = _PERIOD - _PERIOD[:, None]
    bells = np.array([np.exp(-0.5 * ((offsets - shift) / width) ** 2) for width, shift in _WINDOWS])
    bells[bells < 1e-9] = 0  # numbers near underflow are slow
    return bells / bells.sum(axis=2, keepdims=True)
