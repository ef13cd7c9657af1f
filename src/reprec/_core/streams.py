"""The name of every random stream, so that two uses of one seed never share their numbers.

The values are part of every published figure: add new ones, and never renumber.
"""

from enum import IntEnum

import numpy as np


class RepoStream(IntEnum):
    """The streams of `reprec.lrpncf`."""

    TEST_NEGATIVES = 1
    TRAINING_NEGATIVES = 2
    BPR = 3
    RANKER_MISSING = 100
    RANKER_NEXT = 101


class AuthorStream(IntEnum):
    """The streams of `reprec.seren2vec`."""

    WALK_ORDER = 1
    WALK_STEPS = 2
    BETWEENNESS_SOURCES = 3
    TOPICS_START = 4
    TOPICS_SWEEP = 5
    SHUFFLED_WEIGHTS = 6
    KFN_TIES = 7
    TARGETS = 8
    SKIPGRAM_START = 9
    SKIPGRAM_WINDOWS = 10
    RANKER_EXAMPLES = 120
    RANKER_CROWDING = 121


def stream(*key: int) -> int:
    """A seed for `kernels.random_bits`; different keys give unrelated streams."""
    return int(np.random.SeedSequence(key).generate_state(1, np.uint64)[0] >> np.uint64(1))
