"""Research areas: as the papers are labelled, or as inferred from an author's topics."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Vocabulary
from reprec._core.ranking import blocks
from reprec._core.storage import storable
from reprec._core.threads import one_blas_thread
from reprec.errors import DataError
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.embedding.vectors import unit_rows

if TYPE_CHECKING:
    from reprec.seren2vec.serendipity.topics import Topics

MAX_AREAS = 1000
"""Every author is compared with every area. A column with more holds something else."""


@storable("seren2vec.Areas")
@dataclass(frozen=True, eq=False)
class Areas:
    """Who belongs to which area."""

    names: Vocabulary
    member: sparse.csr_array
    """Authors × areas, 1 or absent."""

    def of(self, author: int) -> tuple[str, ...]:
        """The names of one author's areas."""
        start, stop = self.member.indptr[author : author + 2]
        return tuple(self.names.names[self.member.indices[start:stop]])

    def shared(self, left: NDArray[np.integer], right: NDArray[np.integer]) -> NDArray[np.float64]:
        """How many areas each pair of authors has in common."""
        parts = blocks(len(left), len(self.names))
        counts = [
            (self.member[left[part]] * self.member[right[part]]).sum(axis=1) for part in parts
        ]
        return np.concatenate([np.zeros(0), *counts])


def labelled_areas(corpus: Corpus) -> Areas:
    """An author belongs to the `area` of each of their papers."""
    names, papers = papers_by_area(corpus)
    return Areas(names, papers.sign().astype(np.float32).sorted_indices())


@one_blas_thread()
def infer_areas(
    corpus: Corpus, topics: "Topics", threshold: float
) -> tuple[Areas, NDArray[np.bool_]]:
    """The areas whose mean topic mix has a cosine above `threshold` with an author's own.

    An author with words but no such area takes the nearest; who did is returned too.
    Without area labels, each topic is an area.
    """
    names, papers = papers_by_area(corpus)
    if len(names) > MAX_AREAS:
        raise DataError(
            f"The area column has {len(names):,} distinct values, over the limit of {MAX_AREAS:,}. "
            "Use broader areas, or drop the column to have topics stand for them."
        )
    if len(names):
        centres = unit_rows(papers.T @ topics.mix)
    else:
        labels = [f"topic {k}: {' '.join(words[:3])}" for k, words in enumerate(topics.words, 1)]
        names, centres = Vocabulary(labels, "area"), np.eye(len(labels))
    parts, without = [], np.zeros(len(topics.mix), bool)
    for part in blocks(len(topics.mix), len(names)):
        cosine = unit_rows(topics.mix[part]) @ centres.T
        member = cosine > threshold
        without[part] = ~member.any(axis=1) & cosine.any(axis=1)
        lacking = np.flatnonzero(without[part])
        member[lacking, cosine[lacking].argmax(axis=1)] = True
        parts.append(sparse.csr_array(member, dtype=np.float32))
    return Areas(names, sparse.vstack(parts, format="csr")), without


def agreement(inferred: Areas, without: NDArray[np.bool_], labelled: Areas) -> float:
    """The mean Jaccard overlap of the two sets of areas, over authors with a labelled area.

    It judges the paper's threshold rule, so an author left `without` an area by that scores 0.
    """
    both = (inferred.member * labelled.member).sum(axis=1) * ~without
    either = inferred.member.sum(axis=1) + labelled.member.sum(axis=1) - both
    known = np.diff(labelled.member.indptr) > 0
    return float(np.mean(both[known] / either[known]))


def papers_by_area(corpus: Corpus, column: str = "area") -> tuple[Vocabulary, sparse.csr_array]:
    """The labels in `column`, and authors × labels: the number of papers."""
    labelled = np.flatnonzero(corpus.papers[column] != "")
    columns, names = pd.factorize(corpus.papers[column].iloc[labelled], sort=True)
    cells = np.ones(len(labelled)), (labelled, columns)
    labels = sparse.csr_array(cells, (len(corpus), len(names)))
    return Vocabulary(names, "area"), corpus.wrote @ labels
