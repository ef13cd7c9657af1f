"""The paper's five metrics, under the `all`, `new` and `paper` protocols."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ranking import cutoffs, list_length
from reprec._core.statistics import RESULT_COLUMNS, summarise
from reprec._core.streams import AuthorStream
from reprec.errors import ConfigError, DataError
from reprec.seren2vec.data.corpus import Corpus, Split
from reprec.seren2vec.data.graph import Graph, joint_papers
from reprec.seren2vec.evaluation.expected import expected_edges
from reprec.seren2vec.evaluation.lists import top_lists
from reprec.seren2vec.recommender import Recommender
from reprec.seren2vec.serendipity.measures import measure
from reprec.seren2vec.settings import MAX_AUTHORS, ExpectedSettings

PROTOCOLS = ("all", "new", "paper")
METRICS = ("precision", "recall", "unexpectedness", "value", "serendipity")
VALUABLE_PAPERS = 3
PAPER_TARGETS = 100

_EXPECTED: WeakKeyDictionary[Split, NDArray[np.bool_]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Yardstick:
    """What lists are judged by."""

    graph: Graph
    """Of the training years."""
    future: sparse.csr_array
    """Between the graph's nodes: joint papers in the test years."""
    expected: NDArray[np.bool_] | None = None
    """On edges; the `new` protocol has no need of it."""

    def judge(
        self, lists: NDArray[np.int32], targets: NDArray[np.int64], protocol: str, ks: Iterable[int]
    ) -> pd.DataFrame:
        """A row for each target, a column for each (metric, k). An empty slot scores 0."""
        filled = lists >= 0
        pairs = np.repeat(targets, lists.shape[1]), np.maximum(lists, 0).ravel()
        papers = self.future[pairs].reshape(lists.shape) * filled
        hits = {"precision": papers > 0, "recall": papers > 0, "value": papers >= VALUABLE_PAPERS}
        relevant = np.diff(self.future.indptr)
        if protocol == "new":
            relevant = relevant - (self.future * self.graph.ties).sign().sum(axis=1)
        else:
            expected = self.graph.matrix(self.expected)[pairs].reshape(lists.shape)
            hits["unexpectedness"] = filled & ~expected
            hits["serendipity"] = hits["unexpectedness"] & hits["value"]
        relevant = np.where(relevant > 0, relevant, np.nan)[targets]
        columns = {
            (metric, k): hits[metric][:, :k].sum(axis=1) / (relevant if metric == "recall" else k)
            for metric in METRICS
            if metric in hits
            for k in ks
        }
        return pd.DataFrame(columns).rename_axis(columns=["metric", "k"])


def later_papers(split: Split, among: NDArray[np.int64], max_authors: int) -> sparse.csr_array:
    """Training authors × training authors: joint papers of the test years, `among` these rows."""
    later = split.test.authors.find(split.train.authors.names[among])
    cells = np.ones((later >= 0).sum()), (among[later >= 0], later[later >= 0])
    same = sparse.csr_array(cells, (len(split.train.authors), len(split.test.authors)))
    return (same @ joint_papers(split.test, max_authors) @ same.T).tocsr().sorted_indices()


def future_ties(split: Split, graph: Graph, max_authors: int = MAX_AUTHORS) -> sparse.csr_array:
    """Joint papers of the test years, between the nodes of the training `graph`."""
    future = later_papers(split, graph.nodes, max_authors)
    if not future.nnz:
        raise DataError(
            "There is nothing to test on: no two authors of the training years wrote together in "
            "the test years."
        )
    return future


def choose_targets(graph: Graph, count: int | None, seed: int = 0) -> NDArray[np.int64]:
    """Every author with a co-author, or a fixed random `count` of them."""
    return np.sort(
        np.random.default_rng([seed, AuthorStream.TARGETS]).permutation(graph.nodes)[:count]
    )


def summary(values: pd.DataFrame, protocol: str) -> pd.DataFrame:
    """Means with 95% intervals; under `paper`, with the spread over draws of 100 targets."""
    size = min(PAPER_TARGETS, len(values)) if protocol == "paper" else None
    return summarise(values, size).assign(protocol=protocol)


def _fitted_on(model: Recommender[Any], corpus: Corpus) -> bool:
    ties = joint_papers(corpus, model.settings.max_authors)
    return model.authors_ == corpus.authors and not (model.graph_.ties != ties).nnz


def evaluate(
    models: Mapping[str, Any],
    split: Split,
    protocol: str = "all",
    *,
    k: int | Iterable[int] = 5,
    targets: int | None = None,
) -> pd.DataFrame:
    """Judge models fitted on `split.train`; the rows are as in `results.csv`.

    A model needs only `score(targets, candidates)`. `targets` takes a fixed sample of the authors.
    """
    if protocol not in PROTOCOLS:
        raise ConfigError(f"protocol should be one of {', '.join(PROTOCOLS)}, not {protocol!r}.")
    ks, settings = cutoffs(models, k), ExpectedSettings()
    graph = Graph.of(split.train, settings.max_authors)
    future = future_ties(split, graph, settings.max_authors)
    if protocol != "new" and split not in _EXPECTED:
        measures = measure(split.train, graph, settings)
        _EXPECTED[split] = expected_edges(graph, measures, settings.restart)
    yardstick = Yardstick(graph, future, _EXPECTED.get(split))
    chosen = choose_targets(graph, None if targets is None else list_length(targets))
    rows = []
    for name, model in models.items():
        if isinstance(model, Recommender) and not _fitted_on(model, split.train):
            raise DataError(f"{name} was not fitted on split.train, so it cannot be judged here.")
        lists = top_lists(model, split.train.authors, graph, chosen, max(ks))
        values = yardstick.judge(lists["new" if protocol == "new" else "all"], chosen, protocol, ks)
        rows.append(
            summary(values, protocol).assign(experiment="evaluate", method=name, setting="")
        )
    return pd.concat(rows, ignore_index=True)[RESULT_COLUMNS]
