"""Signals from what a repository is: its languages, its owner and the words of its name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.storage import storable
from reprec.lrpncf.arrays import Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.owners import owner_of
from reprec.lrpncf.ranker.query import Query
from reprec.lrpncf.ranker.signals.tags import FAINT, TagSignal, shared_tags, unit_rows
from reprec.lrpncf.ranker.star_lists import StarLists

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")


@storable("lrpncf.LanguageSignal")
@dataclass(frozen=True, eq=False)
class LanguageSignal(TagSignal):
    """A repository's languages."""

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self | None:
        return cls.of(unit_rows(data.repo_languages), lists)


@storable("lrpncf.OwnerSignal")
@dataclass(frozen=True, eq=False)
class OwnerSignal(TagSignal):
    """The part of an id before its last slash."""

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self | None:
        return cls.of(unit_rows(_shared_tags([owner_of(repo)] for repo in data.repos)), lists)


@storable("lrpncf.NameSignal")
@dataclass(frozen=True, eq=False)
class NameSignal(TagSignal):
    """The words after that slash."""

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self | None:
        return cls.of(name_vectors(data.repos), lists)

    def subject(self, query: Query, candidates: NDArray[np.int32]) -> Scores:
        """A word in several of the likes is what they were chosen for."""
        return shared_tags(query, self.tags, self.tags, candidates)[-1] - np.log(FAINT)


def words(repo: str) -> list[str]:
    """The distinct words of a repository's name.

    >>> words("jdg/MBProgressHUD-swift_3")
    ['mb', 'progress', 'hud', 'swift']
    """
    return list(dict.fromkeys(map(str.casefold, _WORD.findall(repo.rpartition("/")[2]))))


def name_vectors(repos: Iterable[str]) -> sparse.csr_array:
    """Repositories × the words that more than one name has, weighted by IDF, at unit length."""
    tags = _shared_tags(words(repo) for repo in repos)
    return unit_rows(tags * np.log1p(tags.shape[0] / tags.sum(axis=0)))


def _shared_tags(tags: Iterable[list[str]]) -> sparse.csr_array:
    """Repositories × the tags that more than one of them has."""
    lists = [[tag for tag in each if tag] for each in tags]
    columns, names = pd.factorize(np.array(list(chain.from_iterable(lists)), object))
    starts = np.cumsum([0, *map(len, lists)], dtype=np.int32)
    parts = np.ones(len(columns), np.float32), columns.astype(np.int32), starts
    matrix = sparse.csr_array(parts, shape=(len(lists), len(names)))
    return matrix[:, np.flatnonzero(matrix.sum(axis=0) > 1)]
