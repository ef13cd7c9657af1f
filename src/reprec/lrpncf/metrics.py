"""Hit ratio and NDCG (eq. 13 and 14), against sampled candidates or every unseen repository."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._core.ranking import blocks, cutoffs, list_length, refuse_nan, top_n
from reprec._core.statistics import RESULT_COLUMNS, summarise
from reprec.errors import ConfigError, DataError, ReprecError
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.sampling import distinct_unseen
from reprec.lrpncf.data.split import Split
from reprec.lrpncf.recommender import Recommender, Rows, Scores, pick_scores

METRICS = ("hr", "ndcg")
NEGATIVES = 100


@dataclass(frozen=True)
class Ranks:
    """For each held-out pair, how many other candidates score `above` it, and how many `tied`."""

    above: NDArray[np.int64]
    tied: NDArray[np.int64]

    def metric(self, name: str, k: int) -> NDArray[np.float64]:
        """`hr` or `ndcg` at `k` for each pair. A tie counts as its mean over every order.

        >>> Ranks(np.array([0, 2, 0]), np.array([0, 0, 3])).metric("hr", 2).tolist()
        [1.0, 0.0, 0.5]
        """
        last = np.minimum(self.above + self.tied + 1, k)
        places = np.arange(1, last.max() + 1)
        gains = np.ones(len(places)) if name == "hr" else 1 / np.log2(1 + places)
        total = np.concatenate([[0], np.cumsum(gains)])
        return (total[last] - total[np.minimum(self.above, k)]) / (self.tied + 1)


class Task:
    """Rank each `held_out` pair against what its user has in neither `train` nor `others`."""

    def __init__(
        self,
        train: Interactions,
        held_out: Interactions,
        *others: Interactions,
        seed: int = 0,
        negatives: int = NEGATIVES,
    ) -> None:
        self.train, self._seed, self._negatives = train, seed, negatives
        users, repos = held_out.pairs["user"].to_numpy(), held_out.pairs["repo"].to_numpy()
        users = train.users.find(held_out.users.names)[users]
        repos = train.repos.find(held_out.repos.names)[repos]
        usable = (users >= 0) & (repos >= 0) & (np.diff(train.matrix.indptr)[users] > 0)
        if not usable.any():
            raise DataError("No held-out pair has a user and a repository of the training data.")
        self.users, self.repos = users[usable], repos[usable]
        self._earlier = sum((part.matrix for part in others), train.matrix)
        cells = np.ones(len(self.users), np.float32), (self.users, self.repos)
        self._known = self._earlier + type(train.matrix)(cells, shape=train.matrix.shape)

    @classmethod
    def of(cls, split: Split, part: str = "test", negatives: int = NEGATIVES) -> "Task":
        """The task of a split's "test" or "validation" part. Validation knows nothing of test."""
        parts = {"test": (split.test, split.validation), "validation": (split.validation,)}
        if part not in parts:
            raise ConfigError(f'part should be "test" or "validation", not {part!r}.')
        return cls(split.train, *parts[part], seed=split.seed, negatives=negatives)

    @cached_property
    def candidates(self) -> Rows:
        """A row for each pair: its repository, then the sampled ones; -1 is an empty slot."""
        drawn = distinct_unseen(self._known, self.users, self._negatives, self._seed)
        return np.column_stack([self.repos, drawn]).astype(np.int32)

    def sampled(self, model: Any) -> Ranks:
        """Ranks among the sampled candidates."""
        arguments = self.users, self.candidates.clip(0)
        if self.shares_rows(model):
            return self.among_candidates(model._score_candidates(*arguments))
        scorer = partial(self._scores_of, model)
        return self.among_candidates(pick_scores(scorer, len(self.train.repos), *arguments))

    def full(self, model: Any, top: int = 1) -> tuple[Ranks, Ranks, Rows]:
        """From one pass of scoring: the full ranks, the sampled ranks, and the `top` lists."""
        above, tied, picked, lists = [], [], [], []
        for block in blocks(len(self.users), len(self.train.repos)):
            users = self.users[block]
            scores = self._scores_of(model, users)
            refuse_nan(scores)
            picked.append(np.take_along_axis(scores, self.candidates[block], axis=1))
            scores[self._earlier[users].nonzero()] = -np.inf
            lists.append(top_n(scores, top))
            scores[self._known[users].nonzero()] = np.nan  # neither above nor tied
            above.append(np.count_nonzero(scores > picked[-1][:, :1], axis=1))
            tied.append(np.count_nonzero(scores == picked[-1][:, :1], axis=1))
        full = Ranks(np.concatenate(above), np.concatenate(tied))
        return full, self.among_candidates(np.concatenate(picked)), np.concatenate(lists)

    def per_user(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """The mean of each tested user's pairs, in the order of the users' rows."""
        counts = np.bincount(self.users)
        return np.bincount(self.users, values)[counts > 0] / counts[counts > 0]

    def mean(self, ranks: Ranks, metric: str = "ndcg", k: int = 10) -> float:
        """A metric's mean over users."""
        return float(self.per_user(ranks.metric(metric, k)).mean())

    def among_candidates(self, scores: Scores) -> Ranks:
        """Ranks from scores in the shape of `candidates`."""
        refuse_nan(scores)
        real, own, rivals = self.candidates[:, 1:] >= 0, scores[:, :1], scores[:, 1:]
        return Ranks(((rivals > own) & real).sum(axis=1), ((rivals == own) & real).sum(axis=1))

    def shares_rows(self, model: Any) -> bool:
        """Whether `model` is one of ours, with the same row for each id as this task."""
        ours = isinstance(model, Recommender) and type(model).score is Recommender.score
        return ours and model.users_ == self.train.users and model.repos_ == self.train.repos

    def _scores_of(self, model: Any, users: Rows) -> Scores:
        if self.shares_rows(model):
            return model._score_rows(users)
        names = self.train.users.names[users].tolist(), self.train.repos.names.tolist()
        scores = np.array(model.score(*names), dtype=np.float64)
        if scores.shape != (len(users), len(self.train.repos)):
            raise ReprecError(
                f"{type(model).__name__}.score gave the shape {scores.shape} for {len(users)} "
                f"users and {len(self.train.repos)} repositories. Return a row for each user."
            )
        return scores


def evaluate(
    models: Mapping[str, Any],
    split: Split,
    protocol: str = "sampled",
    k: int | Iterable[int] = 10,
    *,
    part: str = "test",
    negatives: int = NEGATIVES,
) -> pd.DataFrame:
    """HR and NDCG of models fitted on `split.train`, with 95% intervals, as in `results.csv`.

    A model needs only `score(users, repos)`. `protocol` is "sampled" or "full".
    """
    if protocol not in ("sampled", "full"):
        raise ConfigError(
            f'protocol should be "sampled" or "full", not {protocol!r}. '
            'The "paper" protocol watches every epoch, so only an experiment reports it.'
        )
    lengths = cutoffs(models, k)
    task, columns = Task.of(split, part, list_length(negatives)), {}
    for name, model in models.items():
        if task.shares_rows(model) and model.seen_[task.users, task.repos].any():
            raise DataError(f"{name} was fitted on the {part} pairs. Fit it on split.train.")
        ranks = task.sampled(model) if protocol == "sampled" else task.full(model)[0]
        for metric in METRICS:
            for cutoff in lengths:
                columns[name, metric, cutoff] = task.per_user(ranks.metric(metric, cutoff))
    rows = summarise(pd.DataFrame(columns).rename_axis(columns=["method", "metric", "k"]))
    return rows.assign(experiment="evaluate", setting="", protocol=protocol)[RESULT_COLUMNS]
