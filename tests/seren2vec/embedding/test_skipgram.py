import heapq
import sys

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from reprec.errors import ConfigError
from reprec.seren2vec import Corpus, DeepWalk, evaluate
from reprec.seren2vec.embedding.huffman import huffman_tree
from reprec.seren2vec.embedding.skipgram import gensim_options, skipgram
from reprec.seren2vec.embedding.skipgram_kernel import train
from reprec.seren2vec.embedding.vectors import unit_rows
from reprec.seren2vec.embedding.walks import Walks
from reprec.seren2vec.settings import EmbeddingSettings


@given(st.lists(st.integers(1, 1000), min_size=2, max_size=60))
def test_the_tree_is_a_shortest_prefix_code(counts):
    tree, heap, cost = huffman_tree(np.array(counts)), sorted(counts), 0
    while len(heap) > 1:
        merged = heapq.heappop(heap) + heapq.heappop(heap)
        heapq.heappush(heap, merged)
        cost += merged
    assert tree.depth @ counts == cost
    logits = np.random.default_rng(0).normal(size=len(counts))
    chances = [
        np.prod([expit(logits[path[at]] * (1 if turns >> at & 1 else -1)) for at in range(depth)])
        for depth, path, turns in zip(*tree, strict=True)
    ]
    assert sum(chances) == pytest.approx(1)


@pytest.mark.parametrize("width", [16, 48])
@pytest.mark.parametrize("seed", range(3))
def test_a_small_step_is_the_gradient_of_the_likelihood(width, seed):
    """With window 1 the pairs are known; repeats give each centre one to several contexts."""
    rng = np.random.default_rng(seed)
    tree, rate = huffman_tree(2 ** rng.integers(0, 9, 12)), 1e-4
    walk = rng.integers(0, 12, (1, 40), dtype=np.int32)
    start = rng.normal(0, 0.3, (2, 12, width)).astype(np.float32)
    gradient = np.zeros(start.shape)
    pairs = np.column_stack([walk[0, 1:], walk[0, :-1]])
    for centre, context in np.vstack([pairs, pairs[:, ::-1]]):
        for level, node in enumerate(tree.path[centre, : tree.depth[centre]]):
            error = (tree.turns[centre] >> level & 1) - expit(start[0, context] @ start[1, node])
            gradient[0, context] += error * start[1, node]
            gradient[1, node] += error * start[0, context]
    moved = start.copy()
    train(moved[0], moved[1], tree, walk, 0, 1, 0, 1, (rate, rate))
    np.testing.assert_allclose((moved - start) / rate, gradient, atol=0.02)


@pytest.fixture(scope="module")
def embed(as_graph):
    """Vectors of ten planted communities, which are nodes 0-29, 30-59 and so on."""
    graph = as_graph(nx.planted_partition_graph(10, 30, 0.25, 0.003, seed=0))
    walks = Walks(graph, graph.ties.data, rounds=30, length=40, seed=0)
    return lambda **more: skipgram(walks, EmbeddingSettings(**{"dim": 20, "threads": 1} | more))


def cosines(vectors):
    return (unit_rows(vectors) @ unit_rows(vectors).T)[np.triu_indices(len(vectors), 1)]


def purity(vectors):
    nearest = np.argsort(-unit_rows(vectors) @ unit_rows(vectors).T)[:, 1:6]
    return np.mean(nearest // 30 == np.arange(len(vectors))[:, None] // 30)


@pytest.mark.parametrize("more", [{}, {"threads": 2}, {"threads": 2, "repeatable": False}])
def test_the_kernel_learns_the_geometry_that_gensim_does(embed, more):
    pytest.importorskip("gensim")
    reference, ours = embed(backend="gensim"), embed(**more)
    assert np.corrcoef(cosines(reference), cosines(ours))[0, 1] > 0.9
    assert purity(ours) >= purity(reference) - 0.01 > 0.95


@pytest.mark.parametrize("threads", [1, 2])
def test_a_fit_repeats_exactly(embed, threads):
    assert np.array_equal(embed(threads=threads), embed(threads=threads))
    assert not np.array_equal(embed(threads=threads), embed(threads=threads, seed=1))
    assert threads == 1 or not np.array_equal(embed(threads=threads), embed(threads=1))


def test_endless_repeats_in_tiny_components_do_not_overshoot(as_graph):
    graph = as_graph(nx.disjoint_union_all([nx.complete_graph(2 + i % 3) for i in range(300)]))
    walks = Walks(graph, graph.ties.data, rounds=10, length=80, seed=0)
    vectors = skipgram(walks, EmbeddingSettings(dim=32, window=20, threads=1))
    assert np.linalg.norm(vectors, axis=1).max() < 8


def test_no_gensim_default_changes_the_model():
    wanted = {"sg": 1, "hs": 1, "negative": 0, "min_count": 1, "sample": 0, "epochs": 1}
    assert wanted.items() <= gensim_options(EmbeddingSettings()).items()


def test_a_missing_gensim_is_named(as_corpus, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    corpus = as_corpus(["a|b", "b|c"])
    with pytest.raises(ConfigError, match="pip install gensim"):
        DeepWalk(dim=8, walks=1).fit(corpus).to_gensim()
    with pytest.raises(ConfigError, match="pip install gensim"):
        DeepWalk(dim=8, walks=1, backend="gensim").fit(corpus)


def test_precision_on_real_papers_is_gensims(real_data):
    pytest.importorskip("gensim")
    split = Corpus.read(real_data / "dblp/papers.csv.gz").split((2005, 2005), (2006, 2010))
    small = {"dim": 32, "walks": 4, "walk_length": 40, "threads": 1}
    models = {
        name: DeepWalk(**small, backend=name).fit(split.train) for name in ("numba", "gensim")
    }
    ours, theirs = evaluate(models, split).query("metric == 'precision'")["mean"]
    assert ours > 0.98 * theirs > 0.08
