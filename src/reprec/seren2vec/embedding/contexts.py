"""Listing the (centre, context) pairs of a walk, with repeats counted and not repeated.

A walk among close co-authors visits the same few nodes again and again. All visits to one centre
are taken together, and each distinct context is listed once, with its number of pairs.
"""

import numpy as np

from reprec._core.kernels import below, inline, random_bits

TAKEN = -2
"""In `next_visit`: the pairs of this place have been listed."""
_MERGED_PAIRS = 64
"""Visits to one centre are taken together until they hold this many pairs. More at once would
make a step too coarse."""


@inline
def link_visits(walk: np.ndarray, slot: np.ndarray, next_visit: np.ndarray) -> None:
    """`next_visit[place]` becomes the next place that holds the same node, or -1.

    `slot` is scratch space with an entry for each node, which is -1 between uses.
    """
    for place in range(len(walk) - 1, -1, -1):
        next_visit[place] = slot[walk[place]]
        slot[walk[place]] = place
    for node in walk:
        slot[node] = -1


@inline
def list_contexts(
    walk: np.ndarray,
    place: int,
    next_visit: np.ndarray,
    stream: int,
    window: int,
    slot: np.ndarray,
    contexts: np.ndarray,
    repeats: np.ndarray,
) -> int:
    """Fill in the `contexts` of the centre at `place` and of its next visits, and their `repeats`.

    Returns the number of contexts.
    """
    count = pairs = 0
    while place >= 0 and pairs < _MERGED_PAIRS:
        reach = 1 + below(random_bits(stream, place), window)  # word2vec's shrinking window
        for other in range(max(place - reach, 0), min(place + reach + 1, len(walk))):
            if other != place:
                # Without a branch on `is_new`, which would often be mispredicted.
                node = np.uint32(walk[np.uint32(other)])
                is_new = slot[node] < 0
                at = np.uint32(count if is_new else slot[node])
                repeats[np.uint32(count)] = 0
                slot[node], contexts[at] = at, node
                repeats[at] += 1
                count += is_new
                pairs += 1
        later = next_visit[place]
        next_visit[place] = TAKEN
        place = later
    for context in range(count):
        slot[np.uint64(contexts[context])] = -1
    return count
