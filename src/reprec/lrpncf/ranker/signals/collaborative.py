"""Signals from the library's own collaborative models. Each keeps only the arrays it needs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.kernels import kernel
from reprec._core.storage import storable
from reprec.lrpncf.baselines.ease import EASE
from reprec.lrpncf.baselines.ials import IALS
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.pncf.model import PNCF
from reprec.lrpncf.ranker.lists import Columns, Question, StarLists
from reprec.lrpncf.recommender import Scores

_EASE_REPOS = 2500
# Fine tastes and broad ones. Together they predict better than either.
_FACTORS = (
    {"dim": 64, "epochs": 6, "l2": 50, "confidence": 8},
    {"dim": 24, "epochs": 8, "l2": 15, "confidence": 12},
)
_PNCF = {"dim": 32, "epochs": 20, "l2": 4, "learning_rate": 0.02, "batch_size": 32_768}


@storable("lrpncf.EASESignal")
@dataclass(frozen=True, eq=False)
class EASESignal:
    """EASE among the most starred repositories."""

    rows: NDArray[np.int32]
    """Each repository's row of `weights`. Rarer ones share the last, which is zero."""
    weights: Scores

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self:
        head = np.zeros(len(data.repos), bool)
        head[np.argsort(-lists.popularity, kind="stable")[:_EASE_REPOS]] = True
        size = int(head.sum())
        model = EASE(l2=250, exact_limit=size).fit(data.without_order().subset(repos=head))
        weights = model._score_histories(sparse.eye_array(size, format="csr"))
        rows = np.where(head, np.cumsum(head) - 1, size).astype(np.int32)
        return cls(rows, np.pad(weights, (0, 1)))

    def columns(self, question: Question) -> Columns:
        person, wanted = question.person, self.rows[question.candidates]
        scores = person.views[:2] @ self.weights[self.rows[person.repos]]
        return [*np.arcsinh(100 * scores[:, wanted]), wanted < len(self.weights) - 1]


@storable("lrpncf.IALSSignal")
@dataclass(frozen=True, eq=False)
class IALSSignal:
    """IALS at two sizes: its score, and the candidate's cosines with the person's stars."""

    vectors: list[Scores]
    grams: list[Scores]
    confidences: list[float]

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self:
        models = [IALS(**settings, seed=seed).fit(data) for settings in _FACTORS]
        parts = [(m.repo_vectors_, m.gram_, m.settings.confidence) for m in models]
        return cls(*map(list, zip(*parts, strict=True)))

    def columns(self, question: Question) -> Columns:
        person, columns = question.person, Columns()
        present = np.flatnonzero(person.views[0])
        stars, views = person.repos[present], person.views[:, present]
        history = sparse.csr_array((views[0], stars, [0, len(stars)]), (1, len(self.vectors[0])))
        for model, norms in zip(self._models, self._norms, strict=True):
            vectors = model.repo_vectors_.take(question.candidates, axis=0)
            lengths = norms[question.candidates]
            starred = model.repo_vectors_[stars] / norms[stars, None]
            tastes = views @ starred / (views.sum(axis=1, keepdims=True) + 0.5)
            nearest, closeness = _nearness(starred @ vectors.T, 1 / lengths)
            columns += [
                vectors @ model.fold_in(history)[0],
                *tastes @ vectors.T / lengths,
                np.linalg.norm(tastes[0]),  # how narrow the person's taste is
                nearest,
                np.log(closeness + 1e-3),
            ]
        return columns

    def cosines(self, repo: int) -> Scores:
        """Every repository's cosine with `repo`, averaged over the two sizes."""
        sizes = zip(self.vectors, self._norms, strict=True)
        return np.mean([v @ v[repo] / (norms * norms[repo]) for v, norms in sizes], axis=0)

    @cached_property
    def _norms(self) -> list[Scores]:
        return [np.sqrt(np.einsum("ik,ik->i", v, v) + 1e-12) for v in self.vectors]

    @cached_property
    def _models(self) -> list[IALS]:
        return [
            IALS._from_state(
                {
                    "settings": {"dim": len(gram), "confidence": confidence},
                    "learned": {"repo_vectors_": vectors, "gram_": gram},
                }
            )
            for vectors, gram, confidence in zip(
                self.vectors, self.grams, self.confidences, strict=True
            )
        ]


@storable("lrpncf.PNCFSignal")
@dataclass(frozen=True, eq=False)
class PNCFSignal:
    """PNCF with a sampled softmax loss. A newcomer borrows the vectors of their peers."""

    users: Scores
    repos: Scores

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self:
        model = PNCF(**_PNCF, loss="softmax", negatives=8, seed=seed).fit(data)
        return cls(model.user_vectors_, model.repo_vectors_ - model.repo_vectors_.mean(axis=0))

    def columns(self, question: Question) -> Columns:
        person = question.person
        taste = question.likeness**2 @ self.users if person.new else self.users[person.user]
        return [self.repos[question.candidates] @ taste]


@kernel
def _nearness(products: Scores, scales: Scores) -> tuple[Scores, Scores]:
    """Of each candidate's positive cosines with the stars: the largest, and Σ cosine⁸."""
    nearest, closeness = np.zeros(len(scales), np.float32), np.zeros(len(scales), np.float32)
    for star in range(len(products)):
        for j in range(len(scales)):
            cosine = max(products[star, j] * scales[j], np.float32(1e-3))
            nearest[j] = max(nearest[j], cosine)
            closeness[j] += cosine**8
    return nearest, closeness
