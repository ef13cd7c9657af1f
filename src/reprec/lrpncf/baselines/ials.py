"""Alternating least squares for implicit feedback (Hu, Koren and Volinsky, 2008)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.kernels import kernel
from reprec._core.threads import in_threads, one_blas_thread, thread_count
from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.factors import FactorModel, dot, initial_vectors
from reprec.lrpncf.settings import IALSSettings

_STEPS = 2
"""Conjugate-gradient steps on a vector in each epoch. It starts from its last value, so few do."""
_ROWS_AT_ONCE = 512
"""Vectors in one piece of work: small enough to share out evenly among threads."""
_USER_START_SCALE = 10
"""Users start this much larger than usual, so that the first half-step has a usable scale."""
_SOLVED = 1e-20
"""A smaller squared residual is rounding, and dividing by it is unsafe."""


class IALS(FactorModel[IALSSettings]):
    """Minimises Σ c(u, i) · (x(u, i) − eᵤ·eᵢ)² + λ Σ ‖e‖² over every cell.

    c is `confidence` for a star and 1 elsewhere.

    Examples
    --------
    >>> from reprec.lrpncf import simulate
    >>> IALS(dim=16, l2=5).fit(simulate(users=50, repos=80)).repo_vectors_.shape[1]
    16
    """

    settings_type = IALSSettings
    gram_: NDArray[np.float32]
    """VᵀV + λI, for the repositories' vectors V."""

    def _trainer(self, data: Interactions) -> "_Alternation":
        return _Alternation(data.matrix, self.settings)

    def _fold_in(self, histories: sparse.csr_array) -> Scores:
        """The best user vector for each row of stars. An entry scales its star's confidence."""
        vectors = np.empty((histories.shape[0], self.settings.dim), np.float32)
        for row in range(len(vectors)):
            cells = slice(histories.indptr[row], histories.indptr[row + 1])
            system, pulls = self._equations(histories.indices[cells], histories.data[cells])
            vectors[row] = np.linalg.solve(system, pulls.sum(axis=0))
        return vectors

    def _score_histories(self, histories: sparse.csr_array) -> Scores:
        return self._fold_in(histories) @ self.repo_vectors_.T

    def _contributions(self, history: Rows, repos: Rows) -> Scores:
        system, pulls = self._equations(history, np.ones(len(history), np.float32))
        return pulls @ np.linalg.solve(system, self.repo_vectors_[repos].T)

    def _equations(self, history: Rows, weights: Scores) -> tuple[Scores, Scores]:
        """The matrix of a user's normal equations, and each star's term of their right side."""
        starred = self.repo_vectors_[history]
        pulls = starred * (self.settings.confidence * weights[:, None])
        return self.gram_ + (pulls - starred).T @ starred, pulls


class _Alternation:
    def __init__(self, seen: sparse.csr_array, settings: IALSSettings) -> None:
        rng = np.random.default_rng(settings.seed)
        self.settings, self.threads = settings, thread_count(settings.threads)
        self.by_user, self.by_repo = seen, seen.T.tocsr()
        self.users = initial_vectors(rng, seen.shape[0], settings.dim, "normal") * _USER_START_SCALE
        self.repos = initial_vectors(rng, seen.shape[1], settings.dim, "normal")

    def epoch(self, number: int) -> float:
        with one_blas_thread():
            self.repos, self.users, _ = self._half_step(self.repos, self.users, self.by_repo)
            # Users come last, so that a user's vector is what a newcomer with their stars gets.
            self.users, self.repos, loss = self._half_step(self.users, self.repos, self.by_user)
        return loss

    def learned(self) -> dict[str, Any]:
        # These need no copy, since the next epoch works on rotated ones.
        gram = np.diag(self.diagonal)
        return {"user_vectors_": self.users, "repo_vectors_": self.repos, "gram_": gram}

    def _half_step(
        self, vectors: Scores, fixed: Scores, stars: sparse.csr_array
    ) -> tuple[Scores, Scores, float]:
        """Better `vectors` for the `fixed` ones; both, rotated; and the mean loss before."""
        l2, confidence = self.settings.l2, np.float32(self.settings.confidence)
        # Rotating both sides changes no score. In this basis the part of the system that all rows
        # share is diagonal: cheap to apply, and a good preconditioner.
        spectrum, basis = np.linalg.eigh(fixed.T @ fixed)
        vectors, fixed = self._rotated(vectors, basis), self._rotated(fixed, basis)
        self.diagonal = spectrum.clip(0) + np.float32(l2)

        def improve(start: int) -> float:
            rows = stars.indptr[start:], stars.indices, vectors[start : start + _ROWS_AT_ONCE]
            return _improve(*rows, fixed, self.diagonal, confidence, _STEPS)

        loss = sum(in_threads(improve, range(0, len(vectors), _ROWS_AT_ONCE), self.threads))
        return vectors, fixed, float(loss + l2 * spectrum.sum()) / stars.nnz

    def _rotated(self, vectors: Scores, basis: Scores) -> Scores:
        rotated = np.empty_like(vectors)

        def rotate(start: int) -> None:
            rows = slice(start, start + _ROWS_AT_ONCE)
            np.matmul(vectors[rows], basis, out=rotated[rows])

        list(in_threads(rotate, range(0, len(vectors), _ROWS_AT_ONCE), self.threads))
        return rotated


@kernel
def _improve(
    indptr: NDArray,
    indices: NDArray,
    vectors: NDArray,
    fixed: NDArray,
    diagonal: NDArray,
    confidence: np.float32,
    steps: int,
) -> float:
    """Preconditioned conjugate-gradient steps on each row. Returns the loss before them."""
    dim, extra, loss = len(diagonal), confidence - np.float32(1), 0.0
    # Unpacked from one array, these would not be known to be contiguous, and be 5 times slower.
    residual, scaled = np.empty(dim, np.float32), np.empty(dim, np.float32)
    direction, product = np.empty(dim, np.float32), np.empty(dim, np.float32)
    for row in range(len(vectors)):
        vector, starred = vectors[row], indices[indptr[row] : indptr[row + 1]]
        for k in range(dim):
            residual[k], direction[k] = -diagonal[k] * vector[k], 0
        loss -= dot(residual, vector)
        loss += _add_pulls(fixed, starred, vector, confidence, -extra, residual)
        previous = np.float32(1)
        for _ in range(steps):
            for k in range(dim):
                scaled[k] = residual[k] / diagonal[k]
            size = dot(residual, scaled)
            if size < _SOLVED:
                break
            for k in range(dim):
                direction[k] = scaled[k] + size / previous * direction[k]
                product[k] = diagonal[k] * direction[k]
            _add_pulls(fixed, starred, direction, np.float32(0), extra, product)
            step, previous = size / dot(direction, product), size
            for k in range(dim):
                vector[k] += step * direction[k]
                residual[k] -= step * product[k]
    return loss


@kernel
def _add_pulls(
    fixed: NDArray, starred: NDArray, vector: NDArray, base: float, scale: float, total: NDArray
) -> float:
    """Add (base + scale · y·vector) · y to `total` for each starred y. Returns their loss.

    Four go at a time, which shares the loads and hides each one's wait for memory.
    """
    loss, last, zero = 0.0, len(starred) - 1, np.float32(0)
    for at in range(0, len(starred), 4):
        a, b = np.uint32(starred[at]), np.uint32(starred[min(at + 1, last)])
        c, d = np.uint32(starred[min(at + 2, last)]), np.uint32(starred[min(at + 3, last)])
        sa = sb = sc = sd = zero
        for k in range(len(vector)):
            sa += fixed[a, k] * vector[k]
            sb += fixed[b, k] * vector[k]
            sc += fixed[c, k] * vector[k]
            sd += fixed[d, k] * vector[k]
        for slot, score in enumerate((sa, sb, sc, sd)):
            loss += (at + slot <= last) * float(base - score * (2 * base + scale * score))
        pa, pb = base + scale * sa, base + scale * sb if at + 1 <= last else zero
        pc = base + scale * sc if at + 2 <= last else zero
        pd = base + scale * sd if at + 3 <= last else zero
        for k in range(len(vector)):
            total[k] += pa * fixed[a, k] + pb * fixed[b, k] + pc * fixed[c, k] + pd * fixed[d, k]
    return loss
