"""Author found: given a later paper's title, does `experts` name someone who wrote it?"""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Vocabulary
from reprec._core.progress import progress
from reprec.errors import ConfigError, DataError
from reprec.seren2vec.data.corpus import Split

EXPERTS_LISTED = 10
_TITLES_SEED = 0
"""Not a model's seed, so that every model is asked the same titles."""


def author_found(model: Any, split: Split, titles: int | None = None) -> pd.Series:
    """Ask a model for ten experts on each title of the year after training.

    Parameters
    ----------
    model
        Fitted on `split.train`. It needs `experts(topic, n)`, giving a table with `author`.
    split
        From `Corpus.split`. A paper with no author from the training years is left out.
    titles
        Ask about a fixed sample of this many.

    Returns
    -------
    pandas.Series
        By title: whether someone who wrote the paper was listed. A refusal is a miss.

    Examples
    --------
    >>> from reprec.seren2vec import CollaboratorRanker, Corpus
    >>> titles = ["Graph mining", "Mining graphs"]
    >>> papers = {"year": [2010, 2011], "title": titles, "authors": "Ada|Bo"}
    >>> split = Corpus.from_frame(pd.DataFrame(papers)).split((2010, 2010), (2011, 2011))
    >>> author_found(CollaboratorRanker().fit(split.train), split).to_dict()
    {'Mining graphs': True}
    """
    if not hasattr(model, "experts"):
        raise ConfigError(f"{type(model).__name__} finds no experts. Use CollaboratorRanker.")
    asked, writers = later_titles(split, titles)
    found = holds_a_writer(expert_lists(model, split.train.authors, asked), writers)
    return pd.Series(found, asked, name="author found")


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


def expert_lists(model: Any, authors: Vocabulary, titles: list[str]) -> NDArray[np.int64]:
    """Titles × `EXPERTS_LISTED` authors' rows, with -1 in an empty slot. A refusal lists nobody."""
    lists = np.full((len(titles), EXPERTS_LISTED), -1)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of words that are new, as many are
        for row, title in enumerate(progress("Finding experts", titles)):
            try:
                found = authors.rows(model.experts(title, EXPERTS_LISTED)["author"])
            except DataError:
                continue
            lists[row, : len(found)] = found
    return lists


def holds_a_writer(lists: NDArray[np.int64], writers: sparse.csr_array) -> NDArray[np.bool_]:
    """For each title, whether its list holds one of its `writers`."""
    rows, places = np.nonzero(lists >= 0)
    if not len(rows):
        return np.zeros(len(lists), bool)
    return np.bincount(rows, writers[rows, lists[rows, places]], len(lists)) > 0
