"""Methods that look only a few co-authors away."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.streams import AuthorStream
from reprec.seren2vec.data.settings import GraphSettings
from reprec.seren2vec.recommender import Recommender, Scores
from reprec.seren2vec.settings import KFNSettings

_COSINE_DECIMALS = 12
"""Cosines that agree to this many decimals differ by rounding alone, and tie."""


class AdamicAdar(Recommender[GraphSettings]):
    """Adamic and Adar 2003: Σ 1 / log(degree) over the co-authors that two people share.

    Examples
    --------
    >>> import pandas as pd
    >>> from reprec.seren2vec import Corpus
    >>> bylines = ["Ada|Bo", "Bo|Cy", "Cy|Di"]
    >>> papers = pd.DataFrame({"year": 2010, "title": "Graphs", "authors": bylines})
    >>> AdamicAdar().fit(Corpus.from_frame(papers)).recommend("Ada")["author"].tolist()
    ['Cy']
    """

    settings_type = GraphSettings
    _draws = False

    @cached_property
    def _votes(self) -> sparse.csr_array:
        """What each author adds to the score of each of their co-authors."""
        graph = self.graph_
        degree = np.maximum(graph.degree, 2)  # log 1 is 0, and one co-author makes no pair anyway
        return graph.matrix(1 / np.log(degree)[graph.source])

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

    Examples
    --------
    >>> import pandas as pd
    >>> from reprec.seren2vec import Corpus
    >>> bylines = ["Ada|Bo", "Bo|Cy", "Cy|Di"]
    >>> papers = pd.DataFrame({"year": 2010, "title": "Graphs", "authors": bylines})
    >>> KFN().fit(Corpus.from_frame(papers)).recommend("Ada")["author"].tolist()
    ['Di']
    """

    settings_type = KFNSettings

    @cached_property
    def _unit_ties(self) -> sparse.csr_array:
        """Each author's tie strengths, scaled to length 1."""
        graph = self.graph_
        lengths = np.sqrt(graph.row_sums(graph.ties.data**2))
        return graph.matrix(graph.ties.data / lengths[graph.source])

    @cached_property
    def _unit_ties_transposed(self) -> sparse.csr_array:
        return self._unit_ties.T.tocsr()

    @cached_property
    def _tie_rank(self) -> NDArray[np.int64]:
        rng = np.random.default_rng([self.settings.seed, AuthorStream.KFN_TIES])
        return rng.permutation(len(self.graph_))

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        cosines = (self._unit_ties[rows] @ self._unit_ties_transposed).tocoo()
        others = cosines.col != rows[cosines.row]
        row, voter = cosines.row[others], cosines.col[others]
        cosine = cosines.data[others].round(_COSINE_DECIMALS)
        least_similar_first = np.lexsort((self._tie_rank[voter], cosine, row))
        place_in_row = np.arange(len(row)) - np.searchsorted(row, row)
        furthest = least_similar_first[place_in_row < self.settings.neighbours]
        cells = np.ones(len(furthest)), (row[furthest], voter[furthest])
        return _dense(sparse.csr_array(cells, cosines.shape) @ self.graph_.ties)


def _dense(votes: sparse.csr_array) -> Scores:
    """Whoever has no vote is no candidate."""
    scores = np.full(votes.shape, -np.inf, np.float32)
    cells = votes.tocoo()
    scores[cells.row, cells.col] = cells.data
    return scores
