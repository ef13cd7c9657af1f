"""A seeded Optuna search on validation, with the same number of trials for each method."""

import json
from dataclasses import replace
from typing import Any

import pandas as pd

from reprec._runner.jobs import Runner
from reprec.errors import ConfigError
from reprec.lrpncf.experiment.config import Range, Tuning
from reprec.lrpncf.experiment.job import fit_and_validate
from reprec.lrpncf.experiment.plan import Arm

_RANDOM_TRIALS = 8


def tune(arms: list[Arm], tuning: Tuning, k: int, runner: Runner) -> pd.DataFrame:
    """A row for each trial: its `settings` as JSON, its `ndcg`, and the `epoch` it kept."""
    try:
        import optuna
    except ImportError:
        raise ConfigError("tuning needs Optuna: install reprec's `tune` extra.") from None
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    arms = [arm for arm in arms if arm.method in tuning.spaces]
    arms = [replace(arm, split=arm.split.for_validation()) for arm in arms]
    samplers = [
        optuna.samplers.TPESampler(seed=tuning.seed, n_startup_trials=_RANDOM_TRIALS) for _ in arms
    ]
    studies = [optuna.create_study(direction="maximize", sampler=each) for each in samplers]
    rows = []
    for number in range(1, tuning.trials + 1):  # the methods' searches advance side by side
        trials, jobs, tried = [study.ask() for study in studies], [], []
        for arm, trial in zip(arms, trials, strict=True):
            space = tuning.spaces[arm.method]
            drawn = {name: _suggest(trial, name, values) for name, values in space.items()}
            seeded = {"seed": arm.seeds[0]} if arm.seeds else {}
            jobs.append(arm.job(fit_and_validate, drawn | seeded, tuning.protocol, k))
            tried.append(json.dumps(drawn))
        results = runner.run(f"Trial {number} of {tuning.trials}", jobs)
        for place, result in enumerate(results):
            studies[place].tell(trials[place], result["ndcg"])
            rows.append((*arms[place].key, number, tried[place], result["ndcg"], result["epoch"]))
    columns = ["experiment", "method", "setting", "trial", "settings", "ndcg", "epoch"]
    return pd.DataFrame(rows, columns=columns).astype({"epoch": "Int64"})


def _suggest(trial: Any, name: str, values: Range) -> Any:
    if values.choices:
        return values.choices[trial.suggest_categorical(name, range(len(values.choices)))]
    drawn = trial.suggest_float(name, values.low, values.high, log=values.log)
    return float(f"{drawn:.2g}")  # so the winner, as printed, is exactly what was tried
