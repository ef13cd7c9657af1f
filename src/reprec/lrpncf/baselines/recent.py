"""Item neighbours in which a star fades with its age: a strong, simple guess at the next star."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.baselines.cosines import nearest_neighbours
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.pairs import is_dated
from reprec.lrpncf.recommender import Recommender
from reprec.lrpncf.settings import RecentKNNSettings

_FAINTEST = 1e-6
"""No star fades further, so that products of weights stay within float32."""


class RecentKNN(Recommender[RecentKNNSettings]):
    """`ItemKNN` on faded stars, times the current trend.

    The score of j is (Σᵢ hᵢ · similarity(i, j) + `floor`) · trend(j)^`trend_power`, where h is the
    user's faded history and trend is the faded count of stars. Without order nothing fades.

    Examples
    --------
    >>> from reprec.lrpncf import simulate
    >>> len(RecentKNN().fit(simulate(users=50, repos=80)).recommend("user0", n=3))
    3
    """

    settings_type = RecentKNNSettings
    _draws = False
    neighbours_: sparse.csr_array
    histories_: sparse.csr_array
    """Users × repositories: each star's weight in its user's history."""
    trend_: Scores
    ordered_: bool
    """Whether the data had an order; if not, that of a newcomer's likes is ignored too."""

    def _fit(self, data: Interactions) -> None:
        settings, positions = self.settings, _positions(data)
        by_time = settings.clock == "time" and is_dated(data.pairs)
        ages = _ages_by_time(data) if by_time else positions
        stars = data.weighted(_fade(ages, settings.half_life))
        self.neighbours_ = nearest_neighbours(stars, settings)
        self.histories_ = data.weighted(_fade(positions, settings.history_half_life))
        recent = _fade(ages, settings.trend_half_life)
        counts = np.bincount(data.pairs["repo"], recent, len(data.repos)) + settings.trend_prior
        self.trend_ = counts.astype(np.float32)
        self.ordered_ = data.ordered

    def _score_rows(self, users: Rows) -> Scores:
        return self._score_histories(self.histories_[users])

    def _score_histories(self, histories: sparse.csr_array) -> Scores:
        scores = (histories @ self.neighbours_).toarray()
        scores += self.settings.floor
        scores *= self.trend_**self.settings.trend_power
        return scores

    def _score_newcomer(self, repos: Rows, languages: Rows) -> Scores:
        if len(languages) or not self.ordered_:
            return super()._score_newcomer(repos, languages)
        weights = _fade(np.arange(len(repos)), self.settings.history_half_life)
        history = sparse.csr_array((weights, repos, [0, len(repos)]), (1, len(self.repos_)))
        return self._score_histories(history)[0]


def _fade(ages: NDArray, half_life: float) -> Scores:
    return np.maximum(0.5 ** (ages / half_life), _FAINTEST).astype(np.float32)


def _positions(data: Interactions) -> NDArray[np.float64]:
    """How many newer stars each star's user has; the median where that is unknown."""
    if not data.ordered:
        return np.zeros(len(data))
    position = data.pairs["position"]
    return position.fillna(position.median()).fillna(0).to_numpy()


def _ages_by_time(data: Interactions) -> NDArray[np.float64]:
    """How many newer stars there are, for each user: an age in the same unit as a position.

    Unlike days, this unit suits data of any pace, and a mistyped date cannot move the present.
    """
    newer = data.pairs["time"].rank(method="min", ascending=False).to_numpy() - 1
    return newer / data.pairs["user"].nunique()
