"""Any model's top-N lists for many targets, under both choices of candidates."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reprec._core.ids import Vocabulary
from reprec._core.progress import progress
from reprec._core.ranking import blocks, top_n
from reprec._core.scoring import our_scores, outside_scores, scores_by_rows
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.recommender import Recommender

_TIE_SEED = 0
"""Not a model's seed, so that every model meets the same order."""


def top_lists(
    model: Any, authors: Vocabulary, graph: Graph, targets: NDArray[np.int64], n: int
) -> dict[str, NDArray[np.int32]]:
    """For `all` and `new`: targets × `n` nodes of `graph`, best first, and -1 in an empty slot.

    `model` needs only `score(targets, candidates)`, where -inf means no candidate. Ties break by
    one seeded order, the same for every model.
    """
    tie_rank = np.random.default_rng(_TIE_SEED).permutation(len(graph))
    loners = np.flatnonzero(graph.degree == 0)
    lists = {protocol: np.empty((len(targets), n), np.int32) for protocol in ("all", "new")}
    # Targets of one component are scored together, which spares a solver the other components.
    order = np.argsort(graph.component[targets], kind="stable")
    for part in progress("Ranking", list(blocks(len(targets), len(graph)))):
        rows = targets[order[part]]
        scores = _scores(model, authors, graph, rows)
        scores[np.arange(len(rows)), rows] = scores[:, loners] = -np.inf
        lists["all"][order[part]] = top_n(scores, n, tie_rank)
        scores[graph.ties[rows].nonzero()] = -np.inf
        lists["new"][order[part]] = top_n(scores, n, tie_rank)
    return lists


def _scores(model: Any, authors: Vocabulary, graph: Graph, rows: NDArray[np.int64]) -> np.ndarray:
    if scores_by_rows(model, Recommender):
        return our_scores(model, rows)
    scores = np.full((len(rows), len(graph)), -np.inf)
    scores[:, graph.nodes] = outside_scores(model, authors.names[rows], authors.names[graph.nodes])
    return scores
