"""The Seren2vec experiment: run every fit, and make the tables."""

from dataclasses import replace
from typing import Any

import pandas as pd

from reprec._core.comparison import enough_to_test
from reprec._core.method_key import MAIN
from reprec._core.metric_names import NEED_EXPECTED
from reprec._core.statistics import verdicts
from reprec._runner.experiment import Experiment
from reprec._runner.jobs import Runner
from reprec._runner.models import Method
from reprec._runner.outcome import Outcome, methods_table
from reprec._runner.tuning import search, search_outcome, with_winners
from reprec.seren2vec.data.corpus import Corpus, Split
from reprec.seren2vec.experiment import portrait, ranker, tables
from reprec.seren2vec.experiment.catalogue import CATALOGUE
from reprec.seren2vec.experiment.claims import claims
from reprec.seren2vec.experiment.config import ExperimentConfig, Tuning, combinations
from reprec.seren2vec.experiment.evaluator import Evaluator
from reprec.seren2vec.experiment.loading import Prepared, load
from reprec.seren2vec.experiment.plan import expected_sets, fit_methods, measure_each
from reprec.seren2vec.experiment.readings import readings
from reprec.seren2vec.experiment.report import LAYOUT
from reprec.seren2vec.settings import MeasureSettings


def run(config: ExperimentConfig, data: Prepared, runner: Runner) -> Outcome:
    """Tune, or fit and test every method, or both, as the config says."""
    methods = config.all_methods()
    if not config.tuning:
        return _test(config, methods, data, runner)
    trials = _search(config, config.tuning, data.validation, runner)
    if not config.tuning.then_test:
        main = [method for method in methods if method.experiment == MAIN]
        return search_outcome(main, trials, config.tuning, config.lengths[0])
    outcome = _test(config, with_winners(methods, trials), data, runner)
    return replace(outcome, tables=outcome.tables | {"trials": trials})


def _test(
    config: ExperimentConfig, methods: list[Method], data: Prepared, runner: Runner
) -> Outcome:
    """Fit every method on the training papers, and score its lists."""
    evaluators = _with_expected_sets(config, data.evaluator, config.all_metrics, runner)
    evaluator, train = evaluators[0], data.train
    graph, targets, expected = evaluator.truth.graph, evaluator.targets, evaluator.truth.expected
    fits = fit_methods(methods, config.seeds, train, graph, targets, max(config.lengths), runner)

    other_tests = {name: other.using(expected=expected) for name, other in data.other_tests.items()}
    results = tables.results(config, fits, evaluator, other_tests)
    main = {fit.method.label: fit for fit in fits if fit.method.experiment == MAIN}
    more = {
        "methods": methods_table(methods),
        "per_target": tables.per_target(config, list(main.values()), evaluator),
    }
    enough = enough_to_test(len(targets), evaluator.communities)
    if config.brief:
        return Outcome(results, more, enough_data=enough)

    if len(main) > 1 and not config.sweeps:
        more["order_changes"] = tables.order_changes(main, evaluator)
    if len(evaluators) > 1:
        more["evaluator_spread"] = tables.evaluator_spread(main, evaluators)
    more |= readings([fit.method for fit in main.values()], config.seeds, train, runner)
    more |= ranker.study(config, Split(train, data.test), fits, evaluator, runner)
    if config.portrait:
        more |= portrait.portrait(fits[0], train, evaluator, data.portrait_author, runner)
    if config.topic_search:
        more["topic_search"] = _search_topics(config, train, runner)
    return Outcome(results, more, verdicts(claims(config.claims, fits, evaluator)), enough)


def _with_expected_sets(
    config: ExperimentConfig, evaluator: Evaluator, metrics: list[str], runner: Runner
) -> list[Evaluator]:
    """One for each evaluator seed, or just `evaluator` if none of `metrics` has need of that."""
    if not any(metric in NEED_EXPECTED for metric in metrics):
        return [evaluator]
    seeds = range(config.evaluator.seed, config.evaluator.seed + config.evaluator_seeds)
    settings = [config.evaluator.model_copy(update={"seed": seed}) for seed in seeds]
    expected = expected_sets(evaluator.truth.train, evaluator.truth.graph, settings, runner)
    return [evaluator.using(expected=edges) for edges in expected]


def _search(
    config: ExperimentConfig, tuning: Tuning, validation: Evaluator, runner: Runner
) -> pd.DataFrame:
    """With the first seed."""
    evaluator = _with_expected_sets(config, validation, [tuning.metric], runner)[0]
    truth, k = evaluator.truth, config.lengths[0]

    def objective(label: str, methods: list[Method]) -> list[dict[str, Any]]:
        arguments = truth.train, truth.graph, evaluator.targets, k, runner
        fits = fit_methods(methods, config.seeds[:1], *arguments)
        values = [evaluator.values(fit, tuning.protocol, [k], [tuning.metric]) for fit in fits]
        return [{"score": frame.mean().fillna(0).item()} for frame in values]  # NaN: none to find

    main = [method for method in config.all_methods() if method.experiment == MAIN]
    return search(main, CATALOGUE, tuning, objective)


def _search_topics(config: ExperimentConfig, train: Corpus, runner: Runner) -> pd.DataFrame:
    points = combinations(config.topic_search)
    measures = measure_each(train, [MeasureSettings.parse(point) for point in points], runner)
    rows = [point | portrait.area_fit(train, m) for point, m in zip(points, measures, strict=True)]
    return pd.DataFrame(rows).sort_values("agreement", ascending=False)


EXPERIMENT = Experiment(load, run, LAYOUT)
