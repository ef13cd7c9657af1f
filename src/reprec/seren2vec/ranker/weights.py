"""The weights of the measures: a softmax over each shortlist, fitted by Newton's method."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reprec._core.storage import storable
from reprec.seren2vec.ranker.signals import MEASURES

_PENALTY = 5.0
_MAX_STEPS = 50


@storable("seren2vec.Weights")
@dataclass(frozen=True, eq=False)
class Weights:
    """log score = Σ weight · (feature − typical), with one set of weights for each kind of pair."""

    new: NDArray[np.float32]
    known: NDArray[np.float32]
    typical: NDArray[np.float32]
    """The mean features of the new people on a shortlist, who thus score about 1."""

    def terms(self, features: NDArray[np.float32], known: NDArray[np.bool_]) -> NDArray[np.float32]:
        """Pairs × measures: what each adds to the log score."""
        return features * np.where(known[:, None], self.known, self.new) - self.typical * self.new


@dataclass(frozen=True)
class Examples:
    """Shortlists made from earlier papers, and what came of each pair."""

    features: NDArray[np.float32]
    known: NDArray[np.bool_]
    outcome: NDArray[np.float32]
    sizes: NDArray[np.int64]
    """The length of each shortlist. Every one has an outcome above 0."""


def fit_weights(examples: Sequence[Examples], without: Collection[str] = ()) -> Weights:
    """The weights under which the outcomes are likeliest, pulled toward each measure's prior.

    With few examples the prior decides, so a tiny corpus still gets a sensible order.
    """
    used = np.array([measure.signal not in without for measure in MEASURES.values()])
    prior = used * np.array([measure.prior for measure in MEASURES.values()])
    width = len(prior)

    def loss(change: np.ndarray) -> tuple[Any, ...]:
        weights = change + np.concatenate([prior, np.zeros(width)])
        parts = [_softmax_loss(part, weights) for part in examples]
        penalty = _PENALTY * change @ change / 2, _PENALTY * change, _PENALTY * np.eye(2 * width)
        return tuple(map(sum, zip(penalty, *parts, strict=True)))

    free, change = np.tile(used, 2), np.zeros(2 * width)
    value, slope, curvature = loss(change)
    for _ in range(_MAX_STEPS):
        step = np.zeros_like(change)
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], slope[free])
        if step @ slope < 1e-3:
            break
        while (tried := loss(change - step))[0] > value:
            step /= 2
        change, (value, slope, curvature) = change - step, tried
    strangers = sum(part.features[~part.known].sum(axis=0, dtype=float) for part in examples)
    typical = np.zeros(width) + strangers / max(sum((~part.known).sum() for part in examples), 1)
    new = prior + change[:width]
    return Weights(*(x.astype(np.float32) for x in (new, new + change[width:], typical)))


def _softmax_loss(part: Examples, weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """−Σ outcome · log softmax(score) over each shortlist, with its gradient and Hessian."""
    starts, sizes = np.cumsum(part.sizes) - part.sizes, part.sizes
    design = np.hstack([part.features, part.features * part.known[:, None]], dtype=np.float64)
    scores = design @ weights
    scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
    scores -= np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), sizes)
    totals = np.add.reduceat(part.outcome, starts)
    expected = np.exp(scores) * np.repeat(totals, sizes)
    weighted = design * expected[:, None]
    sums = np.add.reduceat(weighted, starts)
    curvature = weighted.T @ design - (sums.T / totals) @ sums
    return -part.outcome @ scores, (expected - part.outcome) @ design, curvature
