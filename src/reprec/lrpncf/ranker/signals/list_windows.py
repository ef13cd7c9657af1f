"""The kernels of the sequence signal, which read other people's lists around a person's stars.

Both take `places` (each repository's stargazers, and where in the lists their stars stand),
`lists` (everybody's) and `stars` (the people's own, their users, and a stride for each star).
Of a star's stargazers every stride-th is read, and none if the stride is 0.
"""

import numpy as np

from reprec._core import simd
from reprec._core.kernels import kernel
from reprec._core.simd import LANES
from reprec.lrpncf.arrays import Rows, Scores

REACH = 12
"""How many stars either side of a shared one are read in another user's list."""
ANYONE, SIMILAR, MATCHING, MATCHING_SQUARED = TRUSTS = (0, 1, 2, 3)
"""How far another user counts: as anyone; by their overall similarity; by how many of the person's
other stars they have within reach; and by the square of that."""
MATCH_HALF_LIFE = 5
"""For matching, in stars: of the distance in the other list and, in a forecast, of a star's age."""
_OFFSETS = np.arange(-REACH, REACH + 1)
_MATCH_BY_OFFSET = (0.5 ** (abs(_OFFSETS) / MATCH_HALF_LIFE) * (_OFFSETS != 0)).astype(np.float32)
_SIMILARITY_SCALE = np.float32(20)
"""Brings a close peer's similarity near 1, which is what anyone counts."""


@kernel
def vote_for_adjacent(
    places: tuple, lists: tuple, stars: tuple, weights: Scores, reach: int, votes: Scores
) -> None:
    """Give each star's weight to the repositories within `reach` of it in each list."""
    (first, stargazers, place), (starts, repos) = places, lists
    own_starts, own_repos, users, strides = stars
    for person in range(len(votes)):
        own = votes[person]
        for k in range(own_starts[person], own_starts[person + 1]):
            star, stride = own_repos[k], strides[k]
            if not stride:
                continue
            for cell in range(first[star] + star % stride, first[star + 1], stride):
                other, at = stargazers[cell], place[cell]
                if other == users[person]:
                    continue
                low, high = max(starts[other], at - reach), min(starts[other + 1], at + reach + 1)
                for near in range(np.uint64(low), np.uint64(high)):
                    own[np.uint32(repos[near])] += weights[k]


@kernel
def sum_windows(
    places: tuple, lists: tuple, stars: tuple, channels: tuple, matching: tuple, candidates: Rows
) -> Scores:
    """Channels × people × candidates. A channel is a lane of a vector, so all cost as much as one.

    `channels` has their weights by star, by kind of trust and by offset. `matching` has each
    person's similarity to every user, and what each of their stars counts in a match.
    """
    (first, stargazers, place), (starts, repos) = places, lists
    own_starts, own_repos, users, strides = stars
    (by_star, by_trust, by_offset), (similarity, match_weights) = channels, matching
    people, slots = candidates.shape
    table = np.empty((LANES, people, slots), np.float32)
    sums = np.empty((slots, LANES), np.float32)
    # For each repository: its slot if it is a candidate, and its weight if it is the person's own.
    slot_of, own = np.full(len(first) - 1, -1, np.int32), np.zeros(len(first) - 1, np.float32)
    hit_slots = np.empty(len(_OFFSETS) + 1, np.int64)
    hit_offsets = np.empty(len(_OFFSETS) + 1, np.int64)
    for person in range(people):
        sums[:] = 0
        for slot, repo in enumerate(candidates[person]):
            slot_of[repo] = slot
        for k in range(own_starts[person], own_starts[person + 1]):
            own[own_repos[k]] = match_weights[k]

        for k in range(own_starts[person], own_starts[person + 1]):
            star, stride = own_repos[k], strides[k]
            if not stride:
                continue
            for cell in range(first[star] + star % stride, first[star + 1], stride):
                other, at = stargazers[cell], place[cell]
                # The lists are read in no order, so ask for a later one well ahead.
                ahead = np.int64(place[min(cell + 4 * stride, len(place) - 1)])
                simd.prefetch(repos, (ahead - REACH, ahead, ahead + REACH), 0)
                if other == users[person]:
                    continue
                low, high = max(starts[other], at - REACH), min(starts[other + 1], at + REACH + 1)
                hits, match, offset = np.uint64(0), np.float32(0), np.uint64(low - at + REACH)
                for near in range(np.uint64(low), np.uint64(high)):
                    repo = np.uint32(repos[near])
                    match += own[repo] * _MATCH_BY_OFFSET[offset]
                    # Written for every entry and kept for a candidate: no branch to mispredict.
                    hit_slots[hits], hit_offsets[hits] = slot_of[repo], offset
                    hits += np.uint64(slot_of[repo] >= 0)
                    offset += np.uint64(1)
                similar = _SIMILARITY_SCALE * similarity[person, other]
                weight = simd.load(by_star, k * LANES, 0) * (
                    simd.load(by_trust, ANYONE * LANES, 0)
                    + simd.load(by_trust, SIMILAR * LANES, 0) * similar
                    + simd.load(by_trust, MATCHING * LANES, 0) * match
                    + simd.load(by_trust, MATCHING_SQUARED * LANES, 0) * (match * match)
                )
                for hit in range(hits):
                    to = hit_slots[hit] * LANES
                    added = weight * simd.load(by_offset, hit_offsets[hit] * LANES, 0)
                    simd.store(sums, to, 0, simd.load(sums, to, 0) + added)

        for slot, repo in enumerate(candidates[person]):
            for lane in range(LANES):
                table[lane, person, slot] = sums[slot_of[repo], lane]
        for repo in candidates[person]:
            slot_of[repo] = -1
        for repo in own_repos[own_starts[person] : own_starts[person + 1]]:
            own[repo] = 0
    return table
