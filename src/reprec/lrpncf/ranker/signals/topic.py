"""What a repository is about, from the names of those that people star just before and after it.

Few names say their subject: QGIS and Leaflet share no word, but both are starred beside "map".
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.storage import storable
from reprec.lrpncf.arrays import Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.query import Columns, Query, Signal
from reprec.lrpncf.ranker.signals.content import name_vectors
from reprec.lrpncf.ranker.signals.latent import IALSSignal
from reprec.lrpncf.ranker.signals.tags import FAINT, shared_tags, unit_rows, usual_share
from reprec.lrpncf.ranker.star_lists import StarLists, ages

_REACH = 3
"""Stars this close in a list were often given in one sitting, on one subject."""
_MOST_STARS = 4_000_000
"""Of more stars, an even sample of about this many is read, which bounds the memory."""
_OWN_NAME = 2
"""A word of the repository's own name counts as this many mentions."""
_LEAST_MENTIONS, _WORDS = 2, 24
"""A topic is a repository's most telling words, among those that are more than a coincidence."""
_LEAST_EXPECTED = 0.1
"""Added to a word's expected mentions, so that a very rare word does not decide a topic."""
_SUBJECT = 0.5
"""A word of one like says half as much of their subject as a word that several share."""
_MAIN_WORD = 0.2
"""The weight from which a word of a topic describes the repository: about its first ten."""
_SPACE = {"dim": 64, "epochs": 5, "l2": 100, "confidence": 40}
"""A word has few repositories beside a user's, so each one is trusted more."""


@storable("lrpncf.TopicSignal")
@dataclass(frozen=True, eq=False)
class TopicSignal(Signal):
    """How well a candidate's topic matches the topics of a person's stars, and their names."""

    names: sparse.csr_array
    topics: sparse.csr_array
    """Both are repositories × words."""
    usual: Scores
    """How well each topic matches that of anyone's star."""
    space: IALSSignal
    """IALS in which each word is a further user, who has the repositories that it describes."""

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self | None:
        names = name_vectors(data.repos) if data.ordered else None
        return cls._of(names, data, lists, seed) if names is not None and names.nnz else None

    def refit(self, data: Interactions, lists: StarLists, seed: int) -> Self:
        return self._of(self.names, data, lists, seed)

    @classmethod
    def _of(cls, names: sparse.csr_array, data: Interactions, lists: StarLists, seed: int) -> Self:
        topics = _telling(_mentions(names.sign(), lists), lists)
        rows = [data.matrix, *[names.T] * _OWN_NAME, (topics >= _MAIN_WORD).T]
        space = IALSSignal.of(sparse.vstack(rows, "csr", np.float32), lists, (_SPACE,), seed)
        return cls(names, topics, usual_share(topics, lists.popularity), space)

    def subject(self, query: Query, candidates: NDArray[np.int32]) -> Scores:
        """The words in the names of the likes, where they are a candidate's topic."""
        matches = shared_tags(query, self.names, self.topics, candidates)[0]
        return _SUBJECT * (matches - np.log(FAINT))

    def columns(self, query: Query, candidates: NDArray[np.int32]) -> Columns:
        return [
            np.log(self.usual[candidates]),
            *shared_tags(query, self.topics, self.topics, candidates),
            *shared_tags(query, self.names, self.topics, candidates),
            *self.space.columns(query, candidates),
        ]


def _mentions(words: sparse.csr_array, lists: StarLists) -> sparse.csr_array:
    """Repositories × words: how often each is in a name within reach of the repository."""
    mentions, places = _OWN_NAME * words, ages(lists.starts)
    for distance in range(1, _REACH + 1):
        older = np.flatnonzero(places >= distance)[:: 1 + len(places) // _MOST_STARS]
        pairs = np.ones(len(older), np.float32), (lists.repos[older], lists.repos[older - distance])
        beside = sparse.csr_array(pairs, shape=(lists.catalogue, lists.catalogue))
        mentions += (beside + beside.T) @ words
    return mentions


def _telling(mentions: sparse.csr_array, lists: StarLists) -> sparse.csr_array:
    """Each row's words by the root of their Poisson log-likelihood ratio, at unit length.

    A repository with one star has no topic.
    """
    of_repo, of_word = mentions.sum(axis=1), mentions.sum(axis=0)
    mentions.data[mentions.data < _LEAST_MENTIONS] = 0
    mentions.eliminate_zeros()
    repo, seen = np.repeat(np.arange(lists.catalogue), np.diff(mentions.indptr)), mentions.data
    expected = of_repo[repo] * of_word[mentions.indices] / of_word.sum()
    surprise = seen * np.log(seen / (expected + _LEAST_EXPECTED)) - (seen - expected)
    surprise[(seen < expected) | (lists.popularity[repo] < 2)] = 0
    best = np.lexsort((-surprise, repo))[ages(mentions.indptr) < _WORDS]
    best = best[surprise[best] > 0]
    cells = np.sqrt(surprise[best]), (repo[best], mentions.indices[best])
    return unit_rows(sparse.csr_array(cells, shape=mentions.shape))
