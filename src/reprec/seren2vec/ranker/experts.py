"""Who works on a topic: the papers that match it vote for their authors."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ranking import top_n
from reprec.errors import DataError
from reprec.seren2vec.ranker.matching import Text, on_topic
from reprec.seren2vec.ranker.pairs import compact, normalised, scaled, with_values
from reprec.seren2vec.ranker.papers import Papers
from reprec.seren2vec.wanted import Wanted

_CLOSEST = 300
"""Papers that vote on a title. Those further down share little more than a common word with it."""
_MOST_ON_TOPIC = 5000
"""Papers that vote on a topic, where more have all of its words."""
_PAPERS_A_PLACE = 10
"""A long list draws on at least so many papers for each of its places."""
_VENUE_FLOOR = 0.02
"""What is left to an author who never publishes where the topic appears."""
_BY_MEANING = 0.5
"""The share of sentence vectors in a paper's similarity, where the model has them."""
_CLOSE_IN_MEANING = 0.55
"""A cosine that all-MiniLM-L6-v2 gives a paper on the topic, and not one from another field."""


@dataclass(frozen=True, eq=False)
class Experts:
    """The authors of the matching papers, whose score is the product of their `factors`."""

    authors: NDArray[np.int64]
    """In rising order."""
    papers: NDArray[np.int64]
    votes: sparse.csr_array
    """`authors` × `papers`."""
    factors: dict[str, NDArray[np.float32]]

    def scores(self, width: int) -> sparse.csr_array:
        """One row over all `width` authors."""
        product = np.prod(list(self.factors.values()), axis=0)
        return sparse.csr_array((product, self.authors, [0, len(product)]), (1, width))

    def papers_of(self, author: int) -> NDArray[np.int64]:
        """One author's matching papers, the closest first."""
        place = self.authors.searchsorted(author)
        span = slice(self.votes.indptr[place], self.votes.indptr[place + 1])
        order = np.argsort(-self.votes.data[span], kind="stable")
        return self.papers[self.votes.indices[span][order]]


def for_topic(
    text: Text, wanted: Wanted, output: NDArray[np.float32], cosines: NDArray[np.float32] | None
) -> Experts:
    """The experts on `text`. If no paper is on it, that is an error."""
    similarity = text.similarity()
    try:
        chosen = on_topic(text, similarity)
    except DataError:
        if cosines is None or cosines.max() < _CLOSE_IN_MEANING:
            raise
        message = f"No paper has the words of {text.written!r}. These are the closest in meaning."
        warnings.warn(message, stacklevel=3)
        close = _mixed(similarity, cosines) * (cosines >= _CLOSE_IN_MEANING)
        return _vote(text, close, _CLOSEST, wanted, output)
    if chosen is None:
        return _vote(text, _mixed(similarity, cosines), _CLOSEST, wanted, output)
    kept = np.zeros_like(similarity)
    kept[chosen] = _mixed(similarity[chosen], None if cosines is None else cosines[chosen])
    found = _vote(text, kept, _MOST_ON_TOPIC, wanted, output)
    del found.factors["venues"]  # it tells which loose matches are on the topic, and these all are
    return found


def for_titles(
    text: Text, wanted: Wanted, output: NDArray[np.float32], cosines: NDArray[np.float32] | None
) -> Experts:
    """The authors of the papers closest to a newcomer's titles."""
    if not len(text.terms) and cosines is None:
        raise DataError(
            "None of the words of these titles is in the papers that the model was fitted on. "
            "Give more titles, or some co-authors."
        )
    return _vote(text, _mixed(text.similarity(), cosines), _CLOSEST, wanted, output)


def _mixed(by_words: NDArray[np.float32], cosines: np.ndarray | None) -> NDArray[np.float32]:
    """Similarity by words, joined by that by meaning. In each, the closest paper has 1."""
    if cosines is None or cosines.max() <= (usual := np.median(cosines)):
        return by_words
    by_meaning = (np.maximum(cosines - usual, 0) / (cosines.max() - usual)) ** 2
    return (1 - _BY_MEANING) * by_words / (by_words.max() or 1) + _BY_MEANING * by_meaning


def _vote(
    text: Text,
    similarity: NDArray[np.float32],
    voters: int,
    wanted: Wanted,
    output: NDArray[np.float32],
) -> Experts:
    papers, best = text.papers, similarity.max() or 1
    chosen = _closest(papers, similarity, max(voters, _PAPERS_A_PLACE * wanted.n), wanted.allowed)
    closeness, bylines = similarity[chosen] / best, papers.bylines[chosen]
    authors, columns = np.unique(bylines.indices, return_inverse=True)
    cells = bylines.data, columns, bylines.indptr
    wrote = compact(sparse.csr_array(cells, (len(chosen), len(authors))).T)
    # Squared, one close paper outvotes several that share a word. Credit is partly shared.
    vote = closeness**2 * papers.recency[chosen] / np.sqrt(np.diff(bylines.indptr))
    votes = scaled(wrote, None, vote)
    covered = (wrote @ text.held_by(chosen, text.terms) > 0) @ text.weights**2
    factors = {
        "matching papers": votes.sum(axis=1),
        "coverage": (1 + covered) / (1 + (text.weights**2).sum()),
        "venues": _VENUE_FLOOR + _at_same_venues(papers, authors, chosen, closeness),
        # It doubts those who wrote little or long ago, and gives nothing for being prolific.
        "activity": output[authors] / (1 + output[authors]),
    }
    return Experts(authors, chosen, votes, factors)


def _closest(
    papers: Papers, similarity: NDArray[np.float32], count: int, allowed: NDArray[np.bool_]
) -> NDArray[np.int64]:
    """The `count` most similar papers that have an `allowed` author, in the order of `papers`."""
    scores = np.where(similarity > 0, similarity, np.float32(-np.inf))
    if not allowed.all():
        scores[papers.bylines @ allowed.astype(np.float32) == 0] = -np.inf
    chosen = top_n(scores[None], min(count, len(papers)))[0]
    return np.sort(chosen[chosen >= 0])


def _at_same_venues(
    papers: Papers, authors: NDArray[np.int64], chosen: NDArray[np.int64], closeness: np.ndarray
) -> NDArray[np.float32]:
    """The chance that a paper of each author, and one of the closest papers, share their venue."""
    shares = np.bincount(papers.venue[chosen], closeness**3, len(papers.venues))
    own = normalised(papers.wrote[authors])
    at_venue = shares[papers.venue[own.indices]] / (shares.sum() or 1)
    return with_values(own, own.data * at_venue).sum(axis=1)
