"""What a model shows of its serendipity scores: tables, attributes of a graph, and reasons."""

from collections.abc import Sequence
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec.errors import DataError
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.reasons import topic_reasons
from reprec.seren2vec.recommender import Recommender
from reprec.seren2vec.serendipity.weights import Measures, edge_scores
from reprec.seren2vec.settings import MeasureSettings, WeightSettings

M = TypeVar("M", bound=MeasureSettings)
W = TypeVar("W", bound=WeightSettings)


class Measured(Recommender[M]):
    """A model that measures relevance, unexpectedness and value before it learns."""

    measures_: Measures

    def fit(self, corpus: Corpus, measures: Measures | None = None) -> Self:
        """Learn from every paper of `corpus`.

        Parameters
        ----------
        corpus
            The papers to learn from.
        measures
            The `measures_` of an earlier fit on the same corpus, which spares a sweep their cost.

        Returns
        -------
        Recommender
            This model.

        Examples
        --------
        >>> from reprec.seren2vec import RWRW, simulate
        >>> corpus = simulate(authors=100)
        >>> first = RWRW().fit(corpus)
        >>> second = RWRW(alpha=0.1).fit(corpus, first.measures_)
        """
        from reprec.seren2vec.serendipity.measures import measure  # loads numba

        with self._refitting():
            self._start(corpus)
            if measures is None:
                measures = measure(corpus, self.graph_, self.settings)
            self._keep(measures)
            self._fit(corpus)
        return self

    def _keep(self, measures: Measures) -> None:
        """Take `measures` as this fit's own, and filter by the areas that they inferred."""
        if not measures.suit(self.graph_):
            raise DataError("These measures were taken on another corpus.")
        self.measures_ = measures
        self.areas_ = measures.areas

    @property
    def nodes_(self) -> pd.DataFrame:
        """By author: `betweenness`, `eigenvector`, and the names of their inferred `areas`."""
        nodes = self.graph_.nodes
        columns = {
            "betweenness": self.measures_.betweenness[nodes],
            "eigenvector": self.measures_.eigenvector[nodes],
            "areas": [self.areas_.of(node) for node in nodes],
        }
        return pd.DataFrame(columns, pd.Index(self.authors_.names[nodes], name="author"))

    def _node_attributes(self) -> dict[str, Any]:
        measures = self.measures_
        centralities = {"betweenness": measures.betweenness, "eigenvector": measures.eigenvector}
        return super()._node_attributes() | centralities

    def _evidence(self, starts: Sequence[int], chosen: NDArray[np.int64]) -> list[list[str]]:
        measures = self.measures_
        topics = topic_reasons(measures.topic_mix, measures.topic_words, starts, chosen)
        return [*super()._evidence(starts, chosen), topics]


class Weighted(Measured[W]):
    """A model that moves along the serendipity weights."""

    @property
    def edges_(self) -> pd.DataFrame:
        """Each directed edge: its three scores before scaling, and its `weight`."""
        names, graph = self.authors_.names, self.graph_
        ends = {"source": names[graph.source], "target": names[graph.target]}
        return pd.DataFrame(ends | self._edge_attributes())

    def _edge_attributes(self) -> dict[str, Any]:
        return edge_scores(self.graph_, self.measures_, self.settings)
