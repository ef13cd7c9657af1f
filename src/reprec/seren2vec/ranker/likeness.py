"""Similar authors, which is another question than who will write together."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec.seren2vec.ranker.pairs import normalised
from reprec.seren2vec.ranker.profiles import Profiles
from reprec.seren2vec.recommender import Recommender, Scores
from reprec.seren2vec.settings import GraphSettings


class Likeness(Recommender[GraphSettings]):
    """The mean cosine of two authors' words, venues and company, of those the corpus has."""

    settings_type = GraphSettings

    profiles_: Profiles

    @cached_property
    def _views(self) -> list[sparse.csr_array]:
        profiles = self.profiles_
        company = normalised(profiles.ties, 2)
        return [view for view in (profiles.own_words, profiles.venues, company) if view.nnz]

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        cosine = sum((view @ view[rows].T).toarray().T for view in self._views) / len(self._views)
        return np.where(cosine > 0, cosine, np.float32(-np.inf))
