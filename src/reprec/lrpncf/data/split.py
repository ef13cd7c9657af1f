"""The order in which a user's pairs are held out."""

import numpy as np
from numpy.typing import NDArray

from reprec.lrpncf.data import holdout
from reprec.lrpncf.data.interactions import Interactions, Split

__all__ = ["Split", "in_turn", "turns"]


def in_turn(data: Interactions, seed: int, newest: bool) -> NDArray[np.int64]:
    """As `holdout.holdout_order`."""
    return holdout.holdout_order(data.pairs, seed, newest)


def turns(data: Interactions, seed: int, newest: bool) -> NDArray[np.int64]:
    """As `holdout.holdout_ranks`."""
    return holdout.holdout_ranks(data.pairs, seed, newest)
