"""The input layer (§3.1): sparse feature vectors of users and repositories."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from reprec._core.ids import Vocabulary, as_ids
from reprec._core.storage import storable
from reprec.errors import ConfigError, DataError
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.pairs import ACTIONS
from reprec.lrpncf.settings import PNCFSettings

Tables = Mapping[str, Any]
"""By feature name: a table of id, value and optionally a weight; or a matrix with a row an id."""


@storable("lrpncf.Feature")
@dataclass(frozen=True, eq=False)
class Feature:
    """One feature's vectors, a row for each id. A side that lacks the feature has None."""

    name: str
    users: sparse.csr_array | None
    repos: sparse.csr_array | None


def gather_features(
    data: Interactions, settings: PNCFSettings, user_tables: Tables, repo_tables: Tables
) -> list[Feature]:
    """The features that `settings` takes from `data`, then the caller's, by name."""
    features = []
    if "languages" in settings.features:
        features.append(language_feature(data, settings.max_languages))
    if "actions" in settings.features:
        features.append(action_feature(data))
    for name in sorted({*user_tables, *repo_tables}):
        features.append(_own_feature(name, data, user_tables.get(name), repo_tables.get(name)))
    return features


def language_feature(data: Interactions, most: int) -> Feature:
    """Binary vectors over the `most` commonest languages; a user's is a union (eq. 4)."""
    if not len(data.languages):
        raise ConfigError(
            "This model learns from languages, and the data has none. "
            "Give a table of repo and language, or choose a model such as GMF or IALS."
        )
    common = np.sort(np.argsort(-data.repo_languages.sum(axis=0), kind="stable")[:most])
    return Feature("languages", data.user_languages[:, common], data.repo_languages[:, common])


def action_feature(data: Interactions) -> Feature:
    """The shares of stars, forks and contributions in what a user does or a repository gets."""
    if ACTIONS[0] not in data.pairs:
        raise ConfigError('The feature "actions" needs data with an `action` column.')
    done = [data.weighted(data.pairs[action]) for action in ACTIONS]
    by_user = np.column_stack([matrix.sum(axis=1) for matrix in done])
    by_repo = np.column_stack([matrix.sum(axis=0) for matrix in done])
    return Feature("actions", _shares(by_user), _shares(by_repo))


def _shares(counts: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array(counts / counts.sum(axis=1, keepdims=True).clip(1))


def _own_feature(name: str, data: Interactions, of_users: Any, of_repos: Any) -> Feature:
    tables = [table for table in (of_users, of_repos) if isinstance(table, pd.DataFrame)]
    if any(table.shape[1] not in (2, 3) for table in tables):
        raise DataError(f"The feature {name!r} needs the columns id, value and maybe weight.")
    values = {value for table in tables for value in as_ids(table.iloc[:, 1].dropna())}
    columns = Vocabulary(sorted(values), "value")  # the same on both sides
    users = _vectors(name, of_users, data.users, columns)
    return Feature(name, users, _vectors(name, of_repos, data.repos, columns))


def _vectors(name: str, table: Any, ids: Vocabulary, values: Vocabulary) -> sparse.csr_array | None:
    if table is None:
        return None
    where = f"The {ids.kind} feature {name!r}"
    try:
        if isinstance(table, pd.DataFrame):
            table = _from_table(table, ids, values, where)
        vectors = sparse.csr_array(table, dtype=np.float32)
    except DataError:
        raise
    except (TypeError, ValueError) as error:
        raise DataError(f"{where} should hold numbers ({error}).") from None
    if vectors.ndim != 2 or vectors.shape[0] != len(ids) or not np.isfinite(vectors.data).all():
        raise DataError(f"{where} needs a row of finite numbers for each of {len(ids):,} ids.")
    return vectors


def _from_table(table: pd.DataFrame, ids: Vocabulary, values: Vocabulary, where: str) -> Any:
    rows = ids.find(table.iloc[:, 0])
    usable = (rows >= 0) & table.iloc[:, 1].notna().to_numpy()
    if not usable.any():
        raise DataError(f"{where} names no {ids.kind} of the data in its first column.")
    if not usable.all():
        warnings.warn(
            f"{where}: {(~usable).sum():,} rows lack a known id or a value.", stacklevel=2
        )
    table, weighted = table[usable], table.shape[1] == 3
    weights = table.iloc[:, 2].to_numpy(np.float32) if weighted else np.ones(len(table))
    cells = weights, (rows[usable], values.rows(table.iloc[:, 1]))
    vectors = sparse.csr_array(cells, shape=(len(ids), len(values)))
    return vectors if weighted else vectors.sign()
