"""What every repository recommender does with its scores: lists, newcomers, reasons, neighbours."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Ids, Vocabulary, as_ids, is_many
from reprec._core.lists import TopLists, top_lists
from reprec._core.lookup import Lookup
from reprec._core.model import Model, S
from reprec._core.ranking import score_table
from reprec.errors import ConfigError, DataError
from reprec.lrpncf import newcomers
from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.names import RepoLookup
from reprec.lrpncf.reasons import Reason, relatedness, star_count, strongest_stars

_FOR_NEWCOMERS = "For someone outside the data, give their stars to recommend_for or --like-file."


class Recommender(Model[S]):
    """The base of every repository model.

    A subclass supplies `_fit` and `_score_rows`; every other hook has a working default. The public
    methods take ids, in any letter case; a repository may also be a URL, or a bare name with one
    clear owner. The hooks take row numbers.
    """

    _personal: ClassVar[bool] = True
    """Whether scores depend on the user."""

    users_: Vocabulary
    repos_: Vocabulary
    languages_: Vocabulary
    seen_: sparse.csr_array
    repo_languages_: sparse.csr_array

    def fit(self, data: Interactions, validation: Interactions | None = None) -> Self:
        """Learn from all of `data`.

        Parameters
        ----------
        data
            Who starred what.
        validation
            Held-out pairs, on which a model that is trained in epochs keeps its best one.

        Returns
        -------
        Recommender
            This model.

        Examples
        --------
        >>> from reprec.lrpncf import EASE, simulate
        >>> EASE().fit(simulate(users=50, repos=80))
        EASE()
        """
        with self._fitting(data):
            self._fit(data)
        return self

    def score(self, users: Ids, repos: Ids) -> Scores:
        """The score of each repository for each user, whether they have it or not.

        Parameters
        ----------
        users, repos
            One id or many, all from the training data.

        Returns
        -------
        numpy.ndarray
            Users × repositories; higher is better. Neural models give logits.

        Examples
        --------
        >>> from reprec.lrpncf import EASE, simulate
        >>> model = EASE().fit(simulate(users=50, repos=80))
        >>> model.score(["user0", "user1"], model.repos_.names[:3]).shape
        (2, 3)
        """
        self._check_fitted()
        rows, columns = self._members.rows(users), self._items.rows(repos)
        return score_table(self._score_rows, len(self.repos_), rows, columns)

    def recommend(
        self,
        user: Ids,
        n: int = 10,
        *,
        exclude: Ids | pd.DataFrame = (),
        why: bool = False,
        language: Ids | None = None,
        predict: str | None = None,
    ) -> pd.DataFrame:
        """The best repositories that a user of the training data does not have.

        Parameters
        ----------
        user
            One user, or a list of them.
        n
            The length of each list.
        exclude
            Repositories to leave out, or an earlier table of results.
        why
            Whether to give a reason for each result.
        language
            Keep only repositories in one of these languages.
        predict
            For `RepoRanker`: "taste", "missing" or "next", for this query alone.

        Returns
        -------
        pandas.DataFrame
            `rank`, `repo` and `score`. A list of users adds `user`, and `why` adds `reason` and
            `reason_kind`.

        Examples
        --------
        >>> from reprec.lrpncf import EASE, simulate
        >>> model = EASE().fit(simulate(users=50, repos=80))
        >>> model.recommend("user0", n=3, language="Python")["rank"].tolist()
        [1, 2, 3]
        """
        self._check_fitted()
        users, allowed = self._members.rows(user), self._allowed(exclude, language)
        model = self._predicting(predict)
        lists = model._member_lists(users, allowed, n)
        frame = lists.to_frame(self.repos_, "repo")
        if why:
            reasons = []
            bounds = np.searchsorted(lists.query, np.arange(len(users) + 1))
            for row, (start, end) in zip(users, pairwise(bounds), strict=True):
                if end > start:
                    history = self.seen_[[row]].indices
                    reasons += model._reasons(row, history, lists.item[start:end])
            frame = _with_reasons(frame, reasons)
        if is_many(user):
            frame.insert(0, "user", pd.array(self.users_.names[users[lists.query]], dtype="str"))
        return frame

    def recommend_for(
        self,
        repos: Ids | pd.DataFrame = (),
        languages: Ids = (),
        n: int = 10,
        *,
        exclude: Ids | pd.DataFrame = (),
        why: bool = False,
        language: Ids | None = None,
        predict: str | None = None,
    ) -> pd.DataFrame:
        """The best repositories for a newcomer, with no refit.

        Parameters
        ----------
        repos
            What they like, newest first if the order is known. Unknown ones are left out, and
            named in a warning.
        languages
            The languages they use.
        n, exclude, why, language, predict
            As in `recommend`.

        Returns
        -------
        pandas.DataFrame
            As from `recommend` for one user.

        Examples
        --------
        >>> from reprec.lrpncf import EASE, simulate
        >>> model = EASE().fit(simulate(users=50, repos=80))
        >>> len(model.recommend_for(repos=model.repos_.names[:2], languages="Python", n=3))
        3
        """
        self._check_fitted()
        stated = self._language_rows(languages)
        history = self._items.liked(repos, needed=not len(stated))
        if not len(history) and not len(stated):
            raise ConfigError("A newcomer needs at least one repository or language.")
        allowed, model = self._allowed(exclude, language), self._predicting(predict)
        lists = model._newcomer_list(history, stated, allowed, n)
        frame = lists.to_frame(self.repos_, "repo")
        if not why:
            return frame
        return _with_reasons(frame, model._reasons(-1, history, lists.item) if len(frame) else [])

    def similar(
        self,
        repo: str,
        n: int = 10,
        *,
        exclude: Ids | pd.DataFrame = (),
        language: Ids | None = None,
    ) -> pd.DataFrame:
        """The repositories most like one of them.

        Parameters
        ----------
        repo
            A repository of the training data.
        n, exclude, language
            As in `recommend`.

        Returns
        -------
        pandas.DataFrame
            `rank`, `repo` and `score`.

        Examples
        --------
        >>> from reprec.lrpncf import EASE, simulate
        >>> model = EASE().fit(simulate(users=50, repos=80))
        >>> list(model.similar(model.repos_.names[0], n=3))
        ['rank', 'repo', 'score']
        """
        self._check_fitted()
        row = self._items.rows(repo)
        if len(row) != 1:
            raise ConfigError("similar takes one repository. For several, use recommend_for.")
        scores, allowed = self._similarities(int(row[0])), self._allowed(exclude, language)
        lists = top_lists(lambda _: scores[None], self._as_history(row), allowed, n)
        return lists.to_frame(self.repos_, "repo")

    # The hooks that a model may replace.

    def _fit(self, data: Interactions) -> None:
        raise NotImplementedError

    def _score_rows(self, users: Rows) -> Scores:
        """A new array of these users' scores for every repository."""
        raise NotImplementedError

    def _member_lists(self, users: Rows, allowed: NDArray[np.bool_], n: int) -> TopLists:
        """The best `n` of `_score_rows` that are allowed and new to each user."""
        known = self.seen_[users]
        return top_lists(lambda batch: self._score_rows(users[batch]), known, allowed, n)

    def _newcomer_list(
        self, repos: Rows, languages: Rows, allowed: NDArray[np.bool_], n: int
    ) -> TopLists:
        """The best `n` of `_score_newcomer` that are allowed and not among `repos`."""
        scores = self._score_newcomer(repos, languages)
        return top_lists(lambda _: scores[None], self._as_history(repos), allowed, n)

    def _score_histories(self, histories: sparse.csr_array) -> Scores:
        """Scores for people outside the training data, from their rows of stars."""
        return newcomers.scores_of_peers(histories, self.seen_, self._popularity, self._score_rows)

    def _score_newcomer(self, repos: Rows, languages: Rows) -> Scores:
        """One newcomer's scores. A stated language stands for its most starred repositories."""
        written = self.repo_languages_[:, languages].T.toarray()
        if not len(repos):
            return newcomers.scores_of_languages(written, self._popularity)
        history = np.union1d(repos, newcomers.typical_repos(written, self._popularity))
        return self._score_histories(self._as_history(history))[0]

    def _similarities(self, repo: int) -> Scores:
        """How like `repo` each repository is. By default: the cosine of their stargazers."""
        shared = (self._stargazers[[repo]] @ self.seen_).toarray()[0]
        cosine = shared / np.sqrt(self._popularity * self._popularity[repo]).clip(1)
        return np.where(cosine > 0, cosine, -np.inf)

    def _contributions(self, history: Rows, repos: Rows) -> Scores | None:
        """`history` × `repos`: what each star adds to each score, where a score is such a sum."""
        return None

    def _reasons(self, user: int, history: Rows, repos: Rows) -> list[Reason]:
        """Why each of `repos` suits `user` (-1 for a newcomer), who starred `history`."""
        related = relatedness(self._stargazers, self._activity, history, repos)
        added = self._contributions(history, repos) if len(history) else None
        if added is not None:  # a star that adds much may still have nothing to do with a result
            related = np.where(related > 0, added.T, 0)
        reasons = []
        named = strongest_stars(related, history, self.repos_.names)
        for repo, stars in zip(repos, named, strict=True):
            names = ", ".join(self.repos_.names[stars])
            if not names:
                reasons.append(self._general_reason(history, repo))
            elif added is None:
                reasons.append(Reason(f"often starred with {names}", "evidence"))
            else:
                reasons.append(Reason(f"because you starred {names}", "model"))
        return reasons

    @property
    def _score_meaning(self) -> str:
        """One sentence, for whoever reads a list."""
        return "A higher score is a better match; scores compare only within one list."

    def _predicting(self, predict: str | None) -> Self:
        """The model that answers a query with this `predict`."""
        if predict is not None:
            raise ConfigError(
                f"predict applies only to a RepoRanker, not to {type(self).__name__}."
            )
        return self

    # What the hooks may use.

    @cached_property
    def _items(self) -> Lookup:
        return RepoLookup(self.repos_, "repo", self._popularity)

    @cached_property
    def _members(self) -> Lookup:
        return Lookup(self.users_, "user", self._activity, advice=_FOR_NEWCOMERS)

    @cached_property
    def _popularity(self) -> Scores:
        """The number of training users of each repository."""
        return np.bincount(self.seen_.indices, minlength=len(self.repos_)).astype(np.float32)

    @cached_property
    def _activity(self) -> Rows:
        """The number of repositories of each training user."""
        return np.diff(self.seen_.indptr)

    @cached_property
    def _stargazers(self) -> sparse.csr_array:
        return self.seen_.T.tocsr()

    def _as_history(self, repos: Rows) -> sparse.csr_array:
        """One row of stars."""
        parts = np.ones(len(repos), np.float32), np.sort(repos), [0, len(repos)]
        return sparse.csr_array(parts, shape=(1, len(self.repos_)))

    def _language_rows(self, languages: Ids) -> Rows:
        """The row of each language, in whatever letter case it is written."""
        names = as_ids(languages)
        if names and not len(self.languages_):
            raise DataError("This model was fitted without languages, so it knows none.")
        return self.languages_.labels(names)

    def _allowed(self, exclude: Ids | pd.DataFrame, language: Ids | None) -> NDArray[np.bool_]:
        allowed = self._items.allowed(exclude)
        if language is not None:
            allowed &= self.repo_languages_[:, self._language_rows(language)].sum(axis=1) > 0
        return allowed

    def _general_reason(self, history: Rows, repo: int) -> Reason:
        """What can be said of a result that no one star is related to."""
        text, written = star_count(self._popularity[repo]), self.repo_languages_[[repo]].indices
        if len(written):
            familiar = self.repo_languages_[history][:, written].sum(axis=0)
            text += f"; in {self.languages_.names[written[familiar.argmax()]]}"
            if familiar.any():
                text += f", like {familiar.max():,.0f} of yours"
        return Reason(text, "evidence")

    @contextmanager
    def _fitting(self, data: Interactions) -> Iterator[None]:
        """Forget any earlier fit, and keep what every model needs of `data`."""
        _refuse_unlearnable(data, self._personal)
        with self._refitting():
            self.users_, self.repos_, self.languages_ = data.users, data.repos, data.languages
            self.seen_, self.repo_languages_ = data.matrix, data.repo_languages
            yield


def _refuse_unlearnable(data: Interactions, personal: bool) -> None:
    if not isinstance(data, Interactions):
        raise DataError(
            f"fit takes Interactions, not a {type(data).__name__}. "
            "Use Interactions.read(path) or Interactions.from_frame(table)."
        )
    starred = np.count_nonzero(np.bincount(data.matrix.indices))
    if personal and (len(data) == starred or len(data.repos) < 2):
        raise DataError(
            f"{data!r} is too small to learn from: it takes at least two repositories, "
            "and two users who have one in common."
        )
    if len(data) == len(data.users) * len(data.repos):
        raise DataError(
            f"Every user has every repository in {data!r}, so nothing is left to recommend. "
            "If the file has a row for every pair, keep only the rows that are stars."
        )


def _with_reasons(frame: pd.DataFrame, reasons: list[Reason]) -> pd.DataFrame:
    return frame.join(pd.DataFrame(reasons, columns=["reason", "reason_kind"], dtype="str"))
