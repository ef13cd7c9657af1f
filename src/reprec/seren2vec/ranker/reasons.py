"""A score's factors, and the words behind it, as text."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec.seren2vec.ranker.pairs import scaled
from reprec.seren2vec.ranker.profiles import Profiles
from reprec.seren2vec.ranker.signals import MEASURES

_WORDS_SHOWN = 4


def factor_reasons(terms: NDArray[np.floating]) -> list[str]:
    """Each row of log terms as one factor a signal, largest first. They multiply to the score."""
    signals = [*(measure.signal for measure in MEASURES.values()), "serendipity"]
    names, group = np.unique(signals, return_inverse=True)
    reasons = []
    for factors in np.exp(terms @ np.eye(len(names))[group]):
        order = np.argsort(-factors, kind="stable")
        shown = [f"{names[k]} {factors[k]:.3g}" for k in order if abs(factors[k] - 1) > 0.005]
        reasons.append(f"Score = {' × '.join(shown) or 1}")
    return reasons


def word_reasons(
    profiles: Profiles, words: sparse.csr_array, chosen: NDArray[np.int64]
) -> list[str]:
    """The most telling words that each chosen author used, of those in that row of `words`."""
    shared, reasons = scaled(words * profiles.own_words[chosen], None, profiles.rarity**2), []
    for start, stop in zip(shared.indptr[:-1], shared.indptr[1:], strict=True):
        best = start + np.argsort(-shared.data[start:stop], kind="stable")[:_WORDS_SHOWN]
        names = profiles.vocabulary.names[shared.indices[best]]
        reasons.append(f"shared topics: {', '.join(names)}" if len(names) else "")
    return reasons
