"""The jobs: fit a model on a split, and rank what was held out."""

import time
from typing import Any

import numpy as np
import pandas as pd

from reprec._core.metric_names import RANK_METRICS
from reprec._runner.outside import find_metric
from reprec.lrpncf.data.interactions import Split
from reprec.lrpncf.experiment.catalogue import CATALOGUE
from reprec.lrpncf.factors import DivergedError, FactorModel
from reprec.lrpncf.metrics.evaluation import user_values
from reprec.lrpncf.metrics.task import Task
from reprec.lrpncf.recommender import Recommender


def fit_and_test(
    model: str,
    settings: dict[str, Any],
    split: Split,
    negatives: int,
    metrics: list[str],
    top_k: list[int],
    protocols: list[str],
) -> dict[str, Any]:
    """`users`, `pairs` and the learning `curve` of a model with epochs.

    `users` has a row for each tested user, and a column for each "protocol metric k". `pairs` has
    each test pair's NDCG at the first k, under "sampled" and "full".
    """
    task, chosen = Task.of(split, "test", negatives), [find_metric(name) for name in metrics]
    watch = _Watch(task, [name for name in metrics if name in RANK_METRICS], top_k)
    fitted = _fit(model, settings, split, watch if "paper" in protocols else None)
    ranking = task.full(fitted, max(top_k))
    values = {
        "sampled": user_values(task, "sampled", ranking.sampled, None, chosen, top_k),
        "full": user_values(task, "full", ranking.full, ranking.lists, chosen, top_k),
        "paper": user_values(task, "paper", ranking.sampled, None, chosen, top_k),
    }
    curve = None
    if watch.best is not None:
        values["paper"] = watch.best
        curve = fitted.history_.assign(test=watch.curve, seconds=watch.seconds)
        curve["kept"] = curve["epoch"] == fitted.epoch_
    users = pd.concat([values[protocol] for protocol in protocols], axis=1)
    users.columns = [f"{protocol} {metric} {k}" for protocol, metric, k in users.columns]
    pairs = {name: getattr(ranking, name).metric("ndcg", top_k[0]) for name in ("sampled", "full")}
    return {"users": users, "pairs": pd.DataFrame(pairs), "curve": curve}


def fit_and_validate(
    model: str,
    settings: dict[str, Any],
    split: Split,
    negatives: int,
    protocol: str,
    metric: str,
    k: int,
    part: str = "validation",
) -> dict[str, Any]:
    """The `score` on `part` and the `epoch` that was kept. A fit that diverges scores 0."""
    try:
        fitted = _fit(model, settings, split, None)
    except DivergedError:
        return {"score": 0.0, "epoch": None}
    task = Task.of(split, part, negatives)
    ranks = task.sampled(fitted) if protocol == "sampled" else task.full(fitted).full
    return {"score": task.mean(ranks, metric, k), "epoch": getattr(fitted, "epoch_", None)}


def _fit(model: str, settings: dict[str, Any], split: Split, watch: "_Watch | None") -> Any:
    cls, offered = CATALOGUE.model_class(model), {}
    if issubclass(cls, FactorModel) or not issubclass(cls, Recommender):
        offered["validation"] = split.validation  # only for choosing an epoch
    return CATALOGUE.fit(model, settings, split.train, after_epoch=watch, **offered)


class _Watch:
    """The paper's protocol (§4.4): for each figure, the epoch that is best on the test pairs."""

    def __init__(self, task: Task, metrics: list[str], top_k: list[int]) -> None:
        self.task, self.metrics, self.top_k = task, metrics, top_k
        self.best: pd.DataFrame | None = None
        self.curve: list[float] = []
        self.seconds: list[float] = []
        self._clock = np.nan  # the first epoch also loads libraries, so it is not timed

    def __call__(self, model: Any) -> None:
        self.seconds.append(time.thread_time() - self._clock)
        ranks = self.task.sampled(model)
        self.curve.append(self.task.mean(ranks))
        values = user_values(self.task, "paper", ranks, None, self.metrics, self.top_k)
        if self.best is not None:
            improved = values.to_numpy().mean(axis=0) > self.best.to_numpy().mean(axis=0)
            values[:] = np.where(improved, values, self.best)
        self.best = values
        self._clock = time.thread_time()
