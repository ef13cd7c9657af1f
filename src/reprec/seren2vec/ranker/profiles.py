"""What is known of each author, and of the people that recommendations are made for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Vocabulary
from reprec._core.ranking import blocks
from reprec._core.statistics import latest
from reprec._core.storage import storable
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.ranker.pairs import compact, entries, largest, normalised, scaled
from reprec.seren2vec.serendipity.areas import papers_by_area
from reprec.seren2vec.serendipity.topics import word_counts, words_in

_WORDS_KEPT = 48
_VENUES_KEPT = 12
_WRITERS_A_WORD = 100
_WORDS_SEARCHED = 24
_PEERS = 20
_OLDEST = 20  # half-lives; older papers would underflow


@dataclass(frozen=True, eq=False)
class Seekers:
    """A row for each person who wants recommendations: an author of the corpus, or a newcomer."""

    hidden: sparse.csr_array
    """× authors: 1 for those who must not be shortlisted, such as the seeker."""
    papers: sparse.csr_array
    """× authors: joint papers."""
    steps: sparse.csr_array
    """× authors: the first step of a walk."""
    words: sparse.csr_array
    """× words, of length 1."""
    venues: sparse.csr_array
    """× venues, of length 1."""
    areas: sparse.csr_array
    """× areas, of length 1."""

    def __len__(self) -> int:
        return self.hidden.shape[0]


@storable("seren2vec.Profiles")
@dataclass(frozen=True, eq=False)
class Profiles:
    """A row for each author. A *circle* mixes an author's own row with their co-authors' mean."""

    papers: sparse.csr_array
    """× authors: joint papers."""
    ties: sparse.csr_array
    """× authors: joint papers, each faded by its age and shared among its other authors."""
    vocabulary: Vocabulary
    rarity: NDArray[np.float32]
    """Each word's inverse document frequency."""
    own_words: sparse.csr_array
    """TF-IDF of the author's titles and abstracts, of length 1."""
    words: sparse.csr_array
    """Of the circle, as TF-IDF of length 1."""
    writers: sparse.csr_array
    """Words × authors: the active authors who use each word most."""
    venues: sparse.csr_array
    """Of the circle, of length 1."""
    areas: sparse.csr_array
    """The author's papers in each area, of length 1."""
    traits: dict[str, NDArray[np.float32]]
    """Faded `output`, its `freshness`, the number of `coauthors`, and the usual `team` size."""

    @classmethod
    def of(cls, corpus: Corpus, max_authors: int, half_life: float) -> "Profiles":
        """The authors as they stand in the last year of `corpus`."""
        wrote, sizes = compact(corpus.wrote), np.diff(corpus.bylines.indptr)
        years = corpus.papers["year"]
        age = np.clip((latest(years) - years.to_numpy()) / half_life, 0, _OLDEST)
        fresh = 0.5**age * corpus.papers["weight"].to_numpy()
        papers = compact(Graph.of(corpus, max_authors).ties)
        small = wrote[:, sizes <= max_authors]
        together = scaled(small, None, (fresh / np.maximum(sizes - 1, 1))[sizes <= max_authors])
        ties = papers.copy()
        ties.data = entries(together @ small.T, papers)
        steps, traits = normalised(ties), _traits(corpus, papers, fresh)

        counts, names = word_counts(corpus)
        rarity = np.log1p(len(corpus) / counts.sign().sum(axis=0)).astype(np.float32)
        titles = normalised(scaled(counts.sign(), None, rarity), 2)
        own_words = _strongest(scaled(wrote, None, np.sqrt(fresh)), titles, _WORDS_KEPT)
        circle = compact(steps + sparse.eye_array(len(corpus.authors)))
        venues, areas = (compact(papers_by_area(corpus, name)[1]) for name in ("venue", "area"))
        return cls(
            papers=papers,
            ties=ties,
            vocabulary=Vocabulary(names, "word"),
            rarity=rarity,
            own_words=own_words,
            words=_strongest(circle, own_words, _WORDS_KEPT),
            writers=largest(scaled(own_words, traits["output"] ** 0.7).T, _WRITERS_A_WORD),
            venues=_strongest(circle, normalised(venues), _VENUES_KEPT),
            areas=normalised(largest(areas, _VENUES_KEPT), 2),
            traits=traits,
        )

    def __len__(self) -> int:
        return self.papers.shape[0]

    @cached_property
    def steps(self) -> sparse.csr_array:
        """A walk's chance of stepping from the row to the column."""
        return normalised(self.ties)

    @cached_property
    def arrivals(self) -> sparse.csr_array:
        """`steps`, transposed."""
        return compact(self.steps.T)

    @cached_property
    def knows(self) -> sparse.csr_array:
        """1 between co-authors."""
        return self.papers.sign()

    def members(self, rows: NDArray[np.int64]) -> Seekers:
        """Authors of the corpus, with all that it says of them."""
        cells = np.ones(len(rows)), (np.arange(len(rows)), rows)
        itself = compact(sparse.csr_array(cells, (len(rows), len(self))))
        known = self.papers, self.steps, self.words, self.venues, self.areas
        return Seekers(itself, *(matrix[rows] for matrix in known))

    def newcomers(
        self,
        coauthors: sparse.csr_array,
        words: sparse.csr_array,
        hidden: sparse.csr_array | None = None,
    ) -> Seekers:
        """People known only by `coauthors` and their own `words`; either may be empty.

        Venues and areas are borrowed from the co-authors, or else from those who write alike.
        """
        hidden = compact(sparse.csr_array(coauthors.shape)) if hidden is None else hidden
        alike = self.writing_like(words)
        peers = largest(alike - alike * hidden, _PEERS)
        steps = normalised(coauthors + scaled(peers, np.diff(coauthors.indptr) == 0))
        return Seekers(
            hidden,
            coauthors,
            steps,
            normalised(words + _strongest(steps, self.own_words, _WORDS_KEPT), 2),
            _strongest(steps, self.venues, _VENUES_KEPT),
            _strongest(steps, self.areas, _VENUES_KEPT),
        )

    def writing_like(self, words: sparse.csr_array) -> sparse.csr_array:
        """Rows × authors: active authors who use the main `words` of each row."""
        return largest(words, _WORDS_SEARCHED) @ self.writers

    def read(self, titles: Sequence[str]) -> sparse.csr_array:
        """One row like those of `own_words`; a word that the corpus lacks is passed over."""
        used = np.zeros((1, len(self.vocabulary)), np.float32)
        for title in titles:
            found = np.unique(self.vocabulary.find(words_in(title.lower())))
            rarity = self.rarity[found[found >= 0]]
            used[0, found[found >= 0]] += rarity / np.linalg.norm(rarity)
        return normalised(largest(sparse.csr_array(used), _WORDS_KEPT), 2)


def _strongest(mix: sparse.csr_array, rows: sparse.csr_array, count: int) -> sparse.csr_array:
    """`mix @ rows`, cut to each row's `count` largest entries and to length 1."""
    parts = [largest(mix[part] @ rows, count) for part in blocks(mix.shape[0], 8 * count)]
    return normalised(sparse.vstack(parts, format="csr"), 2)


def _traits(corpus: Corpus, papers: sparse.csr_array, fresh: np.ndarray) -> dict[str, np.ndarray]:
    """Counts are relative to the corpus's mean, so they compare across corpora of any length."""
    cells, sizes = corpus.bylines.tocoo(), np.diff(corpus.bylines.indptr)

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(cells.col, values)

    written, output = total(np.ones(cells.nnz)), total(fresh[cells.row])
    coauthors = np.diff(papers.indptr)
    traits = {
        "output": output / output.mean(),
        "freshness": output / total(corpus.papers["weight"].to_numpy()[cells.row]),
        "coauthors": coauthors / max(coauthors.mean(), 1),
        "team": total(sizes[cells.row]) / written,
    }
    return {name: values.astype(np.float32) for name, values in traits.items()}
