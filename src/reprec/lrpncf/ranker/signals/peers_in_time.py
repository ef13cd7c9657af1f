"""What a person's peers starred around a given time.

A star counts 1 / (1 + d²), where d is its distance from the middle of a window, in widths. The
kernels take `lists` (everybody's, with each star's time) and `peers` (users and their shares).
"""

import numpy as np

from reprec._core import simd
from reprec._core.kernels import kernel
from reprec._core.simd import LANES
from reprec.lrpncf.arrays import Rows, Scores

_ALWAYS = 1e4
# A window: its width, and its shift toward the past, in periods; whether it is around the person's
# newest star, or else today; and whether only the closest peers count, by their squared shares.
_WINDOWS = np.array(
    [
        *((0.02, 0, 1, 0), (0.15, 0, 1, 0), (0.7, -0.5, 1, 0), (2.5, 0, 1, 0)),
        *((2, -3, 1, 0), (6, -8, 1, 0), (3, 5, 1, 0), (_ALWAYS, 0, 1, 0)),
        *((1, 0, 0, 0), (4, 0, 0, 0), (3, 0, 0, 1)),
        *((0.1, 0, 1, 1), (0.7, -0.5, 1, 1), (3, -1, 1, 1), (6, -8, 1, 1), (_ALWAYS, 0, 1, 1)),
    ],
    np.float32,
).T.copy()
_VOTE_WIDTH, _VOTE_SHIFT = np.float32(2), np.float32(-0.5)
"""The window for votes: a middling one, just after the person's newest star."""
_ONE = np.float32(1)


@kernel
def vote(lists: tuple, peers: tuple, times: Scores, in_all: np.float32, votes: Scores) -> None:
    """Share up to `in_all` votes among the peers' stars, by the window at each person's time."""
    (starts, repos, clock), (users, shares) = lists, peers
    for person in range(len(votes)):
        own, middle, total = votes[person], times[person] + _VOTE_SHIFT, _ONE
        for k, user in enumerate(users[person]):
            near = np.float32(0)
            for cell in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
                near += _ONE / (_ONE + ((clock[cell] - middle) / _VOTE_WIDTH) ** 2)
            total += near * shares[person, k]
        for k, user in enumerate(users[person]):
            weight = in_all * shares[person, k] / total
            for cell in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
                distance = (clock[cell] - middle) / _VOTE_WIDTH
                own[np.uint32(repos[cell])] += weight / (_ONE + distance**2)


@kernel
def sum_windows(
    lists: tuple, catalogue: int, peers: tuple, times: Scores, candidates: Rows
) -> Scores:
    """Windows × people × candidates: the share of peers who starred it within the window."""
    (starts, repos, clock), (users, shares) = lists, peers
    people, slots = candidates.shape
    table = np.empty((LANES, people, slots), np.float32)
    sums, slot_of = np.empty((slots, LANES), np.float32), np.full(catalogue, -1, np.int32)
    hits = np.empty(slots + 1, np.uint64)
    per_width, shift = _ONE / simd.load(_WINDOWS, 0, 0), simd.load(_WINDOWS, LANES, 0)
    at_person, closest = simd.load(_WINDOWS, 2 * LANES, 0), simd.load(_WINDOWS, 3 * LANES, 0)
    for person in range(people):
        sums[:] = 0
        for slot, repo in enumerate(candidates[person]):
            slot_of[repo] = slot
        middle = at_person * times[person] + shift
        squares = np.sum(shares[person] ** 2) + np.float32(1e-12)
        for k, user in enumerate(users[person]):
            share, found = shares[person, k], np.uint64(0)
            if share == 0:
                continue
            weight = closest * (share * share / squares - share) + share
            for cell in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
                hits[found] = cell  # kept only for a candidate: no branch to mispredict
                found += np.uint64(slot_of[np.uint32(repos[cell])] >= 0)
            for cell in hits[:found]:
                distance, to = (middle - clock[cell]) * per_width, slot_of[repos[cell]] * LANES
                added = weight / (distance * distance + _ONE)
                simd.store(sums, to, 0, simd.load(sums, to, 0) + added)
        for slot, repo in enumerate(candidates[person]):
            for lane in range(LANES):
                table[lane, person, slot] = sums[slot_of[repo], lane]
        for repo in candidates[person]:
            slot_of[repo] = -1
    return table
