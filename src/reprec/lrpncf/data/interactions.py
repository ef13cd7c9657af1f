"""Who starred what, in which order, and the languages of each repository."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Vocabulary
from reprec._core.storage import storable
from reprec._reading.intake import Intake
from reprec._reading.memory import release_memory
from reprec.errors import DataError
from reprec.lrpncf.data import holdout
from reprec.lrpncf.data.pairs import distinct_pairs, renumbered, without_future

File = str | PathLike[str]


@storable("lrpncf.Interactions")
@dataclass(frozen=True, eq=False, repr=False)
class Interactions:
    """Distinct user-repository pairs, in an order that does not depend on a file's rows.

    >>> stars = pd.DataFrame({"user": ["ada", "ada", "bo"], "repo": ["a/b", "c/d", "a/b"]})
    >>> Interactions.from_frame(stars)
    Interactions(3 pairs, 2 users, 2 repositories, 0 languages)
    """

    pairs: pd.DataFrame
    """Sorted by `user`, then `repo` (both row numbers), so in the order of `matrix.data`.

    Where the data has them: `time` (seconds since 1970), `position` (0 is the user's newest, with
    no gaps; NaN is unknown), and a true or false column for each of `pairs.ACTIONS`.
    """
    users: Vocabulary
    repos: Vocabulary
    languages: Vocabulary
    repo_languages: sparse.csr_array
    """Repositories × languages: 1 where the repository is written in the language."""
    intake: Intake = field(default_factory=Intake, compare=False)
    held_out: Literal["random", "newest", "time"] | None = None
    """For the training part of a split: which kind of pair was taken out, to be predicted."""

    @classmethod
    def read(
        cls,
        *paths: File,
        languages: File | Iterable[File] | pd.DataFrame | None = None,
        columns: Mapping[str, str] | None = None,
        min_rating: float | None = None,
        encoding: str = "utf-8",
    ) -> "Interactions":
        """Read stars from files. docs/formats.md describes the formats.

        Parameters
        ----------
        *paths
            Files, or folders of them. Formats may be mixed.
        languages
            A table of `repo` and `language`: one or more files, or a DataFrame.
        columns
            A table's own header for any of our columns, as in `{"repo": "starred"}`.
        min_rating
            The lowest `rating` that counts as a star. By default, any above 0 does.
        encoding
            Of the text files, such as "cp1252" or "utf-16".

        Returns
        -------
        Interactions
            Its `intake` accounts for every row.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "stars.csv")
        ...     _ = path.write_text("user,repo\\nada,a/b\\nbo,a/b\\n")
        ...     Interactions.read(path)
        Interactions(2 pairs, 2 users, 1 repositories, 0 languages)
        """
        # The readers load only here: a saved model answers without them.
        from reprec.lrpncf.data.readers import read_interactions

        data = cls.build(*read_interactions(paths, languages, columns, min_rating, encoding))
        release_memory()
        return data

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        languages: File | Iterable[File] | pd.DataFrame | None = None,
        *,
        columns: Mapping[str, str] | None = None,
        min_rating: float | None = None,
        encoding: str = "utf-8",
    ) -> "Interactions":
        """Take stars from a table in memory.

        Parameters
        ----------
        frame
            `user` and `repo`, and any other column of a table of stars.
        languages, columns, min_rating, encoding
            As in `read`.

        Returns
        -------
        Interactions

        Examples
        --------
        >>> stars = pd.DataFrame({"user": "ada", "item": ["a/b", "c/d"]})
        >>> Interactions.from_frame(stars, pd.DataFrame({"repo": ["a/b"], "language": "Go"}))
        Interactions(2 pairs, 1 users, 2 repositories, 1 languages)
        """
        from reprec.lrpncf.data.readers import interactions_from_frame

        return cls.build(*interactions_from_frame(frame, languages, columns, min_rating, encoding))

    @classmethod
    def build(
        cls,
        stars: pd.DataFrame,
        languages: pd.DataFrame | None = None,
        intake: Intake | None = None,
    ) -> "Interactions":
        """Take stars that need no cleaning. A repeated pair becomes one, dated by its first row.

        Parameters
        ----------
        stars
            `user` and `repo` as text; if known, `time` (seconds since 1970), `position` and
            `action` ("star", "fork" or "contribute").
        languages
            `repo` and one `language` on each row.
        intake
            The account of where they came from.

        Returns
        -------
        Interactions

        Examples
        --------
        >>> Interactions.build(pd.DataFrame({"user": ["ada", "ada"], "repo": ["a/b", "a/b"]}))
        Interactions(1 pairs, 1 users, 1 repositories, 0 languages)
        """
        if stars.empty:
            raise DataError(
                f"There is no row with a user and a repository.\n{intake or ''}".strip()
            )
        user, users = pd.factorize(stars["user"], sort=True)
        repo, repos = pd.factorize(stars["repo"], sort=True)
        counts, pairs = Intake(), distinct_pairs(user, repo, stars)
        counts.merged["repeats of a user-repository pair"] = len(stars) - len(pairs)
        if "time" in pairs:
            pairs["time"] = without_future(pairs["time"], counts)

        if languages is None:
            languages = pd.DataFrame({"repo": [], "language": []}, dtype="str")
        written = repos.get_indexer(languages["repo"])
        column, names = pd.factorize(languages["language"][written >= 0], sort=True)
        cells = np.ones(len(column), np.float32), (written[written >= 0], column)
        counts.dropped["languages of repositories nobody has"] = int((written < 0).sum())
        return cls(
            renumbered(pairs),
            Vocabulary(users, "user"),
            Vocabulary(repos, "repository"),
            Vocabulary(names, "language"),
            sparse.csr_array(cells, shape=(len(repos), len(names))).sign(),
            (intake or Intake()) + counts,
        )

    def __len__(self) -> int:
        return len(self.pairs)

    def __repr__(self) -> str:
        return (
            f"Interactions({len(self):,} pairs, {len(self.users):,} users, "
            f"{len(self.repos):,} repositories, {len(self.languages):,} languages)"
        )

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """Users × repositories: 1 for each pair."""
        starts = np.searchsorted(self.pairs["user"], np.arange(len(self.users) + 1))
        parts = np.ones(len(self), np.float32), self.pairs["repo"].to_numpy(np.int32, copy=True)
        shape = len(self.users), len(self.repos)
        return sparse.csr_array((*parts, starts.astype(np.int32)), shape=shape)

    def weighted(self, weights: Any) -> sparse.csr_array:
        """`matrix` with a weight in place of each 1.

        Parameters
        ----------
        weights
            One for each row of `pairs`, or one for all.

        Returns
        -------
        scipy.sparse.csr_array
            Users × repositories.

        Examples
        --------
        >>> stars = pd.DataFrame({"user": ["ada", "bo"], "repo": ["a/b", "c/d"]})
        >>> Interactions.from_frame(stars).weighted([2, 3]).toarray().tolist()
        [[2.0, 0.0], [0.0, 3.0]]
        """
        matrix = self.matrix.copy()
        matrix.data[:] = weights
        return matrix

    @property
    def user_languages(self) -> sparse.csr_array:
        """Users × languages: 1 where one of the user's repositories has the language (eq. 4)."""
        return (self.matrix @ self.repo_languages).sign().sorted_indices()

    @property
    def ordered(self) -> bool:
        """Whether the data says in which order users chose their repositories."""
        return "position" in self.pairs

    def without_order(self) -> "Interactions":
        """The same pairs, with no time or position.

        Returns
        -------
        Interactions

        Examples
        --------
        >>> stars = pd.DataFrame({"user": ["ada", "bo"], "repo": ["a/b", "c/d"]})
        >>> Interactions.from_frame(stars.assign(position=0)).without_order().ordered
        False
        """
        return replace(self, pairs=self.pairs.drop(columns=["time", "position"], errors="ignore"))

    def select(self, chosen: NDArray[np.bool_]) -> "Interactions":
        """Some of the pairs, with the same users and repositories.

        Parameters
        ----------
        chosen
            For each row of `pairs`, whether to keep it.

        Returns
        -------
        Interactions
            Positions are counted anew, so that no gap shows where a pair stood.

        Examples
        --------
        >>> stars = pd.DataFrame({"user": ["ada", "bo"], "repo": ["a/b", "c/d"]})
        >>> Interactions.from_frame(stars).select(np.array([True, False]))
        Interactions(1 pairs, 2 users, 2 repositories, 0 languages)
        """
        return replace(self, pairs=renumbered(self.pairs[chosen].reset_index(drop=True)))

    def subset(
        self,
        users: NDArray[np.bool_] | None = None,
        repos: NDArray[np.bool_] | None = None,
        why: str = "pairs outside the subset",
    ) -> "Interactions":
        """Some of the users and repositories, and the pairs among them.

        Parameters
        ----------
        users, repos
            For each, whether to keep it. By default, all are kept.
        why
            What `intake` calls the pairs that go.

        Returns
        -------
        Interactions

        Examples
        --------
        >>> stars = pd.DataFrame({"user": ["ada", "bo"], "repo": ["a/b", "c/d"]})
        >>> Interactions.from_frame(stars).subset(users=np.array([True, False]))
        Interactions(1 pairs, 1 users, 2 repositories, 0 languages)
        """
        users = np.ones(len(self.users), bool) if users is None else users
        repos = np.ones(len(self.repos), bool) if repos is None else repos
        pairs = self.select(users[self.pairs["user"]] & repos[self.pairs["repo"]]).pairs
        for name, kept in ("user", users), ("repo", repos):
            pairs[name] = (np.cumsum(kept, dtype=np.int32) - 1)[pairs[name]]
        written = self.repo_languages[repos]
        used = np.unique(written.indices)
        return Interactions(
            pairs,
            Vocabulary(self.users.names[users], "user"),
            Vocabulary(self.repos.names[repos], "repository"),
            Vocabulary(self.languages.names[used], "language"),
            written[:, used].sorted_indices(),
            self.intake + Intake(dropped=Counter({why: len(self) - len(pairs)})),
            self.held_out,
        )

    def leave_one_out(self, seed: int = 0, newest: bool = False) -> "Split":
        """Hold out a test and a validation repository of each user who has at least three (§4.2).

        Parameters
        ----------
        seed
            Draws the pairs, and later the sampled candidates.
        newest
            Test on each user's newest pair and validate on the one before, instead of any two.

        Returns
        -------
        Split

        Examples
        --------
        >>> stars = pd.DataFrame({"user": "ada", "repo": range(5)})
        >>> split = Interactions.from_frame(stars).leave_one_out()
        >>> len(split.train), len(split.validation), len(split.test)
        (3, 1, 1)
        """
        validation, test = holdout.leave_one_out(self.pairs, seed, newest)
        if not test.any():
            raise DataError(f"No user has the 3 repositories that leave-one-out needs: {self!r}.")
        train = replace(self.select(~test & ~validation), held_out="newest" if newest else "random")
        return Split(train, self.select(validation), self.select(test), seed)

    def cut_at(
        self, time: Any, seed: int = 0, *, until: Any = None, min_history: int = 1
    ) -> "Split":
        """Test on everything from `time` on. Each user's newest pair before it is for validation.

        Parameters
        ----------
        time
            A date, in UTC unless it says otherwise, or seconds since 1970.
        seed
            Settles ties, and later draws the sampled candidates.
        until
            A later date, from which pairs are left out.
        min_history
            How many repositories a user needs before `time`, the validation pair included, to be
            tested. The others only train. At 1, newcomers' pairs stay in the test part too.

        Returns
        -------
        Split

        Examples
        --------
        >>> days = ["2020-01-01", "2021-01-01", "2022-01-01", "2023-01-01"]
        >>> stars = pd.DataFrame({"user": "ada", "repo": range(4), "time": days})
        >>> split = Interactions.from_frame(stars).cut_at("2022-01-01")
        >>> len(split.train), len(split.validation), len(split.test)
        (1, 1, 2)
        """
        later = holdout.from_time_on(self.pairs, time)
        past = self.select(~later)
        if until is not None:
            later = later & ~holdout.from_time_on(self.pairs, until)
        if min_history > 1:
            later = later & (np.diff(past.matrix.indptr) >= min_history)[self.pairs["user"]]
        validation = holdout.newest_of_each_user(past.pairs, seed)
        train = replace(past.select(~validation), held_out="time")
        split = Split(train, past.select(validation), self.select(later), seed)
        if not np.isin(split.test.pairs["user"], split.validation.pairs["user"]).any():
            needed = "two" if min_history <= 2 else min_history
            raise DataError(
                f"No user has {needed} repositories before {time} and one after. Move the cut."
            )
        return split

    def to_frame(self) -> pd.DataFrame:
        """`pairs`, with ids in place of row numbers.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> stars = pd.DataFrame({"user": ["ada", "bo"], "repo": ["a/b", "c/d"]})
        >>> Interactions.from_frame(stars).to_frame().to_numpy().tolist()
        [['ada', 'a/b'], ['bo', 'c/d']]
        """
        user, repo = self.pairs["user"], self.pairs["repo"]
        return self.pairs.assign(user=self.users.names[user], repo=self.repos.names[repo])


@storable("lrpncf.Split")
@dataclass(frozen=True, eq=False)
class Split:
    """Three disjoint parts of the data, which share its users and repositories."""

    train: Interactions
    validation: Interactions
    test: Interactions
    seed: int = 0
    """Draws the sampled candidates, so that they are the same for each method."""

    @property
    def untested(self) -> int:
        """How many users have no test pair. They still train."""
        return len(self.test.users) - self.test.pairs["user"].nunique()

    def for_validation(self) -> "Split":
        """The same split with its test pairs gone, and its validation pairs in their place.

        Returns
        -------
        Split
            Settings chosen on it have seen no test pair.

        Examples
        --------
        >>> stars = pd.DataFrame({"user": "ada", "repo": range(3), "position": range(3)})
        >>> split = Interactions.from_frame(stars).leave_one_out()
        >>> split.for_validation().test is split.validation
        True
        """
        return replace(self, test=self.validation)

    def without_order(self) -> "Split":
        """The same split, but no model can see times or positions.

        Returns
        -------
        Split

        Examples
        --------
        >>> stars = pd.DataFrame({"user": "ada", "repo": range(3), "position": range(3)})
        >>> split = Interactions.from_frame(stars).leave_one_out()
        >>> split.train.ordered, split.without_order().train.ordered
        (True, False)
        """
        return replace(self, train=self.train.without_order())
