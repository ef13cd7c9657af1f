"""Whether lists keep to a newcomer's topic, by labels that no model sees."""

import numpy as np
import pandas as pd

from reprec.errors import DataError
from reprec.lrpncf.recommender import Recommender

_LIKES, _DRAWS = 5, 4
"""Each topic gives this many newcomers, who like this many of its repositories."""
_JUDGED, _DEPTH = 5, 500
"""Few repositories have labels, so the first five that do are judged, from the first 500."""


def on_topic(model: Recommender, topics: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """A row for each newcomer: `topic`, the share of results `on_topic`, and their `top_ten`.

    `topics` has `repo` and `topic`; a repository with a blank topic is known to have none of them.
    A list with no labelled result has the share NaN.
    """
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
            rows.append((topic, np.mean(judged) if judged else np.nan, listed[:10]))
    if not rows:
        raise DataError(f"No topic has more than {_LIKES} repositories that the model knows.")
    return pd.DataFrame(rows, columns=["topic", "on_topic", "top_ten"])
