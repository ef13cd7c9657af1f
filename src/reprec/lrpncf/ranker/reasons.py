"""Reasons from the ranker's own arithmetic: take something away, and see how far a score falls."""

from dataclasses import replace

import numpy as np

from reprec.lrpncf.ranker.network import Network
from reprec.lrpncf.ranker.signals.inputs import Poll
from reprec.lrpncf.recommender import Rows, Scores

_STARS_TRIED, _RIVALS = 100, 200


def star_effects(poll: Poll, network: Network, repos: Rows) -> Scores:
    """Stars × repos: how far the log odds fall when one of the newest stars counts for nothing.

    The odds are against the top of the shortlist, since a shift in every score changes no list.
    """
    person, effects = poll.person, []
    candidates = np.concatenate([repos, poll.shortlist(_RIVALS, person.repos)], dtype=np.int32)

    def log_odds(poll: Poll) -> Scores:
        own, rivals = np.split(network(poll.inputs(candidates)[0]), [len(repos)])
        return own - np.logaddexp.reduce(rivals)

    before = log_odds(poll)
    for star in range(min(len(person.repos), _STARS_TRIED)):
        views = person.views.copy()
        views[:, star] = 0
        effects.append(before - log_odds(poll.signals.poll(replace(person, views=views))))
    return np.array(effects)


def signal_effects(poll: Poll, network: Network, repos: Rows, shortlist: Rows) -> dict[str, Scores]:
    """How far each score falls when one signal says only what it does of the average candidate."""
    inputs, names = poll.inputs(repos)
    average = poll.inputs(shortlist)[0].mean(axis=1, keepdims=True)
    scores, signal = network(inputs), np.array(names)[:, None]
    return {name: scores - network(np.where(signal == name, average, inputs)) for name in names}
