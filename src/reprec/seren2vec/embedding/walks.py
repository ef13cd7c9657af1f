"""Weighted random walks (eq. 2), first order or with node2vec's p and q, made batch by batch."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from reprec._core.kernels import below, inline, kernel, random_bits, unit
from reprec._core.streams import AuthorStream, stream
from reprec.seren2vec.data.graph import Graph

# Walks advance side by side, so that the memory reads of one overlap those of the others.
_ABREAST = 64
_BATCH_STEPS = 2**17

Batch = tuple[NDArray[np.int64], int]


class Walks:
    """`rounds` walks of `length` nodes from each node that has a co-author.

    Iterating yields arrays of walks × `length`, the same every time; none is kept.
    """

    def __init__(
        self,
        graph: Graph,
        weights: NDArray[np.floating],
        *,
        rounds: int,
        length: int,
        seed: int,
        p: float = 1,
        q: float = 1,
    ) -> None:
        self.graph, self.rounds, self.length, self.seed = graph, rounds, length, seed
        self._bias = float(p), float(q)
        self._steps = graph.steps(weights)
        self._table = _alias_table(graph.ties.indptr, graph.target, self._steps)
        if self._bias != (1, 1):
            reverse = graph.reverse.astype(np.uint32)
            self._back = self._steps[reverse].astype(np.float32), reverse

    @property
    def tokens(self) -> int:
        """The number of nodes in all walks together."""
        return self.rounds * len(self.graph.nodes) * self.length

    def batches(self, steps: int = _BATCH_STEPS) -> Iterator[Batch]:
        """The starts and the first number of each batch, for `make`. Each round is shuffled."""
        rng = np.random.default_rng([self.seed, AuthorStream.WALK_ORDER])
        size = max(1, steps // self.length)
        for done in range(self.rounds):
            starts = rng.permutation(self.graph.nodes)
            for first in range(0, len(starts), size):
                yield starts[first : first + size], done * len(starts) + first

    def make(self, batch: Batch) -> NDArray[np.int32]:
        """The walks of one batch. A walk depends on its number, and not on the batch's size."""
        starts, first = batch
        walks = np.empty((len(starts), self.length), np.int32)
        walks[:, 0] = starts
        shared = (
            walks,
            first,
            stream(self.seed, AuthorStream.WALK_STEPS),
            self.graph.ties.indptr,
            self._table,
        )
        if self._bias == (1, 1):
            _first_order(*shared)
        else:
            _second_order(*shared, self.graph.target, *self._back, *self._bias)
        return walks

    def __iter__(self) -> Iterator[NDArray[np.int32]]:
        return map(self.make, self.batches())


@kernel
def _alias_table(indptr: np.ndarray, target: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Vose's table. Row e: the chance of keeping e (of 2³²), its node, another node, its edge."""
    table = np.empty((len(target), 4), np.uint32)
    stack = np.empty(len(target), np.int64)  # light edges grow up from a row's start, heavy down
    for node in range(len(indptr) - 1):
        start, stop = indptr[node], indptr[node + 1]
        mass = steps[start:stop] * (stop - start)
        light, heavy = start, stop
        for edge in range(start, stop):
            table[edge, 0], table[edge, 3] = 2**32 - 1, edge
            table[edge, 1] = table[edge, 2] = target[edge]
            if mass[edge - start] < 1:
                stack[light] = edge
                light += 1
            else:
                heavy -= 1
                stack[heavy] = edge
        while light > start and heavy < stop:
            small, large = stack[light - 1], stack[heavy]
            table[small, 0] = max(mass[small - start], 0.0) * (2**32 - 1)
            table[small, 2], table[small, 3] = target[large], large
            mass[large - start] -= 1 - mass[small - start]
            if mass[large - start] < 1:
                stack[light - 1] = large
                heavy += 1
            else:
                light -= 1
    return table


@inline
def _step(indptr: np.ndarray, table: np.ndarray, node: int, bits: np.uint64) -> tuple:
    """The next node and the edge to it."""
    # Unsigned indices spare numba's test for negative ones.
    start = np.int64(indptr[np.uint32(node)])
    slot = np.uint64(start + below(bits, indptr[np.uint32(node + 1)] - start))
    other = np.uint32(bits) >= table[slot, 0]
    return table[slot, np.uint64(1 + other)], table[slot, 3] if other else np.uint32(slot)


@kernel
def _first_order(
    walks: np.ndarray, first: int, seed: int, indptr: np.ndarray, table: np.ndarray
) -> None:
    count, length = walks.shape
    for group in range(0, count, _ABREAST):
        rows = walks[group : group + _ABREAST]
        for place in range(length - 1):
            for row in range(len(rows)):
                bits = random_bits(seed, (first + group + row) * length + place)
                rows[row, place + 1] = _step(indptr, table, rows[row, place], bits)[0]


@kernel
def _second_order(
    walks: np.ndarray,
    first: int,
    seed: int,
    indptr: np.ndarray,
    table: np.ndarray,
    target: np.ndarray,
    back: np.ndarray,
    reverse: np.ndarray,
    p: float,
    q: float,
) -> None:
    """Propose first-order steps, and accept in proportion to the bias: 1/p for a return, 1 for a
    neighbour of the previous node, and 1/q otherwise.

    Each pass makes one proposal for every unfinished walk, in stages that have few branches to
    mispredict. Any part of 1/p above the other two biases is drawn apart, as a direct return.
    """
    count, length = walks.shape
    ceiling, floor = max(1.0, 1 / q), min(1.0, 1 / q)
    excess = max(1 / p - ceiling, 0.0)
    for group in range(0, count if length > 1 else 0, _ABREAST):
        rows = walks[group : group + _ABREAST]
        lanes = len(rows)
        # Unsigned, like every index here, which spares numba's test for negative ones.
        here, previous, proposal, came_by, edge, place = np.ones((6, lanes), np.uint32)
        accepted, unsure = np.zeros(lanes, np.bool_), np.zeros(lanes + 1, np.uint32)
        active = np.arange(lanes).astype(np.uint32)
        for row in range(lanes):
            bits, previous[row] = random_bits(seed, (first + group + row) << 28), rows[row, 0]
            here[row], came_by[row] = _step(indptr, table, previous[row], bits)
            rows[row, 1] = here[row]
        walking, draw = lanes if length > 2 else 0, 0
        while walking:
            draw += 2
            doubts = 0
            for row in active[:walking]:
                counter, came = ((first + group + row) << 28) + draw, came_by[row]
                node, onward = _step(indptr, table, here[row], random_bits(seed, counter))
                height = unit(random_bits(seed, counter + 1)) * (ceiling + excess * back[came])
                returns, before, undone = height >= ceiling, previous[row], reverse[came]
                proposal[row] = before if returns else node
                edge[row] = undone if returns else onward
                is_back = returns | (node == before)
                accepted[row] = returns | (height < (1 / p if is_back else floor))
                unsure[np.uint32(doubts)] = row
                doubts += not (accepted[row] | is_back)
            for row in unsure[:doubts]:
                accepted[row] = _are_tied(indptr, target, previous[row], proposal[row]) == (q > 1)
            kept = 0
            for row in active[:walking]:
                moves = np.uint32(accepted[row])  # as a factor, for a branch would be mispredicted
                rows[row, np.uint32(place[row] + 1)] = proposal[row]
                previous[row] += moves * (here[row] - previous[row])
                here[row] += moves * (proposal[row] - here[row])
                came_by[row] += moves * (edge[row] - came_by[row])
                place[row] += moves
                active[np.uint32(kept)] = row
                kept += place[row] < length - 1
            walking = kept


@inline
def _are_tied(indptr: np.ndarray, target: np.ndarray, node: int, other: int) -> bool:
    low, size = np.int64(indptr[node]), np.int64(indptr[np.uint32(node + 1)] - indptr[node])
    while size > 1:
        half = size >> 1
        low += half * (target[np.uint64(low + half)] <= other)
        size -= half
    return target[np.uint64(low)] == other
