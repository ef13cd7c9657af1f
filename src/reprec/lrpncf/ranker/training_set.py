"""What a network learns from: stars hidden inside the training data, each among negatives."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reprec._core.progress import progress
from reprec.errors import DataError
from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.hiding import Mask, cuts_in_time, hide
from reprec.lrpncf.ranker.network import TARGETS
from reprec.lrpncf.ranker.query import FEW_LIKES, People, Signal
from reprec.lrpncf.ranker.scoring import Aim, Scorer
from reprec.lrpncf.ranker.settings import RepoRankerSettings
from reprec.lrpncf.ranker.star_lists import StarLists, newest_first

NEGATIVES = 44
"""Three times as many did no better on validation."""
_DEPTH = 5
"""Examples come from this many shortlists' worth of candidates, as newcomers' lists are longer."""
_NEXT_NEWCOMERS, _MISSING_NEWCOMERS = 0.2, 0.5
"""The share of users who are also shown as a newcomer with a few likes."""

Examples = tuple[Scores, Scores]
"""Examples × slots × inputs, and how many candidates each slot stands for; 0 if it is empty."""


def draw_examples(
    data: Interactions,
    signals: dict[str, Signal],
    aim: Aim,
    settings: RepoRankerSettings,
    rng: np.random.Generator,
) -> Iterator[Examples]:
    """Examples from each round, with the signals fitted anew on the stars that the round leaves."""
    order, quota = newest_first(data), settings.rounds * settings.round_users
    whole = StarLists(data.matrix.indptr, data.matrix.indices[order], len(data.repos))
    for number in progress("RepoRanker", range(settings.rounds)):
        hidden, wanted = hide(data, order, aim.forecast, number, rng)
        kept = np.empty_like(hidden)
        kept[order] = ~hidden
        left, lists = data.select(kept), whole.without(hidden)
        try:
            refitted = {
                name: signals[name].refit(left, lists, settings.seed) for name in aim.signals
            }
        except DataError:  # too little is left
            continue
        scorer = Scorer(lists, refitted, aim, _DEPTH * settings.shortlist)
        this_round = _Round(scorer, whole, hidden, whole.without(~wanted), data.ordered, rng)
        users = np.flatnonzero((this_round.targets.lengths > 0) & (lists.lengths > 0))
        # One stretch of time would teach the network that stretch, so each round has its share.
        most = settings.round_users if cuts_in_time(data, aim.forecast) else quota
        users = rng.permutation(users)
        # A short list gives fewer targets, so more such users are needed to teach as much.
        worth = this_round.targets.lengths[users].clip(max=TARGETS) / TARGETS
        users = users[np.cumsum(worth) <= most]
        for batch in scorer.batches(len(users)):
            yield this_round.examples(users[batch])
        quota -= worth[: len(users)].sum()
        if quota < settings.round_users / 2:  # too few to be worth fitting the signals again
            return


def priority_sample(odds: Scores, count: int, rng: np.random.Generator) -> tuple[Rows, Scores]:
    """`count` places in each row, drawn by `odds`, with weights that make a sum over them unbiased.

    This is priority sampling (Duffield, Lund and Thorup, 2007). Odds of 0 get the weight 0.
    """
    odds = np.pad(odds, [(0, 0), (0, max(count + 1 - odds.shape[1], 0))])
    priority = odds / (1 - rng.random(odds.shape, np.float32))
    order = np.argpartition(-priority, count, axis=1)
    threshold = np.take_along_axis(priority, order[:, [count]], axis=1)
    drawn = np.take_along_axis(odds, order[:, :count], axis=1)
    weights = np.maximum(threshold / drawn.clip(1e-20), 1)
    return np.where(drawn > 0, order[:, :count], 0), np.where(drawn > 0, weights, 0)


@dataclass(frozen=True, eq=False)
class _Round:
    """One inner hold-out. `hidden` marks entries of `whole`, and `targets` are to be predicted."""

    scorer: Scorer
    whole: StarLists
    hidden: Mask
    targets: StarLists
    ordered: bool
    rng: np.random.Generator

    def examples(self, users: Rows) -> Examples:
        """One for each user with a target on the shortlist, and for some a second as a newcomer."""
        scorer, rng = self.scorer, self.rng
        share = _NEXT_NEWCOMERS if scorer.aim.forecast else _MISSING_NEWCOMERS
        also_new = users[rng.random(len(users)) < share]
        cases = [(scorer.lists.of_user(user), self.targets.of_user(user)) for user in users]
        histories, targets = zip(*cases, *map(self._as_newcomer, also_new), strict=True)
        everyone = np.concatenate([users, also_new])
        people = People.of(histories, everyone, new=np.arange(len(everyone)) >= len(users))
        shortlists = scorer.shortlists(people, known=People.members(scorer.lists, everyone))

        repos, filled = shortlists.repos, shortlists.filled
        found = filled & People.of(targets).have(repos)
        # A steeper power leaves negatives with few votes unsampled, and the network overrates them.
        odds = np.sqrt(np.take_along_axis(shortlists.votes, repos, axis=1)) * (filled & ~found)
        negatives, stands_for = priority_sample(odds, NEGATIVES, rng)
        positives, present = priority_sample(found.astype(np.float32), TARGETS, rng)
        candidates = np.take_along_axis(repos, np.hstack([positives, negatives]), axis=1)
        weights = np.hstack([np.sign(present), stands_for])
        usable = present.any(axis=1) & stands_for.any(axis=1)
        inputs = scorer.inputs(shortlists, candidates)[:, usable].transpose(1, 2, 0)
        return np.ascontiguousarray(inputs), weights[usable]

    def _as_newcomer(self, user: int) -> tuple[Rows, Rows]:
        """A few of the user's stars that a newcomer might type, and the targets that go with them.

        Typed likes are about one interest. So are stars given in one sitting, which stand in here.
        """
        history, targets = self.scorer.lists.of_user(user), self.targets.of_user(user)
        count = int(FEW_LIKES ** self.rng.random())
        if self.scorer.aim.forecast:
            return history[:count], targets
        if not self.ordered:
            return self.rng.permutation(history)[:count], targets
        hidden = self.hidden[self.whole.starts[user] : self.whole.starts[user + 1]]
        place = self.rng.choice(np.flatnonzero(hidden))
        nearest = np.argsort(abs(np.flatnonzero(~hidden) - place), kind="stable")[:count]
        return history[nearest], self.whole.of_user(user)[[place]]
