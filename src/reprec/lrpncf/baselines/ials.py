"""Alternating least squares for implicit feedback (Hu, Koren and Volinsky, 2008)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.kernels import kernel
from reprec._core.threads import in_threads, thread_count
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.factors import FactorModel, dot, initial_vectors
from reprec.lrpncf.recommender import Rows, Scores
from reprec.lrpncf.settings import IALSSettings

_STEPS = 2
_ROWS_AT_ONCE = 512


class IALS(FactorModel[IALSSettings]):
    """Minimises Σ c(u, i) · (x(u, i) − eᵤ·eᵢ)² + λ Σ ‖e‖² over every cell.

    c is `confidence` for a star and 1 elsewhere.
    """

    settings_type = IALSSettings
    gram_: NDArray[np.float32]
    """VᵀV + λI, for the repositories' vectors V."""

    def _trainer(self, data: Interactions) -> "_Alternation":
        return _Alternation(data.matrix, self.settings)

    def fold_in(self, histories: sparse.csr_array) -> Scores:
        """The best user vector for each row of stars. An entry scales its star's confidence."""
        vectors = np.empty((histories.shape[0], self.settings.dim), np.float32)
        for row in range(len(vectors)):
            cells = slice(*histories.indptr[row : row + 2])
            system, pulls = self._equations(histories.indices[cells], histories.data[cells])
            vectors[row] = np.linalg.solve(system, pulls.sum(axis=0))
        return vectors

    def _score_histories(self, histories: sparse.csr_array) -> Scores:
        return self.fold_in(histories) @ self.repo_vectors_.T

    def _contributions(self, history: Rows, repos: Rows) -> Scores:
        system, pulls = self._equations(history, np.ones(len(history), np.float32))
        return pulls @ np.linalg.solve(system, self.repo_vectors_[repos].T)

    def _equations(self, history: Rows, weights: Scores) -> tuple[Scores, Scores]:
        starred = self.repo_vectors_[history]
        pulls = starred * (self.settings.confidence * weights[:, None])
        return self.gram_ + (pulls - starred).T @ starred, pulls


class _Alternation:
    def __init__(self, seen: sparse.csr_array, settings: IALSSettings) -> None:
        rng = np.random.default_rng(settings.seed)
        self.settings, self.stars = settings, (seen, seen.T.tocsr())
        self.vectors = [initial_vectors(rng, rows, settings.dim, "normal") for rows in seen.shape]
        self.vectors[0] *= 10  # the first half-step then starts from a usable scale

    def epoch(self, number: int) -> float:
        self._half_step(1)
        return self._half_step(0)  # users last, so that a user's vector is their fold-in

    def _half_step(self, side: int) -> float:
        """Improve one side's vectors, and return the loss for each pair as it was before."""
        l2, confidence = self.settings.l2, np.float32(self.settings.confidence)
        # Turning both sides changes no score. In this basis the part of the system that all rows
        # share is diagonal: cheap to apply, and a good preconditioner.
        spectrum, basis = np.linalg.eigh(self.vectors[1 - side].T @ self.vectors[1 - side])
        self.vectors = [vectors @ basis for vectors in self.vectors]
        self.diagonal = spectrum.clip(0) + np.float32(l2)
        vectors, fixed, stars = self.vectors[side], self.vectors[1 - side], self.stars[side]

        def improve(start: int) -> float:
            rows = stars.indptr[start:], stars.indices, vectors[start : start + _ROWS_AT_ONCE]
            return _improve(*rows, fixed, self.diagonal, confidence, _STEPS)

        starts, threads = range(0, len(vectors), _ROWS_AT_ONCE), thread_count(self.settings.threads)
        return float(sum(in_threads(improve, starts, threads)) + l2 * spectrum.sum()) / stars.nnz

    def learned(self) -> dict[str, Any]:
        users, repos = self.vectors  # the next epoch works on turned copies
        return {"user_vectors_": users, "repo_vectors_": repos, "gram_": np.diag(self.diagonal)}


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
    residual, scaled, direction, product = np.empty((4, dim), np.float32)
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
            if size < 1e-20:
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
    fixed: NDArray, starred: NDArray, vector: NDArray, base: float, slope: float, total: NDArray
) -> float:
    """Add (base + slope · y·vector) · y to `total` for each starred y. Returns their loss.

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
            loss += (at + slot <= last) * float(base - score * (2 * base + slope * score))
        pa, pb = base + slope * sa, base + slope * sb if at + 1 <= last else zero
        pc = base + slope * sc if at + 2 <= last else zero
        pd = base + slope * sd if at + 3 <= last else zero
        for k in range(len(vector)):
            total[k] += pa * fixed[a, k] + pb * fixed[b, k] + pc * fixed[c, k] + pd * fixed[d, k]
    return loss
