"""A random walk with restart that knows when papers were written."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.data.fading import faded
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.recommender import Recommender, Scores
from reprec.seren2vec.serendipity.rwr import Walk, restart_walk
from reprec.seren2vec.settings import RecentRWRSettings


class RecentRWR(Recommender[RecentRWRSettings]):
    """RWR on ties that fade with age, times the candidate's recent output.

    A paper of k authors adds 0.5 ^ (age / `half_life`) / (k − 1) ^ `sharing` to each of its ties.
    An author's recent output is their number of papers, each faded by `output_half_life`.

    Examples
    --------
    >>> import pandas as pd
    >>> bylines = ["Ada|Bo", "Bo|Cy", "Bo|Di"]
    >>> papers = pd.DataFrame({"year": [2020, 2010, 2020], "title": "Graphs", "authors": bylines})
    >>> RecentRWR().fit(Corpus.from_frame(papers)).recommend("Ada")["author"].tolist()
    ['Di', 'Cy']
    """

    settings_type = RecentRWRSettings
    _draws = False

    faded_ties_: NDArray[np.float64]
    """On the edges of `graph_`."""
    output_: NDArray[np.float64]
    """Each author's recent output."""

    def _fit(self, corpus: Corpus) -> None:
        settings, graph, wrote = self.settings, self.graph_, corpus.wrote
        team_size = np.diff(corpus.bylines.indptr)
        share = np.maximum(team_size - 1.0, 1.0) ** -settings.sharing
        tie_weight = share * faded(corpus, settings.half_life)
        small = team_size <= settings.max_authors
        ties = (wrote[:, small] * tie_weight[small]).tocsr() @ wrote[:, small].T
        self.faded_ties_ = ties.sorted_indices()[graph.source, graph.target]
        self.output_ = wrote @ faded(corpus, settings.output_half_life)

    @cached_property
    def _walk(self) -> Walk:
        graph = Graph(self.graph_.matrix(self.faded_ties_), self.graph_.component)
        return restart_walk(graph, self.settings.restart)

    @cached_property
    def _boost(self) -> NDArray[np.float32]:
        return (self.output_**self.settings.output_power).astype(np.float32)

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        return self._walk.candidate_scores(rows) * self._boost
