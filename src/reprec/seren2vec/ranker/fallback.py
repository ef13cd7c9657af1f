"""A member's weights lean toward a plain walk, and fall back to it where they do not beat it."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from reprec.seren2vec.ranker.signals import MEASURES
from reprec.seren2vec.ranker.weights import Examples, fit_new, in_use, priors

_WALK = {"restart": 1.0, "output": 0.2, "words": 0.05}
"""As `RecentRWR` ranks. Words order the people whom no walk reaches."""
_WALK_SHARE = 0.25
"""Weights are learned on less history than they are used on, and the walk holds for any."""
_LEAST_SHORTLISTS = 100
"""Fewer cannot tell two rankings apart."""
_PATIENCE = 5
"""A hit at rank r counts exp(−r / 5): about precision@5, with less noise."""


def member_weights(
    examples: Examples, without: Collection[str]
) -> tuple[NDArray[np.float32], float | None]:
    """The weights of `MEASURES` for a member's new pairs, and `gain_over_walk`.

    An ablation is not validated, as the walk might stand in for what was left out.
    """
    gain = None if without else gain_over_walk(examples)
    if gain is not None and gain <= 1:
        return walk_weights(), gain
    return _leaning(examples, without), gain


def walk_weights() -> NDArray[np.float32]:
    """The weights of `MEASURES` that rank new people as the walk does."""
    of_ties = np.array([measure.signal == "tie" for measure in MEASURES.values()])
    return np.array([_WALK.get(name, 0) for name in MEASURES], np.float32) + priors() * of_ties


def gain_over_walk(examples: Examples) -> float | None:
    """The hits of learned weights over the walk's, on shortlists that they were not fitted on.

    None if there are too few shortlists to say.
    """
    new = examples.select(~examples.known)
    if len(new.sizes) < _LEAST_SHORTLISTS:
        return None
    halves = new.select(new.shortlist % 2 == 0), new.select(new.shortlist % 2 == 1)
    learned = _hits(halves[0], _leaning(halves[1])) + _hits(halves[1], _leaning(halves[0]))
    return learned / _hits(new, walk_weights())


def _leaning(examples: Examples, without: Collection[str] = ()) -> NDArray[np.float32]:
    learned, walk = fit_new(examples, without), walk_weights() * in_use(without)
    return (1 - _WALK_SHARE) * learned + _WALK_SHARE * walk


def _hits(examples: Examples, weights: NDArray[np.float32]) -> float:
    order = np.lexsort((-(examples.features @ weights), examples.shortlist))
    starts = np.cumsum(examples.sizes) - examples.sizes
    rank = np.arange(len(order)) - starts[examples.shortlist]
    return float(examples.outcome[order] @ np.exp(-rank / _PATIENCE))
