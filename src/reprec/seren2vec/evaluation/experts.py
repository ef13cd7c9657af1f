"""Author found: given a later paper's title, does `experts` name someone who wrote it?"""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.progress import progress
from reprec.errors import DataError
from reprec.seren2vec.data.corpus import Split

EXPERTS_LISTED = 10
_TITLES_SEED = 0
"""Not a model's seed, so that every model is asked the same titles."""


def later_titles(split: Split, count: int | None = None) -> tuple[list[str], sparse.csr_array]:
    """Up to `count` titles of the first test year, and titles × training authors: who wrote each.

    A paper with no author from the training years is left out, as nobody could find one.
    """
    papers, known = split.test.papers, split.train.authors.find(split.test.authors)
    cells = np.ones((known >= 0).sum()), (np.flatnonzero(known >= 0), known[known >= 0])
    same = sparse.csr_array(cells, (len(known), len(split.train.authors)))
    writers = split.test.bylines.sign() @ same
    usable = (papers["year"] == papers["year"].min()) & (papers["title"] != "")
    usable &= np.diff(writers.indptr) > 0
    chosen = np.random.default_rng(_TITLES_SEED).permutation(np.flatnonzero(usable))[:count]
    return papers["title"].iloc[chosen].tolist(), writers[chosen]


def expert_lists(model: Any, titles: list[str]) -> NDArray[np.int64]:
    """Titles × `EXPERTS_LISTED` authors' rows, with -1 in an empty slot. A refusal lists nobody."""
    lists = np.full((len(titles), EXPERTS_LISTED), -1)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of words that are new, as many are
        for row, title in enumerate(progress("Finding experts", titles)):
            try:
                found = model.authors_.rows(model.experts(title, EXPERTS_LISTED)["author"])
            except DataError:
                continue
            lists[row, : len(found)] = found
    return lists


def author_found(lists: NDArray[np.int64], writers: sparse.csr_array) -> NDArray[np.bool_]:
    """For each title, whether its list holds one of its `writers`."""
    rows, places = np.nonzero(lists >= 0)
    if not len(rows):
        return np.zeros(len(lists), bool)
    return np.bincount(rows, writers[rows, lists[rows, places]], len(lists)) > 0
