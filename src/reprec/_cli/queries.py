"""`reprec recommend` and `reprec similar`: the command line's questions to a saved model."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from reprec._cli.loading import load
from reprec._cli.terminal import note
from reprec._core.files import unescaped
from reprec._core.progress import progress
from reprec._reading.sources import read_lines, suffix_of
from reprec.errors import ConfigError, DataError, did_you_mean

_BATCH = 512
# The options that only one kind of model takes.
_FOR_REPOS = ("language", "like_language")
_FOR_AUTHORS = ("area", "like_title", "include_known")


class Query:
    """A saved model, with the filters that every question to it shares."""

    def __init__(
        self, path: Path, n: int, exclude: list[str] | None, exclude_file: Path | None, **given: Any
    ) -> None:
        self.model, self.n = load(path), n
        self.of_repos = hasattr(self.model, "repos_")
        self.items = self.model.repos_ if self.of_repos else self.model.authors_
        self.given = {name: value for name, value in given.items() if value}
        for name in self.given.keys() & (_FOR_AUTHORS if self.of_repos else _FOR_REPOS):
            kind = "repositories" if self.of_repos else "collaborators"
            option = name.replace("_", "-")
            raise ConfigError(f"--{option} does not apply: {path} recommends {kind}.")
        excluded = [*(exclude or ()), *(self._known(exclude_file)[0] if exclude_file else ())]
        for name in self._ids(exclude):
            if name not in self.items:
                note(f"Nothing to exclude: {name!r} is unknown.{did_you_mean(name, self.items)}")
        self.filters = {"exclude": self._ids(excluded), **self._options("language", "area")}

    def turn_dial(self, serendipity: float) -> None:
        """Ask the same model at another `serendipity`."""
        if not hasattr(self.model, "with_serendipity"):
            raise ConfigError("--serendipity applies only to a CollaboratorRanker.")
        self.model = self.model.with_serendipity(serendipity)

    def for_members(self, ids: list[str] | None) -> pd.DataFrame:
        """Lists for these users or authors, or for all of them."""
        options = self.filters | self._options("why", "include_known")
        if ids := self._ids(ids):
            return self.model.recommend(ids if ids[1:] else ids[0], self.n, **options)
        everyone = list(self.model.users_ if self.of_repos else self.model.authors_)
        starts = progress("Recommending", range(0, len(everyone), _BATCH))
        lists = [self.model.recommend(everyone[i : i + _BATCH], self.n, **options) for i in starts]
        return pd.concat(lists, ignore_index=True)

    def for_newcomer(self, like: list[str] | None, like_file: Path | None) -> pd.DataFrame:
        """A list for someone outside the data, from their stars or their co-authors."""
        known, written = self._known(like_file) if like_file else ([], [])
        ids, options = self._ids(like) + known, {"n": self.n} | self.filters | self._options("why")
        if self.of_repos:
            languages = self.given.get("like_language", ())
            if not (ids or languages):
                languages = [name for name in written if name in self.model.languages_]
            return self.model.recommend_for(repos=ids, languages=languages, **options)
        if "include_known" in self.given:
            raise ConfigError("--include-known goes with --for or --all.")
        titles = self.given.get("like_title", [])
        if written:
            with suppress(ConfigError):  # most models place a newcomer by co-authors alone
                return self.model.recommend_for(coauthors=ids, titles=titles + written, **options)
        return self.model.recommend_for(coauthors=ids, titles=titles, **options)

    def similar(self, name: str) -> pd.DataFrame:
        """The repositories or authors most like `name`."""
        return self.model.similar(self._ids([name])[0], self.n, **self.filters)

    def _ids(self, typed: list[str] | None) -> list[str]:
        """Ids as they were typed, except that `Han, Jiawei` is read as it is in a file."""
        if self.of_repos or all(name in self.items for name in typed or ()):
            return typed or []
        from reprec.seren2vec.data.readers.names import plain_name

        return [name if name in self.items else plain_name(name) or name for name in typed or ()]

    def _options(self, *names: str) -> dict[str, Any]:
        return {name: self.given[name] for name in names if name in self.given}

    def _known(self, path: Path) -> tuple[list[str], list[str]]:
        """As `_listed`, less the ids that the model lacks. The file may be our own CSV output."""
        listed, written = self._listed(path)
        plain = unescaped(pd.Series(listed, dtype="str"))
        ids = self._ids([x if x in self.items else y for x, y in zip(listed, plain, strict=True)])
        known = [name for name in ids if name in self.items]
        note(f"The model knows {len(known):,} of the {len(listed):,} ids in {path}.")
        return known, written

    def _listed(self, path: Path) -> tuple[list[str], list[str]]:
        """The ids that a file names, and the languages or the titles that go with them."""
        if not path.is_file():
            raise DataError(f"{path}: no such file.")
        if suffix_of(path) in ("", ".txt"):
            return read_lines(path), []
        if self.of_repos:
            from reprec.lrpncf.data.readers import read_repos_and_languages

            return read_repos_and_languages(path)
        from reprec.seren2vec.data.readers import read_authors_and_titles

        return read_authors_and_titles(path)
