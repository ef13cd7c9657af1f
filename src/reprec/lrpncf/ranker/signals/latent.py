"""A signal from IALS: where a candidate lies among a person's stars, in a space of tastes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Vocabulary
from reprec._core.kernels import kernel
from reprec._core.storage import storable
from reprec.lrpncf.arrays import Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.query import Columns, Query, Signal
from reprec.lrpncf.ranker.star_lists import HEAD, StarLists

_FACTORS = (
    {"dim": 64, "epochs": 6, "l2": 50, "confidence": 8},
    {"dim": 24, "epochs": 8, "l2": 15, "confidence": 12},
)
"""Fine tastes and broad ones. Together they predict better than either."""


@storable("lrpncf.IALSSignal")
@dataclass(frozen=True, eq=False)
class IALSSignal(Signal):
    """IALS at each size: its score, and the candidate's cosines with the person's stars."""

    rows: NDArray[np.int32]
    """Each repository's row of the vectors. Rare ones share the last, which is zero."""
    vectors: list[Scores]
    """In half precision, which is enough for ranking and halves the file."""
    grams: list[Scores]
    confidences: list[float]

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self:
        return cls.of(data.matrix, lists, _FACTORS, seed)

    @classmethod
    def of(
        cls, matrix: sparse.csr_array, lists: StarLists, sizes: tuple[dict, ...], seed: int
    ) -> Self:
        """IALS with each of the settings in `sizes`, on any rows × repositories `matrix`."""
        from reprec.lrpncf.baselines.ials import IALS

        rows = lists.head_rows(HEAD)
        head = _as_interactions(matrix[:, np.flatnonzero(rows < HEAD)])
        models = [IALS(**settings, seed=seed, threads=1).fit(head) for settings in sizes]
        vectors = [np.pad(model.repo_vectors_, [(0, 1), (0, 0)]) for model in models]
        return cls(
            rows,
            [each.astype(np.float16) for each in vectors],
            [model.gram_ for model in models],
            [model.settings.confidence for model in models],
        )

    def columns(self, query: Query, candidates: NDArray[np.int32]) -> Columns:
        people, columns = query.people, Columns()
        stars, wanted = self.rows[people.repos], self.rows[candidates]
        for size, norms in enumerate(self._norms):
            model = self._vectors[size], norms, self.grams[size], np.float32(self.confidences[size])
            table = _compare(model, people.starts, stars, query.views, wanted)
            table[-1] = np.log(table[-1] + 1e-3)
            columns += list(table)
        return columns

    def knows(self, repo: int) -> bool:
        """Whether `repo` has a vector of its own."""
        return bool(self.rows[repo] < len(self.vectors[0]) - 1)

    def cosines(self, repo: int) -> Scores:
        """Every repository's cosine with `repo`, averaged over the sizes."""
        row, sizes = self.rows[repo], zip(self._vectors, self._norms, strict=True)
        return np.mean([v @ v[row] / (norms * norms[row]) for v, norms in sizes], axis=0)[self.rows]

    @cached_property
    def _vectors(self) -> list[Scores]:
        return [np.asarray(vectors, np.float32) for vectors in self.vectors]

    @cached_property
    def _norms(self) -> list[Scores]:
        return [np.sqrt(np.einsum("ik,ik->i", v, v) + 1e-12) for v in self._vectors]


def _as_interactions(matrix: sparse.csr_array) -> Interactions:
    """The rows that are not empty as users, and the columns as repositories, named by number."""
    matrix = matrix[np.diff(matrix.indptr) > 0].sorted_indices()
    (users, repos), (user, repo) = matrix.shape, matrix.nonzero()
    return Interactions(
        pd.DataFrame({"user": user, "repo": repo}),
        Vocabulary(map(str, range(users)), "user"),
        Vocabulary(map(str, range(repos)), "repository"),
        Vocabulary([], "language"),
        sparse.csr_array((repos, 0)),
    )


@kernel
def _compare(
    model: tuple[Scores, Scores, Scores, np.float32],
    starts: NDArray,
    stars: NDArray,
    views: Scores,
    candidates: NDArray,
) -> Scores:
    """Columns × people × candidates, for one IALS model. The columns are:

    the score; the cosine with the mean star of each view; how narrow the person's taste is;
    and of the positive cosines with the stars, the largest and Σ cosine⁸.
    """
    vectors, norms, gram, confidence = model
    (people, slots), dim, count = candidates.shape, len(gram), len(views)
    table = np.zeros((count + 4, people, slots), np.float32)
    wanted = np.empty((slots, dim), np.float32)
    for person in range(people):
        first, length = starts[person], starts[person + 1] - starts[person]
        if not length:
            continue
        # The person's own vector, each view's mean star, and then the stars, at unit length.
        probes = np.zeros((1 + count + length, dim), np.float32)
        starred, pull = probes[1 + count :], np.zeros(dim, np.float32)
        _gather(vectors, stars[first : first + length], starred)
        system = gram + (confidence - np.float32(1)) * (starred.T @ starred)
        for k in range(length):
            scale = np.float32(1) / norms[stars[first + k]]
            for d in range(dim):
                pull[d] += confidence * starred[k, d]
                starred[k, d] *= scale
        _solve(system, pull, probes[0])
        for view in range(count):
            weights = views[view, first : first + length]
            total = weights.sum() + np.float32(0.5)
            for k in range(length):
                for d in range(dim):
                    probes[1 + view, d] += weights[k] / total * starred[k, d]

        _gather(vectors, candidates[person], wanted)
        products, scales = probes @ wanted.T, np.float32(1) / norms[candidates[person]]
        own = table[:, person]
        narrowness = np.sqrt(np.sum(probes[1] * probes[1]))
        for j in range(slots):
            own[0, j], own[count + 1, j] = products[0, j], narrowness
            for view in range(1, count + 1):
                own[view, j] = products[view, j] * scales[j]
        nearest, closeness = table[count + 2, person], table[count + 3, person]
        for k in range(1 + count, len(products)):
            for j in range(slots):
                cosine = max(products[k, j] * scales[j], np.float32(1e-3))
                nearest[j] = max(nearest[j], cosine)
                closeness[j] += cosine**8
    return table


@kernel
def _gather(vectors: Scores, rows: NDArray, chosen: Scores) -> None:
    for k, row in enumerate(rows):
        for d in range(vectors.shape[1]):
            chosen[k, d] = vectors[row, d]


@kernel
def _solve(system: Scores, right: Scores, solution: Scores) -> None:
    """Solve a positive definite system by Cholesky's method, overwriting it."""
    size = len(system)
    for i in range(size):
        for j in range(i + 1):
            rest = system[i, j]
            for k in range(j):
                rest -= system[i, k] * system[j, k]
            system[i, j] = np.sqrt(rest) if i == j else rest / system[j, j]
        rest = right[i]
        for k in range(i):
            rest -= system[i, k] * solution[k]
        solution[i] = rest / system[i, i]
    for i in range(size - 1, -1, -1):
        solution[i] /= system[i, i]
        for k in range(i):
            solution[k] -= system[i, k] * solution[i]
