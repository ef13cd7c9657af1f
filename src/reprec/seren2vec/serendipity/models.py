"""What the models built on the serendipity scores share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec.errors import DataError
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.reasons import topic_reasons
from reprec.seren2vec.recommender import Recommender
from reprec.seren2vec.serendipity.weights import Measures, edge_weights
from reprec.seren2vec.settings import MeasureSettings, WeightSettings

if TYPE_CHECKING:
    import networkx as nx

M = TypeVar("M", bound=MeasureSettings)
W = TypeVar("W", bound=WeightSettings)


class Measured(Recommender[M]):
    """A model that measures relevance, unexpectedness and value before it learns."""

    measures_: Measures

    def fit(self, corpus: Corpus, measures: Measures | None = None) -> Self:
        """Learn from `corpus`. A sweep can pass the `measures_` of an earlier fit on it."""
        from reprec.seren2vec.serendipity.measures import measure

        with self._refitting():
            self._start(corpus)
            if measures and not measures.suit(self.graph_):
                raise DataError("These measures were taken on another corpus.")
            self.measures_ = measures or measure(corpus, self.graph_, self.settings)
            self.areas_ = self.measures_.areas
            self._fit(corpus)
        return self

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

    def _evidence(
        self, starts: Sequence[int], chosen: NDArray[np.int64], titles: Sequence[str]
    ) -> list[list[str]]:
        topics = self.measures_.topic_mix, self.measures_.topic_words
        return [*super()._evidence(starts, chosen, titles), topic_reasons(*topics, starts, chosen)]


class Weighted(Measured[W]):
    """A model that moves along the serendipity weights."""

    def _weights(self) -> NDArray[np.float64]:
        return edge_weights(self.graph_, self.measures_, self.settings)

    @property
    def edges_(self) -> pd.DataFrame:
        """Each directed edge: its three scores before scaling, and its `weight`."""
        graph, measures = self.graph_, self.measures_
        return pd.DataFrame(
            {
                "source": self.authors_.names[graph.source],
                "target": self.authors_.names[graph.target],
                "relevance": measures.relevance,
                "unexpectedness": measures.unexpectedness,
                "value": measures.eigenvector[graph.target],
                "weight": self._weights(),
            }
        )

    def to_networkx(self) -> "nx.DiGraph":
        """The weighted graph, with `edges_` and `nodes_` as attributes."""
        import networkx as nx

        graph = nx.from_pandas_edgelist(self.edges_, edge_attr=True, create_using=nx.DiGraph)
        nx.set_node_attributes(graph, self.nodes_.to_dict("index"))
        return graph
