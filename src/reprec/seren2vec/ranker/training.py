"""Learning inside one corpus: shortlists from some of its papers, and outcomes from the rest."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Vocabulary
from reprec._core.progress import progress
from reprec._core.streams import AuthorStream
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.ranker import shortlist
from reprec.seren2vec.ranker.dial import established
from reprec.seren2vec.ranker.fallback import member_weights
from reprec.seren2vec.ranker.pairs import compact, entries, only, row_of
from reprec.seren2vec.ranker.profiles import Profiles
from reprec.seren2vec.ranker.queries import QUERIES_AT_ONCE, Queries
from reprec.seren2vec.ranker.settings import RankerSettings
from reprec.seren2vec.ranker.signals import MEASURES, Pairs
from reprec.seren2vec.ranker.weights import Examples, Weights, complete, fit_new
from reprec.seren2vec.wanted import one_each

SITUATIONS = {"member": 1, "strangers": 1 / 2, "coauthors": 1 / 5, "coauthors and titles": 1 / 5}
"""Each has its own weights, and learns from this share of the setting `examples`."""
_LATER_SHARES = (1 / 6, 2 / 3)
"""The late cut has nearly all the history that a query has, and the early one a long future."""
_USABLE_SHARE = (0.05, 0.8)
"""A cut that leaves less to predict, or less to predict from, teaches little."""
_MOST_CANDIDATES = 150
"""Longer shortlists add easy negatives, and change the weights little."""
_MOST_PAPERS = 10
"""Joint papers beyond this add nothing to a pair's outcome, so that no pair decides a fit."""


def learn(
    corpus: Corpus, vocabulary: Vocabulary, paper_words: sparse.csr_array, settings: RankerSettings
) -> tuple[dict[str, Weights], float | None]:
    """Weights for each of `SITUATIONS`, and what a member's gained over the walk in validation."""
    rng = np.random.default_rng([settings.seed, AuthorStream.RANKER_EXAMPLES])
    parts: dict[str, list[Examples]] = {situation: [] for situation in SITUATIONS}
    for later in progress("Learning", cuts(corpus, rng)):
        earlier = corpus.select(~later)
        profiles = Profiles.of(earlier, vocabulary, paper_words[~later], settings)
        del earlier
        outcomes = _joint_papers_later(corpus, later, settings.max_authors)
        for situation, found in parts.items():
            found += _examples(profiles, outcomes, situation, settings, rng)
        del profiles, outcomes

    weights, gain = {}, None
    for situation in SITUATIONS:
        examples = Examples.join(parts.pop(situation))
        if situation == "member":
            new, gain = member_weights(examples, settings.without)
        else:
            new = fit_new(examples, settings.without)
        weights[situation] = complete(examples, new, settings.without)
    return weights, gain


def cuts(corpus: Corpus, rng: np.random.Generator) -> list[NDArray[np.bool_]]:
    """Masks of the papers to predict: about the last sixth and two thirds, in whole years.

    Where no year divides the papers usefully, a random third is hidden instead.
    """
    years = corpus.papers["year"].to_numpy()
    starts, counts = np.unique(years, return_counts=True)
    shares = counts[::-1].cumsum()[::-1] / len(years)
    usable = (_USABLE_SHARE[0] <= shares) & (shares <= _USABLE_SHARE[1])
    if usable.any():
        nearest = {starts[usable][np.abs(shares[usable] - s).argmin()] for s in _LATER_SHARES}
        return [years >= start for start in sorted(nearest)]
    hidden = rng.permutation(len(years)) < len(years) // 3
    # A bare graph has edges for papers. Hiding those teaches how to mend cliques, which predicts
    # real collaborations worse than the prior weights do.
    bare = np.diff(corpus.bylines.indptr).max() <= 2 and (corpus.papers["title"] == "").all()
    return [hidden] if hidden.any() and not bare else []


def _joint_papers_later(
    corpus: Corpus, later: NDArray[np.bool_], max_authors: int
) -> sparse.csr_array:
    """Between the authors of the other papers: how many of the `later` ones they wrote together."""
    earlier_authors = np.unique(corpus.bylines[~later].indices)
    bylines = corpus.bylines[later][:, earlier_authors]
    small = np.diff(corpus.bylines.indptr)[later] <= max_authors
    wrote = compact(bylines[small].sign())
    together = compact(wrote.T @ wrote)
    return only(together, row_of(together) != together.indices)


def _examples(
    profiles: Profiles,
    outcomes: sparse.csr_array,
    situation: str,
    settings: RankerSettings,
    rng: np.random.Generator,
) -> Iterator[Examples]:
    """The shortlists of a sample of the authors who went on to write with someone new."""
    gaining = np.diff(outcomes.indptr) > np.diff((outcomes * profiles.knows).indptr)
    allowed = np.ones(len(profiles), bool)
    if situation == "strangers":
        allowed = established(profiles, allowed)
    rows = rng.permutation(np.flatnonzero(gaining))
    rows = rows[: max(round(SITUATIONS[situation] * settings.examples), 1)]
    choose = shortlist.strangers if situation == "strangers" else shortlist.likely
    count = min(settings.candidates, _MOST_CANDIDATES)
    for start in range(0, len(rows), QUERIES_AT_ONCE):
        batch = rows[start : start + QUERIES_AT_ONCE]
        queries, later = _posing(profiles, batch, situation), outcomes[batch]
        cells = choose(queries, count, allowed, one_each(batch, len(profiles)) + queries.papers)
        if situation == "member":
            cells += queries.papers
        # Only a shortlist on which somebody wrote with the query teaches anything.
        cells = only(cells, (np.bincount(row_of(cells), entries(later, cells)) > 0)[row_of(cells)])
        pairs, papers = Pairs(queries, cells), entries(later, cells)
        outcome = np.minimum(papers, np.where(pairs.known, _MOST_PAPERS, 1)).astype(np.float32)
        shortlists = np.unique(row_of(cells), return_inverse=True)[1]
        if cells.nnz:
            yield Examples(pairs.features(list(MEASURES)), pairs.known, outcome, shortlists)


def _posing(profiles: Profiles, rows: NDArray[np.int64], situation: str) -> Queries:
    """Members, with only as much about them as `situation` gives."""
    if situation in ("member", "strangers"):
        return Queries.members(profiles, rows)
    words = profiles.own_words[rows]
    if situation == "coauthors":
        words = compact(sparse.csr_array(words.shape))
    return Queries.newcomers(profiles, profiles.knows[rows], words)
