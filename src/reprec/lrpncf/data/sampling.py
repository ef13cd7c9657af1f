"""Drawing repositories that a user does not have, in bounded time however few there are."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.kernels import below, inline, kernel, random_bits, unit
from reprec._core.streams import RepoStream, stream


@inline
def nth_unseen(indices: NDArray, start: int, stop: int, nth: int) -> np.int64:
    """The `nth` repository that is not among the sorted `indices[start:stop]`."""
    # A binary search with no branch to mispredict; unsigned indices spare a check for negatives.
    low, size = np.int64(start), np.int64(stop - start)
    while size > 1:  # `indices[at] - (at - start)` repositories are unseen before `at`
        half = size >> 1
        low += half * (indices[np.uint64(low + half)] - (low + half - start) <= nth)
        size -= half
    if size:
        low += indices[np.uint64(low)] - (low - start) <= nth
    return nth + low - start


def distinct_unseen(
    seen: sparse.csr_array, users: NDArray[np.integer], count: int, seed: int
) -> NDArray[np.int32]:
    """`count` distinct unseen repositories for each user; -1 fills the row of one with fewer."""
    drawn = np.full((len(users), count), -1, np.int32)
    parts = seen.indptr.astype(np.int32), seen.indices.astype(np.int32), seen.shape[1]
    _distinct_unseen(*parts, users.astype(np.int32), stream(seed, RepoStream.TEST_NEGATIVES), drawn)
    return drawn


@kernel
def _distinct_unseen(
    indptr: NDArray, indices: NDArray, repos: int, users: NDArray, seed: int, drawn: NDArray
) -> None:
    taken_by = np.full(repos, -1)
    for row, user in enumerate(users):
        start, stop = indptr[user], indptr[user + 1]
        unseen = repos - (stop - start)
        # Floyd's algorithm: draw up to a rising `top`, and take `top` itself in place of a repeat.
        for slot, top in enumerate(range(max(unseen - drawn.shape[1], 0), unseen)):
            nth = below(random_bits(seed, user * drawn.shape[1] + slot), top + 1)
            nth = top if taken_by[nth] == row else nth
            taken_by[nth] = row
            drawn[row, slot] = nth_unseen(indices, start, stop, nth)


class Examples:
    """Each epoch's training examples: every pair in a new order, with fresh negatives.

    Negatives avoid the training pairs only, so they say nothing of what was held out.
    """

    def __init__(self, seen: sparse.csr_array, negatives: int, seed: int) -> None:
        self._seen, self._negatives, self._seed = seen, negatives, seed
        activity = np.diff(seen.indptr)
        self._count = int(activity[activity < seen.shape[1]].sum())  # the rest have no negative

    def draw(self, epoch: int) -> NDArray[np.int32]:
        """A row for each pair: the user, the repository, and then the negatives."""
        rows = np.empty((self._count, 2 + self._negatives), np.int32)
        seed = stream(self._seed, RepoStream.TRAINING_NEGATIVES, epoch)
        _examples(self._seen.indptr, self._seen.indices, self._seen.shape[1], seed, rows)
        return rows


@kernel
def _examples(indptr: NDArray, indices: NDArray, repos: int, seed: int, rows: NDArray) -> None:
    filled, width, seen_by = 0, rows.shape[1], np.full(repos, -1, np.int32)
    for user in range(len(indptr) - 1):
        start, stop = indptr[user], indptr[user + 1]
        unseen = repos - (stop - start)
        if not unseen:
            continue
        for pair in range(start, stop):
            seen_by[indices[pair]] = user
        for pair in range(start, stop):
            place = below(random_bits(seed, pair * width), filled + 1)  # shuffles as it fills
            for column in range(width):
                rows[filled, column] = rows[place, column]
            rows[place, 0], rows[place, 1] = user, indices[pair]
            for column in range(2, width):
                bits = random_bits(seed, pair * width + column)
                repo = below(bits, repos)
                if seen_by[repo] == user:  # rare, and the search is the slow part
                    repo = nth_unseen(indices, start, stop, np.int64(unit(bits) * unseen))
                rows[place, column] = repo
            filled += 1
