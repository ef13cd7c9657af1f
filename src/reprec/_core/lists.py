"""The one loop from any model's scores to filtered top-n lists, a batch of queries at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Vocabulary
from reprec._core.progress import progress
from reprec._core.ranking import blocks, list_length, top_n
from reprec._core.threads import in_threads, one_blas_thread, thread_count

BatchScores: TypeAlias = NDArray[np.floating] | sparse.csr_array
"""Queries × items. In an array -inf is no candidate; in a sparse one, whatever is not stored."""


@dataclass(frozen=True)
class TopLists:
    """The lists of several queries, end to end: an entry of each array for each listed item."""

    query: NDArray[np.int64]
    """Which query, counted from 0."""
    rank: NDArray[np.int64]
    item: NDArray[np.int64]
    score: NDArray[np.float64]

    def to_frame(self, items: Vocabulary, column: str) -> pd.DataFrame:
        """`rank`, the item's id under `column`, and `score`."""
        names = pd.array(items.names[self.item], dtype="str")
        return pd.DataFrame({"rank": self.rank, column: names, "score": self.score})


@one_blas_thread()
def top_lists(
    score: Callable[[slice], BatchScores],
    known: sparse.csr_array,
    allowed: NDArray[np.bool_],
    n: int,
    width: int | None = None,
    threads: int | None = 1,
) -> TopLists:
    """The `n` best items of each query, best first. Ties go to the lower item.

    `score` gives a new array for a slice of the queries. `known` (queries × items) holds what each
    query must not get, and `allowed` is false for what none may. `width` is about how many scores a
    query takes, if not one for each item; it sizes the batches. Any number of `threads` gives
    the same lists.
    """
    queries, items = known.shape
    n = min(list_length(n), items)

    def lists_of(batch: slice) -> tuple[NDArray, ...]:
        scores, columns = _candidates(score(batch), known[batch], allowed)
        best = top_n(scores, min(n, max(scores.shape[1], 1)))
        query, place = np.nonzero(best >= 0)
        chosen = best[query, place]
        item = chosen if columns is None else columns[query, chosen]
        return batch.start + query, place + 1, item, scores[query, chosen]

    batches, none = list(blocks(queries, width or items)), np.zeros(0, np.int64)
    threads = thread_count(threads) if len(batches) > 1 else 1
    parts: list[tuple[NDArray, ...]] = [(none, none, none, np.zeros(0))]
    parts += in_threads(lists_of, progress("Recommending", batches), threads)
    return TopLists(*map(np.concatenate, zip(*parts, strict=True)))


def _candidates(
    scores: BatchScores, known: sparse.csr_array, allowed: NDArray[np.bool_]
) -> tuple[NDArray[np.floating], NDArray[np.int64] | None]:
    """Dense scores with -inf for what is ruled out and, if they were sparse, each one's item."""
    if isinstance(scores, np.ndarray):
        scores[known.nonzero()] = -np.inf
        scores[:, np.flatnonzero(~allowed)] = -np.inf
        return scores, None
    scores.sort_indices()
    lengths = np.diff(scores.indptr)
    query, items = np.repeat(np.arange(len(lengths)), lengths), scores.shape[1]
    known_query, known_item = known.nonzero()
    known_pairs = known_query.astype(np.int64) * items + known_item
    ruled_out = ~allowed[scores.indices] | np.isin(query * items + scores.indices, known_pairs)
    filled = np.arange(lengths.max()) < lengths[:, None]
    padded = np.full(filled.shape, -np.inf, scores.dtype)
    padded[filled] = np.where(ruled_out, -np.inf, scores.data)
    columns = np.zeros(filled.shape, np.int64)
    columns[filled] = scores.indices
    return padded, columns
