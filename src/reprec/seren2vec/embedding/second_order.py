"""Node2vec's second-order walks, by rejection sampling.

A walk that came from t to v proposes a first-order step to x, and accepts it in proportion to the
bias: 1/p if x is t, 1 if x is tied to t, and 1/q otherwise. Whether x is tied to t is one bit,
stored with the edge (t, v), so that a proposal needs no search and memory stays linear.
"""

import numpy as np
from numpy.typing import NDArray

from reprec._core import simd
from reprec._core.kernels import inline, kernel, random_bits, unit
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.embedding.alias import choose, draw_slot, step_in_slot

_MARKED = 64
"""The neighbours of v that have a bit. A hub's further ones are searched for."""
_DRAW_BITS = 28
"""Each walk has 2²⁸ random numbers of its own: enough for the longest at the harshest p and q."""


_ARRIVAL = np.dtype(
    [
        ("tied", np.uint64),  # bit k is set if v's k-th neighbour is tied to t
        ("ceiling", np.float32),  # the largest bias of a step that is no return; 0 without one
        ("return_chance", np.float32),  # the first-order chance of (v, t)
        ("return_edge", np.uint32),  # where (v, t) stands
    ],
    align=True,
)
"""What a walk that arrived by the edge (t, v) needs to know: a record, to be read in one go."""


def arrival_table(graph: Graph, steps: NDArray[np.float64], q: float) -> NDArray[np.void]:
    """An `_ARRIVAL` for each edge of `graph`, whose first-order chances are `steps`."""
    tied, degree = _tied_bits(graph.ties.indptr, graph.target), graph.degree[graph.target]
    some_tied = (tied != 0) | (degree > _MARKED)
    some_apart = np.bitwise_count(tied) < degree - 1
    arrivals = np.empty(len(tied), _ARRIVAL)
    arrivals["tied"] = tied
    arrivals["ceiling"] = np.maximum(some_tied, some_apart / q)
    arrivals["return_chance"] = steps[graph.reverse]
    arrivals["return_edge"] = graph.reverse
    return arrivals


@kernel
def _tied_bits(indptr: np.ndarray, target: np.ndarray) -> np.ndarray:
    tied = np.zeros(len(target), np.uint64)
    is_neighbour = np.zeros(len(indptr) - 1, np.uint8)
    for node in range(len(indptr) - 1):
        neighbours = target[indptr[node] : indptr[node + 1]]
        for other in neighbours:
            is_neighbour[other] = 1
        for edge, via in enumerate(neighbours, indptr[node]):
            start, bits = indptr[via], np.uint64(0)
            for k in range(min(indptr[via + 1] - start, _MARKED)):
                onward = np.uint32(target[np.uint32(start + k)])
                bits |= np.uint64(is_neighbour[onward]) << np.uint64(k)
            tied[edge] = bits
        for other in neighbours:
            is_neighbour[other] = 0
    return tied


@kernel
def second_order(
    walks: np.ndarray,
    first: int,
    seed: int,
    indptr: np.ndarray,
    table: np.ndarray,
    target: np.ndarray,
    arrivals: np.ndarray,
    p: float,
    q: float,
    abreast: int,
) -> None:
    """Fill in `walks`, numbered from `first`, from the starts in their first column.

    A proposal draws a height under the ceiling, and passes if that is under its own bias. What 1/p
    has above the ceiling is drawn apart, as a direct return: a small p would otherwise have most
    proposals rejected.
    """
    count, length = walks.shape
    biases = np.array([1 / q, 1.0, 1 / p])  # by how near x is to t: apart, tied, the same
    # Unsigned, like every index here, which spares numba's test for negative ones.
    came_by, place = np.zeros(abreast, np.uint32), np.zeros(abreast, np.uint32)
    unfinished = np.zeros(abreast, np.uint32)
    slots, slot_bits = np.zeros(abreast, np.uint64), np.zeros(abreast, np.uint64)
    for group in range(0, count, abreast):
        rows = walks[group : group + abreast]
        for row in range(len(rows)):
            bits = random_bits(seed, (first + group + row) << _DRAW_BITS)
            slot = draw_slot(indptr, table, rows[row, 0], bits)
            rows[row, 1], came_by[row] = step_in_slot(table, slot, bits)
            place[row], unfinished[row] = 1, row
        walking = len(rows) if length > 2 else 0
        draws = 0
        while walking:  # one proposal for each unfinished walk
            draws += 2
            # Every walk asks for its memory before any waits for it.
            for row in unfinished[:walking]:
                bits = random_bits(seed, ((first + group + row) << _DRAW_BITS) + draws)
                slots[row] = draw_slot(indptr, table, rows[row, place[row]], bits)
                slot_bits[row] = bits
                simd.prefetch(arrivals, np.int64(came_by[row]), 0)
                simd.prefetch(arrivals, np.int64(came_by[row]), 1)  # it may span two cache lines

            still_walking = 0
            for row in unfinished[:walking]:
                counter = ((first + group + row) << _DRAW_BITS) + draws
                at, came = place[row], came_by[row]
                arrival = arrivals[came]
                previous, here = np.uint32(rows[row, np.uint32(at - 1)]), np.uint32(rows[row, at])
                proposal, edge = step_in_slot(table, slots[row], slot_bits[row])

                k = np.uint64(edge - indptr[here])
                if k < _MARKED:
                    is_tied = bool(arrival.tied >> k & np.uint64(1))
                else:
                    is_tied = _are_tied(indptr, target, previous, proposal)
                bias = biases[np.uint64(is_tied + 2 * (proposal == previous))]
                excess = max(1 / p - arrival.ceiling, 0.0) * arrival.return_chance
                height = unit(random_bits(seed, counter + 1)) * (arrival.ceiling + excess)
                returns = height >= arrival.ceiling
                moves = returns | (height < bias)

                # A rejected proposal is written too, and then written over.
                rows[row, np.uint32(at + 1)] = choose(returns, previous, proposal)
                came_by[row] = choose(moves, choose(returns, arrival.return_edge, edge), came)
                place[row] = at + moves
                unfinished[np.uint32(still_walking)] = row
                still_walking += place[row] < length - 1
            walking = still_walking


@inline
def _are_tied(indptr: np.ndarray, target: np.ndarray, node: int, other: int) -> bool:
    """A binary search for `other` among the neighbours of `node`."""
    low = np.int64(indptr[node])
    size = np.int64(indptr[np.uint32(node + 1)]) - low
    while size > 1:
        half = size // 2
        low += half * (target[np.uint64(low + half)] <= other)
        size -= half
    return target[np.uint64(low)] == other
