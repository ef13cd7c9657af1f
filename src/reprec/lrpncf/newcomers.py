"""Scores for people outside the training data, for models that have no way of their own."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from reprec._core.ranking import top_n
from reprec.lrpncf.arrays import Rows, Scores

_PEERS = 30
"""Members whose scores are averaged: enough to cancel their quirks, few enough to stay personal."""
_TYPICAL_REPOS = 3
"""Repositories that stand for a stated language, so that it weighs about as a few likes do."""


def scores_of_peers(
    histories: sparse.csr_array,
    seen: sparse.csr_array,
    popularity: Scores,
    score_rows: Callable[[Rows], Scores],
) -> Scores:
    """For each row of `histories`, the weighted mean scores of the most similar members."""
    activity = np.maximum(np.diff(seen.indptr), 1)
    weighted = histories @ sparse.diags_array(np.maximum(popularity, 1) ** -0.5)
    scores = np.zeros(histories.shape, np.float32)
    for row, history in enumerate(weighted):
        # The small constant spreads the weight evenly when no member shares a star.
        similarity = seen @ history.toarray().ravel() / np.sqrt(activity) + 1e-9
        peers = top_n(similarity[None], min(_PEERS, len(similarity)))[0]
        scores[row] = similarity[peers] / similarity[peers].sum() @ score_rows(peers)
    return scores


def scores_of_languages(written: Scores, popularity: Scores) -> Scores:
    """Popularity, with the stated languages first. `written` is those × repositories, 0 or 1."""
    return written.max(axis=0) * (popularity + 1) + popularity / (popularity.max() + 1)


def typical_repos(written: Scores, popularity: Scores) -> Rows:
    """The most starred repositories of each stated language."""
    typical = top_n(np.where(written > 0, popularity, -np.inf), _TYPICAL_REPOS)
    return typical[typical >= 0]
