"""Signals from what a repository is: its languages, its owner and the words of its name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from reprec._core.storage import storable
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.lists import Columns, Question, StarLists, dot_rows, sum_rows
from reprec.lrpncf.recommender import Rows, Scores

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")


@dataclass(frozen=True, eq=False)
class TagSignal:
    """How many of a person's stars share a tag with the candidate, and how many of anyone's do."""

    tags: sparse.csr_array
    """Repositories × tags."""
    usual: Scores
    """For each repository, the share of all stars that go to others with its tags."""

    @staticmethod
    def tags_of(data: Interactions) -> sparse.csr_array:
        raise NotImplementedError

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self | None:
        tags, stars = cls.tags_of(data).astype(np.float32), lists.popularity
        if not tags.nnz:
            return None
        others = tags @ (tags.T @ stars) - (tags * tags).sum(axis=1) * stars
        return cls(tags, (others.clip(0) + 1) / stars.sum())

    def columns(self, question: Question) -> Columns:
        person, candidates = question.person, question.candidates
        columns: Columns = [np.log(self.usual[candidates])]
        for view in person.views:
            shared = dot_rows(self.tags, candidates, sum_rows(self.tags, person.repos, view))
            columns.append(np.log(shared / (view.sum() + 1) + 0.01))
        return columns

    def overlaps(self, stars: Rows, repo: int) -> Scores:
        """How much each of `stars` shares with `repo`."""
        return dot_rows(self.tags, stars, self.tags[[repo]].toarray()[0])


@storable("lrpncf.OwnerSignal")
@dataclass(frozen=True, eq=False)
class OwnerSignal(TagSignal):
    """The part of an id before its last slash."""

    @staticmethod
    def tags_of(data: Interactions) -> sparse.csr_array:
        return _shared_tags([repo.casefold().rpartition("/")[0]] for repo in data.repos)


@storable("lrpncf.NameSignal")
@dataclass(frozen=True, eq=False)
class NameSignal(TagSignal):
    """The words after that slash; a rare word counts for more."""

    @staticmethod
    def tags_of(data: Interactions) -> sparse.csr_array:
        tags = _shared_tags(words(repo) for repo in data.repos)
        tags = tags * np.log1p(len(data.repos) / tags.sum(axis=0))
        return (tags / np.sqrt((tags * tags).sum(axis=1)).clip(1e-9)[:, None]).tocsr()


@storable("lrpncf.LanguageSignal")
@dataclass(frozen=True, eq=False)
class LanguageSignal(TagSignal):
    """A repository's languages."""

    @staticmethod
    def tags_of(data: Interactions) -> sparse.csr_array:
        written = data.repo_languages
        return (written / np.sqrt(written.sum(axis=1).clip(1))[:, None]).tocsr()


def words(repo: str) -> list[str]:
    """The distinct words of a repository's name.

    >>> words("jdg/MBProgressHUD-swift_3")
    ['mb', 'progress', 'hud', 'swift']
    """
    return list(dict.fromkeys(map(str.casefold, _WORD.findall(repo.rpartition("/")[2]))))


def _shared_tags(tags: Iterable[list[str]]) -> sparse.csr_array:
    """Repositories × the tags that more than one of them has."""
    lists = [[tag for tag in each if tag] for each in tags]
    columns, names = pd.factorize(np.array(list(chain.from_iterable(lists)), object))
    starts = np.cumsum([0, *map(len, lists)], dtype=np.int32)
    parts = np.ones(len(columns), np.float32), columns.astype(np.int32), starts
    matrix = sparse.csr_array(parts, shape=(len(lists), len(names)))
    return matrix[:, np.flatnonzero(matrix.sum(axis=0) > 1)]
