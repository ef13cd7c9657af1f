"""From the lists of every fit to the tidy tables of results."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from reprec._core.comparison import result_rows
from reprec._core.method_key import MAIN, Key
from reprec._core.metric_names import NEED_EXPECTED, Metric
from reprec._core.statistics import bootstrap
from reprec._runner.outcome import choose_reference, references_among
from reprec._runner.outside import find_metric
from reprec.seren2vec.evaluation.metrics import PAPER_TARGETS, PROTOCOLS, resample_size
from reprec.seren2vec.experiment.config import FIGURE_4, ExperimentConfig
from reprec.seren2vec.experiment.evaluator import Evaluator, Fit

_ROUNDING_DIGITS = 12
"""Means that differ only beyond these are a tie, and no change of order."""


def results(
    config: ExperimentConfig,
    fits: list[Fit],
    evaluator: Evaluator,
    other_tests: Mapping[str, Evaluator],
) -> pd.DataFrame:
    """Rows of `results.csv`. The main methods also get the largest component and other years.

    A main method is compared with the reference, and a swept one with itself unchanged.
    """
    metrics = [find_metric(name) for name in config.all_metrics]
    main = [fit for fit in fits if fit.method.experiment == MAIN]
    reference = _reference(config, main, evaluator)
    unchanged = {fit.method.key: Key(MAIN, fit.method.label) for fit in fits[len(main) :]}
    in_largest = evaluator.truth.graph.in_largest[evaluator.targets]
    protocols = ("new", "all") if config.brief else PROTOCOLS

    rows, groups = [], evaluator.communities
    for protocol in protocols:
        if protocol == "new" and all(metric in NEED_EXPECTED for metric in metrics):
            continue
        values = _values(fits, evaluator, protocol, metrics)
        if protocol == "paper":  # its gains would be those of `all`
            rows.append(result_rows(values, {}, size=resample_size(protocol, len(groups))))
            continue
        references = references_among([fit.method.key for fit in main], reference)
        rows.append(result_rows(values, references | unchanged, groups))
        if in_largest.any() and not config.brief:
            part = {fit.method.key: values[fit.method.key][in_largest] for fit in main}
            rows.append(_view("largest-component", part, reference, groups[in_largest]))
        for name, other in other_tests.items():
            rows.append(_view(name, _values(main, other, protocol, metrics), reference, groups))
    return pd.concat(rows, ignore_index=True)


def per_target(config: ExperimentConfig, fits: list[Fit], evaluator: Evaluator) -> pd.DataFrame:
    """Every target's metrics at the headline length, and their community."""
    k, metrics = evaluator.lengths[0], [find_metric(name) for name in config.all_metrics]
    names, frames = evaluator.truth.train.authors.names[evaluator.targets], []
    for fit in fits:
        for protocol in "all", "new":
            values = evaluator.values(fit, protocol, [k], metrics).droplevel("k", axis=1)
            labels = {"method": fit.method.label, "protocol": protocol, "k": k, "target": names}
            frames.append(
                values.astype(np.float32).assign(**labels, community=evaluator.communities)
            )
    return pd.concat(frames, ignore_index=True).rename_axis(columns=None)


def order_changes(fits: dict[str, Fit], evaluator: Evaluator) -> pd.DataFrame:
    """How often 100 random targets put Figure 4's methods in another order than all targets do."""
    compared = {name: fit for name, fit in fits.items() if name in FIGURE_4}
    if len(compared) < 2:
        compared = fits
    values = evaluator.side_by_side(compared, "all", evaluator.lengths[:1]).droplevel("k", axis=1)
    draws = bootstrap(values, size=min(PAPER_TARGETS, len(values))).round(_ROUNDING_DIGITS)
    rows = []
    for metric in draws.columns.unique("metric"):
        means = draws.xs(metric, axis=1, level="metric")
        order, drawn = means.iloc[0].sort_values(ascending=False, kind="stable").index, means[1:]
        reversed_pair = [drawn[worse] > drawn[better] for better, worse in combinations(order, 2)]
        beats_winner = [drawn[other] > drawn[order[0]] for other in order[1:]]
        shares = np.any(reversed_pair, axis=0).mean(), np.any(beats_winner, axis=0).mean()
        rows.append((metric, " > ".join(order), *shares))
    columns = ["metric", "order on all targets", "another order", "another winner"]
    return pd.DataFrame(rows, columns=columns)


def evaluator_spread(fits: dict[str, Fit], evaluators: list[Evaluator]) -> pd.DataFrame:
    """The lowest and highest mean over the evaluator's seeds, for the metrics that it affects."""
    means = pd.DataFrame([e.side_by_side(fits, "all", e.lengths[:1]).mean() for e in evaluators])
    spread = means.agg(["min", "max"]).T.reset_index().rename(columns={"name": "method"})
    return spread[spread["metric"].isin(NEED_EXPECTED)]


def _reference(config: ExperimentConfig, main: list[Fit], evaluator: Evaluator) -> str | None:
    options = config.headline.protocol, evaluator.lengths[:1], [config.headline_function]
    means = {fit.method.key: evaluator.values(fit, *options).mean().item() for fit in main}
    return choose_reference(config, "Seren2vec", [fit.method for fit in main], means)


def _values(
    fits: list[Fit], evaluator: Evaluator, protocol: str, metrics: list[Metric]
) -> dict[Key, pd.DataFrame]:
    frames = {fit.method.key: evaluator.values(fit, protocol, metrics=metrics) for fit in fits}
    return {key: pd.concat({protocol: f}, axis=1, names=["protocol"]) for key, f in frames.items()}


def _view(
    name: str, values: dict[Key, pd.DataFrame], reference: str | None, groups: np.ndarray
) -> pd.DataFrame:
    """The main methods on other targets or other test years, as the experiment `name`."""
    renamed = {key._replace(experiment=name): frame for key, frame in values.items()}
    return result_rows(renamed, references_among(list(renamed), reference), groups)
