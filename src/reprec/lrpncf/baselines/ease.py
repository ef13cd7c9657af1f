"""EASE (Steck, 2019): each repository regressed on all the others, in closed form."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ranking import blocks
from reprec.errors import ReprecError
from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.recommender import Recommender
from reprec.lrpncf.settings import EASESettings


class EASE(Recommender[EASESettings]):
    """With P = (XᵀX + λI)⁻¹, the stars x give repository j the score xⱼ − (Px)ⱼ / Pⱼⱼ.

    P is dense, so only the `exact_limit` most starred repositories, the head, are in it. For the
    tail, whose counts are small beside λ, Px comes from one block Gauss-Seidel sweep.

    Examples
    --------
    >>> from reprec.lrpncf import simulate
    >>> EASE(l2=50).fit(simulate(users=50, repos=80)).exact_
    True
    """

    settings_type = EASESettings
    _draws = False
    head_: NDArray[np.int64]
    """The rows of the repositories that are solved exactly."""
    precision_: NDArray[np.float32]
    """P, among those."""
    exact_: bool
    """False when there is a tail, and scores are therefore approximate."""

    def _fit(self, data: Interactions) -> None:
        from scipy.linalg import lapack

        most_starred = np.argsort(-self._popularity, kind="stable")
        self.head_ = np.sort(most_starred[: self.settings.exact_limit])
        self.exact_ = len(self.head_) == len(self.repos_)
        size, stars = len(self.head_), self.seen_[:, self.head_]
        gram = np.empty((size, size), np.float32)
        for block in blocks(size, size):
            (self._stargazers[self.head_[block]] @ stars).toarray(out=gram[block])
        gram[np.diag_indices(size)] += self.settings.l2
        # In place throughout. LAPACK sees the transpose, and fills our lower triangle.
        factor, failed = lapack.spotrf(gram.T, overwrite_a=True)
        if failed:
            raise ReprecError(f"EASE: l2={self.settings.l2} is too small for this data. Raise it.")
        inverse = lapack.spotri(factor, overwrite_c=True)[0].T
        for block in blocks(size, size):  # mirror it into the upper one
            inverse[block] += np.triu(inverse[:, block].T, block.start + 1)
        self.precision_ = inverse

    def _score_rows(self, users: Rows) -> Scores:
        return self._score_histories(self.seen_[users])

    def _score_histories(self, histories: sparse.csr_array) -> Scores:
        """Scores for rows of stars, which may be weighted."""
        histories, diagonal = histories.astype(np.float32), self.precision_.diagonal()
        if self.exact_:
            scores = histories @ self.precision_
            scores /= -diagonal
            return np.asarray(scores + histories)
        head_stars, tail_weights = self._head_and_tail
        own = histories[:, self.head_].toarray()
        by_tail = (histories @ tail_weights).toarray()  # X v, where v is the tail of Px
        solved = (own - by_tail @ head_stars) @ self.precision_  # the head of Px
        scores = np.ascontiguousarray((by_tail + solved @ head_stars.T) @ self.seen_)
        scores[:, self.head_] = own - solved / diagonal
        return scores

    def _contributions(self, history: Rows, repos: Rows) -> Scores:
        shape = len(history), len(self.repos_)
        singly = sparse.csr_array((np.ones(shape[0]), history, np.arange(shape[0] + 1)), shape)
        return np.vstack([self._score_histories(singly[part])[:, repos] for part in blocks(*shape)])

    def _similarities(self, repo: int) -> Scores:
        weights = self._score_histories(self._as_history(np.array([repo])))[0]
        return np.where(weights > 0, weights, -np.inf)

    @cached_property
    def _head_and_tail(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """X for the head; and Xᵀ for the tail, over its diagonal of XᵀX + λI."""
        scale = 1 / (self._popularity + np.float32(self.settings.l2))
        scale[self.head_] = 0
        return self.seen_[:, self.head_], (sparse.diags_array(scale) @ self._stargazers).tocsr()
