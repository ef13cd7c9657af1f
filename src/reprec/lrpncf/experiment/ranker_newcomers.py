"""Measure newcomers' lists in an experiment: each user is scored by a fit that never saw them."""

from typing import Self

import numpy as np

from reprec._core.ids import Ids
from reprec.errors import ConfigError
from reprec.lrpncf.arrays import Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.experiment.catalogue import CATALOGUE
from reprec.lrpncf.ranker.model import RepoRanker
from reprec.lrpncf.ranker.star_lists import StarLists

_FOLDS = 2


class Newcomers:
    """The model named `of`, fitted on each half of the users to serve the other half.

    It is told a user's newest `stars` and the `languages` commonest among all their stars.
    """

    def __init__(
        self, of: str = RepoRanker.__name__, stars: int = 0, languages: int = 0, seed: int = 0
    ) -> None:
        if min(stars, languages) < 0 or not stars + languages:
            raise ConfigError("Newcomers: set `stars` or `languages` to 1 or more.")
        self.stars, self.languages, self.seed = stars, languages, seed
        self.models = [CATALOGUE.model_class(of)(seed=seed) for _ in range(_FOLDS)]

    def fit(self, data: Interactions) -> Self:
        """Deal the users into halves, and fit a model without each."""
        self.data = data
        self.folds = np.random.default_rng(self.seed).permutation(len(data.users)) % _FOLDS
        for fold, model in enumerate(self.models):
            model.fit(data.subset(users=self.folds != fold))
        return self

    def score(self, users: Ids, repos: Ids) -> Scores:
        """A users × repositories array, as `recommend_for` would rank it."""
        data, columns, scores = self.data, self.data.repos.rows(repos), []
        lists, written = StarLists.of(data), (data.matrix @ data.repo_languages).toarray()
        for user in data.users.rows(users):
            languages = np.argsort(-written[user], kind="stable")[: self.languages]
            told = lists.of_user(user)[: self.stars], languages[written[user, languages] > 0]
            scores.append(self.models[self.folds[user]]._score_newcomer(*told)[columns])
        return np.array(scores)
