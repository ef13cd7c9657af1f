"""Who wrote together in the test years, and the metrics of lists against that."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.list_metrics import Lists, Values, list_metric, own_metric
from reprec._core.metric_names import LIST_METRICS, NEED_EXPECTED, Metric, name_of
from reprec.errors import DataError
from reprec.seren2vec.data.corpus import Corpus, Split
from reprec.seren2vec.data.graph import Graph, joint_papers
from reprec.seren2vec.settings import MAX_AUTHORS

METRICS = ("precision", "recall", "unexpectedness", "value", "serendipity")
"""The paper's."""
VALUABLE_PAPERS = 3
"""The joint papers from which the paper calls a collaboration valuable."""
ESTABLISHED_PAPERS = 3
"""Stranger hits count for targets with this many training papers, of whom enough is known."""
STRANGER_SLOTS = 1000
"""Stranger hits are rare, so they are counted in this many slots."""


@dataclass(frozen=True, eq=False)
class GroundTruth:
    """What lists are scored against."""

    train: Corpus
    graph: Graph
    """Of the training years."""
    future: sparse.csr_array
    """Between the graph's nodes: joint papers in the test years."""
    expected: NDArray[np.bool_] | None = None
    """On edges: whether the co-author is expected. Only `NEED_EXPECTED` use it."""

    @classmethod
    def of(cls, split: Split, max_authors: int = MAX_AUTHORS) -> "GroundTruth":
        """The ground truth of `split`, as yet without an expected set."""
        graph = Graph.of(split.train, max_authors)
        return cls(split.train, graph, future_ties(split, graph, max_authors))

    def values(
        self,
        lists: Lists,
        targets: NDArray[np.int64],
        protocol: str,
        lengths: Iterable[int],
        metrics: Sequence[Metric] = METRICS,
    ) -> pd.DataFrame:
        """A row for each target, and a column for each (metric, k). An empty slot is no hit."""
        if protocol == "new":
            metrics = [metric for metric in metrics if metric not in NEED_EXPECTED]
        relevant = (self._new_future if protocol == "new" else self.future)[targets]
        papers = _look_up(self.future, targets, lists)
        hits = {"precision": papers > 0, "value": papers >= VALUABLE_PAPERS}
        if any(metric in NEED_EXPECTED for metric in metrics):
            expected = _look_up(self.graph.matrix(self.expected), targets, lists)
            hits["unexpectedness"] = (lists >= 0) & (expected == 0)
            hits["serendipity"] = hits["unexpectedness"] & hits["value"]

        columns = {}
        for metric in metrics:
            for k in lengths:
                top, found = lists[:, :k], hits["precision"][:, :k]
                if callable(metric):
                    values = own_metric(metric, top, relevant, self.train.authors)
                elif metric in hits:
                    values = hits[metric][:, :k].sum(axis=1) / k
                elif metric in LIST_METRICS:
                    people = len(self.graph.nodes)
                    values = list_metric(metric, top, self.graph.degree, people, people)
                elif metric == "stranger_hits":
                    values = self._stranger_hits(top, found, targets) * STRANGER_SLOTS / k
                else:
                    values = _against_relevant(metric, found, np.diff(relevant.indptr))
                columns[name_of(metric), k] = values
        labels = pd.MultiIndex.from_tuples(list(columns), names=["metric", "k"])
        return pd.DataFrame(dict(enumerate(columns.values()))).set_axis(labels, axis=1)

    @cached_property
    def _new_future(self) -> sparse.csr_array:
        """`future` without those who were co-authors already."""
        new = self.future - self.future * self.graph.matrix()
        new.eliminate_zeros()
        return new

    def _stranger_hits(self, lists: Lists, found: NDArray[np.bool_], targets: NDArray) -> Values:
        """Hits who were no co-author of the target, and had none in common; NaN for a novice."""
        rows, places = np.nonzero(found)
        knows = self.graph.matrix() + sparse.eye_array(len(self.graph), format="csr")
        in_common = (knows[targets[rows]] * knows[lists[rows, places]]).sum(axis=1)
        strangers = np.bincount(rows[in_common == 0], minlength=len(targets))
        papers = np.bincount(self.train.bylines.indices, minlength=len(self.graph))
        return np.where(papers[targets] >= ESTABLISHED_PAPERS, strangers, np.nan)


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


def _look_up(matrix: sparse.csr_array, targets: NDArray[np.int64], lists: Lists) -> NDArray:
    """The entry of `matrix` for each target and listed author, and 0 in an empty slot."""
    pairs = np.repeat(targets, lists.shape[1]), np.maximum(lists, 0).ravel()
    return matrix[pairs].reshape(lists.shape) * (lists >= 0)


def _against_relevant(name: str, found: NDArray[np.bool_], relevant: NDArray) -> Values:
    """Recall, MRR, MAP or NDCG, as trec_eval has them; NaN for a target with nobody to find."""
    places = np.arange(1, found.shape[1] + 1)
    if name == "mrr":
        total, best = (found / places).max(axis=1), np.ones(len(found))
    elif name == "ndcg":
        gains = 1 / np.log2(1 + places)
        total, best = found @ gains, np.cumsum(gains)[np.clip(relevant, 1, len(gains)) - 1]
    elif name == "map":
        total, best = (found * found.cumsum(axis=1) / places).sum(axis=1), relevant
    else:
        total, best = found.sum(axis=1), relevant
    return total / np.where(relevant > 0, best, np.nan)
