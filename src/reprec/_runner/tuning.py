"""A seeded Optuna search, with the same number of trials for each method."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from reprec._core.method_key import Key
from reprec._runner.models import Method
from reprec._runner.outcome import Outcome, methods_table
from reprec._runner.shared_keys import Range, Tuning
from reprec.errors import ConfigError

Objective = Callable[[str, list[Method]], list[dict[str, Any]]]
"""From a label for the progress bar and some methods, each one's `score` and whatever else."""

_RANDOM_TRIALS = 8
"""Before the search starts to learn. Optuna's default of 10 would be half of the usual budget."""


def tune(methods: Sequence[Method], tuning: Tuning, k: int, objective: Objective) -> Outcome:
    """Each method's best score, and a table of all `trials` with their settings as JSON."""
    try:
        import optuna
    except ImportError:
        raise ConfigError("tuning needs Optuna: install reprec's `tune` extra.") from None
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    methods = [method for method in methods if method.label in tuning.spaces]
    studies = []
    for _ in methods:
        sampler = optuna.samplers.TPESampler(seed=tuning.seed, n_startup_trials=_RANDOM_TRIALS)
        studies.append(optuna.create_study(direction="maximize", sampler=sampler))

    rows = []
    for number in range(1, tuning.trials + 1):  # the methods' searches advance side by side
        trials, drawn, tried = [study.ask() for study in studies], [], []
        for method, trial in zip(methods, trials, strict=True):
            space = tuning.spaces[method.label]
            drawn.append({name: _suggest(trial, name, values) for name, values in space.items()})
            tried.append(replace(method, settings=method.settings | drawn[-1]))
        for place, result in enumerate(objective(f"Trial {number} of {tuning.trials}", tried)):
            studies[place].tell(trials[place], result["score"])
            trial_row = {"trial": number, "settings": json.dumps(drawn[place])}
            rows.append(methods[place].key._asdict() | trial_row | result)

    table = pd.DataFrame(rows)
    if "epoch" in table:  # a method without epochs has none
        table = table.astype({"epoch": "Int64"})
    best = table.groupby(list(Key._fields), sort=False)["score"].max().reset_index(name="mean")
    results = best.assign(protocol=f"validation-{tuning.protocol}", metric=tuning.metric, k=k)
    return Outcome(results, {"methods": methods_table(methods), "trials": table})


def _suggest(trial: Any, name: str, values: Range) -> Any:
    if values.choices:
        return values.choices[trial.suggest_categorical(name, range(len(values.choices)))]
    drawn = trial.suggest_float(name, values.low, values.high, log=values.log)
    return float(f"{drawn:.2g}")  # so the winner, as printed, is exactly what was tried
