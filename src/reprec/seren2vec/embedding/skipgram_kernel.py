"""The skip-gram kernel: gradient steps on hierarchical softmax (eq. 3 and 4).

For a context's vector x and an inner node's vector y on the path to the centre, word2vec does

    g = rate · (turn − σ(x·y));   x += g·y;   y += g·x

one pair at a time. Here a block of up to four contexts meets the path four levels at a time, as
small matrix products held in registers: the 4 × 4 logits fill the 16 lanes of one. A pair that a
walk repeats is computed once, and its rate is multiplied by the number of repeats.
"""

from typing import Any

import numpy as np

from reprec._core.kernels import inline, kernel, random_bits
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
from reprec.seren2vec.embedding.contexts import TAKEN, link_visits, list_contexts
from reprec.seren2vec.embedding.huffman import Tree

SATURATED = 6.0
"""As in word2vec, a pair whose logit is beyond this is left alone."""
_SAFE_STEP = 0.3
"""The most rate × pairs in one step. Twice this overshoots in small components, where a few
contexts repeat endlessly; a heavier block is stepped several times, with fresh gradients."""
_MAX_DEPTH = 64
"""A path's turns are the bits of one integer. A deeper tree would take over 10¹³ tokens."""


@kernel
def train(
    vectors: np.ndarray,
    inner: np.ndarray,
    tree: Tree,
    walks: np.ndarray,
    first: int,
    total: int,
    seed: int,
    window: int,
    rates: tuple[float, float],
) -> None:
    """Update `vectors` and `inner` (rows padded to `LANES`) on walks `first`… of `total`.

    The rate falls linearly between `rates`. `path`, `next_path` and `contexts` hold offsets of
    rows, and not their numbers.
    """
    length, width = walks.shape[1], vectors.shape[1]
    slot, next_visit = np.full(len(vectors), -1, np.int32), np.empty(length, np.int32)
    contexts, repeats = np.empty(length + 4, np.int64), np.zeros(length + 4, np.float32)
    path, next_path = np.zeros(_MAX_DEPTH, np.int64), np.zeros(_MAX_DEPTH, np.int64)
    lane_rates = np.zeros(LANES, np.float32)
    scratch = np.zeros(4 * _MAX_DEPTH, np.float32), np.zeros(_MAX_DEPTH, np.int64)
    for row, walk in enumerate(walks):
        rate = rates[0] + (rates[1] - rates[0]) * (first + row) / total
        stream = random_bits(seed, first + row)
        next_row = min(row + 1, len(walks) - 1)
        link_visits(walk, slot, next_visit)
        place = 0
        while place < length:
            centre = walk[place]
            count = list_contexts(walk, place, next_visit, stream, window, slot, contexts, repeats)
            while place < length and next_visit[place] == TAKEN:
                _prefetch_node(vectors, tree, walks[next_row, place])
                place += 1
            next_centre = walk[min(place, length - 1)]
            for level in range(tree.path.shape[1]):
                path[level] = tree.path[centre, level] * width
                next_path[level] = tree.path[next_centre, level] * width
            for c in range(count):
                contexts[c] *= width
            route = path, tree.depth[centre], tree.turns[centre], next_path
            for c in range(0, count, 4):
                size = min(count - c, 4)
                for _ in range(_set_rates(lane_rates, repeats, c, size, rate)):
                    # Each size of tuple compiles to its own unrolled code.
                    block = contexts[c], contexts[c + 1], contexts[c + 2], contexts[c + 3]
                    if size == 4:
                        _descend(vectors, inner, block, lane_rates, route, scratch)
                    elif size == 3:
                        _descend(vectors, inner, block[:3], lane_rates, route, scratch)
                    elif size == 2:
                        _descend(vectors, inner, block[:2], lane_rates, route, scratch)
                    else:
                        _descend(vectors, inner, block[:1], lane_rates, route, scratch)


@inline
def _prefetch_node(vectors: np.ndarray, tree: Tree, node: int) -> None:
    """Start reading the vector and the path of a node of the next walk."""
    width, levels = vectors.shape[1], tree.path.shape[1]
    for k in range(0, width, LANES):
        prefetch(vectors, node * width, k)
    prefetch(tree.path, node * levels, 0)
    prefetch(tree.path, node * levels, levels - 1)
    prefetch(tree.depth, node, 0)
    prefetch(tree.turns, node, 0)


@inline
def _set_rates(lanes: np.ndarray, repeats: np.ndarray, first: int, size: int, rate: float) -> int:
    """Give each lane its context's rate for one step, and return the number of steps."""
    pairs = 0.0
    for c in range(first, first + size):
        pairs += repeats[np.uint64(c)]
    steps = 1 + int(pairs * rate / _SAFE_STEP)
    for c in range(size):
        for node in range(4):
            lanes[np.uint64(node * size + c)] = repeats[np.uint64(first + c)] * (rate / steps)
    return steps


@inline
def _descend(
    vectors: np.ndarray, inner: np.ndarray, block: Any, rates: np.ndarray, route: Any, scratch: Any
) -> None:
    """One step for a `block` of contexts against every inner node of a path.

    A row of lanes covers four levels: lane = level × the block's size + context.
    """
    path, depth, turns, next_path = route
    gradients, live_levels = scratch
    size, width = len(block), vectors.shape[1]
    whole_block = (1 << size) - 1  # a bit for each context

    # The logits x·y, which wait in `gradients`.
    for level in range(0, depth, 4):
        nodes = path[level], path[level + 1], path[level + 2], path[level + 3]
        later = next_path[level], next_path[level + 1], next_path[level + 2], next_path[level + 3]
        products = outer(load(inner, nodes, 0), load(vectors, block, 0))
        prefetch(inner, later, 0)
        for k in range(LANES, width, LANES):
            products += outer(load(inner, nodes, k), load(vectors, block, k))
            prefetch(inner, later, k)
        store(gradients, level * 4, 0, row_totals(products))

    # g = rate · (turn − σ(x·y)), and 0 for a saturated pair.
    rate = load(rates, 0, 0)
    for level in range(0, depth, 4):
        logits = load(gradients, level * 4, 0)
        turned = 0
        for node in range(4):
            turned |= ((turns >> (level + node)) & 1) * (whole_block << (node * size))
        live = lanes_below(logits * logits, SATURATED**2)
        store(gradients, level * size, 0, keep(keep(rate, turned) - rate * _sigmoid(logits), live))
        for node in range(4):
            live_levels[level + node] = (live >> (node * size)) & whole_block

    # `live_levels` turns from a mask for each level into a list of those with any live pair.
    count = 0
    for level in range(depth):
        is_live = live_levels[level] != 0
        live_levels[count] = level
        count += is_live

    # x += g·y and y += g·x
    for k in range(0, width, LANES):
        x = new_x = load(vectors, block, k)
        for each in range(count):
            at = np.uint64(live_levels[each])
            y, g = load(inner, path[at], k), spread(gradients, at * np.uint64(size), x)
            new_x += g * y
            store(inner, path[at], k, add_rows(y, g * x))
        store(vectors, block, k, new_x)


@inline
def _sigmoid(logits: Any) -> Any:
    """1 / (1 + e^−x), within 1e-4 for |x| < 6, from e^−x = (e^(−x/32))³²."""
    y = logits * (-1 / 32)
    power = 1.0 + y * (1.0 + y * (1 / 2 + y * (1 / 6)))
    for _ in range(5):
        power *= power
    return 1.0 / (1.0 + power)
