"""Item-based nearest neighbours (Deshpande and Karypis, 2004)."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.kernels import kernel
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.recommender import Recommender, Rows, Scores
from reprec.lrpncf.settings import ItemKNNSettings

_BLOCK_CELLS = 2**22


class ItemKNN(Recommender[ItemKNNSettings]):
    """A score is the sum of the similarities to the user's repositories.

    The similarity of j to i is shared(i, j) / (stars(i)^a · stars(j)^(1 − a) + shrink).
    """

    settings_type = ItemKNNSettings
    neighbours_: sparse.csr_array

    def _fit(self, data: Interactions) -> None:
        settings, stars = self.settings, self._popularity
        own, other = stars**settings.asymmetry, stars ** (1 - settings.asymmetry)
        # Blocks of about equal work, since one repository may share users with most others.
        work = np.cumsum(self._stargazers @ np.diff(self.seen_.indptr).astype(np.float64))
        parts, bounds = [], np.flatnonzero(np.diff(work // _BLOCK_CELLS)) + 1
        for rows in np.split(np.arange(len(stars)), bounds):
            part = self._stargazers[rows] @ self.seen_
            source = np.repeat(rows, np.diff(part.indptr))
            part.data /= own[source] * other[part.indices] + settings.shrink
            part.data[source == part.indices] = 0
            _keep_largest(part.indptr, part.data, settings.neighbours)
            part.eliminate_zeros()
            parts.append(part.copy())  # frees the room of the entries just removed
        self.neighbours_ = sparse.vstack(parts, format="csr")

    def _score_rows(self, users: Rows) -> Scores:
        return self._score_histories(self.seen_[users])

    def _score_histories(self, histories: sparse.csr_array) -> Scores:
        # Popularity orders the repositories that are nobody's neighbour.
        return (histories @ self.neighbours_).toarray() + self._popularity * np.float32(1e-12)

    def _similarities(self, repo: int) -> Scores:
        row = self.neighbours_[[repo]].toarray()[0]
        return np.where(row > 0, row, -np.inf)

    def _contributions(self, history: Rows, repos: Rows) -> Scores:
        return self.neighbours_[history][:, repos].toarray()


@kernel
def _keep_largest(indptr: NDArray, values: NDArray, count: int) -> None:
    for row in range(len(indptr) - 1):
        line = values[indptr[row] : indptr[row + 1]]
        if len(line) > count:
            line[np.argsort(-line, kind="mergesort")[count:]] = 0
