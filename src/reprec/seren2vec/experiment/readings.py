"""Which reading of the paper each weighted method is, and how much each score counts in it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reprec._runner.jobs import Runner
from reprec._runner.models import Method
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.experiment.catalogue import CATALOGUE
from reprec.seren2vec.experiment.plan import measure_each, settings_of
from reprec.seren2vec.serendipity.weights import Measures, weight_terms
from reprec.seren2vec.settings import WeightSettings


def readings(
    methods: Sequence[Method], seeds: Sequence[int], train: Corpus, runner: Runner
) -> dict[str, pd.DataFrame]:
    """The table `readings`, with the first seed's topics, if any method has serendipity weights."""
    weighted = {}
    for method in methods:
        settings = settings_of(method.model, CATALOGUE.settings_by_seed(method, seeds)[0])
        if isinstance(settings, WeightSettings):
            weighted[method.label] = settings
    if not weighted:
        return {}
    all_measures = measure_each(train, list(weighted.values()), runner)
    rows = []
    for (label, settings), measures in zip(weighted.items(), all_measures, strict=True):
        shares = step_shares(Graph.of(train, settings.max_authors), measures, settings)
        rows.append((label, settings.scaling, settings.area_count, *shares))
    columns = ["method", "scaling", "area_count", "relevance", "unexpectedness", "value"]
    return {"readings": pd.DataFrame(rows, columns=columns)}


def step_shares(graph: Graph, measures: Measures, settings: WeightSettings) -> list[float]:
    """The shares of α·RS, β·US and γ·VS in the chances of an author's steps, as a mean."""
    sums = np.array([graph.row_sums(term) for term in weight_terms(graph, measures, settings)])
    sums = sums[:, sums.any(axis=0)]
    if not sums.size:  # every weight is 0, and steps are uniform
        return [0.0, 0.0, 0.0]
    return (sums / sums.sum(axis=0)).mean(axis=1).tolist()
