"""Signals from EASE and PNCF, which are off by default.

Each keeps only the arrays it needs, and imports its model only to fit, so that answering is quick.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.storage import storable
from reprec.lrpncf.arrays import Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.query import Columns, Query, Signal
from reprec.lrpncf.ranker.star_lists import StarLists

_EASE_REPOS, _EASE_L2 = 2500, 250
"""25 MB of weights, and the penalty that was best on validation."""
_PNCF = {"dim": 32, "epochs": 20, "l2": 4, "learning_rate": 0.02, "batch_size": 32_768}
"""Small and quick, since every round fits it again."""


@storable("lrpncf.EASESignal")
@dataclass(frozen=True, eq=False)
class EASESignal(Signal):
    """EASE among the most starred repositories."""

    rows: NDArray[np.int32]
    """Each repository's row of `weights`. Rarer ones share the last, which is zero."""
    weights: Scores

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self:
        from reprec.lrpncf.baselines.ease import EASE

        rows = lists.head_rows(_EASE_REPOS)
        head = data.without_order().subset(repos=rows < _EASE_REPOS)
        model = EASE(l2=_EASE_L2, exact_limit=_EASE_REPOS).fit(head)
        weights = model._score_histories(sparse.eye_array(len(head.repos), format="csr"))
        return cls(rows, np.pad(weights, (0, 1)))

    def columns(self, query: Query, candidates: NDArray[np.int32]) -> Columns:
        people, wanted, columns = query.people, self.rows[candidates], Columns()
        shape = len(people), len(self.weights)
        for view in query.views[:2]:
            stars = sparse.csr_array((view, self.rows[people.repos], people.starts), shape)
            scores = np.take_along_axis(stars @ self.weights, wanted, axis=1)
            columns.append(np.arcsinh(100 * scores))  # linear near 0, a logarithm past 0.01
        return [*columns, wanted < len(self.weights) - 1]


@storable("lrpncf.PNCFSignal")
@dataclass(frozen=True, eq=False)
class PNCFSignal(Signal):
    """PNCF with a sampled softmax loss. A newcomer borrows the vectors of their peers."""

    users: Scores
    repos: Scores

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self:
        from reprec.lrpncf.pncf.model import PNCF

        model = PNCF(**_PNCF, loss="softmax", negatives=8, seed=seed).fit(data)
        return cls(model.user_vectors_, model.repo_vectors_ - model.repo_vectors_.mean(axis=0))

    def columns(self, query: Query, candidates: NDArray[np.int32]) -> Columns:
        people, borrowed = query.people, query.similarity**2 @ self.users
        tastes = np.where(people.new[:, None], borrowed, self.users[people.users])
        return [np.einsum("pck,pk->pc", self.repos[candidates], tastes)]
