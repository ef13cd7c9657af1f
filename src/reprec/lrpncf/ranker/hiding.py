"""Which stars each round of training hides, so that the network can learn to find them."""

import numpy as np
from numpy.typing import NDArray

from reprec.lrpncf.arrays import Rows
from reprec.lrpncf.data.holdout import holdout_ranks
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.pairs import is_dated
from reprec.lrpncf.ranker.network import TARGETS
from reprec.lrpncf.ranker.star_lists import ages

_MOST_OF_A_LIST = 8
"""A round hides one star in this many at most, so that what is left still looks like the whole."""
_CUT_SHARE = 0.05
"""The share of all stars that a round hides, where they have times: enough examples, yet recent."""

Mask = NDArray[np.bool_]


def cuts_in_time(data: Interactions, forecast: bool) -> bool:
    """Whether rounds hide everyone's stars after a moment, rather than some of each user's."""
    return forecast and is_dated(data.pairs) and data.held_out != "newest"


def hide(
    data: Interactions, order: Rows, forecast: bool, number: int, rng: np.random.Generator
) -> tuple[Mask, Mask]:
    """The stars that round `number` hides from the signals, and those of them to be predicted.

    Both are in `order`, which puts each user's pairs newest first. A forecast goes further back
    each round: in time for everyone at once where there are times, unless `data` is to be tested
    on each user's newest star; otherwise in each user's own list.
    """
    users = data.pairs["user"].to_numpy()
    if cuts_in_time(data, forecast):
        newer = data.pairs["time"].rank(method="min", ascending=False, pct=True).to_numpy()[order]
        hidden = newer <= _CUT_SHARE * (number + 1)
        wanted = hidden & (newer > _CUT_SHARE * number)
        if np.isin(users[wanted], users[~hidden]).any():
            return hidden, wanted
    length = np.diff(data.matrix.indptr)[users]
    step = (length // _MOST_OF_A_LIST).clip(1, TARGETS)
    if forecast:
        turn, start = ages(data.matrix.indptr), number * step
    else:
        turn, start = holdout_ranks(data.pairs, int(rng.integers(2**31)), newest=False), 0
    hidden = turn < np.minimum(start + step, length // 2)
    return hidden, hidden & (turn >= start)
