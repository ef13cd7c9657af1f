"""The job that fits one method and lists its recommendations. It never sees the test years."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.evaluation.lists import top_lists
from reprec.seren2vec.experiment.catalogue import CATALOGUE
from reprec.seren2vec.serendipity.weights import Measures

MAPPED_AUTHORS = 3000
"""More points would hide each other on a map, and t-SNE would take minutes."""


def fit_and_list(
    model: str,
    settings: dict[str, Any],
    train: Corpus,
    measures: Measures | None,
    graph: Graph,
    targets: NDArray[np.int64],
    n: int,
) -> dict[str, Any]:
    """The `all` and `new` lists; and, of an embedding, the `vectors` of `mapped_authors`."""
    offered = {} if measures is None else {"measures": measures}
    fitted = CATALOGUE.fit(model, settings, train, **offered)
    result: dict[str, Any] = top_lists(fitted, train.authors, graph, targets, n)
    if measures is not None and hasattr(fitted, "vectors_"):
        result["vectors"] = fitted.vectors_[mapped_authors(graph)]
    return result


def mapped_authors(graph: Graph) -> NDArray[np.int64]:
    """The best connected of the largest component. A random sample has too few ties to map."""
    members = np.flatnonzero(graph.in_largest)
    return members[np.argsort(-graph.degree[members], kind="stable")[:MAPPED_AUTHORS]]
