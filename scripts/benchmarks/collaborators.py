"""The steps of Seren2vec, ours beside a peer's."""

from functools import partial

import collaborator_peers as peers
import numpy as np
from harness import Step, Timing, once, timed

from reprec._core.threads import in_threads
from reprec._runner import datasets
from reprec._runner.jobs import peak_memory_mb
from reprec.seren2vec import RWR, Corpus, DeepWalk, Seren2vec, evaluate, simulate
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.embedding.skipgram import Sentences, skipgram
from reprec.seren2vec.embedding.walks import Walks
from reprec.seren2vec.serendipity.betweenness import betweenness
from reprec.seren2vec.serendipity.measures import assemble, measure
from reprec.seren2vec.serendipity.relevance import edge_relevance
from reprec.seren2vec.serendipity.rwr import RandomWalk
from reprec.seren2vec.serendipity.weights import edge_weights
from reprec.seren2vec.settings import Seren2vecSettings

PAPER_WALKS, LENGTH = 80, 80
TIMED_ROUNDS = 4
"""Of the steps that time walks alone."""
LARGE_CORPUS = 620_000
"""`simulate` makes 630,808 authors of this."""
ASKED = 20
"""The authors of the large corpus whose lists are timed."""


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


def precision(split, vectors):
    """Precision@5 of the lists that these vectors give every author."""
    model = DeepWalk(dim=1, walks=1, walk_length=2).fit(split.train)
    model.vectors_ = vectors
    return float(evaluate({"model": model}, split, metrics=["precision"])["mean"].iloc[0])


def walks_of(graph, weights, rounds, p=1, q=1):
    return Walks(graph, weights, rounds=rounds, length=LENGTH, seed=0, p=p, q=q)


def our_skipgram(options, threads):
    """Our time includes making the walks twice; the peer's does not."""
    split, graph, settings = prepare(options, threads)
    seconds, vectors = timed(
        lambda: skipgram(walks_of(graph, graph.ties.data, options.walks), settings)
    )
    return Timing(seconds, precision(split, vectors))


def their_skipgram(options, threads):
    split, graph, settings = prepare(options, threads)
    sentences = list(Sentences(walks_of(graph, graph.ties.data, options.walks)))
    seconds, vectors = peers.skipgram(sentences, len(graph), settings, threads)
    return Timing(seconds, precision(split, vectors))


def faithfulness(walks, graph, p, q):
    """1 less the relative error in the share of returns, which depends on the weights, p and q."""
    share = np.mean(walks[:, 2:] == walks[:, :-2])
    return float(1 - abs(share / peers.exact_return_share(graph, LENGTH, p, q) - 1))


def our_walks(p, q, options, threads):
    """Both sides fill one array. Building our tables is timed; building the peer's graph is not."""
    _, graph = load(options)

    def work():
        walks = walks_of(graph, graph.ties.data, TIMED_ROUNDS, p, q)
        made, done = np.empty((walks.tokens // LENGTH, LENGTH), np.int32), 0
        for batch in in_threads(walks.make, walks.batches(), threads):
            made[done : done + len(batch)] = batch
            done += len(batch)
        return made

    seconds, made = timed(work, repeats=3)
    return Timing(seconds / TIMED_ROUNDS, faithfulness(made, graph, p, q))


def their_walks(p, q, options, threads):
    _, graph = load(options)
    theirs, _ = peers.grape_graph(graph, graph.ties.data, directed=False)
    seconds, made = timed(lambda: peers.walks(theirs, TIMED_ROUNDS, LENGTH, p, q), repeats=2)
    return Timing(seconds / TIMED_ROUNDS, faithfulness(made, graph, p, q))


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
    return Timing(seconds, precision(split, model.vectors_))


def their_fit(options, threads):
    """Power iteration is too slow to finish, so its time is extrapolated and our RS stands in."""
    split, graph, settings = prepare(options, threads)
    measuring, between, _ = once(options, by_igraph)
    modelling, topics = timed(lambda: peers.topics(split.train, settings, threads))
    measures = assemble(split.train, graph, settings, edge_relevance(graph), between, topics)
    weights = edge_weights(graph, measures, settings)
    theirs, numbers = peers.grape_graph(graph, weights, directed=True)
    walking, walks = timed(lambda: peers.walks(theirs, options.walks, LENGTH))
    words = numbers.astype(str).astype(object)
    sentences = words[np.random.default_rng(0).permutation(walks)].tolist()
    training, vectors = peers.skipgram(sentences, len(graph), settings, threads)
    seconds = their_relevance(options, threads).seconds + measuring + modelling
    seconds += (walking + training) * PAPER_WALKS / options.walks
    return Timing(seconds, precision(split, vectors))


def large_corpus(options):
    return simulate(LARGE_CORPUS)


def rwr_lists(options, exact):
    """The median seconds of one `recommend` in the large corpus, and the lists."""
    model = RWR().fit(once(options, large_corpus))
    if exact:
        model._walk = RandomWalk(model.graph_, model.settings.restart)
    asked = np.random.default_rng(0).choice(model.authors_.names[model.graph_.in_largest], ASKED)
    answers = [timed(partial(model.recommend, name)) for name in asked]
    lists = [frame["author"].tolist() for _, frame in answers]
    return float(np.median([seconds for seconds, _ in answers])), lists


def by_exact_solve(options):
    return *rwr_lists(options, exact=True), peak_memory_mb()


def their_rwr_list(options, threads):
    seconds, _, peak = once(options, by_exact_solve)
    return Timing(seconds, 1.0, peak)


def our_rwr_list(options, threads):
    exact = once(options, by_exact_solve)[1]
    seconds, lists = rwr_lists(options, exact=False)
    shares = [np.isin(wanted, ours).mean() for wanted, ours in zip(exact, lists, strict=True)]
    return Timing(seconds, float(np.mean(shares)))


def walk_step(name, p, q):
    sides = partial(our_walks, p, q), partial(their_walks, p, q)
    return Step(name, "GRAPE", *sides, "1 - error in returns")


STEPS = [
    Step("skipgram", "gensim", our_skipgram, their_skipgram, "precision@5"),
    walk_step("walks", p=1.0, q=1.0),
    walk_step("biased-walks", p=0.5, q=2.0),
    walk_step("outward-walks", p=2.0, q=0.5),
    Step("betweenness", "igraph", our_betweenness, their_betweenness, "share as igraph's", 0),
    Step("relevance", "scipy", our_relevance, their_relevance, "share within 1%", 0),
    Step("seren2vec", "all of those", our_fit, their_fit, "precision@5"),
    Step("rwr-list", "our exact solve", our_rwr_list, their_rwr_list, "share of the exact top 10"),
]
