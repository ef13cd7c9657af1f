"""Skip-gram with hierarchical softmax (eq. 3 and 4): one pass over streamed walks."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from reprec._core.progress import progress
from reprec._core.simd import LANES, aligned_zeros
from reprec._core.streams import AuthorStream, stream
from reprec._core.threads import in_threads, thread_count
from reprec.errors import ReprecError
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.embedding.copies import in_copies, useful_copies
from reprec.seren2vec.embedding.huffman import huffman_tree
from reprec.seren2vec.embedding.skipgram_kernel import train
from reprec.seren2vec.embedding.vectors import gensim_models
from reprec.seren2vec.embedding.walks import Batch, Walks
from reprec.seren2vec.settings import EmbeddingSettings

FINAL_RATE_SHARE = 0.004
"""The last rate, as a share of the first: word2vec's 0.0001 of 0.025."""


def skipgram(walks: Walks, settings: EmbeddingSettings) -> NDArray[np.float32]:
    """Nodes × dim; zeros for a node that no walk visits."""
    if settings.backend == "gensim":
        vectors = _by_gensim(walks, settings)
    else:
        vectors = _by_kernel(walks, settings)
    if not np.isfinite(vectors).all():
        raise ReprecError("Training diverged, and the vectors hold NaN. Lower learning_rate.")
    return vectors


def _by_kernel(walks: Walks, settings: EmbeddingSettings) -> NDArray[np.float32]:
    threads = thread_count(settings.threads)
    tree = huffman_tree(_visits(walks, threads))
    weights = _initial_weights(walks.graph, settings)
    total = walks.tokens // walks.length
    seed = stream(settings.seed, AuthorStream.SKIPGRAM_WINDOWS)
    rates = settings.learning_rate, settings.learning_rate * FINAL_RATE_SHARE

    def learn(into: np.ndarray, batch: Batch) -> int:
        made = walks.make(batch)
        train(into[0], into[1], tree, made, batch.first, total, seed, settings.window, rates)
        return made.size

    if not settings.repeatable:
        trained = in_threads(partial(learn, weights), walks.batches(), threads)
    elif (copies := useful_copies(walks, weights, threads)) > 1:
        trained = in_copies(learn, weights, walks, copies)
    else:
        trained = map(partial(learn, weights), walks.batches())
    with progress("Skip-gram", total=walks.tokens) as bar:
        for tokens in trained:
            bar.update(tokens)
    return weights[0, :, : settings.dim].copy()


def _visits(walks: Walks, threads: int) -> NDArray[np.int64]:
    """How often the walks visit each node. Making them twice is cheaper than keeping them."""
    counts = np.zeros(len(walks.graph), np.int64)
    for made in in_threads(walks.make, walks.batches(), threads):
        np.add.at(counts, made.ravel(), 1)
    return counts


def _initial_weights(graph: Graph, settings: EmbeddingSettings) -> NDArray[np.float32]:
    """[0] holds the nodes' vectors, uniform in ±1/dim as gensim's are, and [1] the tree's, at 0.

    Rows are padded to whole vector registers. The padding starts at 0 and stays there.
    """
    dim = settings.dim
    weights = aligned_zeros((2, len(graph), math.ceil(dim / LANES) * LANES), np.float32)
    rng = np.random.default_rng([settings.seed, AuthorStream.SKIPGRAM_START])
    start = rng.random((len(graph.nodes), dim), np.float32)
    start *= 2  # in place, for it may take a gigabyte
    start -= 1
    start /= dim
    weights[0, graph.nodes, :dim] = start
    return weights


def _by_gensim(walks: Walks, settings: EmbeddingSettings) -> NDArray[np.float32]:
    model = gensim_models().Word2Vec(
        Sentences(walks),
        **gensim_options(settings),
        workers=1 if settings.repeatable else thread_count(settings.threads),
    )
    vectors = np.zeros((len(walks.graph), settings.dim), np.float32)
    vectors[[int(word) for word in model.wv.index_to_key]] = model.wv.vectors
    return vectors


def gensim_options(settings: EmbeddingSettings) -> dict[str, float]:
    """The same model in gensim, whose defaults are CBOW, negative sampling and pruning."""
    return {
        "vector_size": settings.dim,
        "window": settings.window,
        "alpha": settings.learning_rate,
        "min_alpha": settings.learning_rate * FINAL_RATE_SHARE,
        "seed": settings.seed,
        "sg": 1,
        "hs": 1,
        "negative": 0,
        "min_count": 1,
        "sample": 0,
        "epochs": 1,
    }


class Sentences:
    """Walks as gensim wants them: lists of words, which can be read more than once."""

    def __init__(self, walks: Walks) -> None:
        self._walks = walks
        self._words = np.array([str(node) for node in range(len(walks.graph))], object)

    def __iter__(self) -> Iterator[list[str]]:
        with progress("Skip-gram (gensim)", total=self._walks.tokens) as bar:
            for made in self._walks:
                yield from self._words[made].tolist()
                bar.update(made.size)
