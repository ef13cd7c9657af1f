"""Any model's top-N lists for many targets, under both choices of candidates."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reprec._core.ids import Vocabulary
from reprec._core.progress import progress
from reprec._core.ranking import blocks, top_n
from reprec.errors import ReprecError
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.recommender import Recommender

_TIE_SEED = 0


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
    if isinstance(model, Recommender) and type(model).score is Recommender.score:
        return model._score_rows(rows)
    given = np.asarray(
        model.score(authors.names[rows].tolist(), authors.names[graph.nodes].tolist())
    )
    if given.shape != (len(rows), len(graph.nodes)):
        raise ReprecError(
            f"{type(model).__name__}.score gave shape {given.shape}, and not targets × candidates, "
            f"{(len(rows), len(graph.nodes))}."
        )
    scores = np.full((len(rows), len(graph)), -np.inf)
    scores[:, graph.nodes] = given
    return scores
