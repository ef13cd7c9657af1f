"""From the fits' ranks to tidy tables. Seeds are averaged for each user; users are resampled."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from reprec._core.statistics import RESAMPLES, bootstrap, interval, judge, summarise
from reprec._runner.runs import Outcome
from reprec.lrpncf.experiment.claims import paper_claims
from reprec.lrpncf.experiment.config import ExperimentConfig
from reprec.lrpncf.experiment.plan import Arm
from reprec.lrpncf.metrics import METRICS, Task

ARM = ["experiment", "method", "setting"]
CELL = ["protocol", "metric", "k"]
Fits = list[dict[str, Any]]


def tabulate(config: ExperimentConfig, arms: list[Arm], fits: list[Fits]) -> Outcome:
    """Every table of a run, from each arm's fits."""
    k, parts = config.top_k[0], []
    for hold_out in dict.fromkeys(arm.hold_out for arm in arms):  # its arms share their users
        chosen = [
            (arm, each) for arm, each in zip(arms, fits, strict=True) if arm.hold_out == hold_out
        ]
        parts.append(_tables(chosen, config))
    tables = {
        name: pd.concat([part[name] for part in parts], ignore_index=True) for name in parts[0]
    }
    results = tables.pop("results")
    tables["arms"] = pd.DataFrame(
        [
            (*arm.key, arm.model, arm.hold_out.hold_out, k, np.mean([f["coverage"] for f in each]))
            for arm, each in zip(arms, fits, strict=True)
        ],
        columns=[*ARM, "model", "hold_out", "k", "coverage"],
    )
    curves = [
        fit["curve"].assign(**dict(zip(ARM, arm.key, strict=True)), seed=seed)
        for arm, each in zip(arms, fits, strict=True)
        for seed, fit in zip(arm.seeds or [0], each, strict=True)
        if fit["curve"] is not None
    ]
    if curves:
        tables["curves"] = pd.concat(curves, ignore_index=True)
    if not config.claims:
        return Outcome(results, tables=tables)
    users = tables["per_user"].query("experiment == 'main'")
    draws = bootstrap(_wide(users).droplevel("experiment", axis=1), RESAMPLES)
    return Outcome(results, judge(paper_claims(draws, tables.get("curves"), config)), tables)


def _tables(chosen: list[tuple[Arm, Fits]], config: ExperimentConfig) -> dict[str, pd.DataFrame]:
    """The tables of arms that share a hold-out."""
    task = Task.of(chosen[0][0].split)
    names = task.train.users.names[np.unique(task.users)]
    pairs, users, seeds = {}, [], []
    for arm, fits in chosen:
        labels = dict(zip(ARM, arm.key, strict=True))
        pairs[arm.key] = pd.concat([fit["values"] for fit in fits]).groupby(level=0).mean()
        by_user = pairs[arm.key].groupby(task.users).mean().reset_index(drop=True)
        users.append(pd.DataFrame({**labels, "user": names}).join(by_user))
        means = pd.DataFrame([fit["values"].groupby(task.users).mean().mean() for fit in fits])
        spread = means.agg(["mean", "min", "max"]).set_axis(["mean", "low", "high"]).T
        seeds.append(spread.set_axis(_cells(spread.index)).reset_index().assign(**labels))
    per_user = pd.concat(users, ignore_index=True)
    wide, k = _wide(per_user), config.top_k[0]
    draws = bootstrap(wide.xs(k, axis=1, level="k"), RESAMPLES)
    return {
        "results": summarise(wide),
        "per_user": per_user,
        "seeds": pd.concat(seeds),
        "gains": _gains(draws, config.reference),
        "reversals": _reversals(draws),
        "groups": _groups(task, pairs, k),
    }


def _cells(names: pd.Index) -> pd.MultiIndex:
    cells = [(protocol, metric, int(k)) for protocol, metric, k in names.str.split()]
    return pd.MultiIndex.from_tuples(cells, names=CELL)


def _wide(per_user: pd.DataFrame) -> pd.DataFrame:
    """A row for each user, and a column for each arm and cell."""
    arms = {}
    for key, rows in per_user.groupby(ARM, sort=False):
        values = rows.drop(columns=[*ARM, "user"]).reset_index(drop=True)
        arms[key] = values.set_axis(_cells(values.columns), axis=1)
    return pd.concat(arms, axis=1, names=ARM)


def _gains(draws: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Each arm's paired, relative gain over the first arm of the reference method."""
    arms = list(draws.columns.droplevel(["protocol", "metric"]).unique())
    base = next((arm for arm in arms if arm[1] == reference), None)
    rows = [
        (
            *column,
            *interval(draws[column] / draws[(*base, *column[3:])] - 1, len(arms) - 1),
            base[0],
        )
        for column in draws
        if base and column[:3] != base
    ]
    columns = [*ARM, "protocol", "metric", "mean", "low", "high", "against"]
    return pd.DataFrame(rows, columns=columns)


def _reversals(draws: pd.DataFrame) -> pd.DataFrame:
    """Pairs of methods that sampled and full ranking put in opposite orders."""
    rows = []
    for one, other in combinations(draws.columns.droplevel(["protocol", "metric"]).unique(), 2):
        comparable = one[2] == other[2] or "default" in (one[2], other[2])
        for metric in METRICS if comparable and one[0] == other[0] else ():
            gaps = [
                draws[(*one, p, metric)] - draws[(*other, p, metric)] for p in ("sampled", "full")
            ]
            if gaps[0][0] * gaps[1][0] < 0:
                ahead, behind = (one, other) if gaps[0][0] > 0 else (other, one)
                clear = all(low * high > 0 for _, low, high in map(interval, gaps))
                names = [" ".join(arm[1:]).removesuffix(" default") for arm in (ahead, behind)]
                rows.append((one[0], metric, *names, abs(gaps[0][0]), abs(gaps[1][0]), clear))
    columns = ["ahead when sampled", "ahead in full", "sampled gap", "full gap", "clear"]
    return pd.DataFrame(rows, columns=["experiment", "metric", *columns])


def _groups(task: Task, pairs: dict[tuple[str, str, str], pd.DataFrame], k: int) -> pd.DataFrame:
    """NDCG by quartile of the user's activity, and of the test repository's popularity."""
    wanted = ["sampled", "full"]
    values = pd.concat(
        {(*arm, p): cells[f"{p} ndcg {k}"] for arm, cells in pairs.items() for p in wanted},
        axis=1,
        names=[*ARM, "protocol"],
    )
    seen, parts = task.train.matrix, []
    sizes = {"activity": seen.sum(axis=1)[task.users], "popularity": seen.sum(axis=0)[task.repos]}
    for by, size in sizes.items():
        quartile = np.searchsorted(np.quantile(size, [0.25, 0.5, 0.75]), size)
        for inside in (quartile == each for each in np.unique(quartile)):
            group = f"{size[inside].min():.0f}–{size[inside].max():.0f}"
            by_user = values[inside].groupby(task.users[inside]).mean()
            parts.append(summarise(by_user).assign(by=by, group=group, users=len(by_user)))
    return pd.concat(parts)
