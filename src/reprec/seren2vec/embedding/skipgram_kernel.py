"""The skip-gram kernel: gradient steps on hierarchical softmax (eq. 3 and 4).

For a context's vector x and an inner node's vector y on the path to the centre, word2vec does

    g = rate · (turn − σ(x·y));   x += g·y;   y += g·x

one pair at a time. Here up to four contexts meet the whole path at once, as small matrix products
held in registers, and a pair that a walk repeats is computed once and counted by its weight.
"""

from typing import Any

import numpy as np

from reprec._core.kernels import below, inline, kernel, random_bits
from reprec._core.simd import (
    LANES,
    add_rows,
    keep,
    lanes_below,
    load,
    outer,
    prefetch,
    row_totals,
    spread,
    store,
)

# As in word2vec, a pair whose logit is beyond this is left alone.
SATURATED = 6.0
# Visits to one centre within a walk are taken together until they hold this many pairs.
_MERGED_PAIRS = 64
# The most rate × pairs in one step. Twice this overshoots in small components, where a few
# contexts repeat endlessly; a heavier block is stepped several times, with fresh gradients.
_SAFE_STEP = 0.3
_LEVELS = 64
_TAKEN = -2


@kernel
def train(
    vectors: np.ndarray,
    inner: np.ndarray,
    tree: Any,
    walks: np.ndarray,
    first: int,
    total: int,
    seed: int,
    window: int,
    rates: tuple[float, float],
) -> None:
    """Update `vectors` and `inner` (rows padded to `LANES`) on walks `first`… of `total`.

    The rate falls linearly between `rates`.
    """
    length, width = walks.shape[1], vectors.shape[1]
    slot = np.full(len(vectors), -1, np.int32)  # scratch, by node: -1 between uses
    again = np.empty(length, np.int32)
    contexts, weights = np.empty(length + 4, np.int64), np.zeros(length + 4, np.float32)
    path, ahead = np.zeros(_LEVELS, np.int64), np.zeros(_LEVELS, np.int64)
    lane_rates = np.zeros(LANES, np.float32)
    scratch = np.zeros(4 * _LEVELS, np.float32), np.zeros(_LEVELS, np.int64)
    for number, walk in enumerate(walks, first):
        rate = rates[0] + (rates[1] - rates[0]) * number / total
        _link_repeats(walk, slot, again)
        place = 0
        while place < length:
            centre = walk[place]
            stream = random_bits(seed, number)
            count = _gather(walk, place, again, stream, window, slot, contexts, weights)
            while place < length and again[place] == _TAKEN:
                place += 1
            upcoming = walk[min(place, length - 1)]
            for level in range(tree.path.shape[1]):
                path[level] = tree.path[centre, level] * width
                ahead[level] = tree.path[upcoming, level] * width
            soon = walk[min(place + window, length - 1)]
            prefetch(tree.path, soon * tree.path.shape[1], 0)
            for k in range(0, width, LANES):
                prefetch(vectors, soon * width, k)
            for c in range(count):
                contexts[c] *= width
            way = path, tree.depth[centre], tree.turns[centre], ahead
            for c in range(0, count, 4):
                size = min(count - c, 4)
                for _ in range(_set_rates(lane_rates, weights, c, size, rate)):
                    # Each size of tuple compiles to its own unrolled code.
                    four = contexts[c], contexts[c + 1], contexts[c + 2], contexts[c + 3]
                    if size == 4:
                        _descend(vectors, inner, four, lane_rates, way, scratch)
                    elif size == 3:
                        _descend(vectors, inner, four[:3], lane_rates, way, scratch)
                    elif size == 2:
                        _descend(vectors, inner, four[:2], lane_rates, way, scratch)
                    else:
                        _descend(vectors, inner, four[:1], lane_rates, way, scratch)


@inline
def _link_repeats(walk: np.ndarray, slot: np.ndarray, again: np.ndarray) -> None:
    """`again[place]` becomes the next place that holds the same node, or -1."""
    for place in range(len(walk) - 1, -1, -1):
        again[place] = slot[walk[place]]
        slot[walk[place]] = place
    for node in walk:
        slot[node] = -1


@inline
def _gather(
    walk: np.ndarray,
    place: int,
    again: np.ndarray,
    stream: int,
    window: int,
    slot: np.ndarray,
    contexts: np.ndarray,
    weights: np.ndarray,
) -> int:
    """List the distinct contexts of the centre at `place` and of its next visits, with counts."""
    count = pairs = 0
    while place >= 0 and pairs < _MERGED_PAIRS:
        reach = 1 + below(random_bits(stream, place), window)  # the shrinking window
        for other in range(max(place - reach, 0), min(place + reach + 1, len(walk))):
            if other != place:
                node = np.uint32(walk[np.uint32(other)])
                new = slot[node] < 0
                at = np.uint32(count if new else slot[node])
                weights[np.uint32(count)] = 0
                slot[node], contexts[at] = at, node
                weights[at] += 1
                count += new
                pairs += 1
        again[place], place = _TAKEN, again[place]
    for c in range(count):
        slot[np.uint64(contexts[c])] = -1
    return count


@inline
def _set_rates(lanes: np.ndarray, weights: np.ndarray, first: int, size: int, rate: float) -> int:
    """Give each lane its context's rate for one step, and return the number of steps."""
    pairs = 0.0
    for c in range(first, first + size):
        pairs += weights[np.uint64(c)]
    steps = 1 + int(pairs * rate / _SAFE_STEP)
    for c in range(size):
        for node in range(4):
            lanes[np.uint64(node * size + c)] = weights[np.uint64(first + c)] * (rate / steps)
    return steps


@inline
def _descend(
    vectors: np.ndarray, inner: np.ndarray, contexts: Any, rates: np.ndarray, way: Any, scratch: Any
) -> None:
    """One step for `contexts` (offsets into `vectors`) against every inner node of a path."""
    path, depth, turns, ahead = way
    gradients, moving = scratch
    size, width = len(contexts), vectors.shape[1]
    every = (1 << size) - 1
    for level in range(0, depth, 4):
        nodes = path[level], path[level + 1], path[level + 2], path[level + 3]
        later = ahead[level], ahead[level + 1], ahead[level + 2], ahead[level + 3]
        sums = outer(load(inner, nodes, 0), load(vectors, contexts, 0))
        prefetch(inner, later, 0)
        for k in range(LANES, width, LANES):
            sums += outer(load(inner, nodes, k), load(vectors, contexts, k))
            prefetch(inner, later, k)
        logits = row_totals(sums)  # lane: node × size + context
        right = 0
        for node in range(4):
            right |= (turns >> (level + node) & 1) * every << node * size
        live = lanes_below(logits * logits, SATURATED**2)
        rate = load(rates, 0, 0)
        store(gradients, level * size, 0, keep(keep(rate, right) - rate * _sigmoid(logits), live))
        for node in range(4):
            moving[level + node] = live >> node * size & every
    moved = 0
    for level in range(depth):
        is_live = moving[level] != 0
        moving[moved] = level
        moved += is_live
    for k in range(0, width, LANES):
        old = new = load(vectors, contexts, k)
        for m in range(moved):
            at = np.uint64(moving[m])
            y, g = load(inner, path[at], k), spread(gradients, at * np.uint64(size), old)
            new += g * y
            store(inner, path[at], k, add_rows(y, g * old))
        store(vectors, contexts, k, new)


@inline
def _sigmoid(logits: Any) -> Any:
    """1 / (1 + e^−x), within 1e-4 for |x| < 6, from e^−x = (e^(−x/32))³²."""
    y = logits * (-1 / 32)
    power = 1.0 + y * (1.0 + y * (1 / 2 + y * (1 / 6)))
    for _ in range(5):
        power *= power
    return 1.0 / (1.0 + power)
