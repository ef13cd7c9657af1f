"""Newcomers: authors whose papers are all taken out of training, and who are then asked about."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._core.statistics import bootstrap, interval, summarise
from reprec._runner.jobs import Job, Runner
from reprec._runner.models import Method
from reprec.errors import DataError
from reprec.seren2vec.baselines.neighbours import AdamicAdar
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.experiment.evaluator import Evaluator
from reprec.seren2vec.ranker.model import CollaboratorRanker

_GIVEN = 3
"""Co-authors, or titles: as many as someone would type."""
_MOST_LEFT_OUT = 1 / 20
"""Of the authors. Taking out the papers of more would change the graph that they are placed in."""
_SAMPLE_SEED = 0
_POPULARITY = "Popularity (most co-authors)"


def newcomer_table(
    method: Method, train: Corpus, evaluator: Evaluator, count: int, runner: Runner
) -> pd.DataFrame:
    """`new` precision for up to `count` authors who go on to write with someone new."""
    graph, future, k = evaluator.truth.graph, evaluator.truth.future, evaluator.lengths[0]
    gaining = np.flatnonzero(future.sign().sum(axis=1) > (future * graph.ties).sign().sum(axis=1))
    count = min(count, max(1, int(_MOST_LEFT_OUT * len(graph))))
    people = np.sort(np.random.default_rng(_SAMPLE_SEED).permutation(gaining)[:count])
    job = Job("newcomers", list_for_newcomers, (method.settings, train, graph, people, k))
    (lists,) = runner.run("Newcomers", [job])
    values = pd.DataFrame(
        {
            name: evaluator.truth.values(found, people, "new", [k])["precision", k]
            for name, found in lists.items()
        }
    ).rename_axis(columns="method")
    draws = bootstrap(values)
    leads = [interval(draws[name] - draws[_POPULARITY]) for name in values]
    table = summarise(values).assign(newcomers=len(people))
    return table.join(pd.DataFrame(leads, columns=["lead", "lead low", "lead high"]))


def list_for_newcomers(
    settings: dict[str, Any], train: Corpus, graph: Graph, people: NDArray[np.int64], k: int
) -> dict[str, NDArray[np.int64]]:
    """Lists from a few of each person's co-authors and titles. No list has a former co-author."""
    papers = train.wrote[people]
    rest = train.select(papers.sum(axis=0) == 0)
    ranker, neighbours = CollaboratorRanker(**settings).fit(rest), AdamicAdar().fit(rest)
    popular = rest.authors.names[np.argsort(-ranker.graph_.degree, kind="stable")]
    lists: dict[str, NDArray[np.int64]] = {}
    for line, person in enumerate(people):
        ties = graph.ties[[person]]
        former = train.authors.names[ties.indices[np.argsort(-ties.data, kind="stable")]].tolist()
        coauthors = [name for name in former if name in rest.authors][:_GIVEN]
        titles = train.papers["title"].iloc[np.sort(papers[[line]].indices)[-_GIVEN:]].tolist()
        options = {"n": k, "exclude": former}
        found = {
            "CollaboratorRanker, both": _ask(ranker, coauthors, titles, options),
            "CollaboratorRanker, co-authors": _ask(ranker, coauthors, [], options),
            "CollaboratorRanker, titles": _ask(ranker, [], titles, options),
            "AdamicAdar, co-authors": _ask(neighbours, coauthors, [], options),
            _POPULARITY: [name for name in popular[: k + len(former)] if name not in former][:k],
        }
        for method, names in found.items():
            own = lists.setdefault(method, np.full((len(people), k), -1))
            own[line, : len(names)] = train.authors.rows(names)
    return lists


def _ask(model: Any, coauthors: list[str], titles: list[str], options: dict[str, Any]) -> list[str]:
    """With nothing to go on, the list is empty and scores 0."""
    if not (coauthors or titles):
        return []
    try:
        return model.recommend_for(coauthors=coauthors, titles=titles, **options)["author"].tolist()
    except DataError:
        return []
