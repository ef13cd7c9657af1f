"""DeepWalk and node2vec: skip-gram on walks that know nothing of serendipity."""

from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray

from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.embedding.vectors import NO_COSINE, cosines, keyed_vectors, unit_rows
from reprec.seren2vec.recommender import Recommender, Scores
from reprec.seren2vec.settings import EmbeddingSettings, Node2vecSettings

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

E = TypeVar("E", bound=EmbeddingSettings)


class _Embedding(Recommender[E]):
    """A subclass chooses the walks, and calls `_embed`."""

    unrelated = NO_COSINE

    vectors_: NDArray[np.float32]
    """Authors × dim; zeros for an author with no co-author."""

    def _embed(self, weights: NDArray[np.floating], p: float = 1, q: float = 1) -> None:
        # Imported here, so that a loaded model answers without loading numba.
        from reprec.seren2vec.embedding.skipgram import skipgram
        from reprec.seren2vec.embedding.walks import Walks

        settings = self.settings
        walks = Walks(
            self.graph_,
            weights,
            rounds=settings.walks,
            length=settings.walk_length,
            seed=settings.seed,
            p=p,
            q=q,
        )
        self.vectors_ = skipgram(walks, settings)

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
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
        >>> DeepWalk(dim=8, walks=2).fit(simulate(authors=100)).to_gensim().vector_size
        8
        """
        return keyed_vectors(self.vectors_, self.authors_, self.graph_)


class DeepWalk(_Embedding[EmbeddingSettings]):
    """Perozzi et al. 2014: every co-author is an equally likely step.

    Examples
    --------
    >>> import pandas as pd
    >>> papers = pd.DataFrame({"year": 2010, "title": "Graphs", "authors": ["Ada|Bo", "Bo|Cy"]})
    >>> model = DeepWalk(dim=8, walks=5).fit(Corpus.from_frame(papers))
    >>> model.recommend("Ada")["author"].tolist()
    ['Cy']
    """

    settings_type = EmbeddingSettings

    def _fit(self, corpus: Corpus) -> None:
        self._embed(np.ones(self.graph_.ties.nnz))


class Node2vec(_Embedding[Node2vecSettings]):
    """Grover and Leskovec 2016: steps by tie strength, biased by where the walk came from.

    Examples
    --------
    >>> import pandas as pd
    >>> papers = pd.DataFrame({"year": 2010, "title": "Graphs", "authors": ["Ada|Bo", "Bo|Cy"]})
    >>> model = Node2vec(dim=8, walks=5, p=1, q=0.5).fit(Corpus.from_frame(papers))
    >>> model.recommend("Ada")["author"].tolist()
    ['Cy']
    """

    settings_type = Node2vecSettings

    def _fit(self, corpus: Corpus) -> None:
        self._embed(self.graph_.ties.data, self.settings.p, self.settings.q)
