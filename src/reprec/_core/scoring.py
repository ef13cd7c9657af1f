"""The one adapter between an evaluator and a model, be it one of ours or a user's own."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec.errors import ReprecError


def scores_by_rows(model: Any, base: Any) -> bool:
    """Whether `model` is one of ours, whose scores can be had by row numbers and not by ids."""
    return isinstance(model, base) and type(model).score is base.score


def our_scores(model: Any, rows: NDArray[np.integer]) -> NDArray[np.floating]:
    """A new array of `rows` × all items, with -inf for those that are no candidate."""
    scores = model._score_rows(rows)
    if not sparse.issparse(scores):
        return scores
    cells = scores.tocoo()
    dense = np.full(scores.shape, -np.inf, scores.dtype)
    dense[cells.row, cells.col] = cells.data
    return dense


def outside_scores(
    model: Any, queries: NDArray[np.object_], items: NDArray[np.object_]
) -> NDArray[np.float64]:
    """A new array of `queries` × `items` from any model's `score`, which is given their ids."""
    name = type(model).__name__
    if not hasattr(model, "score"):
        raise ReprecError(f"{name} has no method score(queries, candidates) to evaluate it by.")
    given = model.score(queries.tolist(), items.tolist())
    if given is None:
        raise ReprecError(f"{name}.score returned nothing. Return an array of scores.")
    try:
        scores = np.array(given.toarray() if sparse.issparse(given) else given, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ReprecError(f"{name}.score gave no array of numbers ({error}).") from None
    if scores.shape != (len(queries), len(items)):
        raise ReprecError(
            f"{name}.score gave the shape {scores.shape} for {len(queries):,} queries and "
            f"{len(items):,} candidates. Return one row a query, and one column a candidate."
        )
    return scores
