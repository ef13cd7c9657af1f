"""Reasons: the stars that are related to a result, checked against the model's own arithmetic."""

import numpy as np

from reprec._core.ids import Vocabulary
from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.ranker.query import People
from reprec.lrpncf.ranker.scoring import Scorer
from reprec.lrpncf.ranker.signals.tags import TagSignal
from reprec.lrpncf.reasons import Reason, relatedness, strongest_stars

_NOTABLE = 0.05
"""Stars are a cause if the log odds are this much lower without them: by about 5%."""
_MOST_CHECKED = 2000
"""In a longer history no one or two stars are a cause, so the check is not made."""
_LEAST_OVERLAP = {"owner": 0.5, "name": 0.25}
"""The same owner, or a cosine between names that takes a telling word."""
_SHARED_STARGAZERS = "often starred with"
_TAG_PHRASES = {"owner": "same owner as", "name": "named like"}


def ties(scorer: Scorer, stars: Rows, repos: Rows) -> dict[str, Scores]:
    """`repos` × `stars` for each kind of tie, by the phrase that says it; 0 where there is none."""
    lists = scorer.lists
    found = {_SHARED_STARGAZERS: relatedness(lists.stargazers, lists.lengths, stars, repos)}
    for name, phrase in _TAG_PHRASES.items():
        signal = scorer.signals.get(name)
        if isinstance(signal, TagSignal):
            overlap = (signal.tags[repos] @ signal.tags[stars].T).toarray()
            found[phrase] = np.where(overlap >= _LEAST_OVERLAP[name], overlap, 0)
    return found


def explain(scorer: Scorer, person: People, repos: Rows, ids: Vocabulary) -> list[Reason | None]:
    """A reason for each of `repos` that is tied to one of the person's stars, else None."""
    found: dict[int, tuple[str, Rows]] = {}
    for phrase, tie in ties(scorer, person.repos, repos).items():
        for place, stars in enumerate(strongest_stars(tie, person.repos, ids.names)):
            if len(stars):
                found.setdefault(place, (phrase, stars))

    causal = np.zeros(len(found), bool)
    if found and scorer.aim.network is not None and len(person.repos) <= _MOST_CHECKED:
        named = [stars for _, stars in found.values()]
        causal = falls(scorer, person, repos[list(found)], named) > _NOTABLE
    reasons: list[Reason | None] = [None] * len(repos)
    for (place, (phrase, stars)), is_cause in zip(found.items(), causal, strict=True):
        names = ", ".join(ids.names[stars])
        if is_cause and phrase == _SHARED_STARGAZERS:
            phrase = "because you starred"
        reasons[place] = Reason(f"{phrase} {names}", "model" if is_cause else "evidence")
    return reasons


def falls(scorer: Scorer, person: People, repos: Rows, stars: list[Rows]) -> Scores:
    """How far the log odds of each of `repos` fall when the person lacks its `stars`.

    The odds are against the person's shortlist, since a shift in every score changes no list.
    """
    shortlist = scorer.shortlists(person)
    others = shortlist.repos[shortlist.filled]
    candidates = np.concatenate([repos, others], dtype=np.int32)
    histories = [person.repos, *(person.repos[~np.isin(person.repos, each)] for each in stars)]
    parts = []
    for batch in scorer.batches(len(histories)):
        people = People.of(histories[batch], person.users[0], person.new[0])
        parts.append(
            scorer.log_odds(scorer.shortlists(people), np.tile(candidates, (len(people), 1)))
        )
    own, of_others = np.split(np.concatenate(parts), [len(repos)], axis=1)
    odds = own - np.logaddexp.reduce(of_others, axis=1, keepdims=True)
    return odds[0] - odds[1:].diagonal()
