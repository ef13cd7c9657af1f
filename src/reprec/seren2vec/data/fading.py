"""How much a paper still counts, by its age."""

import numpy as np
from numpy.typing import NDArray

from reprec._core.statistics import latest
from reprec.seren2vec.data.corpus import Corpus

_MAX_HALF_LIVES = 20
"""Older papers fade no further, so that no tie underflows to 0."""


def faded(corpus: Corpus, half_life: float) -> NDArray[np.float64]:
    """Each paper's weight, halved for every `half_life` years of its age."""
    years = corpus.papers["year"]
    half_lives = np.clip((latest(years) - years.to_numpy()) / half_life, 0, _MAX_HALF_LIVES)
    return corpus.papers["weight"].to_numpy() * 0.5**half_lives
