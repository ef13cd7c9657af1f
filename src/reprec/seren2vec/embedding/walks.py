"""Weighted random walks (eq. 2), first order or with node2vec's p and q, made batch by batch."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reprec._core.kernels import kernel, random_bits
from reprec._core.streams import AuthorStream, stream
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.embedding.alias import alias_table, draw_slot, step_in_slot
from reprec.seren2vec.embedding.second_order import arrival_table, second_order

_ABREAST = 64
"""Walks advance side by side, so that the memory reads of one overlap those of the others."""
_BATCH_STEPS = 2**17
"""A batch is half a megabyte, and skip-gram is done with it soon enough for Ctrl-C."""


class Batch(NamedTuple):
    """Some consecutive walks, not yet made."""

    starts: NDArray[np.int64]
    first: int
    """The number of the first, among all walks."""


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
        self.p, self.q = float(p), float(q)
        steps = graph.steps(weights)
        self._table = alias_table(graph.ties.indptr, graph.target, steps)
        self._arrivals = None if p == q == 1 else arrival_table(graph, steps, self.q)

    @property
    def tokens(self) -> int:
        """The number of nodes in all walks together."""
        return self.rounds * len(self.graph.nodes) * self.length

    def batches(self, steps: int = _BATCH_STEPS) -> Iterator[Batch]:
        """Batches of about `steps` nodes, for `make`. Each round is shuffled."""
        rng = np.random.default_rng([self.seed, AuthorStream.WALK_ORDER])
        size = max(1, steps // self.length)
        for rounds_done in range(self.rounds):
            starts = rng.permutation(self.graph.nodes)
            for first in range(0, len(starts), size):
                yield Batch(starts[first : first + size], rounds_done * len(starts) + first)

    def make(self, batch: Batch) -> NDArray[np.int32]:
        """The walks of one batch. A walk depends on its number, and not on the batch's size."""
        walks = np.empty((len(batch.starts), self.length), np.int32)
        walks[:, 0] = batch.starts
        seed, ties = stream(self.seed, AuthorStream.WALK_STEPS), self.graph.ties
        if self._arrivals is None:
            _first_order(walks, batch.first, seed, ties.indptr, self._table)
        else:
            edges = ties.indptr, self._table, ties.indices, self._arrivals
            second_order(walks, batch.first, seed, *edges, self.p, self.q, _ABREAST)
        return walks

    def __iter__(self) -> Iterator[NDArray[np.int32]]:
        return map(self.make, self.batches())


@kernel
def _first_order(
    walks: np.ndarray, first: int, seed: int, indptr: np.ndarray, table: np.ndarray
) -> None:
    """Fill in `walks`, numbered from `first`, from the starts in their first column."""
    count, length = walks.shape
    slots, bits = np.zeros(_ABREAST, np.uint64), np.zeros(_ABREAST, np.uint64)
    for group in range(0, count, _ABREAST):
        rows = walks[group : group + _ABREAST]
        for place in range(length - 1):
            for row in range(len(rows)):
                bits[row] = random_bits(seed, (first + group + row) * length + place)
                slots[row] = draw_slot(indptr, table, rows[row, place], bits[row])
            for row in range(len(rows)):
                rows[row, place + 1], _ = step_in_slot(table, slots[row], bits[row])
