"""The baselines that rank by a random walk with restart."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from reprec._core.threads import thread_count
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.recommender import Recommender, Scores
from reprec.seren2vec.serendipity.base import Weighted
from reprec.seren2vec.serendipity.relevance import (
    LARGE_TOLERANCE,
    NEIGHBOUR_TOLERANCE,
    neighbour_relevance,
)
from reprec.seren2vec.serendipity.rwr import Walk, restart_walk
from reprec.seren2vec.serendipity.weights import edge_weights
from reprec.seren2vec.settings import RWRSettings, TANGENTSettings, WeightSettings


class RWR(Recommender[RWRSettings]):
    """Tong et al. 2006: where a walk that keeps returning to the target spends its time.

    Examples
    --------
    >>> import pandas as pd
    >>> bylines = ["Ada|Bo", "Bo|Cy", "Cy|Di"]
    >>> papers = pd.DataFrame({"year": 2010, "title": "Graphs", "authors": bylines})
    >>> RWR().fit(Corpus.from_frame(papers)).recommend("Ada")["author"].tolist()
    ['Cy', 'Di']
    """

    settings_type = RWRSettings
    _draws = False

    @cached_property
    def _walk(self) -> Walk:
        return restart_walk(self.graph_, self.settings.restart)

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        return self._walk.candidate_scores(rows)


class RWRW(Weighted[WeightSettings]):
    """RWR along the serendipity weights: Seren2vec without its vectors.

    Examples
    --------
    >>> import pandas as pd
    >>> bylines = ["Ada|Bo", "Bo|Cy", "Cy|Di"]
    >>> papers = pd.DataFrame({"year": 2010, "title": "Graphs", "authors": bylines})
    >>> RWRW().fit(Corpus.from_frame(papers)).recommend("Ada")["author"].tolist()
    ['Cy', 'Di']
    """

    settings_type = WeightSettings

    @cached_property
    def _walk(self) -> Walk:
        weights = edge_weights(self.graph_, self.measures_, self.settings)
        return restart_walk(self.graph_, self.settings.restart, weights)

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        return self._walk.candidate_scores(rows)


class TANGENT(Recommender[TANGENTSettings]):
    """Onuma et al. 2009: relevance times a bridging score.

    That score is the inverse of the mean relevance among an author's co-authors. An author with
    one co-author has no such pair and bridges nothing, so takes the lowest score of the graph.

    Examples
    --------
    >>> import pandas as pd
    >>> bylines = ["Ada|Bo", "Bo|Cy", "Bo|Di", "Di|Ed"]
    >>> papers = pd.DataFrame({"year": 2010, "title": "Graphs", "authors": bylines})
    >>> TANGENT().fit(Corpus.from_frame(papers)).recommend("Ada", 1)["author"].tolist()
    ['Di']
    """

    settings_type = TANGENTSettings
    _draws = False

    bridging_: NDArray[np.float32]
    tolerance_: float
    """The bound on the relative error of the scores that `bridging_` was made from."""

    def _fit(self, corpus: Corpus) -> None:
        threads = thread_count(self.settings.threads)
        self.tolerance_ = LARGE_TOLERANCE if self.graph_.is_large else NEIGHBOUR_TOLERANCE
        among = neighbour_relevance(self.graph_, self.settings.restart, self.tolerance_, threads)
        closest = among.max() if among.any() else 1.0
        self.bridging_ = (1 / np.where(among > 0, among, closest)).astype(np.float32)

    @cached_property
    def _walk(self) -> Walk:
        return restart_walk(self.graph_, self.settings.restart)

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        return self._walk.candidate_scores(rows) * self.bridging_
