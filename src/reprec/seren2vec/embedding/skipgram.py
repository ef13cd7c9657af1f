"""Skip-gram with hierarchical softmax (eq. 3 and 4): one pass over streamed walks."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from reprec._core.kernels import kernel
from reprec._core.progress import progress
from reprec._core.simd import LANES, aligned_zeros
from reprec._core.streams import AuthorStream, stream
from reprec._core.threads import in_threads, thread_count
from reprec.errors import ReprecError
from reprec.seren2vec.embedding.huffman import huffman_tree
from reprec.seren2vec.embedding.skipgram_kernel import train
from reprec.seren2vec.embedding.walks import Batch, Walks
from reprec.seren2vec.settings import EmbeddingSettings

FINAL_RATE_SHARE = 0.004  # word2vec's 0.0001 of 0.025
_STEPS_A_NODE = 8  # what one thread trains on between merges
_LEAST_MERGES = 8
_LEAST_STEPS = 2**14
_COPIES_BYTES = 2**30


def skipgram(walks: Walks, settings: EmbeddingSettings) -> NDArray[np.float32]:
    """Nodes × dim; zeros for a node that no walk visits."""
    vectors = (_by_gensim if settings.backend == "gensim" else _by_kernel)(walks, settings)
    if not np.isfinite(vectors).all():
        raise ReprecError("Training diverged, and the vectors hold NaN. Lower learning_rate.")
    return vectors


def _by_kernel(walks: Walks, settings: EmbeddingSettings) -> NDArray[np.float32]:
    graph, dim, threads = walks.graph, settings.dim, thread_count(settings.threads)
    counts = np.zeros(len(graph), np.int64)
    for made in in_threads(walks.make, walks.batches(), threads):
        _tally(made.ravel(), counts)
    tree = huffman_tree(counts)
    # [0] holds the nodes' vectors and [1] the tree's. The padding starts at 0 and stays there.
    weights = aligned_zeros((2, len(graph), -(-dim // LANES) * LANES), np.float32)
    start = np.random.default_rng([settings.seed, AuthorStream.SKIPGRAM_START]).random(
        (len(graph.nodes), dim), np.float32
    )
    start *= 2
    start -= 1
    start /= dim
    weights[0, graph.nodes, :dim] = start
    del start
    rates = settings.learning_rate, settings.learning_rate * FINAL_RATE_SHARE
    schedule = (
        walks.tokens // walks.length,
        stream(settings.seed, AuthorStream.SKIPGRAM_WINDOWS),
        settings.window,
        rates,
    )

    def learn(into: np.ndarray, batch: Batch) -> int:
        made = walks.make(batch)
        train(into[0], into[1], tree, made, batch[1], *schedule)
        return made.size

    copies = _copies(walks, weights, threads) if settings.repeatable else 0
    if copies > 1:
        steps = _in_copies(learn, weights, walks, copies)
    else:
        steps = in_threads(partial(learn, weights), walks.batches(), copies or threads)
    with progress("Skip-gram", total=walks.tokens) as bar:
        for done in steps:
            bar.update(done)
    return weights[0, :, :dim].copy()


def _copies(walks: Walks, weights: np.ndarray, threads: int) -> int:
    """How many threads can each have a copy of the weights, and enough work between merges."""
    busy = walks.tokens // (_LEAST_MERGES * _steps_between_merges(walks))
    return max(1, min(threads, busy, max(2, _COPIES_BYTES // weights.nbytes)))


def _steps_between_merges(walks: Walks) -> int:
    return max(_STEPS_A_NODE * len(walks.graph.nodes), _LEAST_STEPS)


def _in_copies(
    learn: Callable[[np.ndarray, Batch], int], weights: np.ndarray, walks: Walks, count: int
) -> Iterator[int]:
    """Threads train their own copies and merge them in a fixed order, so a fit repeats exactly."""
    copies = aligned_zeros((count, *weights.shape), np.float32)
    copies[:] = weights
    rows = weights.reshape(-1, weights.shape[2])
    copied_rows = copies.reshape(count, *rows.shape)
    bounds = np.linspace(0, len(rows), count + 1).astype(int)
    batches = walks.batches(_steps_between_merges(walks))
    while share := list(islice(batches, count)):
        yield from in_threads(lambda pair: learn(*pair), zip(copies, share, strict=False), count)
        list(in_threads(lambda span: _merge(rows, copied_rows, *span), pairwise(bounds), count))


@kernel
def _tally(nodes: np.ndarray, counts: np.ndarray) -> None:
    for node in nodes:
        counts[np.uint32(node)] += 1


@kernel
def _merge(weights: np.ndarray, copies: np.ndarray, start: int, stop: int) -> None:
    """Add the copies' changes to each row by adaptive summation (Maleki et al. 2021).

    Changes at right angles add up, and changes that agree are averaged: a plain sum would
    overshoot near the tree's root, and a plain mean would starve the rarely visited nodes.
    """
    width = weights.shape[1]
    merged = np.empty(width, np.float32)
    for row in range(start, stop):
        base = weights[row]
        merged[:] = 0
        for copy in range(len(copies)):
            changed = copies[copy, row]
            both = old = new = np.float32(0)
            for k in range(width):
                change = changed[k] - base[k]
                both += merged[k] * change
                old += merged[k] * merged[k]
                new += change * change
            keep = np.float32(1 - both / (2 * old + 1e-30))
            add = np.float32(1 - both / (2 * new + 1e-30))
            for k in range(width):
                merged[k] = keep * merged[k] + add * (changed[k] - base[k])
        for k in range(width):
            base[k] += merged[k]
        for copy in range(len(copies)):
            for k in range(width):
                copies[copy, row, k] = base[k]


def _by_gensim(walks: Walks, settings: EmbeddingSettings) -> NDArray[np.float32]:
    from gensim.models import Word2Vec

    model = Word2Vec(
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
