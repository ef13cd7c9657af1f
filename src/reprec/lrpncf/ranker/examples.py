"""What the network learns from: stars hidden inside the training data, each among its rivals."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reprec._core.progress import progress
from reprec.errors import DataError
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.split import turns
from reprec.lrpncf.ranker.settings import RepoRankerSettings
from reprec.lrpncf.ranker.signals.inputs import Poll, Signals
from reprec.lrpncf.ranker.signals.timeline import is_dated
from reprec.lrpncf.recommender import Rows, Scores

TARGETS, RIVALS = 4, 96
_NEXT_TARGETS = 2
_CUT_SHARE = 0.05
_NEWCOMER_SHARE, _NEWCOMER_STARS = 0.3, 16

Mask = NDArray[np.bool_]


class Example(NamedTuple):
    """`TARGETS` slots for one person's hidden stars, then `RIVALS` slots for other repositories."""

    inputs: Scores
    """Slots × inputs."""
    weights: Scores
    """How many repositories of the shortlist each slot stands for; 0 if it is empty."""


def draw_examples(
    data: Interactions, forecast: bool, settings: RepoRankerSettings
) -> Iterator[Example]:
    """Examples from each round, with signals fitted anew on the stars that the round leaves."""
    rng = np.random.default_rng(settings.seed)
    for number in progress("RepoRanker", range(settings.rounds)):
        hidden, wanted = hide(data, forecast, number, rng)
        try:
            signals = Signals.fit(data.select(~hidden), settings.signals, forecast, settings.seed)
        except DataError:  # too little is left
            continue
        lists, stars = signals.lists, data.matrix
        users = np.unique(data.pairs["user"][wanted])
        users = rng.permutation(users[np.diff(lists.starts)[users] > 0])
        for user in users[: settings.round_users]:
            own = slice(*stars.indptr[user : user + 2])
            people = [lists.member(user)]
            known = people[0].repos
            if rng.random() < _NEWCOMER_SHARE:  # so that it also learns to go by a few stars
                few = int(_NEWCOMER_STARS ** rng.random())
                shown = np.arange(len(known)) if forecast else rng.permutation(len(known))
                people.append(lists.newcomer(known[np.sort(shown[:few])], user))
            for poll in map(signals.poll, people):
                shortlist = poll.shortlist(settings.shortlist, known)
                found = np.isin(shortlist, stars.indices[own][wanted[own]])
                targets, rivals = shortlist[found], shortlist[~found]
                if len(targets) and len(rivals):
                    yield _example(poll, rng.permutation(targets)[:TARGETS], rivals, rng)


def hide(
    data: Interactions, forecast: bool, number: int, rng: np.random.Generator
) -> tuple[Mask, Mask]:
    """The pairs that round `number` hides from the signals, and those of them to be predicted.

    A forecast goes further back each round: in time for everyone at once where there are times,
    unless `data` is to be tested on each user's newest star; otherwise in each user's own list.
    """
    if forecast and is_dated(data) and data.held_out != "newest":
        newer = data.pairs["time"].rank(method="min", ascending=False, pct=True).to_numpy()
        hidden = newer <= _CUT_SHARE * (number + 1)
        wanted = hidden & (newer > _CUT_SHARE * number)
        if np.isin(data.pairs["user"][wanted], data.pairs["user"][~hidden]).any():
            return hidden, wanted
    length = np.diff(data.matrix.indptr)[data.pairs["user"]]
    step = (length // 8).clip(1, _NEXT_TARGETS if forecast else TARGETS)
    start = number * step if forecast else 0
    turn = turns(data, int(rng.integers(2**31)), newest=forecast)
    hidden = turn < np.minimum(start + step, length // 2)
    return hidden, hidden & (turn >= start)


def sample_rivals(odds: Scores, count: int, rng: np.random.Generator) -> tuple[Rows, Scores]:
    """`count` places, drawn by `odds`, with weights that make any sum over them unbiased.

    This is priority sampling (Duffield, Lund and Thorup, 2007).
    """
    if len(odds) <= count:
        return np.arange(len(odds)), np.ones(len(odds))
    priority = odds / (1 - rng.random(len(odds)))
    order = np.argpartition(-priority, count)
    return order[:count], np.maximum(priority[order[count]] / odds[order[:count]], 1)


def _example(poll: Poll, targets: Rows, rivals: Rows, rng: np.random.Generator) -> Example:
    # A steeper power leaves rivals with few votes unsampled, and the network then overrates them.
    drawn, stands_for = sample_rivals(np.sqrt(poll.votes[rivals]), RIVALS, rng)
    table = poll.inputs(np.concatenate([targets, rivals[drawn]]))[0].T
    slots = np.concatenate([np.arange(len(targets)), TARGETS + np.arange(len(drawn))])
    rows, weights = np.zeros(TARGETS + RIVALS, int), np.zeros(TARGETS + RIVALS, np.float32)
    rows[slots], weights[slots] = np.arange(len(slots)), np.r_[np.ones(len(targets)), stands_for]
    return Example(table[rows], weights)
