"""Reasons from the ranker's own arithmetic: take something away, and see how far a score falls."""

from dataclasses import replace

import numpy as np

from reprec.lrpncf.ranker.network import Network
from reprec.lrpncf.ranker.signals import Poll
from reprec.lrpncf.recommender import Rows, Scores

_STARS_TRIED = 100


def star_effects(poll: Poll, network: Network, repos: Rows) -> Scores:
    """Stars × repos: how far each score falls when one of the newest stars counts for nothing."""
    person, scores, effects = poll.person, network(poll.inputs(repos)[0]), []
    for star in range(min(len(person.repos), _STARS_TRIED)):
        views = person.views.copy()
        views[:, star] = 0
        without = poll.signals.poll(replace(person, views=views))
        effects.append(scores - network(without.inputs(repos)[0]))
    return np.array(effects)


def signal_effects(poll: Poll, network: Network, repos: Rows, shortlist: Rows) -> dict[str, Scores]:
    """How far each score falls when one signal says only what it does of the average candidate."""
    inputs, names = poll.inputs(repos)
    average = poll.inputs(shortlist)[0].mean(axis=1, keepdims=True)
    scores, signal = network(inputs), np.array(names)[:, None]
    return {name: scores - network(np.where(signal == name, average, inputs)) for name in names}
