"""Over-relaxed forward push that stops once a source's own edges are within a relative error.

Estimates and residuals are scores ÷ strength. What is still to be pushed changes such a figure by a
weighted mean of the residuals, so by less than the largest. The threshold on residuals therefore
drops until it is `tolerance` of the smallest figure that is wanted.
"""

import numpy as np
from numpy.typing import NDArray

from reprec._core.kernels import kernel
from reprec._core.progress import progress
from reprec._core.threads import in_threads
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.serendipity.rwr import relaxation_for

_SOURCES_A_CALL = 512
"""Enough to pay for a call's scratch arrays, and few enough for Ctrl-C and the progress bar."""
_MARGIN = 0.9
"""A new threshold aims a little under what is needed, so that it is usually the last."""
_TOUCHED, _QUEUED = 1, 2  # the bits of a node's state


def push_to_edges(
    graph: Graph,
    wanted: NDArray[np.bool_],
    restart: float,
    tolerance: float,
    threads: int,
    from_neighbours: bool = False,
) -> NDArray[np.float64]:
    """On `wanted` edges (i, j): j's score ÷ sⱼ, in a walk from i or from each neighbour of i."""
    strength = graph.row_sums(graph.ties.data)
    shares = (1 - restart) * graph.ties.data / strength[graph.target]
    # The kernel sees the nodes renumbered by team, which keeps a push within the cache.
    order = graph.by_team
    new_number = np.argsort(order).astype(np.int32)
    reordered = graph.matrix(np.arange(len(shares)))[order]
    edges = reordered.data
    system = reordered.indptr, new_number[reordered.indices], shares[edges], strength[order]
    rates = restart, relaxation_for(restart)
    goal = tolerance, wanted[edges], from_neighbours
    found = np.zeros(len(edges))

    def work(sources: NDArray[np.int32]) -> None:
        _push(*system, *rates, *goal, sources, found)

    all_sources = np.unique(new_number[graph.source[wanted]])
    calls = np.array_split(all_sources, max(1, len(all_sources) // _SOURCES_A_CALL))
    for _ in progress("Relevance", in_threads(work, calls, threads), total=len(calls)):
        pass
    on_edges = np.empty_like(found)
    on_edges[edges] = found
    return on_edges


@kernel
def _push(
    indptr: np.ndarray,
    target: np.ndarray,
    shares: np.ndarray,
    strength: np.ndarray,
    restart: float,
    relaxation: float,
    tolerance: float,
    wanted: np.ndarray,
    from_neighbours: bool,
    sources: np.ndarray,
    found: np.ndarray,
) -> None:
    """Fill in `found` on the `wanted` edges of each source.

    A list grows without a branch, which would often be mispredicted: the node is always written at
    its end, and the length moves on only if it belongs there.
    """
    size = len(strength)
    residual, estimate, state = np.zeros(size), np.zeros(size), np.zeros(size, np.uint8)
    touched = np.empty(size + 1, np.uint32)
    this_round, next_round = np.empty(size + 1, np.uint32), np.empty(size + 1, np.uint32)
    for number, source in enumerate(sources):
        if from_neighbours:
            seeds = target[indptr[source] : indptr[source + 1]]
        else:
            seeds = sources[number : number + 1]
        reached = len(seeds)
        for place, seed in enumerate(seeds):
            residual[seed], state[seed], touched[place] = 1 / strength[seed], _TOUCHED, seed
        threshold = np.inf
        while True:
            smallest = np.inf
            for edge in range(indptr[source], indptr[source + 1]):
                if wanted[edge]:
                    found[edge] = estimate[target[edge]] + restart * residual[target[edge]]
                    # The true figure is at least what the shortest route alone brings.
                    if from_neighbours:
                        direct = 1 / strength[target[edge]]
                    else:
                        direct = shares[edge] / strength[source]
                    smallest = min(smallest, max(found[edge], restart * direct))
            if threshold <= tolerance * (smallest - threshold):
                break
            if threshold == np.inf:
                threshold = smallest
            else:
                threshold = min(_MARGIN * tolerance * smallest, _MARGIN * threshold)

            due = 0
            for node in touched[:reached]:
                is_due = abs(residual[node]) > threshold
                state[node] |= _QUEUED * is_due
                this_round[due] = node
                due += is_due
            while due:
                due_next = 0
                for node in this_round[:due]:
                    amount = relaxation * residual[node]
                    estimate[node] += restart * amount
                    residual[node] -= amount
                    is_due = abs(residual[node]) > threshold  # over-relaxation overshoots
                    state[node] = _TOUCHED + _QUEUED * is_due
                    next_round[np.uint64(due_next)] = node
                    due_next += is_due
                    for edge in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
                        other = np.uint32(target[edge])
                        residual[other] += shares[edge] * amount
                        before = state[other]
                        is_due = (abs(residual[other]) > threshold) & (before < _QUEUED)
                        state[other] = before | _TOUCHED | (_QUEUED * is_due)
                        touched[np.uint64(reached)] = next_round[np.uint64(due_next)] = other
                        reached += before == 0
                        due_next += is_due
                this_round, next_round, due = next_round, this_round, due_next
        for node in touched[:reached]:
            residual[node] = estimate[node] = state[node] = 0
