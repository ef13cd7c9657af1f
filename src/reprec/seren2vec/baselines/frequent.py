"""A control that games the paper's serendipity metric."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.evaluation.expected import expected_edges
from reprec.seren2vec.recommender import Scores
from reprec.seren2vec.serendipity.base import Measured
from reprec.seren2vec.serendipity.rwr import Walk, restart_walk
from reprec.seren2vec.settings import ExpectedSettings


class FrequentCoauthors(Measured[ExpectedSettings]):
    """A control that games the serendipity metric: frequent co-authors outside the expected set.

    Its defaults give it the evaluator's own expected set. RWR breaks ties and fills the list.

    Examples
    --------
    >>> import pandas as pd
    >>> bylines = ["Ada|Bo", "Ada|Cy", "Ada|Cy", "Cy|Di"]
    >>> papers = pd.DataFrame({"year": 2010, "title": "Graphs", "authors": bylines})
    >>> model = FrequentCoauthors().fit(Corpus.from_frame(papers))
    >>> model.recommend("Ada", 1, include_known=True)["author"].tolist()
    ['Cy']
    """

    settings_type = ExpectedSettings

    expected_: NDArray[np.bool_]
    """On edges: whether the co-author is in the target's expected set."""

    def _fit(self, corpus: Corpus) -> None:
        self.expected_ = expected_edges(self.graph_, self.measures_, self.settings.restart)

    @cached_property
    def _walk(self) -> Walk:
        return restart_walk(self.graph_, self.settings.restart)

    @cached_property
    def _joint_papers(self) -> sparse.csr_array:
        """With each co-author, or -inf for an expected one."""
        return self.graph_.matrix(np.where(self.expected_, -np.inf, self.graph_.ties.data))

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        scores = self._walk.candidate_scores(rows)
        known = self._joint_papers[rows].tocoo()
        scores[known.row, known.col] += known.data
        return scores
