"""What is known of each author: ties, words, venues and activity."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Vocabulary
from reprec._core.storage import storable
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.data.fading import faded
from reprec.seren2vec.data.graph import joint_papers
from reprec.seren2vec.ranker.pairs import (
    compact,
    largest,
    normalised,
    row_sums,
    scaled,
    times,
    with_values,
)
from reprec.seren2vec.ranker.settings import RankerSettings
from reprec.seren2vec.serendipity.areas import papers_by_area

# Rows are cut to their strongest entries, so that a prolific author costs no more than another.
WORDS_KEPT = 48
VENUES_KEPT = 12
_MANY_AUTHORS = 1_000_000
_WORDS_KEPT_OF_MANY = 32
"""Circles' words are the largest part of a model. At 3M authors this saves 0.7 GB of a fit."""
_RELATED_VENUES = 50
_WRITERS_A_WORD = 100
_VENUE_WIDENINGS = 3
"""Each of the first three gained on validation years."""
_OWN_SHARE = 0.5
"""In a widening, an author's own row counts half as much as the mean of their co-authors'."""
_WRITERS_OUTPUT_POWER = 0.7
"""How far output lifts a writer of a word, whose share of their own words it may be little of."""
_ROWS_AT_ONCE = 20_000
"""Authors whose uncut rows are in memory together."""


@storable("seren2vec.Profiles", stored_as={"idf": "rarity"})
@dataclass(frozen=True, eq=False)
class Profiles:
    """A row for each author.

    A *circle* mixes an author's own row with their co-authors' mean. Mixing again widens it, which
    tells what community someone with only a paper or two belongs to.
    """

    papers: sparse.csr_array
    """× authors: joint papers."""
    ties: sparse.csr_array
    """× authors: joint papers, each faded by its age and shared among its other authors."""
    vocabulary: Vocabulary
    idf: NDArray[np.float32]
    """Each word's inverse document frequency; 0 for a word of one paper, which links nobody."""
    own_words: sparse.csr_array
    """TF-IDF of the author's titles and abstracts, of length 1."""
    words: sparse.csr_array
    """Of the circle, widened once, as TF-IDF of length 1."""
    writers: sparse.csr_array
    """Words × authors: the active authors who use each word most."""
    venues: sparse.csr_array
    """Of the circle, of length 1."""
    areas: sparse.csr_array
    """The author's papers in each area, of length 1."""
    own_venues: sparse.csr_array
    """The share of the author's papers at each venue."""
    wide_venues: sparse.csr_array
    """Of the circle, widened `_VENUE_WIDENINGS` times, of length 1."""
    venue_lift: sparse.csr_array
    """Venues × venues: how many times more the authors of one publish at the other than most do."""
    traits: dict[str, NDArray[np.float32]]
    """One number for each author, by the names in `_traits`."""
    institutions: sparse.csr_array
    """The author's papers at each institution, faded, of length 1."""

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        vocabulary: Vocabulary,
        paper_words: sparse.csr_array,
        settings: RankerSettings,
    ) -> "Profiles":
        """The authors as they stand in the last year of `corpus`. `paper_words` is 1 or absent."""
        wrote, fresh = compact(corpus.wrote), faded(corpus, settings.half_life).astype(np.float32)
        papers = compact(joint_papers(corpus, settings.max_authors).sorted_indices())
        ties = _faded_ties(wrote, fresh, papers, settings.max_authors)
        steps, itself = normalised(ties), sparse.eye_array(len(corpus.authors), dtype=np.float32)
        circle, wider = compact(steps + itself), compact(steps + _OWN_SHARE * itself)
        traits = _traits(corpus, papers, fresh)

        uses = np.bincount(paper_words.indices, minlength=len(vocabulary))
        idf = (np.log1p(len(corpus) / np.maximum(uses, 1)) * (uses > 1)).astype(np.float32)
        titles = normalised(scaled(paper_words, None, idf), 2)
        own_words = strongest(scaled(wrote, None, np.sqrt(fresh)), titles, WORDS_KEPT)
        del titles, steps, wrote  # what follows is the peak of a fit's memory
        by_output = traits["output"] ** _WRITERS_OUTPUT_POWER
        writers = largest(scaled(own_words, by_output).T, _WRITERS_A_WORD)
        kept = WORDS_KEPT if len(corpus.authors) <= _MANY_AUTHORS else _WORDS_KEPT_OF_MANY
        words = strongest(wider, strongest(circle, own_words, kept), kept)

        at_venues, areas = (compact(papers_by_area(corpus, name)[1]) for name in ("venue", "area"))
        own_venues = normalised(at_venues)
        wide_venues = venues = strongest(circle, own_venues, VENUES_KEPT)
        for _ in range(_VENUE_WIDENINGS):
            wide_venues = strongest(wider, wide_venues, VENUES_KEPT)
        return cls(
            papers=papers,
            ties=ties,
            vocabulary=vocabulary,
            idf=idf,
            own_words=own_words,
            words=words,
            writers=writers,
            venues=venues,
            areas=normalised(largest(areas, VENUES_KEPT), 2),
            own_venues=own_venues,
            wide_venues=wide_venues,
            venue_lift=_lift(at_venues),
            traits=traits,
            institutions=_institutions(corpus, fresh),
        )

    def __len__(self) -> int:
        return self.papers.shape[0]

    @cached_property
    def steps(self) -> sparse.csr_array:
        """A walk's chance of stepping from the row to the column."""
        return normalised(self.ties)

    @cached_property
    def arrivals(self) -> sparse.csr_array:
        """`steps`, transposed. Ties are symmetric, so it has the same cells."""
        strength = row_sums(self.ties, self.ties.data)
        return scaled(self.ties, None, 1 / np.where(strength > 0, strength, 1))

    @cached_property
    def knows(self) -> sparse.csr_array:
        """1 between co-authors."""
        return with_values(self.papers, np.ones(self.papers.nnz, np.float32))

    @cached_property
    def share_of_one(self) -> NDArray[np.float32]:
        """1 over each author's number of co-authors."""
        return 1 / np.maximum(np.diff(self.papers.indptr), 1).astype(np.float32)

    @cached_property
    def by_output(self) -> NDArray[np.int64]:
        """The authors, the most active first."""
        return np.argsort(-self.traits["output"], kind="stable")


def strongest(mix: sparse.csr_array, rows: sparse.csr_array, count: int) -> sparse.csr_array:
    """`mix @ rows`, cut to each row's `count` largest entries and to length 1."""
    # Joining finished parts would hold the result twice. Space that is never filled costs nothing.
    most = mix.shape[0] * min(count, rows.shape[1])
    values, columns = np.empty(most, np.float32), np.empty(most, np.int32)
    starts = np.zeros(mix.shape[0] + 1, np.int32)
    for first in range(0, mix.shape[0], _ROWS_AT_ONCE):
        part = normalised(largest(times(mix[first : first + _ROWS_AT_ONCE], rows), count), 2)
        filled = slice(starts[first], starts[first] + part.nnz)
        values[filled], columns[filled] = part.data, part.indices
        starts[first : first + len(part.indptr)] = filled.start + part.indptr
    cells = values[: starts[-1]], columns[: starts[-1]], starts
    return sparse.csr_array(cells, (mix.shape[0], rows.shape[1]))


def _faded_ties(
    wrote: sparse.csr_array, fresh: NDArray[np.float32], papers: sparse.csr_array, max_authors: int
) -> sparse.csr_array:
    """In the cells of `papers`: Σ `fresh` / (authors − 1) over the joint papers."""
    sizes = np.bincount(wrote.indices, minlength=wrote.shape[1])
    small = wrote[:, sizes <= max_authors]
    shares = (fresh / np.maximum(sizes - 1, 1))[sizes <= max_authors]
    ties = scaled(small, None, shares) @ small.T
    return compact((ties * papers.sign()).sorted_indices())


def _lift(at_venues: sparse.csr_array) -> sparse.csr_array:
    together = compact(normalised(at_venues).T @ at_venues)
    usual = together.sum(axis=0) / max(together.sum(), 1)
    return scaled(largest(normalised(together), _RELATED_VENUES), None, 1 / usual)


def _institutions(corpus: Corpus, fresh: NDArray[np.float32]) -> sparse.csr_array:
    paper, author, institution = corpus.affiliations.to_numpy().T
    shape = len(corpus.authors), len(corpus.institutions)
    return normalised(compact(sparse.csr_array((fresh[paper], (author, institution)), shape)), 2)


def _traits(
    corpus: Corpus, papers: sparse.csr_array, fresh: NDArray[np.float32]
) -> dict[str, NDArray[np.float32]]:
    """Where a count is relative to the corpus's mean, it compares across corpora of any length."""
    cells, sizes = corpus.bylines.tocoo(), np.diff(corpus.bylines.indptr)

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(cells.col, values)

    written = total(corpus.papers["weight"].to_numpy()[cells.row])
    output, coauthors = total(fresh[cells.row]), np.diff(papers.indptr)
    traits = {
        "written": written,
        "output": output / output.mean(),
        "freshness": output / written,
        "coauthors": coauthors / max(coauthors.mean(), 1),
        "team": total(sizes[cells.row]) / np.bincount(cells.col),
    }
    return {name: values.astype(np.float32) for name, values in traits.items()}
