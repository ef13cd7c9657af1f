"""Seren2vec: Algorithm 1 of the paper, top to bottom."""

from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.embedding.vectors import NO_COSINE, cosines, keyed_vectors, unit_rows
from reprec.seren2vec.recommender import Scores
from reprec.seren2vec.serendipity.base import Weighted
from reprec.seren2vec.serendipity.weights import Measures, edge_weights
from reprec.seren2vec.settings import Seren2vecSettings

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


class Seren2vec(Weighted[Seren2vecSettings]):
    """DeepWalk on a co-author graph whose edges are weighted by serendipity.

    The defaults are the paper's Algorithm 1 as printed. `area_count` and `scaling` give other
    readings of it.

    Attributes
    ----------
    vectors_
        Authors × `dim`; zeros for an author with no co-author.
    measures_
        Relevance, unexpectedness and value. `edges_` and `nodes_` show them as tables.

    Examples
    --------
    >>> import pandas as pd
    >>> papers = pd.DataFrame({"year": 2010, "title": "Graphs", "authors": ["Ada|Bo", "Bo|Cy"]})
    >>> model = Seren2vec(dim=8, walks=5).fit(Corpus.from_frame(papers))
    >>> model.recommend("Ada")["author"].tolist()
    ['Cy']
    """

    settings_type = Seren2vecSettings
    unrelated = NO_COSINE

    vectors_: NDArray[np.float32]

    def fit(self, corpus: Corpus, measures: Measures | None = None) -> Self:
        """Learn a vector for each author: lines 1 to 13 of Algorithm 1.

        Parameters
        ----------
        corpus
            The papers to learn from.
        measures
            The `measures_` of an earlier fit on the same corpus, to skip lines 1 to 6 in a sweep.

        Returns
        -------
        Seren2vec
            This model.

        Examples
        --------
        >>> from reprec.seren2vec import simulate
        >>> corpus = simulate(authors=100)
        >>> first = Seren2vec(dim=8, walks=2).fit(corpus)
        >>> second = Seren2vec(dim=8, walks=2, alpha=0.1).fit(corpus, first.measures_)
        """
        # Imported here, so that a loaded model answers without loading numba.
        from reprec.seren2vec.embedding.skipgram import skipgram
        from reprec.seren2vec.embedding.walks import Walks
        from reprec.seren2vec.serendipity.measures import measure_relevance, measure_unexpectedness
        from reprec.seren2vec.serendipity.value import eigenvector_centrality

        with self._refitting():
            self._start(corpus)
            graph, settings = self.graph_, self.settings

            if measures is None:
                # Lines 1-2: RS(i, j) = RWR(j, T)
                relevance = measure_relevance(graph, settings)
                # Lines 3-4: US(i, j) = b_j + c_j
                unexpectedness = measure_unexpectedness(corpus, graph, settings)
                # Lines 5-6: VS(i, j) = e_j
                value = eigenvector_centrality(graph)
                measures = Measures.of(relevance, unexpectedness, value)
            self._keep(measures)

            # Lines 7-9: Weight(i, j) = α·RS + β·US + γ·VS (eq. 1)
            weights = edge_weights(graph, measures, settings)
            # Lines 10-12: r biased walks of length l from each author (eq. 2)
            walks = Walks(
                graph,
                weights,
                rounds=settings.walks,
                length=settings.walk_length,
                seed=settings.seed,
            )
            # Line 13: P = SkipGram(walk, w) (eq. 3 and 4)
            self.vectors_ = skipgram(walks, settings)
        return self

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        # Lines 14-16: `recommend` lists the N authors with the highest cosine (eq. 5)
        return cosines(self._unit_vectors, rows, self.graph_)

    @cached_property
    def _unit_vectors(self) -> NDArray[np.float32]:
        return unit_rows(self.vectors_)

    def to_gensim(self) -> "KeyedVectors":
        """The learned vectors, for gensim's own queries.

        Returns
        -------
        gensim.models.KeyedVectors
            A vector for each author who has a co-author, by the author's id.

        Examples
        --------
        >>> from reprec.seren2vec import simulate
        >>> Seren2vec(dim=8, walks=2).fit(simulate(authors=100)).to_gensim().vector_size
        8
        """
        return keyed_vectors(self.vectors_, self.authors_, self.graph_)
