"""From the two stages to the scores that a list is made of."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ranking import top_n
from reprec.lrpncf.arrays import Scores
from reprec.lrpncf.ranker.explain import ties
from reprec.lrpncf.ranker.owners import spread_owners
from reprec.lrpncf.ranker.query import People
from reprec.lrpncf.ranker.scoring import Aim, Scorer, Shortlists

_LIFTED_PLACES = 3
"""A stated language is lifted until its third best ties with the third best of all."""
_UNTIED = 1.0
"""The log odds lost by a result that is tied to none of the typed likes, and so has no reason."""
_LEAST_LOG_SHARE = -80
"""Below this, a share would round to 0 and lose its order."""


def shortlist_scores(scorer: Scorer, people: People) -> sparse.csr_array:
    """People × repositories: the scores of the shortlists, which are above all others."""
    shortlists = scorer.shortlists(people)
    odds = _shortlist_odds(scorer, shortlists)
    scores, filled = _as_scores(scorer.aim, odds, odds), shortlists.filled
    starts = np.concatenate([[0], np.cumsum(filled.sum(axis=1))])
    parts = scores[filled], shortlists.repos[filled], starts
    return sparse.csr_array(parts, shape=shortlists.votes.shape)


def all_scores(scorer: Scorer, people: People, depth: int = 1) -> Scores:
    """People × repositories: the shortlists' scores, and below them the rest.

    The network also orders what follows, to `depth` times the length of a shortlist, which matters
    to filters, long lists and sampled metrics. Beyond that the votes decide.
    """
    shortlists = scorer.shortlists(people)
    odds, ranked = np.log(shortlists.votes), _shortlist_odds(scorer, shortlists)
    if depth > 1 and scorer.size < scorer.lists.catalogue:
        longer = replace(scorer, size=depth * scorer.size).shortlists(people)
        _put_on_top(odds, scorer, longer, scorer.log_odds(longer, longer.repos))
    _put_on_top(odds, scorer, shortlists, ranked)
    return _as_scores(scorer.aim, odds, ranked)


def scores_with_languages(scorer: Scorer, person: People, written: NDArray[np.bool_]) -> Scores:
    """`all_scores` of one newcomer who stated languages; `written` is those × repositories."""
    shortlists = scorer.shortlists(person)
    odds = np.log(shortlists.votes[0])
    _put_on_top(odds[None], scorer, shortlists, _shortlist_odds(scorer, shortlists))
    lifts = np.array([_third_best(odds) - _third_best(odds[row]) for row in written])
    if not len(person.repos):  # nothing else is known, so other languages come last
        lifts += np.ptp(odds) + 1
    odds = odds + (written * lifts[:, None]).max(axis=0, initial=0)
    unseen = odds.copy()
    unseen[person.repos] = -np.inf
    best = top_n(unseen[None], min(scorer.size, len(odds)))[0]
    best = best[best >= 0]
    if scorer.aim.owners is not None and len(best):
        odds[best] = spread_owners(odds[None, best], scorer.aim.owners[None, best])[0]
    return _as_scores(scorer.aim, odds[None], odds[None, best])[0]


def _shortlist_odds(scorer: Scorer, shortlists: Shortlists) -> Scores:
    """People × slots: log odds, or -inf in an empty slot."""
    odds = np.where(shortlists.filled, scorer.log_odds(shortlists, shortlists.repos), -np.inf)
    people = shortlists.query.people
    if scorer.aim.by_subject:
        for person in np.flatnonzero(people.typed & (people.lengths > 0)).tolist():
            kinds = ties(scorer, people.repos[people.span(person)], shortlists.repos[person])
            odds[person, ~np.hstack(list(kinds.values())).any(axis=1)] -= _UNTIED
    if scorer.aim.owners is None:
        return odds
    return spread_owners(odds, scorer.aim.owners[shortlists.repos])


def _put_on_top(odds: Scores, scorer: Scorer, shortlists: Shortlists, ranked: Scores) -> None:
    """Give the shortlists their `ranked` odds, and move the rest of `odds` below those."""
    filled = shortlists.filled
    reordered = filled.any(axis=1) & (shortlists.query.people.lengths > 0)
    if scorer.aim.network is not None:
        lowest = np.min(ranked, axis=1, where=filled, initial=np.inf)
        odds += np.where(reordered, lowest - 1 - odds.max(axis=1), 0)[:, None]
    odds[np.nonzero(filled)[0], shortlists.repos[filled]] = ranked[filled]


def _as_scores(aim: Aim, odds: Scores, of_shortlist: Scores) -> Scores:
    """`odds` as shares, which add up to 1 over each person's shortlist."""
    if not aim.in_shares:
        return odds
    total = np.logaddexp.reduce(of_shortlist, axis=1, keepdims=True)
    return np.exp((odds - np.where(np.isfinite(total), total, 0)).clip(_LEAST_LOG_SHARE, 0))


def _third_best(scores: Scores) -> float:
    return float(np.sort(scores)[-_LIFTED_PLACES:][0])
