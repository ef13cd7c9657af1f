"""From a config's arms to cached jobs: the measured stages first, then the fits."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reprec._core.settings import Settings
from reprec._runner.config import model_class
from reprec._runner.jobs import Job, Runner
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.evaluation.expected import expected_edges
from reprec.seren2vec.experiment.config import Arm
from reprec.seren2vec.experiment.job import fit_and_list
from reprec.seren2vec.serendipity.measures import assemble, stages
from reprec.seren2vec.serendipity.weights import Measures
from reprec.seren2vec.settings import MODELS, EmbeddingSettings, MeasureSettings


def settings_of(arm: Arm) -> Settings | None:
    """All the settings of one of our models, on one thread; None for a user's own."""
    if arm.model not in MODELS:
        return None
    return MODELS[arm.model].parse(arm.settings | {"threads": arm.settings.get("threads") or 1})


def measure_each(
    train: Corpus, wanted: Sequence[MeasureSettings], runner: Runner
) -> list[Measures]:
    """Measures for each of `wanted`. A stage that several share is computed once."""
    keys = [
        MeasureSettings(
            **{name: getattr(s, name) for name in MeasureSettings.model_fields} | {"threads": 1}
        )
        for s in wanted
    ]
    graphs = {limit: Graph.of(train, limit) for limit in {key.max_authors for key in keys}}
    plans = {key: stages(train, graphs[key.max_authors], key) for key in keys}
    jobs = [Job(stage.__name__, stage, given) for plan in plans.values() for stage, given in plan]
    results = iter(runner.run("Measuring", jobs))
    measures = {
        key: assemble(train, graphs[key.max_authors], key, *(next(results) for _ in plan))
        for key, plan in plans.items()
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


def fit_arms(
    arms: Sequence[Arm],
    train: Corpus,
    graph: Graph,
    targets: NDArray[np.int64],
    n: int,
    runner: Runner,
) -> list[dict[str, Any]]:
    """What `fit_and_list` returns for each arm."""
    resolved = [settings_of(arm) for arm in arms]
    measured = {i: s for i, s in enumerate(resolved) if isinstance(s, MeasureSettings)}
    measures = dict(
        zip(measured, measure_each(train, list(measured.values()), runner), strict=True)
    )
    jobs = [
        Job(
            f"{arm.label} {arm.point}".strip(),
            fit_and_list,
            (
                arm.model,
                settings.model_dump() if settings else arm.settings,
                train,
                measures.get(i),
                graph,
                targets,
                n,
            ),
            code=(model_class("seren2vec", arm.model).__module__,),
            cost=_seconds(settings, len(graph), len(targets)),
        )
        for i, (arm, settings) in enumerate(zip(arms, resolved, strict=True))
    ]
    return runner.run("Fitting", jobs)


def _seconds(settings: Settings | None, nodes: int, targets: int) -> float:
    listing = 2e-8 * nodes * targets
    if not isinstance(settings, EmbeddingSettings):
        return listing
    tokens = nodes * settings.walks * settings.walk_length
    return listing / 2 + 3e-10 * tokens * settings.window * (settings.dim + 64)
