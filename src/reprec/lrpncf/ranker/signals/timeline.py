"""What everybody, and a person's peers, starred at the time when that person was last active."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reprec._core.storage import storable
from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.pairs import is_dated
from reprec.lrpncf.ranker.query import Columns, Query, Signal
from reprec.lrpncf.ranker.signals import peers_in_time, time_inference
from reprec.lrpncf.ranker.signals.time_inference import PERIOD_PRIOR, PERIODS
from reprec.lrpncf.ranker.star_lists import HEAD, StarLists, newest_first

_HORIZON_IN_LISTS = 6
"""The oldest period starts this many typical lists ago, since slow users' lists reach far back."""
_WINDOWS = ((0.3, 0), (1, -1.5), (2, -4), (4, 0), (2, 4))
"""Windows around a person's moment: a width and a shift toward the past, both in periods."""
_JUST_AFTER, _BROAD = 1, 3
_PERIOD = np.arange(PERIODS, dtype=np.float32)
_PACE_STARS = (0, 1, 3)
"""The stars whose times show how quickly a person has been starring."""
_PEER_VOTE, _CROWD_VOTE = 1.0, 0.5
"""The votes cast for what peers and everybody starred then, as shares of the peers' plain votes."""
_CONTENDERS = 5000
"""Everybody's votes go only to this many repositories: those with the highest peaks."""
_BURST_PRIOR = 5
"""Imagined stars outside any burst, which keep a rare repository's figures near the usual."""


@storable("lrpncf.TimelineSignal")
@dataclass(frozen=True, eq=False)
class TimelineSignal(Signal):
    """Each repository's stars over time: by the data's times, or else by inferred ones."""

    horizon: float
    rows: NDArray[np.int32]
    """Each repository's row of `counts` and `bursts`. Rare ones share the last, which is zero."""
    counts: Scores
    """Rows × periods."""
    moments: Scores
    """Users × periods: when the newest star was given."""
    clock: Scores
    """When each star of the lists was given, in periods with their fractions."""
    bursts: Scores
    """2 × rows: how far its stars came in bursts, and how far its stargazers follow bursts."""

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self | None:
        if not data.ordered:
            return None
        horizon = _HORIZON_IN_LISTS * float(np.median(lists.lengths[lists.lengths > 0]))
        rows = lists.head_rows(HEAD)
        stars, head = rows[lists.repos], min(len(rows), HEAD)
        if is_dated(data.pairs):
            # The unit of age is one star for each user, as for inferred times.
            ages = data.pairs["time"].rank(ascending=False).to_numpy() / len(lists.lengths)
            dated = time_inference.from_ages(
                lists.starts, stars, head, ages[newest_first(data)], horizon
            )
        else:
            dated = time_inference.from_order(lists.starts, stars, head, horizon)
        counts, clock, moments = dated
        return cls(horizon, rows, counts, moments, clock, _bursts(lists, stars, counts, clock))

    def vote(self, query: Query, votes: Scores) -> None:
        lists, (moments, times) = query.lists, self._present(query)
        of_peers = np.float32(lists.lengths.mean())
        timed = lists.starts, lists.repos, self.clock
        peers_in_time.vote(timed, query.peers, times[0], _PEER_VOTE * of_peers, votes)
        repos, shares = self._contenders
        votes[:, repos] += moments @ _windows()[_JUST_AFTER] @ shares * (_CROWD_VOTE * of_peers)

    def columns(self, query: Query, candidates: NDArray[np.int32]) -> Columns:
        lists, people, (moments, times) = query.lists, query.people, self._present(query)
        timed = lists.starts, lists.repos, self.clock
        by_peers = peers_in_time.sum_windows(
            timed, lists.catalogue, query.peers, times[0], candidates
        )
        own_bursts = self.bursts[0, self.rows[people.repos]]
        return [
            *self._by_everybody(moments, self.rows[candidates], lists.popularity[candidates]),
            *np.log(by_peers + 1e-3),  # less than one peer's usual share
            *self.bursts[:, self.rows[candidates]],
            *np.log((times[1:] - times[0]).clip(0) + 0.01)[:, :, None],
            query.mean(own_bursts, view=-1),
            people.new[:, None],
        ]

    def _by_everybody(self, moments: Scores, rows: Rows, stars: Scores) -> Columns:
        """The candidates' stars in each window; the person's moment; and the candidates' ages."""
        today = _windows()[[_JUST_AFTER, _BROAD], :1]
        windows = [*(moments @ _windows() * self._scale), *(today * self._scale)]
        # Two more weigh a star by its age: for the mean age, and for a soft maximum.
        weights = np.stack(np.broadcast_arrays(*windows, _PERIOD, np.exp(_PERIOD / 4)), axis=2)
        sums = (self.counts.take(rows, axis=0) @ weights).transpose(2, 0, 1).copy()
        then = (moments @ _PERIOD)[:, None]
        return [
            *np.log(sums[:-2] + 2),
            then,
            np.sqrt(np.sum(moments * (_PERIOD - then) ** 2, axis=1, keepdims=True)),
            (sums[-2] + PERIODS / 2) / (stars + 1),
            np.log((sums[-1] + 1) / (stars + 1)),
        ]

    def _present(self, query: Query) -> tuple[Scores, Scores]:
        """People × periods: each one's moment. And `_PACE_STARS` × people: their times."""
        if "timeline" in query.cache:
            return query.cache["timeline"]
        people = query.people
        places = np.minimum(np.array(_PACE_STARS)[:, None], people.lengths - 1)
        times = self.clock.take(query.lists.starts[people.users] + places, mode="clip")
        moments = self.moments[people.users]
        for person in np.flatnonzero(people.new & (people.lengths > 0)).tolist():
            stars = self.rows[people.repos[people.span(person)]]
            dates = time_inference.date_list(stars, self.counts, self._totals, self._chances)
            moments[person] = dates[0] if query.forecast else dates.mean(axis=0)
            times[:, person] = dates[places[:, person]] @ _PERIOD
        moments[people.lengths == 0], times[:, people.lengths == 0] = _PERIOD == 0, 0  # today
        query.cache["timeline"] = moments, times
        return moments, times

    @cached_property
    def _contenders(self) -> tuple[Rows, Scores]:
        """The repositories with the highest peaks, and periods × those: their shares."""
        shares = self.counts[:-1] / np.float32(self._totals + PERIOD_PRIOR)
        best = np.sort(np.argsort(-shares.max(axis=1), kind="stable")[:_CONTENDERS])
        return np.flatnonzero(self.rows < len(shares))[best], shares[best].T

    @cached_property
    def _totals(self) -> NDArray[np.float64]:
        return self.counts.sum(axis=0, dtype=np.float64)

    @cached_property
    def _scale(self) -> Scores:
        return _period_scales(self.counts)

    @cached_property
    def _chances(self) -> Scores:
        return time_inference.moves(self.horizon)


def _period_scales(counts: Scores) -> Scores:
    """What turns a period's count into the count over all time at the same rate."""
    totals = counts.sum(axis=0, dtype=np.float64)
    return (totals.sum() / (totals + PERIOD_PRIOR)).astype(np.float32)


def _bursts(lists: StarLists, stars: Rows, counts: Scores, clock: Scores) -> Scores:
    """See `TimelineSignal.bursts`. A star's burst is log(its repository's rate then / ever)."""
    period, ever = np.rint(clock).astype(np.int32).clip(0, PERIODS - 1), counts.sum(axis=1)
    then = counts[stars, period] * _period_scales(counts)[period]
    of_stars = np.log((then + _BURST_PRIOR) / (ever[stars] + _BURST_PRIOR))
    of_stars -= of_stars.mean()
    users = np.repeat(np.arange(len(lists.lengths), dtype=np.int32), lists.lengths)
    of_users = np.bincount(users, of_stars) / (np.bincount(users) + 1)
    sums = [np.bincount(stars, each, len(counts)) for each in (of_stars, of_users[users])]
    bursts = np.array(sums, np.float32) / (ever + _BURST_PRIOR)
    bursts[:, -1] = 0
    return bursts


@cache
def _windows() -> Scores:
    """Windows × periods × periods; each row adds up to 1."""
    offsets = _PERIOD - _PERIOD[:, None]
    bells = np.array([np.exp(-0.5 * ((offsets - shift) / width) ** 2) for width, shift in _WINDOWS])
    bells[bells < 1e-9] = 0  # numbers near underflow are slow
    return bells / bells.sum(axis=2, keepdims=True)
