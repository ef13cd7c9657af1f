"""Methods that rank by a random walk with restart."""

from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from reprec._core.threads import thread_count
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.evaluation.expected import expected_edges
from reprec.seren2vec.recommender import Recommender, Scores
from reprec.seren2vec.serendipity.models import Measured, Weighted
from reprec.seren2vec.serendipity.relevance import (
    LARGE_TOLERANCE,
    NEIGHBOUR_TOLERANCE,
    neighbour_relevance,
)
from reprec.seren2vec.serendipity.rwr import RandomWalk
from reprec.seren2vec.settings import (
    ExpectedSettings,
    MeasureSettings,
    RWRSettings,
    TANGENTSettings,
    WeightSettings,
)

R = TypeVar("R", bound=RWRSettings | TANGENTSettings | MeasureSettings)


class _Restarting(Recommender[R]):
    @cached_property
    def _walk(self) -> RandomWalk:
        return RandomWalk(self.graph_, self.settings.restart)

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        scores, component = self._walk.scores(rows), self.graph_.component
        np.copyto(scores, -np.inf, where=component[rows, None] != component)
        return scores


class RWR(_Restarting[RWRSettings]):
    """Tong et al. 2006: where a walk that keeps returning to the target spends its time."""

    settings_type = RWRSettings


class RWRW(Weighted[WeightSettings], _Restarting[WeightSettings]):
    """RWR along the serendipity weights: Seren2vec without its vectors."""

    settings_type = WeightSettings

    @cached_property
    def _walk(self) -> RandomWalk:
        return RandomWalk(self.graph_, self.settings.restart, self._weights())


class TANGENT(_Restarting[TANGENTSettings]):
    """Onuma et al. 2009: relevance times a bridging score.

    That score is the inverse of the mean relevance among an author's co-authors. An author with
    one co-author has no such pair and bridges nothing, so takes the lowest score of the graph.
    """

    settings_type = TANGENTSettings

    bridging_: NDArray[np.float32]
    tolerance_: float

    def _fit(self, corpus: Corpus) -> None:
        threads = thread_count(self.settings.threads)
        self.tolerance_ = LARGE_TOLERANCE if self.graph_.is_large else NEIGHBOUR_TOLERANCE
        among = neighbour_relevance(self.graph_, self.settings.restart, self.tolerance_, threads)
        closest = among.max() or 1.0
        self.bridging_ = (1 / np.where(among > 0, among, closest)).astype(np.float32)

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        return super()._score_rows(rows) * self.bridging_


class FrequentCoauthors(Measured[ExpectedSettings], _Restarting[ExpectedSettings]):
    """A control that games the serendipity metric: frequent co-authors outside the expected set.

    Its defaults give it the evaluator's own expected set. RWR breaks ties and fills the list.
    """

    settings_type = ExpectedSettings

    expected_: NDArray[np.bool_]

    def _fit(self, corpus: Corpus) -> None:
        self.expected_ = expected_edges(self.graph_, self.measures_, self.settings.restart)

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        scores = super()._score_rows(rows)
        ties = self.graph_.matrix(np.where(self.expected_, -np.inf, self.graph_.ties.data))
        known = ties[rows].tocoo()
        scores[known.row, known.col] += known.data
        return scores
