"""Examples from inside one corpus: shortlists from some of its papers, outcomes from the rest."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.progress import progress
from reprec._core.streams import AuthorStream
from reprec.seren2vec.data.corpus import Corpus, Split
from reprec.seren2vec.evaluation.metrics import later_papers
from reprec.seren2vec.ranker.pairs import compact, entries
from reprec.seren2vec.ranker.profiles import Profiles, Seekers
from reprec.seren2vec.ranker.settings import RankerSettings
from reprec.seren2vec.ranker.signals import Shortlist, shortlist
from reprec.seren2vec.ranker.weights import Examples, Weights, fit_weights

SITUATIONS = ("member", "coauthors", "titles", "coauthors and titles")
_LATER_SHARES = (1 / 3, 2 / 3)
_USABLE_SHARE = (0.05, 0.8)
_SEEKERS_AT_ONCE = 256
_NEWCOMERS_EVERY = 3  # batches; their weights need fewer examples
_MOST_CANDIDATES = 150


def learn(corpus: Corpus, settings: RankerSettings) -> dict[str, Weights]:
    """Weights for each of `SITUATIONS`: all that is known of a member, or what a newcomer gives."""
    rng = np.random.default_rng([settings.seed, AuthorStream.RANKER_EXAMPLES])
    count = min(settings.candidates, _MOST_CANDIDATES)
    examples: dict[str, list[Examples]] = {situation: [] for situation in SITUATIONS}
    for later in progress("Learning", cuts(corpus, rng)):
        earlier = corpus.select(~later)
        profiles = Profiles.of(earlier, settings.max_authors, settings.half_life)
        split, everyone = Split(earlier, corpus.select(later)), np.arange(len(profiles))
        outcomes = compact(later_papers(split, everyone, settings.max_authors))
        rows = rng.permutation(np.flatnonzero(np.diff(outcomes.indptr)))[: settings.examples]
        for number, start in enumerate(range(0, len(rows), _SEEKERS_AT_ONCE)):
            part = rows[start : start + _SEEKERS_AT_ONCE]
            for situation in SITUATIONS if number % _NEWCOMERS_EVERY == 0 else SITUATIONS[:1]:
                seekers = _posing(profiles, part, situation)
                found = shortlist(profiles, seekers, count)
                examples[situation] += _examples(found, outcomes[part], situation == "member")
    return {name: fit_weights(found, settings.without) for name, found in examples.items()}


def cuts(corpus: Corpus, rng: np.random.Generator) -> list[NDArray[np.bool_]]:
    """Masks of the papers to foresee: about the last third and two thirds, in whole years.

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
    # A bare graph has edges for papers. Hiding those teaches how to mend cliques, which foresees
    # real collaborations worse than the prior weights do.
    bare = np.diff(corpus.bylines.indptr).max() <= 2 and (corpus.papers["title"] == "").all()
    return [hidden] if hidden.any() and not bare else []


def _posing(profiles: Profiles, rows: NDArray[np.int64], situation: str) -> Seekers:
    """Members, with only as much about them as `situation` gives."""
    members = profiles.members(rows)
    if situation == "member":
        return members
    given = {"coauthors": members.papers.sign(), "titles": profiles.own_words[rows]}
    coauthors, words = (
        matrix if name in situation else compact(sparse.csr_array(matrix.shape))
        for name, matrix in given.items()
    )
    # Co-authors share these very titles, which the corpus would not hold for a real newcomer.
    return profiles.newcomers(coauthors, words, (members.hidden + members.papers).sign())


def _examples(found: Shortlist, outcomes: sparse.csr_array, with_known: bool) -> Iterator[Examples]:
    """A new pair counts once if it wrote together; a known pair counts by its papers."""
    known, papers = found["known"] > 0, entries(outcomes, found.pairs)
    outcome = np.where(known, np.minimum(papers, 10), papers > 0)
    # Where no pair writes twice, the data would push co-authors below strangers without limit.
    kept = ~known | (with_known and outcome[known].any())
    kept &= np.bincount(found.seeker, outcome * kept)[found.seeker] > 0
    if kept.any():
        sizes = np.unique(found.seeker[kept], return_counts=True)[1]
        yield Examples(found.features()[kept], known[kept], outcome[kept], sizes)
