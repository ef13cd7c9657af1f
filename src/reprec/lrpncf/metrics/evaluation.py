"""`evaluate`: any fitted models on one split, as a table."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from reprec._core.comparison import CELL, check_models, evaluation_rows
from reprec._core.list_metrics import list_metric, own_metric
from reprec._core.metric_names import (
    RANK_METRICS,
    REPOSITORY_METRICS,
    Metric,
    checked_metrics,
    name_of,
)
from reprec._core.ranking import cutoffs, list_length
from reprec.errors import ConfigError, DataError
from reprec.lrpncf.arrays import Rows
from reprec.lrpncf.data.interactions import Split
from reprec.lrpncf.metrics.ranks import Ranks, Values
from reprec.lrpncf.metrics.task import NEGATIVES, Task

METRICS = ("hr", "ndcg")
"""The paper's."""


def evaluate(
    models: Mapping[str, Any],
    split: Split,
    protocol: str = "sampled",
    k: int | Iterable[int] = 10,
    *,
    metrics: Metric | Iterable[Metric] = METRICS,
    reference: str | None = None,
    part: str = "test",
    negatives: int = NEGATIVES,
) -> pd.DataFrame:
    """Score models that were fitted on `split.train`, and compare them user by user.

    Parameters
    ----------
    models
        Fitted models by name. One of your own needs only `score(users, repos)`.
    split
        From `Interactions.leave_one_out` or `Interactions.cut_at`.
    protocol
        "sampled" ranks each held-out repository among `negatives` unseen ones, as the paper does.
        "full" ranks it among all unseen ones.
    k
        One list length, or several.
    metrics
        Any of "hr", "ndcg", "recall", "precision", "mrr", "map" and "list_ndcg". Under "full", also
        "coverage", "novelty", "commonest", and your own `function(recommended, relevant)`.
    reference
        The name of the model that the others are compared with.
    part
        "test", or "validation" for making choices.
    negatives
        The number of sampled candidates.

    Returns
    -------
    DataFrame
        A row for each model, metric and k, with its `mean` and 95% interval (`low`, `high`). A
        `reference` adds the relative `gain`, `gain_low`, `gain_high` and `p`, adjusted for the
        number of other models.

    Examples
    --------
    >>> from reprec.lrpncf import EASE, PopN, simulate
    >>> split = simulate(users=200, repos=200).leave_one_out()
    >>> models = {"EASE": EASE(l2=50).fit(split.train), "PopN": PopN().fit(split.train)}
    >>> rows = evaluate(models, split, "full", metrics=["ndcg", "mrr"], reference="PopN")
    >>> list(rows.columns[-4:]), len(rows)
    (['gain', 'gain_low', 'gain_high', 'p'], 4)
    """
    if protocol not in ("sampled", "full"):
        raise ConfigError(
            f'protocol should be "sampled" or "full", not {protocol!r}. '
            'The "paper" protocol watches every epoch, so only an experiment reports it.'
        )
    check_models(models, reference)
    lengths, chosen = cutoffs(k), checked_metrics(metrics, REPOSITORY_METRICS)
    of_lists = [name_of(metric) for metric in chosen if metric not in RANK_METRICS]
    if of_lists and protocol == "sampled":
        raise ConfigError(f'{of_lists[0]} is a metric of whole top lists: pass protocol="full".')

    task, values = Task.of(split, part, list_length(negatives, "negatives")), {}
    for name, model in models.items():
        if task.shares_rows(model) and model.seen_[task.users, task.repos].any():
            raise DataError(f"{name} was fitted on the {part} pairs. Fit it on split.train.")
        if protocol == "sampled":
            ranks, lists = task.sampled(model), None
        else:
            ranks, _, lists = task.full(model, max(lengths) if of_lists else 1)
        values[name] = user_values(task, protocol, ranks, lists, chosen, lengths)
    return evaluation_rows(values, reference)


def user_values(
    task: Task,
    protocol: str,
    ranks: Ranks,
    lists: Rows | None,
    metrics: Sequence[Metric],
    lengths: Sequence[int],
) -> pd.DataFrame:
    """A row for each tested user, and a column for each `CELL`. Metrics of lists need `lists`."""
    columns = {}
    for metric in metrics:
        for k in lengths:
            cell = protocol, name_of(metric), k
            if metric in RANK_METRICS:
                columns[cell] = task.per_user(ranks.metric(name_of(metric), k))
            elif lists is not None:
                columns[cell] = _of_lists(metric, lists[:, :k], task)
    labels = pd.MultiIndex.from_tuples(list(columns), names=CELL)
    return pd.DataFrame(dict(enumerate(columns.values())), task.tested).set_axis(labels, axis=1)


def _of_lists(metric: Metric, lists: Rows, task: Task) -> Values:
    train = task.train
    if callable(metric):
        return own_metric(metric, lists, task.held_out[task.tested], train.repos)
    stars = np.bincount(train.matrix.indices, minlength=len(train.repos))
    return list_metric(metric, lists, stars, len(train.repos), len(train.users))
