"""What every repository recommender does with its scores: lists, newcomers, reasons, neighbours."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Ids, Vocabulary, as_ids, is_many
from reprec._core.model import Model, S
from reprec._core.ranking import blocks, score_table, top_frame, top_n
from reprec.errors import ConfigError, DataError
from reprec.lrpncf.data.interactions import Interactions

Rows = NDArray[np.integer]
Scores = NDArray[np.floating]
Reason = tuple[str, str]
"""A sentence, and its kind: "model" for the model's own arithmetic, else "evidence"."""

_PEERS = 30


class Recommender(Model[S]):
    """A subclass supplies `_fit` and `_score_rows`; everything else has a working default.

    The methods that take ids are for users. Those that take row numbers are for other models.
    """

    personal: ClassVar[bool] = True
    """Whether scores depend on the user."""

    users_: Vocabulary
    repos_: Vocabulary
    languages_: Vocabulary
    seen_: sparse.csr_array
    repo_languages_: sparse.csr_array

    def fit(self, data: Interactions, validation: Interactions | None = None) -> Self:
        """Learn from all of `data`. A model with epochs keeps the best one on `validation`."""
        with self._fitting(data):
            self._fit(data)
        return self

    def score(self, users: Ids, repos: Ids) -> Scores:
        """A users × repositories array; higher is better. Neural models give logits."""
        rows, columns = self.users_.rows(users), self.repos_.rows(repos)
        return score_table(self._score_rows, len(self.repos_), rows, columns)

    def recommend(
        self,
        user: Ids,
        n: int = 10,
        *,
        exclude: Ids = (),
        why: bool = False,
        language: Ids | None = None,
    ) -> pd.DataFrame:
        """The `n` best repositories that `user` does not have: `rank`, `repo` and `score`.

        A list of users adds a `user` column, and `why` adds `reason` and `reason_kind`.
        """
        users, barred = self.users_.rows(user), self._barred(exclude, language)
        frames = []
        for block in list(blocks(len(users), len(self.repos_))) or [slice(0)]:
            rows = users[block]
            scores = self._score_rows(rows) if len(rows) else np.empty((0, len(self.repos_)))
            owners, frame = self._lists(scores, self.seen_[rows], n, barred)
            if why:
                chosen, reasons = self.repos_.rows(frame["repo"]), []
                for place in np.unique(owners):
                    history = self.seen_[[rows[place]]].indices
                    reasons += self.reasons_for(rows[place], history, chosen[owners == place])
                frame = _with_reasons(frame, reasons)
            frame.insert(0, "user", pd.array(self.users_.names[rows[owners]], dtype="str"))
            frames.append(frame)
        lists = pd.concat(frames, ignore_index=True)
        return lists if is_many(user) else lists.drop(columns="user")

    def recommend_for(
        self,
        repos: Ids = (),
        languages: Ids = (),
        n: int = 10,
        *,
        exclude: Ids = (),
        why: bool = False,
        language: Ids | None = None,
    ) -> pd.DataFrame:
        """`recommend` for a newcomer who likes `repos` (newest first) or `languages`."""
        names, liked = list(dict.fromkeys(as_ids(repos))), self.language_rows(languages)
        found = self.repos_.find(names)
        history = found[found >= 0]
        if not len(history) and not len(liked):
            self.repos_.rows(names)  # names the first unknown one, with its near matches
            raise ConfigError("A newcomer needs at least one repository or language.")
        if len(history) < len(names):
            unknown = f"{len(names) - len(history)} of {len(names)} repositories are unknown"
            warnings.warn(
                f"{unknown} and ignored, such as {names[found.argmin()]!r}.", stacklevel=2
            )
        scores = self._score_newcomer(history, liked)[None]
        frame = self._lists(scores, self.as_history(history), n, self._barred(exclude, language))[1]
        if why:
            chosen = self.repos_.rows(frame["repo"])
            frame = _with_reasons(
                frame, self.reasons_for(-1, history, chosen) if len(frame) else []
            )
        return frame

    def similar(
        self, repo: str, n: int = 10, *, exclude: Ids = (), language: Ids | None = None
    ) -> pd.DataFrame:
        """The `n` repositories most like `repo`: `rank`, `repo` and `score`."""
        row = self.repos_.rows(repo)
        if len(row) != 1:
            raise ConfigError("similar takes one repository. For several, use recommend_for.")
        scores = self.similarities(int(row[0]))[None]
        return self._lists(scores, self.as_history(row), n, self._barred(exclude, language))[1]

    def _score_rows(self, users: Rows) -> Scores:
        """A new array of these users' scores for every repository."""
        raise NotImplementedError

    def _score_candidates(self, users: Rows, candidates: Rows) -> Scores:
        """Each user's scores for their own row of `candidates`."""
        return pick_scores(self._score_rows, len(self.repos_), users, candidates)

    def _score_histories(self, histories: sparse.csr_array) -> Scores:
        """Scores for people outside the training data, from their rows of stars.

        By default: the mean scores of the users whose stars are most like theirs.
        """
        activity = np.maximum(np.diff(self.seen_.indptr), 1)
        rarity = sparse.diags_array(np.maximum(self.popularity, 1) ** -0.5)
        scores = np.zeros(histories.shape, np.float32)
        for row, history in enumerate(histories @ rarity):
            likeness = self.seen_ @ history.toarray().ravel() / np.sqrt(activity) + 1e-9
            peers = top_n(likeness[None], min(_PEERS, len(likeness)))[0]
            scores[row] = likeness[peers] / likeness[peers].sum() @ self._score_rows(peers)
        return scores

    def _score_newcomer(self, repos: Rows, languages: Rows) -> Scores:
        """One newcomer's scores. A stated language stands for its most starred repositories."""
        written = self.repo_languages_[:, languages].T.toarray() * (self.popularity + 1)
        if not len(repos):
            return written.max(axis=0) + self.popularity / (self.popularity.max() + 1)
        typical = top_n(np.where(written > 0, written, -np.inf), 3)
        return self._score_histories(self.as_history(np.union1d(repos, typical[typical >= 0])))[0]

    def similarities(self, repo: int) -> Scores:
        """How like `repo` each repository is. By default: the cosine of their stargazers."""
        shared = self._stargazers[[repo]] @ self.seen_
        cosine = shared.toarray()[0] / np.sqrt(self.popularity * self.popularity[repo]).clip(1)
        return np.where(cosine > 0, cosine, -np.inf)

    def contributions(self, history: Rows, repos: Rows) -> Scores | None:
        """What each starred repository adds to each score, where a score is such a sum."""
        return None

    def reasons_for(self, user: int, history: Rows, repos: Rows) -> list[Reason]:
        """`reasons`, for a model that needs the user: -1 is a newcomer, newest star first."""
        return self.reasons(history, repos)

    def reasons(self, history: Rows, repos: Rows) -> list[Reason]:
        """Why each of `repos` suits someone who starred `history`."""
        weights = self.contributions(history, repos) if len(history) else None
        kind, lead = "model", "because you starred"
        if weights is None:
            kind, lead = "evidence", "often starred with"
            shared = (self._stargazers[history] @ self._stargazers[repos].T).toarray()
            weights = shared / np.sqrt(self.popularity[history].clip(1))[:, None]
        strongest = top_n(np.where(weights > 0, weights, -np.inf).T, 3)
        familiar = self.repo_languages_[history].sum(axis=0)
        reasons = []
        for repo, best, written in zip(repos, strongest, self.repo_languages_[repos], strict=True):
            names = ", ".join(self.repos_.names[history[best[best >= 0]]])
            text = f"{lead} {names}" if names else f"{self.popularity[repo]:,.0f} users starred it"
            if written.nnz and not (names and kind == "model"):
                language = written.indices[familiar[written.indices].argmax()]
                text += f"; in {self.languages_.names[language]}"
                text += f", like {familiar[language]:.0f} of yours" if familiar[language] else ""
            reasons.append((text, kind if names else "evidence"))
        return reasons

    def as_history(self, repos: Rows) -> sparse.csr_array:
        """One row of stars."""
        parts = np.ones(len(repos), np.float32), np.sort(repos), [0, len(repos)]
        return sparse.csr_array(parts, shape=(1, len(self.repos_)))

    def language_rows(self, languages: Ids) -> Rows:
        """The row of each language, in whatever letter case it is written."""
        names = as_ids(languages)
        if names and not len(self.languages_):
            raise DataError("This model was fitted without languages, so it knows none.")
        return self.languages_.labels(names)

    @cached_property
    def popularity(self) -> Scores:
        """The number of training users of each repository."""
        return np.bincount(self.seen_.indices, minlength=len(self.repos_)).astype(np.float32)

    @cached_property
    def _stargazers(self) -> sparse.csr_array:
        return self.seen_.T.tocsr()

    def _fit(self, data: Interactions) -> None:
        raise NotImplementedError

    @contextmanager
    def _fitting(self, data: Interactions) -> Iterator[None]:
        """Forget any earlier fit, and keep what every model needs of `data`."""
        if not isinstance(data, Interactions):
            raise DataError(
                f"fit takes Interactions, not a {type(data).__name__}. "
                "Use Interactions.read(path) or Interactions.from_frame(table)."
            )
        shared = len(data) > len(np.unique(data.matrix.indices))
        if self.personal and not (shared and len(data.repos) > 1):
            raise DataError(
                f"{data!r} is too small to learn from: it takes at least two repositories, "
                "and two users who have one in common."
            )
        with self._refitting():
            self.users_, self.repos_, self.languages_ = data.users, data.repos, data.languages
            self.seen_, self.repo_languages_ = data.matrix, data.repo_languages
            yield

    def _barred(self, exclude: Ids, language: Ids | None) -> Rows:
        excluded = self.repos_.find(exclude)  # an unknown one could not be recommended anyway
        barred = np.zeros(len(self.repos_), bool)
        if language is not None:
            barred = self.repo_languages_[:, self.language_rows(language)].sum(axis=1) == 0
        barred[excluded[excluded >= 0]] = True
        return np.flatnonzero(barred)

    def _lists(
        self, scores: Scores, histories: sparse.csr_array, n: int, barred: Rows
    ) -> tuple[Rows, pd.DataFrame]:
        scores[histories.nonzero()] = -np.inf
        scores[:, barred] = -np.inf
        return top_frame(scores, n, self.repos_, "repo")


def _with_reasons(frame: pd.DataFrame, reasons: list[Reason]) -> pd.DataFrame:
    return frame.join(pd.DataFrame(reasons, columns=["reason", "reason_kind"], dtype="str"))


def pick_scores(
    score_rows: Callable[[Rows], Scores], repos: int, users: Rows, candidates: Rows
) -> Scores:
    """Each user's scores for their own candidates, from a function that scores all `repos`."""
    parts = [
        np.take_along_axis(score_rows(users[block]), candidates[block], axis=1)
        for block in blocks(len(users), repos)
    ]
    return np.concatenate(parts)
