"""Similar authors, which is another question than who will write together."""

import numpy as np
from numpy.typing import NDArray

from reprec.seren2vec.ranker.pairs import compact, normalised
from reprec.seren2vec.ranker.profiles import Profiles


class Similarity:
    """The mean cosine of two authors' words, venues and co-authors, of those the corpus has."""

    def __init__(self, profiles: Profiles) -> None:
        self._authors = len(profiles)
        views = profiles.own_words, profiles.venues, normalised(profiles.ties, 2)
        self._views = [(view, compact(view.T)) for view in views if view.nnz]

    def scores(self, rows: NDArray[np.int64]) -> NDArray[np.float32]:
        """`rows` × all authors, with -inf for those who have nothing in common."""
        cosines = np.zeros((len(rows), self._authors), np.float32)
        for by_author, by_column in self._views:
            for total, row in zip(cosines, rows, strict=True):
                span = slice(by_author.indptr[row], by_author.indptr[row + 1])
                total += by_author.data[span] @ by_column[by_author.indices[span]]
        cosines /= len(self._views)
        cosines[cosines <= 0] = -np.inf
        return cosines
