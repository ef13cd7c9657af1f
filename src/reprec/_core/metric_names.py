"""The name of every metric, and how to read it. Nothing heavy is imported here."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from reprec.errors import ConfigError, did_you_mean

OwnMetric: TypeAlias = Callable[[list[str], set[str]], float]
"""A user's own metric: from one person's top k, best first, and what was held out for them."""
Metric: TypeAlias = str | OwnMetric

RANK_METRICS = ("hr", "ndcg", "recall", "precision", "mrr", "map", "list_ndcg")
"""Those of repositories that follow from the ranks of the held-out pairs."""
LIST_METRICS = ("coverage", "novelty", "commonest")
"""Those that follow from the top lists alone."""
REPOSITORY_METRICS = (*RANK_METRICS, *LIST_METRICS)
COLLABORATOR_METRICS = (
    *("precision", "recall", "unexpectedness", "value", "serendipity"),
    *("ndcg", "mrr", "map", "stranger_hits", *LIST_METRICS),
)
NEED_EXPECTED = ("unexpectedness", "serendipity")
"""These ask which co-authors were expected. The `new` protocol lists none, and so has neither."""
OF_ALL_LISTS = ("coverage",)
"""These are no mean over users, so resampling users gives them no interval."""
LOWER_IS_BETTER = ("commonest",)
NO_SHARES = ("novelty", "stranger_hits")
"""The others lie between 0 and 1."""
MEANINGS = {
    "list_ndcg": "List NDCG ranks a user's test items together, and NDCG each on its own.",
    "coverage": "Coverage is the share of all candidates that are in some list.",
    "novelty": "Novelty is how little known the listed ones are, in bits.",
    "commonest": "Commonest is the share of lists that hold the most listed one; lower is better.",
    "stranger_hits": "Stranger hits are later co-authors who had no co-author in common with the "
    "target, in 1,000 slots.",
}
"""Of those that a reader of recommender papers may not know, for a report."""

_TITLES = {"hr": "HR", "ndcg": "NDCG", "mrr": "MRR", "map": "MAP", "list_ndcg": "List NDCG"}


def name_of(metric: Metric) -> str:
    """A metric's name in a table of results."""
    return metric if isinstance(metric, str) else getattr(metric, "__name__", type(metric).__name__)


def title(metric: str, k: int) -> str:
    """A metric's name in a report.

    >>> title("ndcg", 10), title("stranger_hits", 5), title("my_own", 5)
    ('NDCG@10', 'Stranger hits@5', 'my_own@5')
    """
    if metric in (*REPOSITORY_METRICS, *COLLABORATOR_METRICS):
        metric = _TITLES.get(metric, metric.replace("_", " ").capitalize())
    return f"{metric}@{k}"


def checked_metrics(metrics: Metric | Iterable[Metric], known: Sequence[str]) -> list[Metric]:
    """`metrics` as a list, in which each is a function or one of the `known` names."""
    given = [metrics] if isinstance(metrics, str) or callable(metrics) else list(metrics)
    checked: dict[str, Metric] = {}
    for metric in given:
        if isinstance(metric, str) and metric.lower() in known:
            metric = metric.lower()
        elif not callable(metric):
            raise ConfigError(
                f"Unknown metric {metric!r}.{did_you_mean(str(metric), known)} "
                f"Use one of {', '.join(known)}, or a function of your own."
            )
        elif name_of(metric) in known:
            raise ConfigError(
                f"{name_of(metric)} is one of reprec's metrics. Rename your function."
            )
        if checked.setdefault(name_of(metric), metric) != metric:
            raise ConfigError(f"Two metrics are named {name_of(metric)}. Give each its own name.")
    if not checked:
        raise ConfigError("Give at least one metric.")
    return list(checked.values())
