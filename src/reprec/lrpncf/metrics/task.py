"""Ranking held-out pairs against sampled candidates, or against every unseen repository."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ranking import blocks, refuse_nan, top_n
from reprec._core.scoring import our_scores, outside_scores, scores_by_rows
from reprec.errors import ConfigError, DataError
from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.data.interactions import Interactions, Split
from reprec.lrpncf.data.sampling import distinct_unseen
from reprec.lrpncf.metrics.ranks import Ranks
from reprec.lrpncf.recommender import Recommender

NEGATIVES = 100
"""Sampled candidates for each held-out pair, as in the paper (§4.2)."""


class Ranking(NamedTuple):
    """All that one pass of scoring gives."""

    full: Ranks
    sampled: Ranks
    lists: Rows
    """A row for each tested user: their best unseen repositories, with -1 in an empty slot."""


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
        users = train.users.find(held_out.users.names)[held_out.pairs["user"].to_numpy()]
        repos = train.repos.find(held_out.repos.names)[held_out.pairs["repo"].to_numpy()]
        usable = (users >= 0) & (repos >= 0) & (np.diff(train.matrix.indptr)[users] > 0)
        if not usable.any():
            raise DataError("No held-out pair has a user and a repository of the training data.")
        by_user = np.argsort(users[usable], kind="stable")
        self.users, self.repos = users[usable][by_user], repos[usable][by_user]
        self.tested, self._line = np.unique(self.users, return_inverse=True)

        cells = np.ones(len(self.users), np.float32), (self.users, self.repos)
        self.held_out = sparse.csr_array(cells, shape=train.matrix.shape)
        self._earlier = sum((part.matrix for part in others), train.matrix)
        self._known = self._earlier + self.held_out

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
        drawn = distinct_unseen(self._known, self.tested, self._negatives, self._seed)
        return np.column_stack([self.repos, drawn[self._line]]).astype(np.int32)

    def sampled(self, model: Any) -> Ranks:
        """Ranks among the sampled candidates."""
        if self.shares_rows(model) and hasattr(model, "_score_candidates"):
            picked = model._score_candidates(self.users, self.candidates.clip(0))
        else:
            picked = np.concatenate([picked for _, _, picked in self._scored(model)])
        return self.among_candidates(picked)

    def full(self, model: Any, top: int = 1) -> Ranking:
        """The full ranks, the sampled ranks and the `top` lists. Each user is scored once."""
        above, tied = np.zeros((2, len(self.users)), np.int64)
        all_picked, lists = [], []
        # A user's pairs take turns, so that no row of scores is held more than once.
        turn = np.arange(len(self.users)) - np.searchsorted(self.users, self.users)
        for block, scores, picked in self._scored(model):
            users, pairs = self.tested[block], self._pairs_of(block)
            all_picked.append(picked)
            scores[self._earlier[users].nonzero()] = -np.inf
            lists.append(top_n(scores, min(top, scores.shape[1])))
            scores[self._known[users].nonzero()] = np.nan  # neither above nor tied
            for number in range(turn[pairs].max() + 1):
                now = turn[pairs] == number
                lines = self._line[pairs[now]] - block.start
                others, own = scores if number == 0 else scores[lines], picked[now, :1]
                above[pairs[now]] = np.count_nonzero(others > own, axis=1)
                tied[pairs[now]] = np.count_nonzero(others == own, axis=1)
        picked = np.concatenate(all_picked)
        full = Ranks(above, tied, *self._among_held_out(picked[:, 0]))
        return Ranking(full, self.among_candidates(picked), np.concatenate(lists))

    def per_user(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """The mean of each user's pairs, in the order of `tested`."""
        return np.bincount(self._line, values) / np.bincount(self._line)

    def mean(self, ranks: Ranks, metric: str = "ndcg", k: int = 10) -> float:
        """A metric's mean over users."""
        return float(self.per_user(ranks.metric(metric, k)).mean())

    def among_candidates(self, scores: Scores) -> Ranks:
        """Ranks from scores in the shape of `candidates`."""
        refuse_nan(scores)
        filled, own, negatives = self.candidates[:, 1:] >= 0, scores[:, :1], scores[:, 1:]
        above, tied = (negatives > own) & filled, (negatives == own) & filled
        return Ranks(above.sum(axis=1), tied.sum(axis=1))

    def shares_rows(self, model: Any) -> bool:
        """Whether `model` is one of ours, with the same row for each id as this task."""
        if not scores_by_rows(model, Recommender):
            return False
        return model.users_ == self.train.users and model.repos_ == self.train.repos

    def _scored(self, model: Any) -> Iterator[tuple[slice, Scores, Scores]]:
        """Blocks of `tested`, each with all its scores and those of its pairs' candidates."""
        ours, train = self.shares_rows(model), self.train
        for block in blocks(len(self.tested), len(train.repos)):
            users, pairs = self.tested[block], self._pairs_of(block)
            if ours:
                scores = our_scores(model, users)
            else:
                scores = outside_scores(model, train.users.names[users], train.repos.names)
            refuse_nan(scores)
            lines = self._line[pairs] - block.start
            yield block, scores, scores[lines[:, None], self.candidates[pairs]]

    def _pairs_of(self, block: slice) -> NDArray[np.int64]:
        return np.arange(*np.searchsorted(self._line, [block.start, block.stop]))

    def _among_held_out(self, scores: Scores) -> tuple[NDArray[np.int64], ...]:
        """For each pair: its user's pairs, and how many others score above it and the same."""
        by_user = pd.Series(scores).groupby(self._line)
        first = by_user.rank(method="min", ascending=False).to_numpy(np.int64)
        last = by_user.rank(method="max", ascending=False).to_numpy(np.int64)
        return np.bincount(self._line)[self._line], first - 1, last - first
