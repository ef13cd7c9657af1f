"""RepoRanker: the repository recommender to use when the aim is good lists."""

import copy
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.lists import BatchScores, TopLists, top_lists
from reprec._core.ranking import list_length
from reprec._core.threads import one_blas_thread
from reprec.errors import ConfigError
from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.aims import fit_aims, natural_aim
from reprec.lrpncf.ranker.explain import explain
from reprec.lrpncf.ranker.final_scores import all_scores, scores_with_languages, shortlist_scores
from reprec.lrpncf.ranker.query import People, Signal
from reprec.lrpncf.ranker.scoring import Aim, Scorer
from reprec.lrpncf.ranker.settings import RepoRankerSettings
from reprec.lrpncf.ranker.signals import fit_signals
from reprec.lrpncf.ranker.signals.latent import IALSSignal
from reprec.lrpncf.ranker.star_lists import StarLists, has_telling_order
from reprec.lrpncf.reasons import Reason
from reprec.lrpncf.recommender import Recommender

_NO_ORDER = (
    'predict="next" needs the order of the stars, and this data has none. '
    'Add a time or position column, or use "taste" or "missing".'
)
_SCORE_MEANINGS = {
    "taste": "The score is its share of the fit to this taste; all candidates add up to 1.",
    "missing": "The score is the chance that, of all candidates, it is the missing star.",
    "next": "The score is the chance that, of all candidates, it is the next star.",
}
_LONG_HISTORY = 1000
"""A newcomer with more stars gets a member's shortlist: each is compared with every candidate."""
_SIMILAR_PRIOR = 5
"""Stars at which a repository's vector is half trusted."""


class RepoRanker(Recommender[RepoRankerSettings]):
    """Peers vote for a shortlist, and a small network ranks it from many signals.

    The networks learn from stars hidden inside the data that `fit` is given, and one fit serves
    every value of `predict`. The scores of one person's shortlist add up to 1.
    See docs/repo-ranker.md.

    Examples
    --------
    >>> from reprec.lrpncf import simulate
    >>> model = RepoRanker().fit(simulate(users=50, repos=80))
    >>> model.predicts, len(model.recommend("user0", n=3, predict="next"))
    ('taste', 3)
    """

    settings_type = RepoRankerSettings
    _query_settings = ("predict", "threads")

    lists_: StarLists
    signals_: dict[str, Signal]
    aims_: dict[str, Aim]
    aim_: str
    """What `predict="auto"` means for the data that it was fitted on."""

    @property
    def predicts(self) -> str:
        """What its lists and scores are for: "taste", "missing" or "next".

        Examples
        --------
        >>> from reprec.lrpncf import simulate
        >>> RepoRanker().fit(simulate(users=50, repos=80).leave_one_out().train).predicts
        'missing'
        """
        self._check_fitted()
        return self.aim_ if self.settings.predict == "auto" else self.settings.predict

    @one_blas_thread()
    def _fit(self, data: Interactions) -> None:
        settings = self.settings
        if not has_telling_order(data):
            data = data.without_order()
            if settings.predict == "next":
                raise ConfigError(_NO_ORDER)
        self.lists_ = StarLists.of(data)
        self.signals_ = fit_signals(data, self.lists_, settings.signals, settings.seed)
        self.aims_ = fit_aims(data, self.lists_, self.signals_, settings)
        self.aim_ = natural_aim(data)

    def _predicting(self, predict: str | None) -> Self:
        model = self if predict is None else copy.copy(self).set_params(predict=predict)
        if model.predicts in self.aims_:
            return model
        if "taste" in self.aims_:
            raise ConfigError(_NO_ORDER)
        raise ConfigError(
            f"This model was saved by reprec 0.2.0, and only predicts {self.aim_!r}. "
            f"Fit it again for {model.predicts!r}."
        )

    @property
    def _aim(self) -> Aim:
        return self.aims_[self._predicting(None).predicts]

    def _scorer(self, deep: bool = False) -> Scorer:
        size = self.settings.shortlist * (self._aim.depth if deep else 1)
        return Scorer(self.lists_, self.signals_, self._aim, size)

    @property
    def _score_meaning(self) -> str:
        if not self._aim.in_shares:
            return "The score is log odds: 1 more makes a star 2.7 times as likely."
        return _SCORE_MEANINGS[self.predicts]

    @one_blas_thread()
    def _score_rows(self, users: Rows) -> Scores:
        scorer, scores = self._scorer(), np.empty((len(users), len(self.repos_)), np.float32)
        for batch in self._scorer(deep=True).batches(len(users)):
            people = People.members(self.lists_, users[batch])
            scores[batch] = all_scores(scorer, people, scorer.aim.depth)
        return scores

    def _member_lists(self, users: Rows, allowed: NDArray[np.bool_], n: int) -> TopLists:
        """From the shortlists alone where they are enough, which spares scoring the catalogue."""
        scorer = self._scorer()
        if list_length(n) > scorer.size:
            return super()._member_lists(users, allowed, n)

        def score(batch: slice) -> BatchScores:
            scores = shortlist_scores(scorer, People.members(self.lists_, users[batch]))
            enough = _fewest_allowed(scores, allowed) >= n
            return scores if enough else self._score_rows(users[batch])

        return top_lists(score, self.seen_[users], allowed, n, scorer.width, self.settings.threads)

    @one_blas_thread()
    def _newcomer_list(
        self, repos: Rows, languages: Rows, allowed: NDArray[np.bool_], n: int
    ) -> TopLists:
        """As for members. A stated language lifts repositories from beyond the shortlist."""
        scorer = self._newcomer_scorer(repos)
        if not len(languages) and list_length(n) <= scorer.size:
            scores = shortlist_scores(scorer, self._newcomer(repos))
            if _fewest_allowed(scores, allowed) >= n:
                return top_lists(lambda _: scores, self._as_history(repos), allowed, n)
        return super()._newcomer_list(repos, languages, allowed, n)

    @one_blas_thread()
    def _score_newcomer(self, repos: Rows, languages: Rows) -> Scores:
        scorer, person = self._newcomer_scorer(repos), self._newcomer(repos)
        if not len(languages):
            return all_scores(scorer, person)[0]
        written = self.repo_languages_[:, languages].T.toarray() > 0
        return scores_with_languages(scorer, person, written)

    def _newcomer_scorer(self, repos: Rows) -> Scorer:
        return self._scorer(deep=len(repos) <= _LONG_HISTORY)

    def _newcomer(self, repos: Rows) -> People:
        """A repository that nobody in the training data has says nothing of them."""
        repos, aim = repos[self._popularity[repos] > 0], self._aim
        goes_by_order = aim.forecast or "timeline" in aim.signals
        return People.of([repos if goes_by_order else np.sort(repos)])

    def _similarities(self, repo: int) -> Scores:
        """The cosine of the IALS vectors, discounted for repositories with few stars."""
        factors, stars = self.signals_.get("ials"), self._popularity
        if not isinstance(factors, IALSSignal) or not factors.knows(repo):
            return super()._similarities(repo)
        scores = factors.cosines(repo) * np.sqrt(stars / (stars + _SIMILAR_PRIOR))
        return np.where(scores * stars[repo] > 0, scores, -np.inf)

    @one_blas_thread()
    def _reasons(self, user: int, history: Rows, repos: Rows) -> list[Reason]:
        person = People.members(self.lists_, [user]) if user >= 0 else self._newcomer(history)
        reasons = explain(self._scorer(), person, repos, self.repos_)
        return [
            reason or self._general_reason(history, repo)
            for reason, repo in zip(reasons, repos, strict=True)
        ]

    @cached_property
    def _popularity(self) -> Scores:
        return self.lists_.popularity

    @cached_property
    def _stargazers(self) -> sparse.csr_array:
        return self.lists_.stargazers


def _fewest_allowed(shortlists: sparse.csr_array, allowed: NDArray[np.bool_]) -> int:
    """The fewest candidates that a filter leaves on any shortlist."""
    running = np.concatenate([[0], np.cumsum(allowed[shortlists.indices])])
    return int(np.diff(running[shortlists.indptr]).min())
