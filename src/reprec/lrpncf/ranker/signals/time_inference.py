"""When each star was given: from its time, or from nothing but the order of everybody's lists.

Repositories are starred in bursts, so lists that share some can be laid side by side. A list is
a hidden Markov chain over (period, pace): read from its newest star, it moves back in time as a
Poisson process whose pace seldom changes, and in each period it draws repositories as everybody
else does then. Each list in turn is dated against all the others.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reprec._core import simd
from reprec._core.kernels import inline, kernel
from reprec._core.ranking import blocks
from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.ranker.star_lists import ages

PERIODS = 64
"""Each is a few percent longer than the one after it."""
_PACES = np.geomspace(0.04, 12, 8)
"""Stars in a unit of age, from a user who hardly stars to one who does in bulk."""
_PACE_ODDS = np.exp(-0.5 * (np.log(_PACES) / 1.2) ** 2)
_SPARE_LANES = (0, simd.LANES - len(_PACES))
"""Pads the paces to the width of a vector."""
_PACE_PRIOR = np.pad(_PACE_ODDS / _PACE_ODDS.sum(), _SPARE_LANES).astype(np.float32)
_PACE_CHANGE = np.float32(0.03)
"""The chance at each star that the pace is drawn anew."""
_SWEEPS = 3
"""More change the lists no further."""
_PIECE_WIDTH = 16
"""Sizes a call of the kernel to half a million stars, so that Ctrl-C is prompt."""
_REPO_PRIOR, PERIOD_PRIOR = np.float32(4), np.float32(200)
"""Imagined stars that favour no period: for each repository, and in each period."""
_BLUR = np.float32(0.2)
"""The share of a period's count that is taken from each of its neighbours."""
_STEPS = np.float32(255)
"""While lists are dated, a probability is kept in one byte, or 15M stars would take 4 GB."""
_ONE, _TINY = np.float32(1), np.float32(1e-20)


def moves(horizon: float) -> Scores:
    """Two periods × paces tables: the chance of a star before leaving, and on the way through.

    Periods are finest near now. A typical user stars once in a unit of age.
    """
    expected = np.diff(np.geomspace(1, 1 + horizon, PERIODS + 1))[:, None] * _PACES
    land = -np.expm1(-expected)
    chances = np.stack([1 - land / expected, land])
    chances[:, -1] = 1  # nothing is older
    return np.pad(chances, [(0, 0), (0, 0), _SPARE_LANES]).astype(np.float32)


class Dates(NamedTuple):
    """When the stars of some lists were given."""

    counts: Scores
    """Repositories × periods: the expected stars. The last row, for all rare ones, is zero."""
    clock: Scores
    """Each star's expected period."""
    moments: Scores
    """Users × periods: the probability that their newest star was given then."""


def from_ages(starts: Rows, repos: Rows, head: int, known: Scores, horizon: float) -> Dates:
    """For stars whose ages are `known`. The repository `head` stands for every rare one."""
    exact = PERIODS * np.log1p(known) / np.log1p(horizon)
    periods = exact.astype(np.int64).clip(max=PERIODS - 1)
    counts = np.bincount(repos.astype(np.int64) * PERIODS + periods, minlength=(head + 1) * PERIODS)
    counts[head * PERIODS :] = 0
    clock = (exact - 0.5).astype(np.float32)  # a period's number is its middle
    moments = np.eye(PERIODS, dtype=np.float32)[periods.take(starts[:-1], mode="clip")]
    return Dates(counts.astype(np.float32).reshape(-1, PERIODS), clock, moments)


def from_order(starts: Rows, repos: Rows, head: int, horizon: float) -> Dates:
    """The same for stars without ages. The first guess goes by each star's place in its list."""
    chances = moves(horizon)
    by_place = _posterior(np.ones((np.diff(starts).max(), PERIODS), np.float32), chances)
    dates = np.rint(by_place * _STEPS).astype(np.uint8)[ages(starts)]
    counts, totals = np.zeros((head + 1, PERIODS), np.float32), np.zeros(PERIODS)
    clock = np.empty(len(repos), np.float32)
    moments = np.zeros((len(starts) - 1, PERIODS), np.float32)
    _count(repos, dates, _ONE, counts, totals)
    for _ in range(_SWEEPS):
        for users in blocks(len(moments), _PIECE_WIDTH * len(repos) // len(moments)):
            piece = starts[users.start : users.stop + 1]
            _sweep(piece, repos, dates, (counts, totals), chances, (clock, moments[users]))
    return Dates(counts.clip(0), clock, moments)


def date_list(repos: Rows, counts: Scores, totals: NDArray, chances: Scores) -> Scores:
    """Stars × periods for one further list, against everybody's `counts` and their `totals`."""
    return _posterior(_ratios(repos, counts, totals), chances)


@kernel
def _count(repos: Rows, dates: NDArray, sign: np.float32, counts: Scores, totals: NDArray) -> None:
    added = np.zeros(PERIODS, np.float32)
    for k, repo in enumerate(repos):
        if repo < len(counts) - 1:
            for t in range(PERIODS):
                share = sign / _STEPS * np.float32(dates[k, t])
                counts[repo, t] += share
                added[t] += share
    totals += added


@kernel
def _sweep(
    starts: Rows, repos: Rows, dates: NDArray, counted: tuple, chances: Scores, found: tuple
) -> None:
    (counts, totals), (clock, moments) = counted, found
    for user in range(len(starts) - 1):
        own = slice(starts[user], starts[user + 1])
        _count(repos[own], dates[own], -_ONE, counts, totals)  # or a list would confirm itself
        posterior = _posterior(_ratios(repos[own], counts, totals), chances)
        for k in range(len(posterior)):
            star, period = starts[user] + k, np.float32(0)
            for t in range(PERIODS):
                dates[star, t] = np.int32(posterior[k, t] * _STEPS + np.float32(0.5))
                period += posterior[k, t] * np.float32(t)
            clock[star] = period
        if len(posterior):
            for t in range(PERIODS):
                moments[user, t] = posterior[0, t]
        _count(repos[own], dates[own], _ONE, counts, totals)


@kernel
def _ratios(repos: Rows, counts: Scores, totals: NDArray) -> Scores:
    """Stars × periods: how much likelier each repository is then than at any time."""
    ratios = np.empty((len(repos), PERIODS), np.float32)
    everything = np.float32(max(totals.sum(), 1))
    scale = np.empty(PERIODS, np.float32)
    _blur(totals.astype(np.float32), scale)
    scale = everything / (scale + PERIOD_PRIOR)
    for k, repo in enumerate(repos):
        nearby = ratios[k]
        stars = _blur(counts[repo], nearby)
        for t in range(PERIODS):
            then = (nearby[t] + PERIOD_PRIOR * stars / everything) * scale[t]
            nearby[t] = (then + _REPO_PRIOR) / (stars + _REPO_PRIOR)
    return ratios


@inline
def _blur(counts: Scores, blurred: Scores) -> np.float32:
    """Fill `blurred`, and return its sum."""
    kept, last, total = _ONE - _BLUR - _BLUR, PERIODS - 1, np.float32(0)
    blurred[0] = kept * counts[0] + _BLUR * (counts[0] + counts[1])
    blurred[last] = kept * counts[last] + _BLUR * (counts[last - 1] + counts[last])
    for t in range(1, last):
        blurred[t] = kept * counts[t] + _BLUR * (counts[t - 1] + counts[t + 1])
    for t in range(PERIODS):
        blurred[t] = max(blurred[t], np.float32(0))
        total += blurred[t]
    return total


@kernel
def _posterior(ratios: Scores, chances: Scores) -> Scores:
    """Stars × periods, by forward-backward. A period's paces are the lanes of one vector.

    `passing` carries the mass in flight, so a step is linear in the periods.
    """
    stay, land, width = chances[0], chances[1], simd.LANES
    prior, kept = simd.load(_PACE_PRIOR, 0, 0), _ONE - _PACE_CHANGE
    nothing = prior * np.float32(0)
    forward = np.empty((len(ratios), PERIODS, width), np.float32)
    state, passing, scale = np.zeros((PERIODS, width), np.float32), prior, _ONE
    for k in range(len(ratios)):
        total = nothing
        for t in range(PERIODS):
            at = t * width
            before, stays = simd.load(state, at, 0) * scale, simd.load(stay, at, 0)
            lands = simd.load(land, at, 0)
            here = (before * stays + passing * lands) * ratios[k, t] + _TINY
            passing = passing * (_ONE - lands) + before * (_ONE - stays)
            simd.store(forward, k * PERIODS * width, at, here)
            simd.store(state, at, 0, here * kept + prior * (_PACE_CHANGE * simd.total(here)))
            total += here
        passing, scale = nothing, _ONE / simd.total(total)

    dates = np.empty(ratios.shape, np.float32)
    state[:], scale = 1, _ONE  # from here on, the likelihood of the older stars
    for k in range(len(ratios) - 1, -1, -1):
        passing, total, joint = nothing, nothing, np.float32(0)
        for t in range(PERIODS - 1, -1, -1):
            at = t * width
            after, stays = simd.load(state, at, 0) * scale, simd.load(stay, at, 0)
            lands = simd.load(land, at, 0)
            dates[k, t] = simd.total(simd.load(forward, k * PERIODS * width, at) * after)
            joint += dates[k, t]
            here = after * ratios[k, t]
            moved = here * stays + passing * (_ONE - stays)
            passing = passing * (_ONE - lands) + here * lands
            moved = moved * kept + (_PACE_CHANGE * simd.total(moved * prior) + _TINY)
            simd.store(state, at, 0, moved)
            total += moved
        for t in range(PERIODS):
            dates[k, t] /= joint
        scale = _ONE / simd.total(total)
    return dates
