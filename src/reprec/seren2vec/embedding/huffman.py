"""The Huffman tree of hierarchical softmax (eq. 4)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reprec._core.kernels import kernel


class Tree(NamedTuple):
    """The way from the root to each node's leaf. A node that is never visited has no leaf."""

    depth: NDArray[np.int32]
    path: NDArray[np.int32]
    """Nodes × levels: the inner nodes passed, root first. Zeros pad it to a multiple of 4."""
    turns: NDArray[np.int64]
    """Bit l is the branch taken at level l."""


def huffman_tree(counts: NDArray[np.int64]) -> Tree:
    """The tree that minimises Σ count × depth. Inner node 0 is the root.

    >>> huffman_tree(np.array([8, 1, 0, 2, 4])).depth.tolist()
    [1, 3, 0, 3, 2]
    """
    leaves = np.argsort(counts, kind="stable")[np.count_nonzero(counts == 0) :]
    return Tree(*_build(counts[leaves], leaves, len(counts)))


@kernel
def _build(counts: np.ndarray, leaves: np.ndarray, nodes: int) -> tuple:
    # Two sorted queues: the leaves, and the inner nodes in the order they are made.
    size = len(leaves)
    root = 2 * size - 2
    weight = np.concatenate((counts, np.zeros(size - 1, np.int64)))
    parent, turn = np.zeros(root + 1, np.int64), np.zeros(root + 1, np.int64)
    leaf, inner = 0, size
    for made in range(size, root + 1):
        for side in range(2):
            if leaf < size and (inner == made or weight[leaf] <= weight[inner]):
                child, leaf = leaf, leaf + 1
            else:
                child, inner = inner, inner + 1
            weight[made] += weight[child]
            parent[child], turn[child] = made, side
    level = np.zeros(root + 1, np.int32)
    for child in range(root - 1, -1, -1):
        level[child] = level[parent[child]] + 1
    depth, turns = np.zeros(nodes, np.int32), np.zeros(nodes, np.int64)
    path = np.zeros((nodes, (level.max() + 3) // 4 * 4), np.int32)
    for leaf, node in enumerate(leaves):
        depth[node], child = level[leaf], leaf
        while child != root:
            path[node, level[child] - 1] = root - parent[child]
            turns[node] |= turn[child] << (level[child] - 1)
            child = parent[child]
    return depth, path, turns
