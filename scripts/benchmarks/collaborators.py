"""The steps of Seren2vec, ours beside a peer's."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import collaborator_peers as peers
import numpy as np
from harness import Step, Timing, once, timed

from reprec._core.threads import in_threads
from reprec._runner import datasets
from reprec._runner.jobs import peak_memory_mb
from reprec.seren2vec import Corpus, DeepWalk, Seren2vec
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.data.simulation import simulate
from reprec.seren2vec.embedding.skipgram import Sentences, skipgram
from reprec.seren2vec.embedding.walks import Walks
from reprec.seren2vec.evaluation.ground_truth import GroundTruth, future_ties
from reprec.seren2vec.evaluation.lists import top_lists
from reprec.seren2vec.serendipity.betweenness import betweenness
from reprec.seren2vec.serendipity.measures import assemble, measure
from reprec.seren2vec.serendipity.relevance import edge_relevance
from reprec.seren2vec.serendipity.weights import edge_weights
from reprec.seren2vec.settings import Seren2vecSettings

PAPER_WALKS, LENGTH = 80, 80
SECOND_ORDER = (0.5, 2.0)


def paper_split(options):
    paths = [options.papers] if options.papers else datasets.locate("dblp", has_stand_in=False)
    return Corpus.read(*paths).split(options.train, options.test)


def load(options):
    split = once(options, paper_split)
    return split, Graph.of(split.train)


def prepare(options, threads):
    """The data and the paper's settings, with our kernels compiled."""
    Seren2vec(dim=16, walks=8, threads=2).fit(simulate(100))
    settings = Seren2vecSettings(
        dim=options.dim, walks=options.walks, scaling="none", threads=threads
    )
    return *load(options), settings


def precision(split, graph, vectors):
    model = DeepWalk()
    model.authors_, model.graph_, model.vectors_ = split.train.authors, graph, vectors
    lists = top_lists(model, model.authors_, graph, graph.nodes, 5)["all"]
    truth = GroundTruth(split.train, graph, future_ties(split, graph))
    return truth.values(lists, graph.nodes, "all", [5], ["precision"]).mean().item()


def walks_of(graph, weights, rounds, p=1, q=1):
    return Walks(graph, weights, rounds=rounds, length=LENGTH, seed=0, p=p, q=q)


def our_skipgram(options, threads):
    """Our time includes making the walks twice; the peer's does not."""
    split, graph, settings = prepare(options, threads)
    seconds, vectors = timed(
        lambda: skipgram(walks_of(graph, graph.ties.data, options.walks), settings)
    )
    return Timing(seconds, precision(split, graph, vectors))


def their_skipgram(options, threads):
    split, graph, settings = prepare(options, threads)
    sentences = list(Sentences(walks_of(graph, graph.ties.data, options.walks)))
    seconds, vectors = peers.skipgram(sentences, len(graph), settings, threads)
    return Timing(seconds, precision(split, graph, vectors))


def return_share(walks):
    """A summary of the step distribution that depends on the weights, on p and on q."""
    return float(np.mean(walks[:, 2:] == walks[:, :-2]))


def our_walks(p, q, options, threads):
    _, graph = load(options)

    def work():  # the alias tables are part of our time
        walks = walks_of(graph, graph.ties.data, 4, p, q)
        return list(in_threads(walks.make, walks.batches(), threads))

    seconds, made = timed(work, repeats=3)
    return Timing(seconds / 4, return_share(np.vstack(made)))


def their_walks(p, q, options, threads):
    _, graph = load(options)
    walk = partial(peers.walk_from_each, peers.walker(graph, graph.ties.data), LENGTH, p, q)
    shares = [range(first, len(graph.nodes), threads) for first in range(threads)]
    with ThreadPoolExecutor(threads) as pool:
        seconds, made = timed(lambda: list(pool.map(walk, shares)), repeats=3)
    return Timing(seconds, return_share(np.vstack(made)))


def by_igraph(options):
    """Its seconds, its scores and its peak memory. It cannot use a second thread."""
    return *peers.betweenness(load(options)[1]), peak_memory_mb()


def by_power_iteration(options):
    return *peers.relevance(load(options)[1]), peak_memory_mb()


def their_betweenness(options, threads):
    seconds, _, peak = once(options, by_igraph)
    return Timing(seconds, 1.0, peak)


def our_betweenness(options, threads):
    _, graph, _ = prepare(options, threads)
    seconds, scores = timed(lambda: betweenness(graph, threads=threads))
    exact = once(options, by_igraph)[1]
    return Timing(seconds, float(np.isclose(scores, exact, rtol=1e-9, atol=1e-15).mean()))


def their_relevance(options, threads):
    return Timing(*once(options, by_power_iteration))


def our_relevance(options, threads):
    _, graph, _ = prepare(options, threads)
    seconds, scores = timed(lambda: edge_relevance(graph, threads=threads))
    _, edges, exact = peers.relevance_sample(graph)
    return Timing(seconds, peers.within_1_percent(scores[edges], exact))


def our_fit(options, threads):
    """Walks and skip-gram are scaled from --walks to the paper's 80, on both sides."""
    split, graph, settings = prepare(options, threads)
    measuring, measures = timed(lambda: measure(split.train, graph, settings))
    embedding, model = timed(lambda: Seren2vec(**dict(settings)).fit(split.train, measures))
    seconds = measuring + embedding * PAPER_WALKS / options.walks
    return Timing(seconds, precision(split, graph, model.vectors_))


def their_fit(options, threads):
    """Power iteration is too slow to finish, so its time is extrapolated and our RS stands in."""
    split, graph, settings = prepare(options, threads)
    measuring, between, _ = once(options, by_igraph)
    modelling, topics = timed(lambda: peers.topics(split.train, settings, threads))
    measures = assemble(split.train, graph, settings, edge_relevance(graph), between, topics)
    walker = peers.walker(graph, edge_weights(graph, measures, settings))
    walking, walks = timed(
        lambda: [peers.walk_from_each(walker, LENGTH) for _ in range(options.walks)]
    )
    rng, words = np.random.default_rng(0), np.arange(len(graph)).astype(str).astype(object)
    sentences = [walk for each in walks for walk in words[rng.permutation(each)].tolist()]
    training, vectors = peers.skipgram(sentences, len(graph), settings, threads)
    seconds = their_relevance(options, threads).seconds + measuring + modelling
    seconds += (walking + training) * PAPER_WALKS / options.walks
    return Timing(seconds, precision(split, graph, vectors))


def walk_step(name, p, q):
    sides = partial(our_walks, p, q), partial(their_walks, p, q)
    return Step(name, "fastnode2vec", *sides, "share of returns")


STEPS = [
    Step("skipgram", "gensim", our_skipgram, their_skipgram, "precision@5"),
    walk_step("walks", 1.0, 1.0),
    walk_step("biased-walks", *SECOND_ORDER),
    Step("betweenness", "igraph", our_betweenness, their_betweenness, "share as igraph's", 0),
    Step("relevance", "scipy", our_relevance, their_relevance, "share within 1%", 0),
    Step("seren2vec", "all of those", our_fit, their_fit, "precision@5"),
]
