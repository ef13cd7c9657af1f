"""The weights of the measures: a softmax over each shortlist, fitted by Newton's method."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from reprec._core.storage import storable
from reprec.seren2vec.ranker.signals import MEASURES, Pairs

PENALTY = 20.0
"""The pull toward the priors. They decide for a tiny corpus, and hardly matter for a large one."""
_MAX_STEPS = 50
_CONVERGED = 1e-3
"""The fall in loss that a Newton step promises, below which it is not taken."""


@storable("seren2vec.Weights")
@dataclass(frozen=True, eq=False)
class Weights:
    """log score = Σ weight · (feature − typical), with one set of weights for each kind of pair."""

    measures: list[str]
    new: NDArray[np.float32]
    known: NDArray[np.float32]
    typical: NDArray[np.float32]
    """The mean features of the new people on a shortlist, who thus score about 1."""

    def terms(self, pairs: Pairs) -> NDArray[np.float32]:
        """Pairs × `measures`: what each adds to the log score."""
        weights = np.where(pairs.known[:, None], self.known, self.new)
        return pairs.features(self.measures) * weights - self.typical * self.new


@dataclass(frozen=True, eq=False)
class Examples:
    """Shortlists made from earlier papers, end to end, and what came of each pair."""

    features: NDArray[np.float32]
    """Pairs × `MEASURES`."""
    known: NDArray[np.bool_]
    outcome: NDArray[np.float32]
    shortlist: NDArray[np.int64]
    """Each pair's shortlist, in rising order."""

    @classmethod
    def join(cls, parts: Sequence["Examples"]) -> "Examples":
        """One set of all the `parts`, whose shortlists are numbered in turn."""
        features, none = np.zeros((0, len(MEASURES)), np.float32), np.zeros(0, np.int64)
        columns = [(features, none > 0, none.astype(np.float32), none)]
        first = 0
        for part in parts:
            columns.append((part.features, part.known, part.outcome, first + part.shortlist))
            first += part.shortlist.max(initial=0) + 1
        return cls(*map(np.concatenate, zip(*columns, strict=True)))

    def select(self, chosen: NDArray[np.bool_]) -> "Examples":
        """The `chosen` pairs, less the shortlists on which none of them wrote together."""
        wrote = np.bincount(self.shortlist, self.outcome * chosen) > 0
        kept = chosen & wrote[self.shortlist]
        shortlist = (np.cumsum(wrote) - 1)[self.shortlist[kept]]
        return Examples(self.features[kept], self.known[kept], self.outcome[kept], shortlist)

    @property
    def sizes(self) -> NDArray[np.int64]:
        """The length of each shortlist."""
        return np.bincount(self.shortlist)


def priors(without: Collection[str] = ()) -> NDArray[np.float32]:
    """The prior weight of each of `MEASURES`; 0 for the signals that are left out."""
    return np.array([m.prior * (m.signal not in without) for m in MEASURES.values()], np.float32)


def fit_new(examples: Examples, without: Collection[str] = ()) -> NDArray[np.float32]:
    """The weights of `MEASURES` that best tell which new pairs of each shortlist wrote together."""
    new, prior = examples.select(~examples.known), priors(without)
    return prior + fit_change(new, new.features @ prior, in_use(without))


def complete(
    examples: Examples, new: NDArray[np.float32], without: Collection[str] = ()
) -> Weights:
    """`Weights` with `new` as given, and the weights under which co-authors fit in among them."""
    known = new.copy()
    # Where no pair writes twice, the data would push co-authors below strangers without limit.
    if examples.outcome[examples.known].any():
        of_known = replace(examples, features=examples.features * examples.known[:, None])
        known += fit_change(of_known, examples.features @ new, in_use(without))
    count = max(int((~examples.known).sum()), 1)
    typical = examples.features.sum(axis=0, dtype=float, where=~examples.known[:, None]) / count
    kept = (new != 0) | (known != 0)  # the others need not be measured
    names = [name for name, used in zip(MEASURES, kept, strict=True) if used]
    return Weights(names, new[kept], known[kept], typical[kept].astype(np.float32))


def fit_change(
    examples: Examples, base: NDArray[np.float32], free: NDArray[np.bool_]
) -> NDArray[np.float32]:
    """The change in the `free` weights under which the outcomes are likeliest, given `base` scores.

    It minimises −Σ outcome · log softmax(base + features · change) + `PENALTY` · |change|² / 2.
    """
    change, sizes = np.zeros(len(free), np.float32), examples.sizes
    if not len(sizes):
        return change
    starts, features = np.cumsum(sizes) - sizes, examples.features
    # The outcomes of one shortlist often come from one paper, and are not independent evidence.
    totals = np.sqrt(np.add.reduceat(examples.outcome, starts))
    outcome = examples.outcome / np.repeat(totals, sizes)

    def loss(change: np.ndarray) -> tuple[float, NDArray[np.float32]]:
        scores = base + features @ change
        scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
        scores -= np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), sizes)
        return PENALTY * float(change @ change) / 2 - (outcome * scores).sum(dtype=float), scores

    value, log_chances = loss(change)
    for _ in range(_MAX_STEPS):
        expected = np.exp(log_chances) * np.repeat(totals, sizes)
        # Centred in each shortlist, so that 32 bits are enough for the Hessian.
        means = np.add.reduceat(features * expected[:, None], starts) / totals[:, None]
        centred = features - np.repeat(means, sizes, axis=0)
        gradient = PENALTY * change - outcome @ centred
        centred *= np.sqrt(expected)[:, None]
        hessian = centred.T @ centred + PENALTY * np.eye(len(change))
        step = np.zeros_like(change)
        step[free] = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        while step @ gradient >= _CONVERGED and (tried := loss(change - step))[0] > value:
            step /= 2
        if step @ gradient < _CONVERGED:
            break
        change, (value, log_chances) = change - step, tried
    return change


def in_use(without: Collection[str]) -> NDArray[np.bool_]:
    """For each of `MEASURES`, whether its signal is not left out."""
    return np.array([measure.signal not in without for measure in MEASURES.values()])
