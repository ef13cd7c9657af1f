"""Similar authors, which is another question than who will write together."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec.seren2vec.ranker.pairs import normalised
from reprec.seren2vec.ranker.profiles import Profiles


class Similarity:
    """The mean cosine of two authors' words, venues and co-authors, of those the corpus has."""

    def __init__(self, profiles: Profiles) -> None:
        self._profiles = profiles

    @cached_property
    def _views(self) -> list[sparse.csr_array]:
        profiles = self._profiles
        views = profiles.own_words, profiles.venues, normalised(profiles.ties, 2)
        return [view for view in views if view.nnz]

    def scores(self, rows: NDArray[np.int64]) -> NDArray[np.float32]:
        """`rows` × all authors, with -inf for those who have nothing in common."""
        cosine = sum((view @ view[rows].T).toarray().T for view in self._views) / len(self._views)
        return np.where(cosine > 0, cosine, np.float32(-np.inf))
