"""Each repository's nearest neighbours, by the users that they share."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.kernels import inline, kernel
from reprec._core.threads import in_threads, thread_count
from reprec.lrpncf.settings import NeighbourSettings

_ROWS_AT_ONCE = 512
"""Repositories in one piece of work: small enough to share out evenly among threads."""
_RARE_NEIGHBOURS = 10
"""Kept for a repository beyond `max_repos`. There are very many, and each says little."""
_BUCKETS = 4096
"""The first 13 bits of a positive float32 take this many values, which rise as it does."""
_BUCKET_SHIFT = 32 - 13


def nearest_neighbours(stars: sparse.csr_array, settings: NeighbourSettings) -> sparse.csr_array:
    """Repositories × repositories: row i holds the largest similarities of others to i.

    With x the columns of `stars` and a the asymmetry, the similarity of j to i is
    xᵢ·xⱼ / ((xᵢ·xᵢ)^a · (xⱼ·xⱼ)^(1 − a) + shrink). Ties go to the lower column.
    """
    repos = stars.shape[1]
    squares = np.bincount(stars.indices, stars.data**2, repos).astype(np.float32)
    scales = squares**settings.asymmetry, squares ** (1 - settings.asymmetry)
    common = np.zeros(repos, bool)
    users = np.bincount(stars.indices, minlength=repos)
    common[np.argsort(-users, kind="stable")[: settings.max_repos]] = True
    counts = np.where(common, repos, _RARE_NEIGHBOURS).clip(max=settings.neighbours)
    stargazers, candidates = stars.T.tocsr(), stars.copy()
    candidates.data *= common[candidates.indices]
    candidates.eliminate_zeros()
    by_repo = stargazers.indptr, stargazers.indices, stargazers.data
    by_user = candidates.indptr, candidates.indices, candidates.data
    shrink = np.float32(settings.shrink)

    def solve(start: int) -> tuple[NDArray, NDArray, NDArray]:
        stop = min(start + _ROWS_AT_ONCE, repos)
        return _nearest(by_repo, by_user, scales, shrink, counts, start, stop)

    pieces = in_threads(solve, range(0, repos, _ROWS_AT_ONCE), thread_count(settings.threads))
    lengths, columns, values = (np.concatenate(part) for part in zip(*pieces, strict=True))
    starts = np.concatenate([[0], np.cumsum(lengths)])
    if starts[-1] < 2**31:  # or scipy would widen the columns to 64 bits too
        starts = starts.astype(np.int32)
    return sparse.csr_array((values, columns, starts), shape=(repos, repos))


@kernel
def _nearest(
    by_repo: tuple[NDArray, NDArray, NDArray],
    by_user: tuple[NDArray, NDArray, NDArray],
    scales: tuple[NDArray, NDArray],
    shrink: np.float32,
    counts: NDArray,
    start: int,
    stop: int,
) -> tuple[NDArray, NDArray, NDArray]:
    """The lengths, columns and values of the rows from `start` to `stop`."""
    (repo_starts, users, user_weights), (user_starts, repos, repo_weights) = by_repo, by_user
    own_scale, other_scale = scales
    shared = np.zeros(len(own_scale), np.float32)
    met = np.empty(len(own_scale) + 1, np.uint32)
    similarity = np.empty(len(own_scale), np.float32)
    lengths, filled = np.zeros(stop - start, np.int64), 0
    columns = np.empty(counts[start:stop].sum() + 1, np.int32)
    values = np.empty(len(columns), np.float32)
    for repo in range(start, stop):
        found = np.uint64(0)
        shared[repo] = 1  # so that it is never met, and is not its own neighbour
        for star in range(repo_starts[repo], repo_starts[repo + 1]):
            user, weight = users[star], user_weights[star]
            for cell in range(np.uint64(user_starts[user]), np.uint64(user_starts[user + 1])):
                other = np.uint32(repos[cell])
                met[found] = other  # kept only if it is new, without a branch to mispredict
                found += np.uint64(shared[other] == 0)
                shared[other] += weight * repo_weights[cell]
        shared[repo] = 0
        for slot in range(found):
            other = met[slot]
            similarity[slot] = shared[other] / (own_scale[repo] * other_scale[other] + shrink)
            shared[other] = 0
        kept = _largest(
            met[:found], similarity[:found], counts[repo], columns[filled:], values[filled:]
        )
        lengths[repo - start] = kept
        filled += kept
    return lengths, columns[:filled].copy(), values[:filled].copy()


@inline
def _largest(
    columns: NDArray, values: NDArray, count: int, kept_columns: NDArray, kept_values: NDArray
) -> int:
    """Copy the `count` largest positive `values` and their columns, and say how many there are.

    A histogram finds the bucket of the last one to keep, so only that bucket is sorted.
    """
    if len(values) <= count:
        for slot in range(len(values)):
            kept_columns[slot], kept_values[slot] = columns[slot], values[slot]
        return len(values)
    bits, histogram = values.view(np.uint32), np.zeros(_BUCKETS, np.int32)
    for slot in range(len(values)):
        histogram[bits[slot] >> _BUCKET_SHIFT] += 1
    border, above = np.int64(bits.max() >> _BUCKET_SHIFT), 0
    while above + histogram[border] < count:
        above += histogram[border]
        border -= 1
    # Sorting these keys orders by value, and equal values by falling column.
    keys, kept, tied = np.empty(histogram[border] + 1, np.int64), 0, 0
    for slot in range(len(values)):
        bucket = np.int64(bits[slot] >> _BUCKET_SHIFT)
        kept_columns[kept], kept_values[kept] = columns[slot], values[slot]
        kept += int(bucket > border)
        keys[tied] = (np.int64(bits[slot]) << 32) | (0xFFFFFFFF - np.int64(columns[slot]))
        tied += bucket == border
    kept_bits = kept_values.view(np.uint32)
    for key in np.sort(keys[:tied])[tied - (count - kept) :]:
        kept_columns[kept], kept_bits[kept] = 0xFFFFFFFF - (key & 0xFFFFFFFF), key >> 32
        kept += 1
    return count
