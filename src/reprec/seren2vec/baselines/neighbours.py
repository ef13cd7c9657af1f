"""Methods that look only a few co-authors away."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.streams import AuthorStream
from reprec.seren2vec.recommender import Recommender, Scores
from reprec.seren2vec.settings import GraphSettings, KFNSettings


class AdamicAdar(Recommender[GraphSettings]):
    """Adamic and Adar 2003: Σ 1 / log(degree) over the co-authors that two people share."""

    settings_type = GraphSettings

    @cached_property
    def _votes(self) -> sparse.csr_array:
        graph = self.graph_
        return graph.matrix(1 / np.log(np.maximum(graph.degree, 2))[graph.source])

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        known = self.graph_.ties[rows].sign()
        scores = _dense(known @ self._votes)
        pairs = known.nonzero()  # a co-author is a candidate even with nobody else in common
        scores[pairs] = np.maximum(scores[pairs], 0)
        return scores


class KFN(Recommender[KFNSettings]):
    """K furthest neighbours (Said et al. 2013), carried over to co-authorship.

    Among those who share a co-author with the target, the k with the lowest cosine of tie
    strengths each vote for their own co-authors, by tie strength.
    """

    settings_type = KFNSettings

    @cached_property
    def _profiles(self) -> tuple[sparse.csr_array, sparse.csr_array, NDArray[np.int64]]:
        graph = self.graph_
        lengths = np.sqrt(graph.row_sums(graph.ties.data**2))
        profiles = graph.matrix(graph.ties.data / lengths[graph.source])
        tie_rank = np.random.default_rng([self.settings.seed, AuthorStream.KFN_TIES]).permutation(
            len(graph)
        )
        return profiles, profiles.T.tocsr(), tie_rank

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        profiles, transposed, tie_rank = self._profiles
        cosine = (profiles[rows] @ transposed).tocoo()
        others = cosine.col != rows[cosine.row]
        row, column, value = cosine.row[others], cosine.col[others], cosine.data[others]
        order = np.lexsort((tie_rank[column], value.round(12), row))
        furthest = order[np.arange(len(row)) - np.searchsorted(row, row) < self.settings.neighbours]
        cells = np.ones(len(furthest)), (row[furthest], column[furthest])
        return _dense(sparse.csr_array(cells, cosine.shape) @ self.graph_.ties)


def _dense(votes: sparse.csr_array) -> Scores:
    """Whoever has no vote is no candidate."""
    scores, cells = np.full(votes.shape, -np.inf, np.float32), votes.tocoo()
    scores[cells.row, cells.col] = cells.data
    return scores
