"""The LR-PNCF experiment: load the data, run every fit, and make the tables."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from reprec._core import storage
from reprec._core.method_key import MAIN
from reprec._runner.datasets import Loaded
from reprec._runner.experiment import Experiment
from reprec._runner.jobs import Job, Runner
from reprec._runner.models import Method
from reprec._runner.outcome import Outcome
from reprec._runner.tuning import search, search_outcome, with_winners
from reprec.errors import ConfigError
from reprec.lrpncf.data.interactions import Interactions, Split
from reprec.lrpncf.data.simulation import simulate
from reprec.lrpncf.data.slices import take_slice
from reprec.lrpncf.experiment.catalogue import CATALOGUE
from reprec.lrpncf.experiment.config import Data, ExperimentConfig, Tuning
from reprec.lrpncf.experiment.job import fit_and_test, fit_and_validate
from reprec.lrpncf.experiment.plan import Plan, make_plan, needs_languages
from reprec.lrpncf.experiment.report import LAYOUT
from reprec.lrpncf.experiment.splits import describe, soundest
from reprec.lrpncf.experiment.tables import Fit, tabulate

_SECONDS = {"GMF": 5, "LRPNCF": 10, "PNCF": 10, "NeuMF": 15, "RepoRanker": 50, "Newcomers": 50}
"""Roughly, for a fit on the paper's slice at dimension 8. It only orders jobs and paces the bar."""


def load(config: ExperimentConfig) -> Loaded:
    """Read and slice the data, and plan the fits."""
    data, stands_in_for = _read(config.data)
    digest = storage.digest(data)
    if config.data.slice:
        by_language = config.data.slice.with_language and len(data.languages) > 0
        data = take_slice(data, **dict(config.data.slice) | {"with_language": by_language})
    plan = make_plan(config, data)

    density = len(data) / len(data.users) / len(data.repos)
    description = (
        f"{len(data):,} pairs of {len(data.users):,} users and {len(data.repos):,} repositories "
        f"(density {density:.2%}), {len(data.languages) or 'no'} languages."
    )
    unfit = [label for label, entry in config.methods_of(MAIN).items() if needs_languages(entry)]
    if unfit and not len(data.languages):
        if config.brief and config.reference in unfit:  # all that such a run does is to compare
            raise ConfigError(
                f"The reference {config.reference} needs languages: pass --languages."
            )
        description += f" Left out, as they need languages: {', '.join(unfit)}."
    _, why = soundest(data, config.split)
    split = f"{why} {describe(plan.hold_outs[MAIN], plan.splits[MAIN][0])}".strip()
    return Loaded(plan, digest, description, split, str(data.intake), stands_in_for)


def run(config: ExperimentConfig, plan: Plan, runner: Runner) -> Outcome:
    """Tune on validation, or fit and test every method, or both, as the config says."""
    if not config.tuning:
        return _test(config, plan, runner)
    trials = _search(config, config.tuning, plan, runner)
    if not config.tuning.then_test:
        return search_outcome(plan.methods, trials, config.tuning, config.top_k[0])
    outcome = _test(config, replace(plan, methods=with_winners(plan.methods, trials)), runner)
    return replace(outcome, tables=outcome.tables | {"trials": trials})


def _test(config: ExperimentConfig, plan: Plan, runner: Runner) -> Outcome:
    protocols = [config.headline.protocol] if config.brief else ["sampled", "full", "paper"]
    has_own_metric = any(":" in name for name in config.all_metrics)
    places, jobs = [], []
    for method in plan.methods:
        hold_out, metrics = plan.hold_outs[method.experiment], config.all_metrics
        if hold_out.hold_out == "time" and "ndcg" in metrics and "list_ndcg" not in metrics:
            metrics.insert(metrics.index("ndcg") + 1, "list_ndcg")  # only here do the two differ
        options = hold_out.negatives, metrics, config.top_k, protocols
        for number, split in enumerate(plan.splits[method.experiment]):
            for settings in CATALOGUE.settings_by_seed(method, config.seeds):
                places.append((method.key, number, settings.get("seed", 0)))
                job = _job(method, fit_and_test, settings, split, *options)
                jobs.append(replace(job, outside=job.outside or has_own_metric))
    results = runner.run("Fitting", jobs)
    fits = [Fit(*place, **result) for place, result in zip(places, results, strict=True)]
    return tabulate(config, plan, fits)


def _read(source: Data) -> tuple[Interactions, str | None]:
    """The data, and the name of the data set if this is its stand-in."""
    files = source.find("stars")
    if files is None:
        return simulate(**dict(source.stand_in or {})), source.name
    (languages,) = [source.languages] if source.languages else files.get("languages", [None])
    data = Interactions.read(
        *files["stars"],
        languages=languages,
        columns=source.columns or None,
        encoding=source.encoding,
        min_rating=source.min_rating,
    )
    return data, None


def _search(config: ExperimentConfig, tuning: Tuning, plan: Plan, runner: Runner) -> pd.DataFrame:
    """With the first model seed, and the mean over the splits."""
    splits = plan.splits
    if tuning.part == "validation":
        splits = {name: [s.for_validation() for s in each] for name, each in splits.items()}
    options = tuning.protocol, tuning.metric, config.top_k[0], tuning.part

    def objective(label: str, methods: list[Method]) -> list[dict[str, Any]]:
        jobs = []
        for method in methods:
            settings = CATALOGUE.settings_by_seed(method, config.seeds)[0]
            rest = plan.hold_outs[method.experiment].negatives, *options
            each = splits[method.experiment]
            jobs.append([_job(method, fit_and_validate, settings, split, *rest) for split in each])
        return [
            results[0] | {"score": float(np.mean([result["score"] for result in results]))}
            for results in runner.run_grouped(label, jobs)
        ]

    return search(plan.methods, CATALOGUE, tuning, objective)


def _job(
    method: Method, function: Callable[..., Any], settings: dict[str, Any], split: Split, *rest: Any
) -> Job:
    label = f"{method.key.name} seed={settings['seed']}" if "seed" in settings else method.key.name
    cost = _SECONDS.get(method.model, 1) * (method.change.get("dim", 8) / 8) ** 0.5
    arguments = method.model, settings, split, *rest
    return Job(label, function, arguments, cost=cost, **CATALOGUE.code_of(method.model))


EXPERIMENT = Experiment(load, run, LAYOUT)
