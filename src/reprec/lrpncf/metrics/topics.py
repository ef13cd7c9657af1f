"""Whether lists keep to a newcomer's topic, by labels that no model sees."""

import numpy as np
import pandas as pd

from reprec._core.ids import as_ids
from reprec.errors import DataError
from reprec.lrpncf.recommender import Recommender

_LIKES, _DRAWS = 5, 4
"""Each topic gives this many newcomers, who like this many of its repositories."""
_JUDGED, _DEPTH = 5, 500
"""Few repositories have labels, so the first five that do are judged, from the first 500."""


def on_topic(model: Recommender, topics: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """How well a model's lists keep to the topic of a newcomer's likes.

    Each topic gives four newcomers, who like five of its repositories. Of the first five results
    that `topics` lists at all, within 500, the share with that topic is on topic.

    Parameters
    ----------
    model
        A fitted model. It never sees the labels.
    topics
        `repo` and `topic`. A repository with a blank topic is known to have none of them.
    seed
        Draws the likes.

    Returns
    -------
    pandas.DataFrame
        A row for each newcomer: `topic`, `on_topic` (0 if no result is listed) and `top_ten`.

    Examples
    --------
    >>> from reprec.lrpncf import ItemKNN, simulate
    >>> model = ItemKNN().fit(simulate(users=200, repos=200))
    >>> repos = pd.Series(model.repos_.names)
    >>> topics = pd.DataFrame({"repo": repos, "topic": repos.str.extract("/(.+)-")[0]})
    >>> bool(on_topic(model, topics)["on_topic"].mean() > 0.1)
    True
    """
    if not {"repo", "topic"} <= set(topics):
        raise DataError("The table of topics needs the columns `repo` and `topic`.")
    topics = topics.assign(repo=as_ids(topics["repo"]))
    topics = topics[model.repos_.find(topics["repo"]) >= 0]
    labelled, rng, rows = set(topics["repo"]), np.random.default_rng(seed), []
    for topic, repos in topics[topics["topic"].fillna("") != ""].groupby("topic")["repo"]:
        members = sorted(set(repos))
        if len(members) <= _LIKES:
            continue
        for _ in range(_DRAWS):
            likes = rng.choice(members, _LIKES, replace=False).tolist()
            listed = model.recommend_for(likes, n=_DEPTH)["repo"].tolist()
            judged = [repo in members for repo in listed if repo in labelled][:_JUDGED]
            rows.append((topic, np.mean(judged) if judged else 0.0, listed[:10]))
    if not rows:
        raise DataError(f"No topic has more than {_LIKES} repositories that the model knows.")
    return pd.DataFrame(rows, columns=["topic", "on_topic", "top_ten"])
