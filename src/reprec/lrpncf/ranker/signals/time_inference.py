"""When each star was given, from nothing but the order of everybody's lists.

Repositories have moments of fashion, so lists that share some can be laid side by side. A list is
a hidden Markov chain over (period, pace): read from its newest star, it moves back in time as a
Poisson process whose pace seldom changes, and in each period it draws repositories as everybody
else does then. Each list in turn is dated against all the others.
"""

import numpy as np
from numpy.typing import NDArray

from reprec._core.kernels import kernel
from reprec.lrpncf.recommender import Rows, Scores

PERIODS = 64
_PACES = np.geomspace(0.04, 12, 8)
_PACE_ODDS = np.exp(-0.5 * (np.log(_PACES) / 1.2) ** 2)
_PACE_PRIOR = (_PACE_ODDS / _PACE_ODDS.sum()).astype(np.float32)
_PACE_CHANGE = np.float32(0.03)
_SWEEPS = 5
# Imagined stars that favour no period: for each repository, and in each period.
_REPO_PRIOR, PERIOD_PRIOR = np.float32(4), np.float32(200)
_BLUR, _ONE, _TINY = np.float32(0.2), np.float32(1), np.float32(1e-20)


def period_edges(horizon: float) -> NDArray[np.float64]:
    """Ages that bound the periods, finest near now. A typical user stars once in a unit of age."""
    return np.geomspace(1, 1 + horizon, PERIODS + 1) - 1


def moves(horizon: float) -> Scores:
    """Two periods × paces tables: the chance of a star before leaving, and on the way through."""
    expected = np.diff(period_edges(horizon))[:, None] * _PACES
    land = -np.expm1(-expected)
    chances = np.stack([1 - land / expected, land])
    chances[:, -1] = 1  # nothing is older
    return chances.astype(np.float32)


def date_lists(starts: Rows, repos: Rows, catalogue: int, chances: Scores) -> Scores:
    """Stars × periods: the probability that each star was given in each period."""
    lengths = np.diff(starts)
    by_age = _posterior(np.ones((lengths.max(), PERIODS), np.float32), chances)
    dates = by_age[np.arange(len(repos)) - np.repeat(starts[:-1], lengths)]
    counts = count_by_period(repos, dates, catalogue)
    for _ in range(_SWEEPS):
        _sweep(starts, repos, dates, counts, counts.sum(axis=0, dtype=np.float64), chances)
    return dates


def date_list(repos: Rows, counts: Scores, totals: NDArray, chances: Scores) -> Scores:
    """The same for one further list, against everybody's `counts` and their `totals`."""
    return _posterior(_fashion(repos, counts, totals), chances)


@kernel
def count_by_period(repos: Rows, dates: Scores, catalogue: int) -> Scores:
    """Repositories × periods: the expected number of stars."""
    counts = np.zeros((catalogue, PERIODS), np.float32)
    _count(repos, dates, _ONE, counts, np.zeros(PERIODS))
    return counts


@kernel
def _count(repos: Rows, dates: Scores, sign: np.float32, counts: Scores, totals: NDArray) -> None:
    for k, repo in enumerate(repos):
        for t in range(PERIODS):
            counts[repo, t] += sign * dates[k, t]
            totals[t] += sign * dates[k, t]


@kernel
def _sweep(
    starts: Rows, repos: Rows, dates: Scores, counts: Scores, totals: NDArray, chances: Scores
) -> None:
    for user in range(len(starts) - 1):
        own = slice(starts[user], starts[user + 1])
        _count(repos[own], dates[own], -_ONE, counts, totals)  # or a list would confirm itself
        dates[own] = _posterior(_fashion(repos[own], counts, totals), chances)
        _count(repos[own], dates[own], _ONE, counts, totals)


@kernel
def _fashion(repos: Rows, counts: Scores, totals: NDArray) -> Scores:
    """Stars × periods: how much likelier each repository is then than at any time."""
    ratios, everything = np.empty((len(repos), PERIODS), np.float32), max(totals.sum(), 1)
    scale = everything / (_blurred(totals) + PERIOD_PRIOR)
    for k, repo in enumerate(repos):
        nearby = _blurred(counts[repo])
        stars = nearby.sum()
        for t in range(PERIODS):
            then = (nearby[t] + PERIOD_PRIOR * stars / everything) * scale[t]
            ratios[k, t] = (then + _REPO_PRIOR) / (stars + _REPO_PRIOR)
    return ratios


@kernel
def _blurred(counts: NDArray) -> Scores:
    blurred = np.empty(PERIODS, np.float32)
    for t in range(PERIODS):
        beside = counts[max(t - 1, 0)] + counts[min(t + 1, PERIODS - 1)]
        blurred[t] = max((1 - 2 * _BLUR) * counts[t] + _BLUR * beside, 0)
    return blurred


@kernel
def _posterior(ratios: Scores, chances: Scores) -> Scores:
    """Forward-backward. `passing` carries the mass in flight, so a step is linear in periods."""
    stay, land, paces = chances[0], chances[1], len(_PACE_PRIOR)
    forward = np.empty((len(ratios), PERIODS, paces), np.float32)
    state, passing = np.zeros((PERIODS, paces), np.float32), _PACE_PRIOR.copy()
    for k in range(len(ratios)):
        total = np.float32(0)
        for t in range(PERIODS):
            for p in range(paces):
                here = (state[t, p] * stay[t, p] + passing[p] * land[t, p]) * ratios[k, t] + _TINY
                passing[p] += state[t, p] * (_ONE - stay[t, p]) - passing[p] * land[t, p]
                forward[k, t, p] = here
                total += here
        for t in range(PERIODS):
            changing = _PACE_CHANGE * forward[k, t].sum()
            for p in range(paces):
                kept = (_ONE - _PACE_CHANGE) * forward[k, t, p]
                state[t, p] = (kept + changing * _PACE_PRIOR[p]) / total
        passing[:] = 0

    dates = np.zeros(ratios.shape, np.float32)
    state[:] = 1  # from here on, the likelihood of the older stars
    for k in range(len(ratios) - 1, -1, -1):
        for t in range(PERIODS):
            for p in range(paces):
                dates[k, t] += forward[k, t, p] * state[t, p]
        dates[k] /= dates[k].sum()
        passing[:], scale = 0, _ONE / state.sum()
        for t in range(PERIODS - 1, -1, -1):
            changed = np.float32(0)
            for p in range(paces):
                here = state[t, p] * ratios[k, t] * scale
                state[t, p] = stay[t, p] * here + (_ONE - stay[t, p]) * passing[p]
                passing[p] += land[t, p] * (here - passing[p])
                changed += state[t, p] * _PACE_PRIOR[p]
            for p in range(paces):
                state[t, p] += _PACE_CHANGE * (changed - state[t, p]) + _TINY
    return dates
