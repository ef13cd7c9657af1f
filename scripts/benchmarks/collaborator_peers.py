"""Each step of Seren2vec as one would write it with other libraries."""

import numpy as np
import pandas as pd
from harness import timed
from scipy import sparse

from reprec.seren2vec.embedding.skipgram import gensim_options
from reprec.seren2vec.serendipity.topics import Topics, word_counts

SAMPLED_SOURCES = 256
"""Power iteration from every author would take minutes, so it is timed on these."""
_BATCH = 32
"""Sources iterated together, so that each pass over the edges serves many."""


def power_iteration(graph, sources, steps, restart=0.15):
    """RWR scores from `sources`, a batch at a time, on the edges that leave them."""
    inflow = graph.matrix((1 - restart) * graph.steps(graph.ties.data)).T.tocsr().astype(np.float32)
    found = []
    for start in range(0, len(sources), _BATCH):
        batch = sources[start : start + _BATCH]
        seeds = batch, np.arange(len(batch))
        scores = np.zeros((len(graph), len(batch)), np.float32)
        for _ in range(steps):
            scores = inflow @ scores
            scores[seeds] += restart
        found += [scores[graph.neighbours(node), column] for column, node in enumerate(batch)]
    return np.concatenate(found)


def relevance_sample(graph):
    """Some sources, the edges that leave them, and the converged scores on those."""
    sources = np.sort(np.random.default_rng(0).permutation(graph.nodes)[:SAMPLED_SOURCES])
    return sources, np.isin(graph.source, sources), power_iteration(graph, sources, 100)


def within_1_percent(scores, exact):
    return float(np.mean(np.abs(scores / exact - 1) <= 0.01))


def relevance(graph):
    """Seconds for every source, from the sample, at the fewest steps that are accurate enough."""
    sources, _, exact = relevance_sample(graph)
    for steps in range(8, 100, 4):
        seconds, scores = timed(lambda steps=steps: power_iteration(graph, sources, steps))
        if (share := within_1_percent(scores, exact)) >= 0.99:
            break
    return seconds * len(graph.nodes) / len(sources), share


def igraph_of(graph):
    import igraph

    once = graph.source < graph.target
    return igraph.Graph(len(graph), np.column_stack([graph.source[once], graph.target[once]]))


def betweenness(graph):
    size = len(graph.nodes)
    seconds, scores = timed(igraph_of(graph).betweenness)
    return seconds, np.array(scores) * 2 / ((size - 1) * (size - 2))


def topics(corpus, settings, threads):
    from sklearn.decomposition import LatentDirichletAllocation

    lda = LatentDirichletAllocation(
        settings.topics,
        doc_topic_prior=settings.topic_prior,
        topic_word_prior=settings.word_prior,
        n_jobs=threads,
        random_state=0,
    )
    mix = lda.fit_transform(corpus.wrote @ word_counts(corpus)[0])
    return Topics(mix.astype(np.float32), [[]] * settings.topics)


def grape_graph(graph, weights, directed):
    """GRAPE's graph of the nodes that have a co-author, and our number of each of its nodes.

    Its second-order walks need an undirected graph.
    """
    from ensmallen import Graph

    edges = pd.DataFrame({"subject": graph.source, "object": graph.target})
    edges = edges.astype(str).astype(object).assign(weight=weights)
    if not directed:
        edges = edges[graph.source < graph.target]
    made = Graph.from_pd(edges_df=edges, edge_weight_column="weight", directed=directed)
    return made, np.array(made.get_node_names()).astype(int)


def walks(made, rounds, length, p=1.0, q=1.0):
    """From each node. GRAPE would sample 100 of a hub's neighbours, so it is told to use all."""
    return made.complete_walks(
        walk_length=length,
        iterations=rounds,
        return_weight=1 / p,
        explore_weight=1 / q,
        max_neighbours=made.get_maximum_node_degree() + 1,
    )


def exact_return_share(graph, length, p, q):
    """The expected share of steps that go straight back, from the Markov chain on edges."""
    steps = graph.steps(graph.ties.data)
    edges = np.arange(len(steps))
    leaving = sparse.csr_array((steps, edges, graph.ties.indptr))  # nodes × edges
    chain = leaving[graph.target].tocoo()  # edges × the edges that can follow
    before, after = graph.source[chain.row], graph.target[chain.col]
    chain.data *= np.select([before == after, graph.ties[before, after] > 0], [1 / p, 1], 1 / q)
    chain = sparse.diags_array(1 / chain.sum(axis=1)) @ chain.tocsr()
    returns, standing, shares = chain[edges, graph.reverse], steps / len(graph.nodes), []
    for _ in range(length - 2):
        shares.append(standing @ returns)
        standing = standing @ chain
    return float(np.mean(shares))


def skipgram(sentences, nodes, settings, threads):
    """Seconds of training alone, on walks already in memory, and the vectors."""
    from gensim.models import Word2Vec

    model = Word2Vec(**gensim_options(settings), workers=threads)
    model.build_vocab(sentences)
    seconds, _ = timed(lambda: model.train(sentences, total_examples=len(sentences), epochs=1))
    vectors = np.zeros((nodes, settings.dim), np.float32)
    vectors[[int(word) for word in model.wv.index_to_key]] = model.wv.vectors
    return seconds, vectors
