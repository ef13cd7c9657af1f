"""From the fits to tidy tables. Each user's results are averaged over seeds and splits."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from reprec._core.comparison import CELL, enough_to_test, result_rows
from reprec._core.method_key import DEFAULT, MAIN, Key
from reprec._core.statistics import RESAMPLES, bootstrap, interval, summarise, verdicts
from reprec._runner.outcome import Outcome, choose_reference, methods_table, references_among
from reprec.lrpncf.experiment.claims import paper_claims
from reprec.lrpncf.experiment.config import ExperimentConfig
from reprec.lrpncf.experiment.plan import Plan
from reprec.lrpncf.metrics import METRICS, Task

KEY = list(Key._fields)
Values = dict[Key, pd.DataFrame]
"""By method: a row for each tested user, and a column for each `CELL`."""


@dataclass(frozen=True)
class Fit:
    """What `fit_and_test` gave for one method, on one split (by its number), with one seed."""

    key: Key
    split: int
    seed: int
    users: pd.DataFrame
    pairs: pd.DataFrame
    curve: pd.DataFrame | None


def tabulate(config: ExperimentConfig, plan: Plan, fits: list[Fit]) -> Outcome:
    """Every table of a run."""
    by_method = {m.key: [fit for fit in fits if fit.key == m.key] for m in plan.methods}
    values = {key: _by_user(each) for key, each in by_method.items()}
    cell = config.headline.protocol, config.headline_metric, config.top_k[0]
    headline = {key: frame[cell].mean() for key, frame in values.items()}

    parts: list[dict[str, pd.DataFrame]] = []
    for together in _sharing_users(plan):
        methods = [method for method in plan.methods if method.experiment in together]
        chosen = {method.key: values[method.key] for method in methods}
        reference = choose_reference(config, "LRPNCF", methods, headline)
        part = {"results": result_rows(chosen, references_among(list(chosen), reference))}
        if not config.brief:
            tasks = [Task.of(split) for split in plan.splits[together[0]]]
            part["groups"] = _by_quartile(tasks, {key: by_method[key] for key in chosen})
            part["reversals"] = _reversals(bootstrap(_side_by_side(chosen, config), RESAMPLES))
        parts.append(part)
    tables = {name: pd.concat([p[name] for p in parts], ignore_index=True) for name in parts[0]}
    results = tables.pop("results")
    tables |= {"methods": methods_table(plan.methods), "per_user": _per_user(values, plan)}
    tables["seeds"] = pd.concat(map(_over_seeds, by_method.values()), ignore_index=True)
    curves = [
        fit.curve.assign(**fit.key._asdict(), seed=fit.seed)
        for fit in fits
        if fit.curve is not None and fit.split == 0
    ]
    if curves:
        tables["curves"] = pd.concat(curves, ignore_index=True)

    enough = enough_to_test(len(values[plan.methods[0].key]))
    main = {key[1:]: frame for key, frame in values.items() if key.experiment == MAIN}
    if not (config.claims and main):
        return Outcome(results, tables, enough_data=enough)
    draws = bootstrap(pd.concat(main, axis=1, names=KEY[1:]), RESAMPLES)
    return Outcome(
        results, tables, verdicts(paper_claims(draws, tables.get("curves"), config)), enough
    )


def _sharing_users(plan: Plan) -> list[list[str]]:
    """The experiments that have methods, grouped by their hold-out."""
    groups: dict[str, list[str]] = {}
    for experiment in dict.fromkeys(method.experiment for method in plan.methods):
        groups.setdefault(plan.hold_outs[experiment].model_dump_json(), []).append(experiment)
    return list(groups.values())


def _by_user(fits: list[Fit]) -> pd.DataFrame:
    mean = pd.concat([fit.users for fit in fits]).groupby(level=0).mean()
    return mean.set_axis(_cells(mean.columns), axis=1)


def _cells(names: pd.Index) -> pd.MultiIndex:
    cells = [(protocol, metric, int(k)) for protocol, metric, k in names.str.split()]
    return pd.MultiIndex.from_tuples(cells, names=CELL)


def _side_by_side(values: Values, config: ExperimentConfig) -> pd.DataFrame:
    return pd.concat(values, axis=1, names=KEY).xs(config.top_k[0], axis=1, level="k")


def _per_user(values: Values, plan: Plan) -> pd.DataFrame:
    frames = []
    for key, frame in values.items():
        names = plan.splits[key.experiment][0].train.users.names[frame.index]
        columns = [f"{protocol} {metric} {k}" for protocol, metric, k in frame.columns]
        labels = pd.DataFrame({**key._asdict(), "user": names}, frame.index)
        frames.append(labels.join(frame.set_axis(columns, axis=1)))
    return pd.concat(frames, ignore_index=True)


def _over_seeds(fits: list[Fit]) -> pd.DataFrame:
    """The mean, the least (`low`) and the greatest (`high`) of the fits' means."""
    means = pd.DataFrame([fit.users.mean() for fit in fits])
    spread = pd.DataFrame({"mean": means.mean(), "low": means.min(), "high": means.max()})
    return spread.set_axis(_cells(spread.index)).reset_index().assign(**fits[0].key._asdict())


def _reversals(draws: pd.DataFrame) -> pd.DataFrame:
    """Pairs of methods that sampled and full ranking put in opposite orders."""
    keys = [Key(*key) for key in draws.columns.droplevel(["protocol", "metric"]).unique()]
    rows = []
    for one, other in combinations(keys, 2):
        same_size = one.setting == other.setting or DEFAULT in (one.setting, other.setting)
        if one.experiment != other.experiment or not same_size:
            continue
        for metric in METRICS:
            sampled = draws[(*one, "sampled", metric)] - draws[(*other, "sampled", metric)]
            full = draws[(*one, "full", metric)] - draws[(*other, "full", metric)]
            if sampled[0] * full[0] < 0:
                order = (one, other) if sampled[0] > 0 else (other, one)
                names = [key._replace(experiment=MAIN).name for key in order]
                clear = all(low * high > 0 for _, low, high in map(interval, (sampled, full)))
                rows.append((one.experiment, metric, *names, abs(sampled[0]), abs(full[0]), clear))
    columns = ["ahead when sampled", "ahead in full", "sampled gap", "full gap", "clear"]
    return pd.DataFrame(rows, columns=["experiment", "metric", *columns])


def _by_quartile(tasks: list[Task], fits: dict[Key, list[Fit]]) -> pd.DataFrame:
    """NDCG by quartile of the user's activity, and of the test repository's popularity."""
    by_method = {}
    for key, each in fits.items():  # the splits' pairs end to end, each averaged over the seeds
        pairs = pd.concat([fit.pairs.assign(split=fit.split) for fit in each]).reset_index()
        by_method[key] = pairs.groupby(["split", "index"]).mean().reset_index(drop=True)
    values = pd.concat(by_method, axis=1, names=[*KEY, "protocol"])
    users = np.concatenate([task.users for task in tasks])
    sizes = {
        "activity": np.concatenate([t.train.matrix.sum(axis=1)[t.users] for t in tasks]),
        "popularity": np.concatenate([t.train.matrix.sum(axis=0)[t.repos] for t in tasks]),
    }
    parts = []
    for by, size in sizes.items():
        quartile = np.searchsorted(np.quantile(size, [0.25, 0.5, 0.75]), size)
        for number in np.unique(quartile):
            inside = quartile == number
            group = f"{size[inside].min():.0f}–{size[inside].max():.0f}"
            by_user = values[inside].groupby(users[inside]).mean()
            parts.append(summarise(by_user).assign(by=by, group=group, users=len(by_user)))
    return pd.concat(parts)
