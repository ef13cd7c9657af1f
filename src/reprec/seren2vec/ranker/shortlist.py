"""Which few of all the authors a query's pairs are measured for."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec.seren2vec.ranker.pairs import compact, entries, largest, only, with_values
from reprec.seren2vec.ranker.queries import Queries

_FROM_WALKS = 2 / 3
"""The share of a shortlist that walks may fill. The rest is for those whom no walk reaches."""
_WALK_LENGTHS = {2: 1, 3: 0.7, 4: 0.5}
"""What a walk of each length counts for, about as a restart chance of 0.3 would have it."""
_OUTPUT_POWER = 0.3
"""Of two people whom a walk reaches equally, the more active is likelier to write again."""
# Each of these sources only fills the places that the one before it leaves.
_WALKS_AFTER_WORDS = 1e-3
_OUTPUT_LAST = 1e-9


def likely(
    queries: Queries, count: int, allowed: NDArray[np.bool_], ruled_out: sparse.csr_array
) -> sparse.csr_array:
    """`count` people for each query, of the `allowed` who are not `ruled_out` for it.

    Those a short walk reaches come first, then those who write alike, then the most active.
    """
    reached = sum(share * queries.frontier(length) for length, share in _WALK_LENGTHS.items())
    return _shortlist(queries, reached, count, allowed, ruled_out)


def strangers(
    queries: Queries, count: int, allowed: NDArray[np.bool_], ruled_out: sparse.csr_array
) -> sparse.csr_array:
    """As `likely`, but only people with no co-author in common with the query."""
    reached = queries.reached(3) + queries.reached(4)
    return _shortlist(queries, reached, count, allowed, ruled_out + queries.shared + queries.papers)


def _shortlist(
    queries: Queries,
    reached: sparse.csr_array,
    count: int,
    allowed: NDArray[np.bool_],
    ruled_out: sparse.csr_array,
) -> sparse.csr_array:
    def open_to(scores: sparse.csr_array) -> sparse.csr_array:
        return only(scores, allowed[scores.indices] & (entries(ruled_out, scores) == 0))

    reached, output = open_to(reached), queries.profiles.traits["output"]
    reached = with_values(reached, reached.data * output[reached.indices] ** _OUTPUT_POWER)
    near = largest(reached, max(round(_FROM_WALKS * count), 1)).sign()
    others = open_to(queries.writing_alike) + _WALKS_AFTER_WORDS * reached
    if np.diff(others.indptr).min(initial=count) < count:
        enough = count + np.diff(ruled_out.indptr).max()
        others += _OUTPUT_LAST * open_to(_most_active(queries, enough, allowed))
    return largest(others + near * (1 + others.data.max(initial=0)), count).sign()


def _most_active(queries: Queries, count: int, allowed: NDArray[np.bool_]) -> sparse.csr_array:
    """The same row for every query: the output of the `count` most active of the `allowed`."""
    profiles, output = queries.profiles, queries.profiles.traits["output"]
    depth = count
    while depth < len(profiles) and allowed[profiles.by_output[:depth]].sum() < count:
        depth *= 4  # most filters pass most people, so the whole order is seldom read
    ranked = profiles.by_output[:depth]
    chosen = np.sort(ranked[allowed[ranked]][:count])
    cells = output[chosen] / output[profiles.by_output[0]], chosen, [0, len(chosen)]
    return compact(sparse.csr_array(cells, (1, len(profiles))))[np.zeros(len(queries), int)]
