"""Ranking held-out repositories, and the metrics of those ranks (eq. 13 and 14, and more)."""

from reprec.lrpncf.metrics.evaluation import METRICS, evaluate
from reprec.lrpncf.metrics.ranks import Ranks
from reprec.lrpncf.metrics.task import Task

__all__ = ["METRICS", "Ranks", "Task", "evaluate"]
