"""What a list can be for, and the fit that serves every aim."""

from dataclasses import replace
from enum import IntEnum

import numpy as np

from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.network import Network
from reprec.lrpncf.ranker.owners import limited_owners
from reprec.lrpncf.ranker.query import Signal
from reprec.lrpncf.ranker.scoring import Aim
from reprec.lrpncf.ranker.settings import RepoRankerSettings
from reprec.lrpncf.ranker.training_set import draw_examples

_PEERS = 300
"""Beyond this many, further peers add time and popular repositories, but no hits."""
_NEWCOMER_DEPTH = 10
"""A few likes give few votes, so more is left to the network; and a newcomer comes alone."""
_TASTE_DISCOUNT = 0.75
"""At 0 a list has the likeliest stars, and at 1 those most likelier than for anyone else."""


class Stream(IntEnum):
    """The random streams of the two networks."""

    MISSING = 100
    NEXT = 101


def natural_aim(data: Interactions) -> str:
    """What `predict="auto"` means for `data`. Without order, no next star can be learned."""
    if data.held_out is None:
        return "taste"
    return "next" if data.held_out != "random" and data.ordered else "missing"


def fit_aims(
    data: Interactions, signals: dict[str, Signal], settings: RepoRankerSettings
) -> dict[str, Aim]:
    """Every aim that `data` allows. "taste" is "missing" with a discount and a limit on owners."""
    # The timeline would make a list depend on the order of a newcomer's likes.
    timeless = [name for name in signals if name != "timeline"]
    # Part of the discount, so that the network meets the candidates of both aims.
    missing = Aim(False, timeless, timeless, _PEERS, _NEWCOMER_DEPTH, discount=_TASTE_DISCOUNT / 3)
    missing = replace(_trained(missing, data, signals, settings, Stream.MISSING), discount=0.0)
    taste = replace(missing, discount=_TASTE_DISCOUNT, owners=limited_owners(data.repos))
    aims = {"taste": taste, "missing": missing}
    if data.ordered:
        timely = [name for name in signals if name != "topic"]  # it foresees no more stars
        forecast = Aim(True, timely, timely, _PEERS, _NEWCOMER_DEPTH)
        aims["next"] = _trained(forecast, data, signals, settings, Stream.NEXT)
    return aims


def _trained(
    aim: Aim,
    data: Interactions,
    signals: dict[str, Signal],
    settings: RepoRankerSettings,
    stream: Stream,
) -> Aim:
    rng = np.random.default_rng([settings.seed, stream])
    examples = [each for each in draw_examples(data, signals, aim, settings, rng) if len(each[0])]
    if not examples:
        return aim
    inputs, weights = (np.concatenate(part) for part in zip(*examples, strict=True))
    del examples
    network = Network.fit(inputs, weights, settings.hidden, settings.epochs, rng)
    return replace(aim, network=network)
