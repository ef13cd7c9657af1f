"""Scores at any setting of `serendipity`, from the likeliest people to established strangers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec.seren2vec.ranker import shortlist
from reprec.seren2vec.ranker.pairs import largest, with_values
from reprec.seren2vec.ranker.profiles import Profiles
from reprec.seren2vec.ranker.queries import QUERIES_AT_ONCE, Queries
from reprec.seren2vec.ranker.signals import MEASURES, Pairs
from reprec.seren2vec.ranker.weights import Weights
from reprec.seren2vec.wanted import Wanted, one_each

ESTABLISHED_PAPERS = 3
"""Someone with fewer has often left research by the time that they are written to."""
_FEW_ESTABLISHED = 50
"""With fewer, everyone would get the same list."""
_CROWDING_SAMPLE = 2000
"""Lists enough to tell a share of 3% within half a point."""
_LIST_LENGTH = 5
_MOST_LISTS = 0.03
"""The share of lists that one person may be in: beyond it, they are listed for being famous."""
_FAIR_SHARES = 3
"""In a small corpus, one person may still have this many times an equal share of the places."""
_CROWDING_ROUNDS = 40
_CROWDING_STEP = 0.05
"""The fall in log score in each round: small enough not to overshoot."""


@dataclass(frozen=True, eq=False)
class Dial:
    """Scores pairs by two sets of weights, one for everyone and one learned on strangers alone.

    With s for `serendipity`, an established stranger scores likely^(1 − s) · stranger^s, and anyone
    else likely · (1 − s).
    """

    serendipity: float
    likely: Weights
    strangers: Weights
    crowding: NDArray[np.float32]
    """What each author's log score as a stranger loses; see `find_crowding`."""
    candidates: int

    def scores(self, queries: Queries, wanted: Wanted) -> sparse.csr_array:
        """Queries × authors, for a shortlist of the `wanted` and any co-authors among them."""
        count, ruled_out = max(self.candidates, wanted.n), wanted.ruled_out + queries.papers
        cells = sparse.csr_array(ruled_out.shape, dtype=np.float32)
        if self.serendipity < 1:
            cells += shortlist.likely(queries, count, wanted.allowed, ruled_out)
            cells += queries.papers - queries.papers * wanted.ruled_out.sign()
        if self.serendipity > 0:
            allowed = established(queries.profiles, wanted.allowed)
            cells += shortlist.strangers(queries, count, allowed, ruled_out)
        cells.sort_indices()
        terms = self.terms(Pairs(queries, cells), wanted.allowed)
        return with_values(cells, np.exp(sum(terms.values())))

    def terms(self, pairs: Pairs, allowed: NDArray[np.bool_]) -> dict[str, NDArray[np.float32]]:
        """By signal: what it adds to each pair's log score."""
        if self.serendipity == 0:
            return _by_signal(self.likely, pairs)
        authors = pairs.cells.indices
        sought = established(pairs.queries.profiles, allowed)[authors]
        sought &= (pairs.shared == 0) & ~pairs.known
        share = np.float32(self.serendipity) * sought
        terms = {name: share * term for name, term in _by_signal(self.strangers, pairs).items()}
        terms["crowding"] = -share * self.crowding[authors]
        if self.serendipity < 1:
            for name, term in _by_signal(self.likely, pairs).items():
                terms[name] = terms.get(name, 0) + (1 - share) * term
            terms["serendipity"] = np.float32(np.log1p(-self.serendipity)) * ~sought
        return terms


def established(profiles: Profiles, allowed: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The `allowed` with `ESTABLISHED_PAPERS`. Where few have as many, two papers will do."""
    written = profiles.traits["written"]
    enough = allowed & (written >= ESTABLISHED_PAPERS)
    if np.count_nonzero(enough) < _FEW_ESTABLISHED:
        enough = allowed & (written > 1)
    return enough if enough.any() else allowed


def find_crowding(
    profiles: Profiles, strangers: Weights, candidates: int, rng: np.random.Generator
) -> NDArray[np.float32]:
    """What each author's log score must lose for them to be in at most `_MOST_LISTS` of lists."""
    everyone, crowding = np.ones(len(profiles), bool), np.zeros(len(profiles), np.float32)
    dial, known = (
        Dial(1, strangers, strangers, crowding, candidates),
        established(profiles, everyone),
    )
    sample = rng.permutation(np.flatnonzero(known))[:_CROWDING_SAMPLE]
    batches = np.array_split(sample, -(-len(sample) // QUERIES_AT_ONCE))
    scores = sparse.vstack(
        [
            dial.scores(
                Queries.members(profiles, rows),
                Wanted(_LIST_LENGTH, everyone, one_each(rows, len(profiles))),
            )
            for rows in batches
        ],
        format="csr",
    )
    most = len(sample) * max(_MOST_LISTS, _FAIR_SHARES * _LIST_LENGTH / known.sum())
    for _ in range(_CROWDING_ROUNDS):
        lowered = with_values(scores, scores.data * np.exp(-crowding[scores.indices]))
        listed, lists = np.unique(largest(lowered, _LIST_LENGTH).indices, return_counts=True)
        if not (lists > most).any():
            break
        crowding[listed[lists > most]] += _CROWDING_STEP
    return crowding


def _by_signal(weights: Weights, pairs: Pairs) -> dict[str, NDArray[np.float32]]:
    sums: dict[str, NDArray[np.float32]] = {}
    for name, term in zip(weights.measures, weights.terms(pairs).T, strict=True):
        signal = MEASURES[name].signal
        sums[signal] = sums.get(signal, 0) + term
    return sums
