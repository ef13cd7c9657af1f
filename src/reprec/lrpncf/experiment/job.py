"""One job: fit a model on a split, and rank what was held out."""

import inspect
import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from reprec._core.storage import storable
from reprec._runner.config import model_class
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.split import Split
from reprec.lrpncf.factors import DivergedError, FactorModel
from reprec.lrpncf.metrics import METRICS, Ranks, Task
from reprec.lrpncf.recommender import Recommender


@storable("lrpncf.LeakedProfiles")
@dataclass(frozen=True, eq=False, repr=False)
class LeakedProfiles(Interactions):
    """A control: training pairs, with language profiles that have seen the held-out pairs."""

    profiles: sparse.csr_array = field(kw_only=True)

    @property
    def user_languages(self) -> sparse.csr_array:
        return self.profiles


def fit_and_test(
    split: Split, model: str, settings: dict[str, Any], top_k: list[int], negatives: int
) -> dict[str, Any]:
    """`values` (a row for each test pair, a column for each "protocol metric k"), and more.

    `coverage` is the share of repositories in anyone's top list, and `curve` the learning curve.
    """
    task = Task.of(split, "test", negatives)
    watch = _Watch(task, top_k)
    fitted = _fitted(split, model, settings, watch)
    full, sampled, lists = task.full(fitted, min(top_k[0], len(split.train.repos)))
    values = {"sampled": _cells(sampled, top_k), "full": _cells(full, top_k)}
    values["paper"] = watch.best or values["sampled"]
    columns = {f"{name} {cell}": x for name, cells in values.items() for cell, x in cells.items()}
    curve = None
    if watch.best:
        curve = fitted.history_.assign(test=watch.curve, seconds=watch.seconds)
        curve["kept"] = curve["epoch"] == fitted.epoch_
    coverage = len(np.unique(lists[lists >= 0])) / len(split.train.repos)
    return {"values": pd.DataFrame(columns), "coverage": coverage, "curve": curve}


def fit_and_validate(
    split: Split, model: str, settings: dict[str, Any], protocol: str, k: int, negatives: int
) -> dict[str, Any]:
    """The `ndcg` on validation and the `epoch` that was kept. A fit that diverges scores 0."""
    try:
        fitted = _fitted(split, model, settings, None)
    except DivergedError:
        return {"ndcg": 0.0, "epoch": None}
    task = Task.of(split, "validation", negatives)
    ranks = task.sampled(fitted) if protocol == "sampled" else task.full(fitted)[0]
    return {"ndcg": task.mean(ranks, "ndcg", k), "epoch": getattr(fitted, "epoch_", None)}


def _fitted(split: Split, model: str, settings: dict[str, Any], watch: "_Watch | None") -> Any:
    made = model_class("lrpncf", model)(**settings)
    accepted = inspect.signature(made.fit).parameters
    offered: dict[str, Any] = {"after_epoch": watch}
    if isinstance(made, FactorModel) or not isinstance(made, Recommender):
        offered["validation"] = split.validation  # only for choosing an epoch
    made.fit(split.train, **{name: value for name, value in offered.items() if name in accepted})
    return made


def _cells(ranks: Ranks, top_k: list[int]) -> dict[str, np.ndarray]:
    return {f"{metric} {k}": ranks.metric(metric, k) for metric in METRICS for k in top_k}


class _Watch:
    """The paper's protocol (§4.4): for each figure, the epoch that is best on the test pairs."""

    def __init__(self, task: Task, top_k: list[int]) -> None:
        self.task, self.top_k = task, top_k
        self.best: dict[str, np.ndarray] = {}
        self.curve: list[float] = []
        self.seconds: list[float] = []
        self._records: dict[str, float] = {}
        self._clock = np.nan  # the first epoch also loads libraries, so it is not timed

    def __call__(self, model: Any) -> None:
        self.seconds.append(time.thread_time() - self._clock)
        ranks = self.task.sampled(model)
        self.curve.append(self.task.mean(ranks))
        for cell, values in _cells(ranks, self.top_k).items():
            mean = self.task.per_user(values).mean()
            if mean > self._records.get(cell, -1):
                self._records[cell], self.best[cell] = mean, values
        self._clock = time.thread_time()
