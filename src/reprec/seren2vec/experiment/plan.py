"""From a config's methods to cached jobs: the measured stages first, then the fits."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reprec._core.settings import Settings
from reprec._runner.jobs import Job, Runner
from reprec._runner.models import Method
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.evaluation.expected import expected_edges
from reprec.seren2vec.experiment.catalogue import CATALOGUE
from reprec.seren2vec.experiment.evaluator import Fit
from reprec.seren2vec.experiment.job import fit_and_list
from reprec.seren2vec.serendipity.measures import assemble, stages
from reprec.seren2vec.serendipity.weights import Measures
from reprec.seren2vec.settings import MODELS, EmbeddingSettings, MeasureSettings


def settings_of(model: str, settings: dict[str, Any]) -> Settings | None:
    """All the settings of one of our models; None for a user's own."""
    return MODELS[model].parse(settings) if model in MODELS else None


def measure_each(
    train: Corpus, wanted: Sequence[MeasureSettings], runner: Runner
) -> list[Measures]:
    """Measures for each of `wanted`. A stage that several share is computed once."""
    keys = []
    for settings in wanted:
        relevant = {name: getattr(settings, name) for name in MeasureSettings.model_fields}
        keys.append(MeasureSettings(**relevant | {"threads": 1}))
    graphs = {limit: Graph.of(train, limit) for limit in {key.max_authors for key in keys}}
    plans = {key: stages(train, graphs[key.max_authors], key) for key in keys}
    jobs = [[Job(stage.__name__, stage, given) for stage, given in plan] for plan in plans.values()]
    measures = {
        key: assemble(train, graphs[key.max_authors], key, *results)
        for key, results in zip(plans, runner.run_grouped("Measuring", jobs), strict=True)
    }
    return [measures[key] for key in keys]


def expected_sets(
    train: Corpus, graph: Graph, evaluators: Sequence[MeasureSettings], runner: Runner
) -> list[NDArray[np.bool_]]:
    """The expected co-authors, as each evaluator finds them."""
    measures = measure_each(train, evaluators, runner)
    jobs = [
        Job("expected set", expected_edges, (graph, measured, settings.restart))
        for measured, settings in zip(measures, evaluators, strict=True)
    ]
    return runner.run("Expected sets", jobs)


def fit_methods(
    methods: Sequence[Method],
    seeds: Sequence[int],
    train: Corpus,
    graph: Graph,
    targets: NDArray[np.int64],
    n: int,
    runner: Runner,
) -> list[Fit]:
    """Each method, with the top-`n` lists of its fit for each seed."""
    wanted = [
        (place, settings, settings_of(method.model, settings))
        for place, method in enumerate(methods)
        for settings in CATALOGUE.settings_by_seed(method, seeds)
    ]
    measured = [parsed for _, _, parsed in wanted if isinstance(parsed, MeasureSettings)]
    measures = iter(measure_each(train, measured, runner))
    jobs: list[list[Job]] = [[] for _ in methods]
    for place, settings, parsed in wanted:
        method = methods[place]
        shared = next(measures) if isinstance(parsed, MeasureSettings) else None
        arguments = method.model, settings, train, shared, graph, targets, n
        cost, code = _seconds(parsed, len(graph), len(targets)), CATALOGUE.code_of(method.model)
        jobs[place].append(Job(method.key.name, fit_and_list, arguments, cost=cost, **code))
    results = runner.run_grouped("Fitting", jobs)
    return [Fit(method, by_seed) for method, by_seed in zip(methods, results, strict=True)]


def _seconds(settings: Settings | None, nodes: int, targets: int) -> float:
    """Roughly, as timed on DBLP. It only orders the jobs and paces the progress bar."""
    listing = 2e-8 * nodes * targets
    if not isinstance(settings, EmbeddingSettings):
        return listing
    tokens = nodes * settings.walks * settings.walk_length
    return listing / 2 + 3e-10 * tokens * settings.window * (settings.dim + 64)
