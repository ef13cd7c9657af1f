"""The papers that a model keeps: who wrote each, how to cite it, and an index of its terms."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Vocabulary
from reprec._core.storage import storable
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.data.fading import faded
from reprec.seren2vec.ranker.pairs import compact, scaled
from reprec.seren2vec.ranker.terms import BREAK, numbered, pair_keys

PAIR_WEIGHT = 0.6
"""Of a pair's IDF. Its two words count as well, and a rare pair is often an accident of wording."""
_ABSTRACT_WEIGHT = 0.5
"""An abstract names much that the paper is not about."""
_HALF_LIFE = 4
"""The years after which a paper says half as much about its authors' subjects."""
_LONGEST_VENUE = 60
"""Journals' names fit. The title of a volume of proceedings would bury the paper's own."""
_ACRONYM = re.compile(r"\b(?!(?:ACM|IEEE|SIAM|USA|[IVXL]+)\b)[A-Z]{3,}\b")


@storable("seren2vec.Papers")
@dataclass(frozen=True, eq=False)
class Papers:
    """A *term* is a word or, numbered after all words, a pair of neighbouring words."""

    words: Vocabulary
    pairs: NDArray[np.int64]
    """The sorted keys of the pairs; see `terms.pair_keys`."""
    postings: sparse.csr_array
    """Terms × papers: IDF over the root of the title's norm, so that long titles lose a little."""
    begins: NDArray[np.float16]
    ends: NDArray[np.float16]
    """The share of each term's uses in titles that begin a phrase, and that end one."""
    bylines: sparse.csr_array
    """Papers × authors, 1 or absent."""
    recency: NDArray[np.float32]
    year: NDArray[np.int32]
    venue: NDArray[np.int32]
    venues: Vocabulary
    titles: NDArray[np.uint8] | None
    """All titles end to end, in UTF-8. None for a model that 0.2.0 saved, which kept none."""
    title_starts: NDArray[np.int64]

    @classmethod
    def of(cls, corpus: Corpus) -> "Papers":
        """The papers of `corpus`, in its order."""
        papers, count = corpus.papers, len(corpus)
        has_abstract = np.flatnonzero(papers["abstract"] != "")
        texts = pd.concat([papers["title"], papers["abstract"].iloc[has_abstract]])
        words, text, word = numbered(texts)
        paired, keys = pair_keys(word, len(words))
        pairs = np.unique(keys)

        # Each use of a term: where its first and its last word stand among all the tokens.
        first = np.concatenate([np.flatnonzero(word != BREAK), np.flatnonzero(paired)])
        term = np.concatenate([word[word != BREAK], len(words) + pairs.searchsorted(keys)])
        term, text, is_break = term.astype(np.int32), text[first], word == BREAK
        in_title, size = text < count, len(words) + len(pairs)
        uses = np.maximum(np.bincount(term[in_title], minlength=size), 1)
        begins = np.bincount(term[in_title & is_break[first - 1]], minlength=size) / uses
        first += term >= len(words)
        ends = np.bincount(term[in_title & is_break[first + 1]], minlength=size) / uses
        del first, keys

        in_titles = _marks(term[in_title], text[in_title], (size, count))
        in_abstracts = _marks(term[~in_title], has_abstract[text[~in_title] - count], (size, count))
        del term, text
        encoded = [title.encode() for title in papers["title"]]
        venue, venues = pd.factorize(papers["venue"], sort=True)
        return cls(
            words=Vocabulary(words, "word"),
            pairs=pairs,
            postings=_postings(in_titles, in_abstracts, len(words)),
            begins=begins.astype(np.float16),
            ends=ends.astype(np.float16),
            bylines=compact(corpus.bylines.sign()),
            recency=faded(corpus, _HALF_LIFE).astype(np.float32),
            year=papers["year"].to_numpy(np.int32),
            venue=venue.astype(np.int32),
            venues=Vocabulary(venues, "venue"),
            titles=np.frombuffer(b"".join(encoded), np.uint8),
            title_starts=np.cumsum([0, *map(len, encoded)]),
        )

    def __len__(self) -> int:
        return self.bylines.shape[0]

    @cached_property
    def wrote(self) -> sparse.csr_array:
        """Authors × papers, 1 or absent."""
        return compact(self.bylines.T)

    def by_word(self) -> sparse.csr_array:
        """Papers × words, 1 or absent."""
        return compact(self.postings[: len(self.words)].T).sign()

    def uses(self, terms: NDArray[np.integer]) -> NDArray[np.int32]:
        """How many papers have each of `terms`."""
        return self.postings.indptr[terms + 1] - self.postings.indptr[terms]

    def having(self, term: int) -> NDArray[np.int32]:
        """The papers that have `term`, in order."""
        postings = self.postings
        return postings.indices[postings.indptr[term] : postings.indptr[term + 1]]

    def pair_terms(self, words: NDArray[np.int64]) -> NDArray[np.int64]:
        """The term of each word in turn and the next, or -1 where no paper has that pair."""
        paired, keys = pair_keys(words, len(self.words))
        terms = np.full(len(paired), -1)
        if len(self.pairs):
            places = np.minimum(self.pairs.searchsorted(keys), len(self.pairs) - 1)
            terms[paired] = np.where(self.pairs[places] == keys, len(self.words) + places, -1)
        return terms

    def title(self, paper: int) -> str:
        """Without a closing full stop; "" if the paper has none."""
        if self.titles is None:
            return ""
        text = self.titles[self.title_starts[paper] : self.title_starts[paper + 1]]
        return text.tobytes().decode(errors="replace").removesuffix(".")

    def source(self, paper: int) -> str:
        """The venue and the year, such as "ICSE 2011"."""
        venue, year = self.venue_name(self.venue[paper]), str(self.year[paper])
        return venue if year in venue else f"{venue} {year}".strip()

    def venue_name(self, venue: int) -> str:
        """A long name gives way to the acronym in it, or else to ""."""
        name = self.venues.names[venue]
        if len(name) <= _LONGEST_VENUE:
            return name
        acronym = None if name.isupper() else _ACRONYM.search(name)
        return acronym[0] if acronym else ""


def idf(uses: np.ndarray, papers: int) -> NDArray[np.float32]:
    """The inverse document frequency of terms with so many `uses`. An unused one counts as used."""
    return np.log1p(papers / np.maximum(uses, 1)).astype(np.float32)


def _marks(terms: np.ndarray, papers: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    marks = compact(sparse.csr_array((np.ones(len(terms), np.float32), (terms, papers)), shape))
    marks.data[:] = 1
    return marks


def _postings(
    in_titles: sparse.csr_array, in_abstracts: sparse.csr_array, words: int
) -> sparse.csr_array:
    marks = in_titles.maximum(_ABSTRACT_WEIGHT * in_abstracts) if in_abstracts.nnz else in_titles
    weights = idf(np.diff(marks.indptr), marks.shape[1])
    weights[words:] *= PAIR_WEIGHT
    norms = np.sqrt(weights**2 @ in_titles)
    norms[norms == 0] = norms.max(initial=1)  # a paper with an abstract alone
    return scaled(marks, weights, 1 / np.sqrt(norms))
