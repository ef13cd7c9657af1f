"""Models that learn a vector for each user and repository, epoch by epoch."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._core.kernels import inline, kernel
from reprec._core.progress import progress
from reprec.errors import ReprecError
from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.metrics import Task
from reprec.lrpncf.recommender import Recommender
from reprec.lrpncf.settings import EpochSettings

E = TypeVar("E", bound=EpochSettings)

_START_DEVIATION = np.float32(0.01)
"""The paper's §3.2 gives none; this is that of He et al.'s NCF."""
_MAX_SIMILAR_REPOS = 20_000
"""Only the most starred can be similar. A rarer one's vector points at its one or two users."""
_MIN_NORM = 1e-15
"""Keeps a cosine with a zero vector at 0. Its square is still a normal float32."""


class Trainer(Protocol):
    """One fit in progress."""

    def epoch(self, number: int) -> float:
        """Train for one more epoch, and return its mean loss."""

    def learned(self) -> dict[str, Any]:
        """A copy of the model's learned attributes as they stand."""


class FactorModel(Recommender[E]):
    """A subclass supplies `_trainer`. A score is the inner product of two vectors (eq. 10)."""

    user_vectors_: NDArray[np.float32]
    repo_vectors_: NDArray[np.float32]
    epoch_: int
    """The epoch that was kept, from 1."""
    history_: pd.DataFrame
    """`epoch`, `loss` and `validation` (sampled NDCG@10, or NaN); for PNCF, `live_units`."""

    def fit(
        self,
        data: Interactions,
        validation: Interactions | None = None,
        *,
        after_epoch: Callable[[Self], object] | None = None,
    ) -> Self:
        """Learn from all of `data`.

        Parameters
        ----------
        data
            The stars to learn from.
        validation
            Held-out stars. The epoch that ranks them best is kept; without them, the last.
        after_epoch
            Called with the model as it stands after each epoch.

        Returns
        -------
        FactorModel
            This model.

        Examples
        --------
        >>> from reprec.lrpncf import BPRMF, simulate
        >>> split = simulate(users=50, repos=80).leave_one_out()
        >>> len(BPRMF(epochs=5).fit(split.train, split.validation).history_)
        5
        """
        with self._fitting(data):
            self._train(data, validation, after_epoch)
        return self

    def _trainer(self, data: Interactions) -> Trainer:
        """A new fit on `data`, before its first epoch."""
        raise NotImplementedError

    def _score_rows(self, users: Rows) -> Scores:
        return self.user_vectors_[users] @ self.repo_vectors_.T

    def _score_candidates(self, users: Rows, candidates: Rows) -> Scores:
        """Each user's scores for their own row of `candidates`, for quick sampled ranking."""
        return _inner_products(self.user_vectors_[users], self.repo_vectors_, candidates)

    def _similarities(self, repo: int) -> Scores:
        """The cosine of the learned vectors. A repository nobody has is like no other."""
        cosine = self.repo_vectors_ @ self.repo_vectors_[repo] / (self._norms * self._norms[repo])
        cosine[self._too_rare] = -np.inf
        return np.where(self._popularity * self._popularity[repo] > 0, cosine, -np.inf)

    @cached_property
    def _too_rare(self) -> Rows:
        return np.argsort(-self._popularity, kind="stable")[_MAX_SIMILAR_REPOS:]

    @cached_property
    def _norms(self) -> Scores:
        return np.linalg.norm(self.repo_vectors_, axis=1).clip(_MIN_NORM)

    def _train(
        self,
        data: Interactions,
        validation: Interactions | None,
        after_epoch: Callable[[Self], object] | None,
    ) -> None:
        task = None if validation is None else Task(data, validation, seed=self.settings.seed)
        trainer, epochs = self._trainer(data), self.settings.epochs
        best_ndcg, kept, history = -math.inf, {}, []
        for epoch in progress(type(self).__name__, range(1, epochs + 1)):
            loss, ndcg = trainer.epoch(epoch), math.nan
            if not math.isfinite(loss):
                raise DivergedError(
                    f"{self!r} diverged: the loss is {loss} in epoch {epoch}. Lower learning_rate."
                )
            figures = {}
            if task or after_epoch or epoch == epochs:  # otherwise nobody looks at this epoch
                learned = {**trainer.learned(), "epoch_": epoch}
                self._adopt(learned)
                figures = self._epoch_figures()
                if task:
                    ndcg = task.mean(task.sampled(self))
                if not task or ndcg > best_ndcg:
                    best_ndcg, kept = ndcg, learned
            history.append({"epoch": epoch, "loss": loss, "validation": ndcg} | figures)
            if after_epoch:
                after_epoch(self)
        self._adopt(kept)
        self.history_ = pd.DataFrame(history)

    def _epoch_figures(self) -> dict[str, float]:
        """Further columns of `history_`, for the model as it stands."""
        return {}

    def _adopt(self, learned: dict[str, Any]) -> None:
        vars(self).pop("_norms", None)
        vars(self).update(learned)


class DivergedError(ReprecError):
    """Training ended in a loss that is not a number."""


def initial_vectors(rng: np.random.Generator, rows: int, dim: int, init: str) -> Scores:
    """Normal as in §3.2, or uniform on [0, 1] as in §4.3."""
    if init == "uniform":
        return rng.random((rows, dim), np.float32)
    return rng.standard_normal((rows, dim), np.float32) * _START_DEVIATION


@inline
def dot(left: NDArray, right: NDArray) -> np.float32:
    """The inner product of two short vectors, without the cost of a call to BLAS."""
    total = np.float32(0)
    for k in range(len(left)):
        total += left[k] * right[k]
    return total


@kernel
def _inner_products(users: NDArray, repos: NDArray, candidates: NDArray) -> NDArray:
    scores = np.empty(candidates.shape, np.float32)
    for row in range(len(users)):
        for column in range(candidates.shape[1]):
            scores[row, column] = dot(users[row], repos[candidates[row, column]])
    return scores
