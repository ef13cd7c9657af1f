"""Item-based nearest neighbours (Deshpande and Karypis, 2004)."""

import numpy as np
from scipy import sparse

from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.baselines.cosines import nearest_neighbours
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.recommender import Recommender
from reprec.lrpncf.settings import ItemKNNSettings

_POPULARITY_WEIGHT = np.float32(1e-12)
"""Too small to pass any similarity, so it only orders the repositories that have none."""


class ItemKNN(Recommender[ItemKNNSettings]):
    """A score is the sum of the similarities to the user's repositories.

    The similarity of j to i is shared(i, j) / (stars(i)^a · stars(j)^(1 − a) + shrink).

    Examples
    --------
    >>> from reprec.lrpncf import simulate
    >>> ItemKNN(neighbours=5).fit(simulate(users=50, repos=80)).neighbours_[[0]].nnz
    5
    """

    settings_type = ItemKNNSettings
    _draws = False
    neighbours_: sparse.csr_array
    """Repositories × repositories: in row i, the similarities of its neighbours to i."""

    def _fit(self, data: Interactions) -> None:
        self.neighbours_ = nearest_neighbours(data.matrix, self.settings)

    def _score_rows(self, users: Rows) -> Scores:
        return self._score_histories(self.seen_[users])

    def _score_histories(self, histories: sparse.csr_array) -> Scores:
        return (histories @ self.neighbours_).toarray() + self._popularity * _POPULARITY_WEIGHT

    def _similarities(self, repo: int) -> Scores:
        row = self.neighbours_[[repo]].toarray()[0]
        return np.where(row > 0, row, -np.inf)

    def _contributions(self, history: Rows, repos: Rows) -> Scores:
        return self.neighbours_[history][:, repos].toarray()
