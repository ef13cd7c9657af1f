"""A seeded stand-in for GitHub stars, with the structure that recommenders feed on."""

from collections import Counter

import numpy as np
import pandas as pd

from reprec._reading.intake import Intake
from reprec.lrpncf.data.interactions import Interactions

_LANGUAGES = ("JavaScript", "Python", "Java", "Go", "Ruby", "C++", "C", "PHP", "Swift", "Rust")
_TOPICS = ("web", "learn", "cloud", "mobile", "game", "data", "shell", "crypto", "audio", "graph")
_END = 1_510_000_000
"""November 2017, when the real stars were collected."""
_YEAR = 365 * 86_400


def simulate(
    users: int = 600, repos: int = 800, stars: int = 25, seed: int = 0, *, events: bool = False
) -> Interactions:
    """Stars of made-up users, in order.

    Popularity is skewed; users follow a few topics, languages and owners; and each repository has
    a moment when it trends, so the order of stars matters.

    Parameters
    ----------
    users, repos
        How many there are. A repository that nobody stars is left out.
    stars
        The mean number for a user.
    seed
        The same seed gives the same data.
    events
        Add times and actions.

    Returns
    -------
    Interactions

    Examples
    --------
    >>> simulate(users=50, repos=80).ordered
    True
    """
    rng = np.random.default_rng(seed)
    # The numbers here are no estimates: they only make each kind of signal worth using.
    common = 1 / np.arange(1, len(_LANGUAGES) + 1)
    topic_languages = rng.dirichlet(common, len(_TOPICS))
    owners = max(repos // 3, 1)
    owner = (owners * rng.random(repos) ** 2).astype(int)
    topic = rng.integers(len(_TOPICS), size=owners)[owner]
    language = (topic_languages.cumsum(axis=1)[topic] < rng.random((repos, 1))).sum(axis=1)
    language = language.clip(max=len(_LANGUAGES) - 1)
    popularity, peak = rng.lognormal(0, 1, repos), rng.random(repos)

    parts = []
    for user in range(users):
        taste = rng.dirichlet(np.full(len(_TOPICS), 0.15)) + 0.01
        fluency = rng.dirichlet(common) + 0.05
        loyal = 1 + 8 * (rng.random(owners) < 0.03)
        appeal = popularity * taste[topic] * fluency[language] * loyal[owner]
        count = int(np.clip(rng.lognormal(np.log(stars) - 0.125, 0.5), 1, max(repos // 2, 1)))
        chosen = rng.choice(repos, count, replace=False, p=appeal / appeal.sum())
        trending = peak[chosen] + rng.normal(0, 0.03, count)
        moment = np.where(rng.random(count) < 0.6, trending, rng.random(count))
        parts.append(np.column_stack([np.full(count, user), chosen, moment]))
    who, what, when = np.concatenate(parts).T

    names = np.array([f"owner{owner[i]}/{_TOPICS[topic[i]]}-{i}" for i in range(repos)])
    table = pd.DataFrame({"user": [f"user{u:.0f}" for u in who], "repo": names[what.astype(int)]})
    table["position"] = -when
    if events:
        table["time"] = np.round(_END - (1 - when) * _YEAR)
        table["action"] = rng.choice(
            ["star", "fork", "contribute"], len(table), p=[0.8, 0.15, 0.05]
        )
    languages = pd.DataFrame({"repo": names, "language": np.array(_LANGUAGES)[language]})
    starred = languages[languages["repo"].isin(table["repo"])]
    return Interactions.build(table, starred, Intake(read=Counter({"simulated": len(table)})))
