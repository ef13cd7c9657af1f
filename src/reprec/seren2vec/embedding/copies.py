"""Repeatable skip-gram on several threads: each trains a copy, and the copies are merged."""

from collections.abc import Callable, Iterator
from itertools import islice, pairwise

import numpy as np

from reprec._core.kernels import kernel
from reprec._core.simd import aligned_zeros
from reprec._core.threads import in_threads
from reprec.seren2vec.embedding.walks import Batch, Walks

_TOKENS_A_NODE = 8
"""What a thread trains on between merges. A merge reads every row, so fewer would be slow; with
more, the copies would drift apart."""
_LEAST_TOKENS = 2**14
"""Between merges in a tiny graph: with fewer, starting the threads costs more than they save."""
_LEAST_MERGES = 8
"""A fit that is too short for this many merges takes fewer threads."""
_COPIES_BYTES = 2**30
"""The memory that more than two copies may take."""


def useful_copies(walks: Walks, weights: np.ndarray, threads: int) -> int:
    """How many threads can each have a copy of the weights, and enough work between merges."""
    with_work = walks.tokens // (_LEAST_MERGES * _tokens_between_merges(walks))
    with_memory = max(2, _COPIES_BYTES // weights.nbytes)
    return max(1, min(threads, with_work, with_memory))


def in_copies(
    learn: Callable[[np.ndarray, Batch], int], weights: np.ndarray, walks: Walks, count: int
) -> Iterator[int]:
    """Train `weights` on `count` threads, and yield what `learn` returns for each batch."""
    copies = aligned_zeros((count, *weights.shape), np.float32)
    copies[:] = weights
    rows = weights.reshape(-1, weights.shape[2])
    copied_rows = copies.reshape(count, *rows.shape)
    spans = list(pairwise(np.linspace(0, len(rows), count + 1).astype(int)))
    batches = walks.batches(_tokens_between_merges(walks))
    while one_each := list(islice(batches, count)):
        yield from in_threads(lambda pair: learn(*pair), zip(copies, one_each, strict=False), count)
        for _ in in_threads(lambda span: _merge(rows, copied_rows, *span), spans, count):
            pass


def _tokens_between_merges(walks: Walks) -> int:
    return max(_TOKENS_A_NODE * len(walks.graph.nodes), _LEAST_TOKENS)


@kernel
def _merge(weights: np.ndarray, copies: np.ndarray, start: int, stop: int) -> None:
    """Add the copies' changes to each row by adaptive summation (Maleki et al. 2021).

    Changes at right angles add up, and changes that agree are averaged: a plain sum would
    overshoot near the tree's root, and a plain mean would starve the rarely visited nodes.
    """
    width = weights.shape[1]
    merged = np.empty(width, np.float32)
    for row in range(start, stop):
        base = weights[row]
        merged[:] = 0
        for copy in range(len(copies)):
            changed = copies[copy, row]
            both = old = new = np.float32(0)  # the products merged·change, merged² and change²
            for k in range(width):
                change = changed[k] - base[k]
                both += merged[k] * change
                old += merged[k] * merged[k]
                new += change * change
            # 1e-30 keeps a row that did not change from 0 / 0.
            keep = np.float32(1 - both / (2 * old + 1e-30))
            add = np.float32(1 - both / (2 * new + 1e-30))
            for k in range(width):
                merged[k] = keep * merged[k] + add * (changed[k] - base[k])
        for k in range(width):
            base[k] += merged[k]
        for copy in range(len(copies)):
            for k in range(width):
                copies[copy, row, k] = base[k]
