"""A seeded Optuna search, with the same number of trials for each method."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from reprec._core.method_key import Key
from reprec._runner.models import Catalogue, Method
from reprec._runner.outcome import Outcome, methods_table
from reprec._runner.shared_keys import Range, Tuning
from reprec.errors import ConfigError

Objective = Callable[[str, list[Method]], list[dict[str, Any]]]
"""From a label for the progress bar and some methods, each one's `score` and whatever else."""

_RANDOM_TRIALS = 8
"""Before the search starts to learn. Optuna's default of 10 would be half of the usual budget."""


def search(
    methods: Sequence[Method], catalogue: Catalogue, tuning: Tuning, objective: Objective
) -> pd.DataFrame:
    """A row for each trial: its `settings` as JSON, and its `score`.

    If the winners are then tested, trial 0 is the method as given, which the search must beat.
    """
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

    def run_trial(number: int, drawn: list[dict[str, Any]]) -> list[dict[str, Any]]:
        tried = [replace(m, settings=m.settings | d) for m, d in zip(methods, drawn, strict=True)]
        results = objective(f"Trial {number} of {tuning.trials}", tried)
        return [
            {**method.key._asdict(), "trial": number, "settings": json.dumps(settings), **result}
            for method, settings, result in zip(methods, drawn, results, strict=True)
        ]

    rows = run_trial(0, [{} for _ in methods]) if tuning.then_test else []
    for number in range(1, tuning.trials + 1):  # the methods' searches advance side by side
        trials, drawn = [study.ask() for study in studies], []
        for method, trial in zip(methods, trials, strict=True):
            space, counts = tuning.spaces[method.label], catalogue.whole_settings(method.model)
            drawn.append({x: _suggest(trial, x, space[x], whole=x in counts) for x in space})
        finished = run_trial(number, drawn)
        for study, trial, row in zip(studies, trials, finished, strict=True):
            study.tell(trial, row["score"])
        rows += finished
    table = pd.DataFrame(rows)
    if "epoch" in table:  # a method without epochs has none
        table = table.astype({"epoch": "Int64"})
    return table


def best_trials(trials: pd.DataFrame) -> pd.DataFrame:
    """Each method's row with the highest score; of equal ones, the first."""
    return trials.loc[trials.groupby(list(Key._fields), sort=False)["score"].idxmax()]


def with_winners(methods: Sequence[Method], trials: pd.DataFrame) -> list[Method]:
    """`methods`, each with the settings of its best trial if it had any."""
    rows = best_trials(trials)[[*Key._fields, "settings"]].to_numpy()
    winners = {Key(*key): json.loads(settings) for *key, settings in rows}
    return [replace(m, settings=m.settings | winners.get(m.key, {})) for m in methods]


def search_outcome(
    methods: Sequence[Method], trials: pd.DataFrame, tuning: Tuning, k: int
) -> Outcome:
    """Of a run that only searches: each method's best score."""
    best = best_trials(trials).rename(columns={"score": "mean"})
    results = best.assign(protocol=f"validation-{tuning.protocol}", metric=tuning.metric, k=k)
    tuned = [method for method in methods if method.label in tuning.spaces]
    return Outcome(results, {"methods": methods_table(tuned), "trials": trials})


def _suggest(trial: Any, name: str, values: Range, whole: bool) -> Any:
    if values.choices:
        return values.choices[trial.suggest_categorical(name, range(len(values.choices)))]
    drawn = trial.suggest_float(name, values.low, values.high, log=values.log)
    rounded = float(f"{drawn:.2g}")  # so the winner, as printed, is exactly what was tried
    within = min(max(rounded, values.low), values.high)
    return round(within) if whole else within
