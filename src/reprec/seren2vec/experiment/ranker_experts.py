"""Experts: the titles of the year after training, asked as topics."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._core.statistics import summarise
from reprec._runner.jobs import Job, Runner
from reprec._runner.models import Method
from reprec.seren2vec.data.corpus import Corpus, Split
from reprec.seren2vec.evaluation.experts import (
    EXPERTS_LISTED,
    expert_lists,
    holds_a_writer,
    later_titles,
)
from reprec.seren2vec.ranker.model import CollaboratorRanker

_MOST_PROLIFIC = "The most prolific"


def expert_table(method: Method, split: Split, count: int, runner: Runner) -> pd.DataFrame:
    """Author found, for up to `count` titles, beside the share of lists that hold one person."""
    titles, writers = later_titles(split, count)
    if not titles:
        return pd.DataFrame()
    job = Job("experts", list_experts, (method.settings, split.train, titles))
    (ours,) = runner.run("Experts", [job])
    prolific = np.argsort(-np.bincount(split.train.bylines.indices), kind="stable")[:EXPERTS_LISTED]
    lists = {method.label: ours, _MOST_PROLIFIC: np.tile(prolific, (len(titles), 1))}
    found = pd.DataFrame({name: holds_a_writer(own, writers) for name, own in lists.items()})
    return summarise(found.astype(float).rename_axis(columns="method")).assign(
        commonest=[np.bincount(x[x >= 0], minlength=1).max() / len(x) for x in lists.values()],
        refused=[np.mean(own[:, 0] < 0) for own in lists.values()],
        titles=len(titles),
    )


def list_experts(settings: dict[str, Any], train: Corpus, titles: list[str]) -> NDArray[np.int64]:
    """The job: fit the ranker, and ask it about each title."""
    return expert_lists(CollaboratorRanker(**settings).fit(train), train.authors, titles)
