"""What is done with learned vectors: cosines (eq. 5), and handing them to gensim."""

from types import ModuleType
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from reprec._core.ids import Vocabulary
from reprec.errors import ConfigError
from reprec.seren2vec.data.graph import Graph

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

NO_COSINE = -1.0
"""The score of an author who is no candidate: the lowest that a cosine can be."""


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1; a row of zeros stays so."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    return matrix / np.where(lengths > 0, lengths, 1)[:, None]


def cosines(
    unit_vectors: NDArray[np.float32], rows: NDArray[np.int64], graph: Graph
) -> NDArray[np.float32]:
    """`rows` × all authors (eq. 5), and -inf outside a row's own component.

    No walk crosses between components, so a cosine across them is noise.
    """
    scores = unit_vectors[rows] @ unit_vectors.T
    np.copyto(scores, -np.inf, where=graph.component[rows, None] != graph.component)
    return scores


def keyed_vectors(
    vectors: NDArray[np.float32], authors: Vocabulary, graph: Graph
) -> "KeyedVectors":
    """The vectors of the authors who have a co-author, as gensim holds them."""
    keyed = gensim_models().KeyedVectors(vectors.shape[1])
    keyed.add_vectors(authors.names[graph.nodes].tolist(), vectors[graph.nodes])
    return keyed


def gensim_models() -> ModuleType:
    """`gensim.models`. It comes with reprec only on the Python versions that it has wheels for."""
    try:
        import gensim.models
    except ImportError:
        raise ConfigError(
            'to_gensim and backend="gensim" need gensim, which is not installed: '
            "pip install gensim."
        ) from None
    return gensim.models
