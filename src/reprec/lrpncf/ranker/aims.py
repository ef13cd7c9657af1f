"""What a list can be for, and the fit that serves every aim."""

from dataclasses import replace

import numpy as np

from reprec._core.streams import RepoStream
from reprec.lrpncf.arrays import Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.network import TARGETS, Network
from reprec.lrpncf.ranker.owners import limited_owners
from reprec.lrpncf.ranker.query import Signal
from reprec.lrpncf.ranker.scoring import LOG_STARS, LOG_VOTE, TYPED, Aim
from reprec.lrpncf.ranker.settings import RepoRankerSettings
from reprec.lrpncf.ranker.star_lists import StarLists
from reprec.lrpncf.ranker.training_set import Examples, draw_examples

_PEERS = 300
"""Beyond this many, further peers add time and popular repositories, but no hits."""
_DEPTH = 10
"""A few likes give few votes, so more is left to the network; and a newcomer comes alone."""
_DISCOUNTS = (0.6, 0.4, 0.25)
"""For taste. At 0 a list has the likeliest stars; at 1, those least like anyone else's."""
_LEAST_LEAD = 1.5
"""Taste must find hidden stars this many times as well as popularity. The margin is wide, because
the network has seen the examples that this is judged on."""


def natural_aim(data: Interactions) -> str:
    """What `predict="auto"` means for `data`. Without order, no next star can be learned."""
    if data.held_out is None:
        return "taste"
    return "next" if data.held_out != "random" and data.ordered else "missing"


def fit_aims(
    data: Interactions, lists: StarLists, signals: dict[str, Signal], settings: RepoRankerSettings
) -> dict[str, Aim]:
    """Every aim that `data` allows. "taste" shares the network of "missing"."""

    def trained(aim: Aim, stream: RepoStream) -> tuple[Aim, Examples | None]:
        rng = np.random.default_rng([settings.seed, stream])
        batches = [
            each for each in draw_examples(data, signals, aim, settings, rng) if len(each[0])
        ]
        if not batches:
            return aim, None
        inputs, weights = (np.concatenate(part) for part in zip(*batches, strict=True))
        batches.clear()
        network = Network.fit(inputs, weights, settings.hidden, settings.epochs, rng)
        return replace(aim, network=network), (inputs, weights)

    # The timeline would make a list depend on the order of a newcomer's likes. The least discount
    # lets the network meet the candidates of both aims.
    used = [name for name in signals if name != "timeline"]
    both = Aim(False, used, used, _PEERS, _DEPTH, discount=min(_DISCOUNTS))
    both, examples = trained(both, RepoStream.RANKER_MISSING)
    discount = _affordable_discount(both.network, examples, lists)
    owners = limited_owners(data.repos)
    # Other ids may be codes, whose shared letters mean nothing.
    named = np.mean(["/" in repo for repo in data.repos]) > 0.5
    aims = {
        "taste": replace(both, discount=discount, owners=owners, by_subject=bool(named)),
        "missing": replace(both, discount=0.0),
    }
    if data.ordered:
        used = [name for name in signals if name != "topic"]  # it foresees no more stars
        aims["next"] = trained(Aim(True, used, used, _PEERS, _DEPTH), RepoStream.RANKER_NEXT)[0]
    return aims


def _affordable_discount(
    network: Network | None, examples: Examples | None, lists: StarLists
) -> float:
    """The largest discount that leaves taste well ahead of popularity on the members' examples.

    Where stars say little of a person, fame is most of what is known, and none is affordable.
    """
    if network is None or examples is None:
        return 0.0
    members = examples[0][:, 0, TYPED] == 0
    inputs, weights = examples[0][members], examples[1][members]
    odds = inputs[..., LOG_VOTE] + network(inputs.transpose(2, 0, 1))
    stars = np.expm1(inputs[..., LOG_STARS])
    by_popularity = _gain(stars, weights)
    for power in _DISCOUNTS:
        discounted = odds + np.log(lists.discount_for(stars, power))
        if _gain(discounted, weights) > _LEAST_LEAD * by_popularity:
            return power
    return 0.0


def _gain(scores: Scores, weights: Scores) -> float:
    """Σ over the targets of 1 / rank, where a rank is estimated from the weighted negatives."""
    above = scores[:, None, TARGETS:] >= scores[:, :TARGETS, None]
    ranks = 1 + np.einsum("etn,en->et", above, weights[:, TARGETS:])
    return float(np.sum(weights[:, :TARGETS] / ranks))
