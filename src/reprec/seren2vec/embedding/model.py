"""Models that learn a vector for each author from walks, and recommend by cosine (eq. 5)."""

from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray

from reprec.seren2vec.recommender import Recommender, Scores
from reprec.seren2vec.serendipity.areas import unit_rows
from reprec.seren2vec.settings import EmbeddingSettings

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

E = TypeVar("E", bound=EmbeddingSettings)


class Embedding(Recommender[E]):
    """A subclass chooses the walks, and calls `_embed`."""

    unrelated = -1.0

    vectors_: NDArray[np.float32]
    """Authors × dim; zeros for an author with no co-author."""

    def _embed(self, weights: NDArray[np.floating], p: float = 1, q: float = 1) -> None:
        from reprec.seren2vec.embedding.skipgram import skipgram
        from reprec.seren2vec.embedding.walks import Walks

        s = self.settings
        walks = Walks(
            self.graph_, weights, rounds=s.walks, length=s.walk_length, seed=s.seed, p=p, q=q
        )
        self.vectors_ = skipgram(walks, s)

    @cached_property
    def _directions(self) -> NDArray[np.float32]:
        return unit_rows(self.vectors_)

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        # No walk crosses between components, so a cosine across them is noise.
        component = self.graph_.component
        scores = self._directions[rows] @ self._directions.T
        np.copyto(scores, -np.inf, where=component[rows, None] != component)
        return scores

    def to_gensim(self) -> "KeyedVectors":
        """The vectors of the authors who have one."""
        from gensim.models import KeyedVectors

        nodes = self.graph_.nodes
        vectors = KeyedVectors(self.settings.dim)
        vectors.add_vectors(self.authors_.names[nodes].tolist(), self.vectors_[nodes])
        return vectors
