"""Tables that let a reader see the method at work."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._runner.jobs import Job, Runner
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.embedding.vectors import unit_rows
from reprec.seren2vec.experiment.evaluator import Evaluator, Fit
from reprec.seren2vec.experiment.job import mapped_authors
from reprec.seren2vec.experiment.plan import measure_each, settings_of
from reprec.seren2vec.serendipity.areas import agreement, labelled_areas, papers_by_area
from reprec.seren2vec.serendipity.weights import Measures, edge_scores
from reprec.seren2vec.settings import WeightSettings

_READABLE_COAUTHORS = 12
"""Their names fit around a circle."""
_BINS = 60
"""Enough to show that unexpectedness falls near whole numbers."""
_LEAST_MAPPED = 10
"""Fewer points make no map."""
_PERPLEXITY = 30
"""t-SNE's usual one. It looks at three times as many neighbours, so a small map takes less."""


def portrait(
    fit: Fit, train: Corpus, evaluator: Evaluator, author: int, runner: Runner
) -> dict[str, pd.DataFrame]:
    """Topics, areas, scores, a map and the neighbourhood of `author`, for a weighted method."""
    settings, graph = settings_of(fit.method.model, fit.method.settings), evaluator.truth.graph
    if not isinstance(settings, WeightSettings):
        return {}
    (measures,) = measure_each(train, [settings], runner)
    if not measures.suit(graph):  # its max_authors is not the evaluator's
        return {}
    words = [", ".join(topic) for topic in measures.topic_words]
    scores = pd.DataFrame(edge_scores(graph, measures, settings))
    tables = {
        "topics": pd.DataFrame({"share": measures.topic_mix.mean(axis=0), "top words": words}),
        "scores": pd.concat([_histogram(name, column) for name, column in scores.items()]),
        "neighbourhood": _neighbourhood(fit, train, evaluator, author, scores),
        "areas": _area_match(train, measures),
    }
    if len(fit.lists.get("vectors", ())) >= _LEAST_MAPPED:
        (points,) = runner.run("Mapping", [Job("map", flatten, (fit.lists["vectors"],))])
        areas = _main_areas(train, measures)[mapped_authors(graph)]
        tables["map"] = pd.DataFrame({"x": points[:, 0], "y": points[:, 1], "area": areas})
    return tables


def typical_author(evaluator: Evaluator) -> int:
    """The target with the most papers, among those with few enough co-authors to draw."""
    degree = evaluator.truth.graph.degree[evaluator.targets]
    papers = np.diff(evaluator.truth.train.wrote.indptr)[evaluator.targets]
    best_last = np.lexsort((papers, -np.abs(degree - _READABLE_COAUTHORS)))
    return int(evaluator.targets[best_last[-1]])


def area_fit(train: Corpus, measures: Measures) -> dict[str, float]:
    """How well inferred areas match the labelled ones, and how many authors took the nearest."""
    labelled = labelled_areas(train)
    overlap = np.nan
    if len(labelled.names):
        overlap = agreement(measures.areas, measures.without_area, labelled)
    return {"agreement": overlap, "without an area": float(measures.without_area.mean())}


def flatten(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Two dimensions that keep near vectors near (t-SNE, on cosine)."""
    from sklearn.manifold import TSNE

    tsne = TSNE(perplexity=min(_PERPLEXITY, (len(vectors) - 1) / 3), init="random", random_state=0)
    return tsne.fit_transform(unit_rows(vectors))


def _histogram(name: object, scores: pd.Series) -> pd.DataFrame:
    log = name in ("relevance", "value")
    counts, edges = np.histogram(np.log10(scores) if log else scores, _BINS)
    edges = 10**edges if log else edges
    shares = counts / len(scores)
    return pd.DataFrame(
        {"score": name, "log": log, "left": edges[:-1], "right": edges[1:], "share": shares}
    )


def _area_match(train: Corpus, measures: Measures) -> pd.DataFrame:
    labelled, inferred = labelled_areas(train), measures.areas
    table = pd.DataFrame(
        {"area": inferred.names.names, "inferred": inferred.member.sum(axis=0).astype(int)}
    )
    if len(labelled.names):
        both = (labelled.member * inferred.member).sum(axis=0)
        table["labelled"] = labelled.member.sum(axis=0).astype(int)
        table["precision"], table["recall"] = both / table["inferred"], both / table["labelled"]
    return table.assign(**area_fit(train, measures))


def _main_areas(train: Corpus, measures: Measures) -> NDArray[np.object_]:
    """Each author's commonest labelled area; without labels, an inferred one."""
    names, papers = papers_by_area(train)
    if not len(names):
        names, papers = measures.areas.names, measures.areas.member
    return np.where(np.diff(papers.indptr) > 0, names.names[papers.argmax(axis=1)], "none")


def _neighbourhood(
    fit: Fit, train: Corpus, evaluator: Evaluator, author: int, scores: pd.DataFrame
) -> pd.DataFrame:
    graph, truth, names = evaluator.truth.graph, evaluator.truth, train.authors.names
    edges = np.flatnonzero(graph.source == author)
    assert truth.expected is not None
    table = scores.iloc[edges].assign(
        papers=graph.ties.data[edges],
        step=graph.steps(scores["weight"].to_numpy())[edges],
        expected=truth.expected[edges],
    )
    table.index = graph.target[edges]
    row = int(np.searchsorted(evaluator.targets, author))
    for protocol in ("all", "new"):
        listed = fit.lists[protocol][row, : evaluator.lengths[0]]
        ranks = pd.Series(range(1, len(listed) + 1), listed, "Int64", f"rank ({protocol})")
        table = table.join(ranks[listed >= 0], how="outer")
    people = table.index.to_numpy()
    between = graph.ties[people][:, people].tolil().rows
    return table.assign(
        target=names[author],
        author=names[people],
        later=truth.future[[author]].toarray()[0, people],
        ties=list(between),
    ).reset_index(drop=True)
