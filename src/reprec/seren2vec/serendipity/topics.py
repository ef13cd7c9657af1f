"""LDA (Blei et al. 2003) on what each author wrote, by collapsed Gibbs sampling."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.kernels import kernel, random_bits, unit
from reprec._core.progress import progress
from reprec._core.storage import storable
from reprec._core.streams import AuthorStream, stream
from reprec.seren2vec.data.alphabets import LETTER, UNSPACED
from reprec.seren2vec.data.corpus import Corpus

_WORD = re.compile(rf"\b[^\W\d]{LETTER}+")
_TOP_WORDS = 10
"""Enough to tell what a topic is about."""
_MAX_WORDS = 100_000
"""The commonest words are kept. Rarer ones are mostly names and misprints, and cost memory."""


@storable("seren2vec.Topics")
@dataclass(frozen=True, eq=False)
class Topics:
    """Each author's topics, and what those are about."""

    mix: NDArray[np.float32]
    """Authors × topics. A row sums to 1, or to 0 for an author without words."""
    words: list[list[str]]
    """The likeliest words of each topic."""


def words_in(text: str) -> list[str]:
    """Words of two letters or more. In a script without spaces, every two neighbours are one.

    >>> words_in("a graph 数据挖掘")
    ['graph', '数据', '据挖', '挖掘']
    """
    if text.isascii():
        return _WORD.findall(text)
    pairs = [a + b for run in UNSPACED.findall(text) for a, b in pairwise(run)]
    return _WORD.findall(UNSPACED.sub(" ", text)) + pairs


def word_counts(corpus: Corpus) -> tuple[sparse.csr_array, NDArray[np.object_]]:
    """Papers × words in titles and abstracts, less stop words and words of a single paper."""
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(
        stop_words="english",
        min_df=2,
        max_features=_MAX_WORDS,
        tokenizer=words_in,
        token_pattern=None,
    )
    try:
        counts = counter.fit_transform(corpus.papers["title"] + " " + corpus.papers["abstract"])
    except ValueError:  # no word is left, as in a corpus made from a bare graph
        return sparse.csr_array((len(corpus), 0), dtype=np.int64), np.array([], object)
    return sparse.csr_array(counts), counter.get_feature_names_out()


def fit_topics(
    corpus: Corpus, topics: int, topic_prior: float, word_prior: float, sweeps: int, seed: int
) -> Topics:
    """One document is all that one author wrote. Counts are averaged over the last third."""
    counts, words = word_counts(corpus)
    documents = (corpus.wrote @ counts).astype(np.int64).sorted_indices()
    tokens = np.repeat(documents.indices.astype(np.uint32), documents.data)
    starts = np.concatenate([[0], np.cumsum(documents.data)])[documents.indptr]
    lengths = np.diff(starts)
    rng = np.random.default_rng([seed, AuthorStream.TOPICS_START])
    assigned = rng.integers(topics, size=len(tokens), dtype=np.uint16)
    token_author = np.repeat(np.arange(len(lengths)), lengths)
    by_author = np.zeros((len(lengths), topics), np.float32)
    by_word = np.zeros((len(words), topics), np.float32)
    np.add.at(by_author, (token_author, assigned), np.float32(1))
    np.add.at(by_word, (tokens, assigned), np.float32(1))
    del token_author

    mix = np.zeros_like(by_author)
    alpha, beta = np.float32(topic_prior), np.float32(word_prior)
    burn_in = 2 * sweeps // 3
    for sweep in progress("Topics", range(sweeps)):
        sweep_seed = stream(seed, AuthorStream.TOPICS_SWEEP, sweep)
        _sweep(starts, tokens, assigned, by_author, by_word, alpha, beta, sweep_seed)
        if sweep >= burn_in:
            mix += by_author + alpha
    has_words = lengths > 0
    mix *= has_words[:, None] / mix.sum(axis=1, keepdims=True)
    likeliest = np.argsort(-by_word, axis=0, kind="stable")[:_TOP_WORDS].T
    return Topics(mix, words[likeliest].tolist())


@kernel
def _sweep(
    starts: np.ndarray,
    tokens: np.ndarray,
    assigned: np.ndarray,
    by_author: np.ndarray,
    by_word: np.ndarray,
    alpha: float,
    beta: float,
    seed: int,
) -> None:
    """Redraw each token's topic k in proportion to (n_ak + α)(n_wk + β) / (n_k + Wβ)."""
    topics = by_word.shape[1]
    size = by_word.astype(np.float64).sum(axis=0) + len(by_word) * beta
    inverse, cumulative = (1 / size).astype(np.float32), np.empty(topics, np.float32)
    for author in range(len(starts) - 1):
        for token in range(np.uint64(starts[author]), np.uint64(starts[author + 1])):
            word, old = tokens[token], assigned[token]
            by_author[author, old] -= 1
            by_word[word, old] -= 1
            size[old] -= 1
            inverse[old] = 1 / size[old]
            mass = np.float32(0)
            for k in range(topics):
                mass += (by_author[author, k] + alpha) * (by_word[word, k] + beta) * inverse[k]
                cumulative[k] = mass
            point, new = np.float32(unit(random_bits(seed, token))) * mass, 0
            for k in range(topics - 1):
                new += cumulative[k] < point
            assigned[token] = new
            by_author[author, new] += 1
            by_word[word, new] += 1
            size[new] += 1
            inverse[new] = 1 / size[new]
