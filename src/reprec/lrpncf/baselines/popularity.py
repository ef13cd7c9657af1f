"""The same list for everyone: the most starred repositories, ever or lately."""

import numpy as np
from scipy import sparse

from reprec._core.model import S
from reprec._core.statistics import latest
from reprec.errors import ReprecError
from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.pairs import is_dated
from reprec.lrpncf.reasons import Reason, star_count
from reprec.lrpncf.recommender import Recommender
from reprec.lrpncf.settings import PopNSettings, TrendingSettings

_SECONDS_A_DAY = 86_400


class _Counted(Recommender[S]):
    _personal = False
    _draws = False
    counts_: Scores

    def _score_rows(self, users: Rows) -> Scores:
        return np.tile(self.counts_, (len(users), 1))

    def _score_histories(self, histories: sparse.csr_array) -> Scores:
        return self._score_rows(np.arange(histories.shape[0]))

    def _score_newcomer(self, repos: Rows, languages: Rows) -> Scores:
        """The counts, within the newcomer's languages if they state any."""
        if not len(languages):
            return self.counts_.copy()
        liked = self.repo_languages_[:, languages].sum(axis=1) > 0
        return np.where(liked, self.counts_, -np.inf)

    def _similarities(self, repo: int) -> Scores:
        raise ReprecError(f"{type(self).__name__} only counts stars, so it knows no similar ones.")

    def _reasons(self, user: int, history: Rows, repos: Rows) -> list[Reason]:
        return [Reason(self._in_words(count), "model") for count in self.counts_[repos]]

    def _in_words(self, count: float) -> str:
        return star_count(count)


class PopN(_Counted[PopNSettings]):
    """A repository's score is its number of users.

    Examples
    --------
    >>> from reprec.lrpncf import simulate
    >>> len(PopN().fit(simulate(users=50, repos=80)).recommend("user0", n=3))
    3
    """

    settings_type = PopNSettings

    def _fit(self, data: Interactions) -> None:
        self.counts_ = self._popularity


class Trending(_Counted[TrendingSettings]):
    """Popularity in which a star fades with its age. On data without order it is `PopN`.

    Examples
    --------
    >>> from reprec.lrpncf import simulate
    >>> len(Trending(half_life=5).fit(simulate(users=50, repos=80)).recommend("user0", n=3))
    3
    """

    settings_type = TrendingSettings

    def _fit(self, data: Interactions) -> None:
        pairs, ages = data.pairs, np.zeros(len(data))
        if is_dated(pairs):
            days = (latest(pairs["time"]) - pairs["time"]).clip(lower=0) / _SECONDS_A_DAY
            ages = days / self.settings.half_life_days
        elif data.ordered:
            ages = pairs["position"].fillna(pairs["position"].median()) / self.settings.half_life
        self.counts_ = np.bincount(pairs["repo"], 0.5**ages, len(data.repos)).astype(np.float32)

    def _in_words(self, count: float) -> str:
        return f"{count:,.1f} stars, weighted by recency"
