"""`evaluate`: any fitted models under the `all`, `new` or `paper` protocol, as a table."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._core.comparison import check_models, evaluation_rows
from reprec._core.metric_names import COLLABORATOR_METRICS, NEED_EXPECTED, Metric, checked_metrics
from reprec._core.ranking import cutoffs, list_length
from reprec._core.streams import AuthorStream
from reprec.errors import ConfigError, DataError
from reprec.seren2vec.data.corpus import Corpus, Split
from reprec.seren2vec.data.graph import Graph, joint_papers
from reprec.seren2vec.evaluation.communities import communities
from reprec.seren2vec.evaluation.expected import expected_edges
from reprec.seren2vec.evaluation.ground_truth import METRICS, GroundTruth
from reprec.seren2vec.evaluation.lists import top_lists
from reprec.seren2vec.recommender import Recommender
from reprec.seren2vec.serendipity.measures import measure
from reprec.seren2vec.settings import ExpectedSettings

PROTOCOLS = ("all", "new", "paper")
PAPER_TARGETS = 100
"""The paper draws this many targets at random."""

_EXPECTED: WeakKeyDictionary[Split, NDArray[np.bool_]] = WeakKeyDictionary()
"""Each split's expected set, which takes longer to find than most models take to fit."""


def evaluate(
    models: Mapping[str, Any],
    split: Split,
    protocol: str = "all",
    *,
    k: int | Iterable[int] = 5,
    metrics: Metric | Iterable[Metric] | None = None,
    reference: str | None = None,
    targets: int | None = None,
) -> pd.DataFrame:
    """Score models that were fitted on `split.train`, and compare them target by target.

    Parameters
    ----------
    models
        Fitted models by name. One of your own needs only `score(targets, candidates)`.
    split
        From `Corpus.split`.
    protocol
        "all" lets co-authors be listed, and "new" only other people. "paper" is "all" with
        intervals that show the spread over draws of 100 targets.
    k
        One list length, or several.
    metrics
        By default the paper's: "precision", "recall", "value" and, except under "new",
        "unexpectedness" and "serendipity". Also "ndcg", "mrr", "map", "stranger_hits", "coverage",
        "novelty", "commonest", and your own `function(recommended, relevant)`.
    reference
        The name of the model that the others are compared with.
    targets
        Recommend for a fixed sample of this many authors, and not for all who have a co-author.

    Returns
    -------
    DataFrame
        A row for each model, metric and k, with its `mean` and 95% interval (`low`, `high`), which
        resamples communities of co-authors. A `reference` adds the relative `gain`, `gain_low`,
        `gain_high` and `p`, adjusted for the number of other models.

    Examples
    --------
    >>> from reprec.seren2vec import RWR, AdamicAdar, simulate
    >>> split = simulate(authors=500).split(train=(2009, 2012), test=(2013, 2017))
    >>> models = {"RWR": RWR().fit(split.train), "AA": AdamicAdar().fit(split.train)}
    >>> rows = evaluate(models, split, "new", metrics=["precision", "map"], reference="RWR")
    >>> list(rows.columns[-4:]), len(rows)
    (['gain', 'gain_low', 'gain_high', 'p'], 4)
    """
    if protocol not in PROTOCOLS:
        raise ConfigError(f"protocol should be one of {', '.join(PROTOCOLS)}, not {protocol!r}.")
    check_models(models, reference)
    lengths = cutoffs(k)
    chosen = checked_metrics(METRICS if metrics is None else metrics, COLLABORATOR_METRICS)
    need_expected = [metric for metric in chosen if metric in NEED_EXPECTED]
    if protocol == "new" and need_expected and metrics is not None:
        raise ConfigError(f'{need_expected[0]} is a metric of co-authors: pass protocol="all".')

    truth = GroundTruth.of(split)
    if need_expected and protocol != "new":
        truth = replace(truth, expected=_expected_set(split, truth.graph))
    count = None if targets is None else list_length(targets, "targets")
    sample = choose_targets(truth.graph, count)
    values = {}
    for name, model in models.items():
        if isinstance(model, Recommender) and not _fitted_on(model, split.train):
            raise DataError(f"{name} was not fitted on split.train, so it cannot be scored here.")
        lists = top_lists(model, split.train.authors, truth.graph, sample, max(lengths))
        frame = truth.values(lists[candidates_of(protocol)], sample, protocol, lengths, chosen)
        values[name] = pd.concat({protocol: frame}, axis=1, names=["protocol"])
    groups = communities(truth.graph)[sample]
    return evaluation_rows(values, reference, groups, resample_size(protocol, len(sample)))


def choose_targets(graph: Graph, count: int | None, seed: int = 0) -> NDArray[np.int64]:
    """Every author with a co-author, or a fixed random `count` of them."""
    shuffled = np.random.default_rng([seed, AuthorStream.TARGETS]).permutation(graph.nodes)
    return np.sort(shuffled[:count])


def candidates_of(protocol: str) -> str:
    """Which of `top_lists`' two lists a protocol scores."""
    return "new" if protocol == "new" else "all"


def resample_size(protocol: str, targets: int) -> int | None:
    """The targets in one draw of the `paper` protocol. The others resample whole communities."""
    return min(PAPER_TARGETS, targets) if protocol == "paper" else None


def _expected_set(split: Split, graph: Graph) -> NDArray[np.bool_]:
    if split not in _EXPECTED:
        settings = ExpectedSettings()
        measures = measure(split.train, graph, settings)
        _EXPECTED[split] = expected_edges(graph, measures, settings.restart)
    return _EXPECTED[split]


def _fitted_on(model: Recommender[Any], corpus: Corpus) -> bool:
    ties = joint_papers(corpus, model.settings.max_authors)
    return model.authors_ == corpus.authors and not (model.graph_.ties != ties).nnz
