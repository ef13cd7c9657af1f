"""Drawing a node's next edge in constant time, by Vose's alias method.

Each edge of a node has a slot. A draw picks a slot uniformly, and then either the slot's own edge
or its alias, an edge whose chance is too large for one slot.
"""

import numpy as np

from reprec._core import simd
from reprec._core.kernels import below, inline, kernel

# The columns of the table. A row is 16 bytes, so a draw reads one cache line.
_KEEP_CHANCE, _OWN_NODE, _ALIAS_NODE, _ALIAS_EDGE = range(4)
_CERTAIN = 2**32 - 1
"""A chance of 1, as `_KEEP_CHANCE` holds it."""


@kernel
def alias_table(indptr: np.ndarray, target: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """A slot for each edge, from the chances `steps`, which sum to 1 for each node."""
    table = np.empty((len(target), 4), np.uint32)
    stack = np.empty(len(target), np.int64)  # light edges grow up from a row's start, heavy down
    for node in range(len(indptr) - 1):
        start, stop = indptr[node], indptr[node + 1]
        mass = steps[start:stop] * (stop - start)  # 1 fills a slot
        light, heavy = start, stop
        for edge in range(start, stop):
            table[edge, _KEEP_CHANCE] = _CERTAIN
            table[edge, _OWN_NODE] = table[edge, _ALIAS_NODE] = target[edge]
            table[edge, _ALIAS_EDGE] = edge
            if mass[edge - start] < 1:
                stack[light] = edge
                light += 1
            else:
                heavy -= 1
                stack[heavy] = edge
        while light > start and heavy < stop:
            small, large = stack[light - 1], stack[heavy]
            table[small, _KEEP_CHANCE] = max(mass[small - start], 0.0) * _CERTAIN
            table[small, _ALIAS_NODE] = target[large]
            table[small, _ALIAS_EDGE] = large
            mass[large - start] -= 1 - mass[small - start]
            if mass[large - start] < 1:
                stack[light - 1] = large
                heavy += 1
            else:
                light -= 1
    return table


@inline
def draw_slot(indptr: np.ndarray, table: np.ndarray, node: int, bits: np.uint64) -> np.uint64:
    """One of the slots of `node`, from the high half of 64 random `bits`.

    Waiting for the slot's row is most of a step's time, so it is asked for here, to be read later.
    """
    # Unsigned indices spare numba's test for negative ones.
    start = np.int64(indptr[np.uint32(node)])
    slot = start + below(bits, indptr[np.uint32(node + 1)] - start)
    simd.prefetch(table, slot * table.shape[1], 0)
    return np.uint64(slot)


@inline
def step_in_slot(table: np.ndarray, slot: np.uint64, bits: np.uint64) -> tuple:
    """The next node and the edge to it, from the low half of the `bits` that drew `slot`."""
    takes_alias = np.uint32(bits) >= table[slot, _KEEP_CHANCE]
    # The column is computed, because a branch on a random bit would be mispredicted.
    next_node = table[slot, np.uint64(_OWN_NODE + takes_alias)]
    return next_node, choose(takes_alias, table[slot, _ALIAS_EDGE], np.uint32(slot))


@inline
def choose(condition: bool, if_true: int, if_false: int) -> np.uint32:
    """`if_true if condition else if_false` by a bit mask, which no compiler makes a branch of."""
    mask = np.uint32(-np.int32(condition))
    return np.uint32(if_true & mask | if_false & ~mask)
