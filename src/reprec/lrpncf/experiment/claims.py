"""The paper's claims (§4.4), each as a statistic of the resampled results."""

import math
from collections.abc import Iterator
from functools import partial

import pandas as pd

from reprec._core.statistics import RESAMPLES, STEADY, Claim, bootstrap
from reprec.lrpncf.experiment.config import PAPER_METHODS, ExperimentConfig
from reprec.lrpncf.metrics import METRICS

NEGLIGIBLE = 0.5
"""The paper gives no figure; we read "negligible" as under half of the weakest other method."""
GAINS = {
    ("NeuMF", "hr"): 0.139,
    ("NeuMF", "ndcg"): 0.183,
    ("GMF", "hr"): 0.121,
    ("GMF", "ndcg"): 0.087,
}


def paper_claims(
    draws: pd.DataFrame, curves: pd.DataFrame | None, config: ExperimentConfig
) -> list[Claim]:
    """The claims that the run's methods allow. `draws` is a bootstrap of the main results."""
    dims, top_k = config.dims, config.top_k
    # The cells of the paper's Tables 1 and 2.
    grid = [(dims[0], k) for k in top_k] + [(dim, top_k[0]) for dim in dims[1:]]
    cells = [(metric, dim, k) for metric in METRICS for dim, k in grid]
    claims = []
    for protocol in "sampled", "paper", "full":
        tables = {}
        for method in PAPER_METHODS:
            keys = [
                (method, "default" if method == "PopN" else f"dim={dim}", protocol, metric, k)
                for metric, dim, k in cells
            ]
            if all(key in draws for key in keys):
                labels = pd.MultiIndex.from_tuples(cells, names=["metric", "dim", "k"])
                tables[method] = draws[keys].set_axis(labels, axis=1)
        claims += [*_about_lrpncf(tables, protocol), *_about_the_rest(tables, protocol)]
        if protocol == "sampled" and curves is not None:
            claims += _efficiency(curves, f"dim={dims[0]}")
    return claims


def _about_lrpncf(tables: dict[str, pd.DataFrame], protocol: str) -> Iterator[Claim]:
    if "LRPNCF" not in tables or len(tables) < 2:
        return
    claim, ours = partial(Claim, protocol), tables["LRPNCF"]
    gains = {method: ours / table - 1 for method, table in tables.items() if method != "LRPNCF"}
    least = pd.concat(gains, axis=1)
    yield claim("LR-PNCF is best in every cell", "least gain over any method of the paper", least)
    for (rival, metric), size in GAINS.items():
        if rival in gains:
            gain, name = gains[rival][metric], f"{rival} on {metric.upper()}"
            yield claim(f"LR-PNCF beats {name}", "mean gain over the cells", gain.mean(axis=1))
            text, largest = f"LR-PNCF beats {name} by up to {size:.1%}", gain.max(axis=1)
            yield claim(text, "largest gain in any cell", largest, (size, math.inf), size)
    for metric in METRICS:
        by_dim = ours[metric].xs(ours.columns[0][2], axis=1, level="k")
        if by_dim.shape[1] > 1:
            text = f"LR-PNCF's {metric.upper()} changes little with dimension"
            change = 1 - by_dim.min(axis=1) / by_dim.max(axis=1)
            yield claim(text, f"relative range, under {STEADY:.0%}", change, (-math.inf, STEADY))


def _about_the_rest(tables: dict[str, pd.DataFrame], protocol: str) -> Iterator[Claim]:
    claim = partial(Claim, protocol)
    for weak in sorted(tables.keys() & {"BPRMF", "LRMF"}):
        for strong in sorted(tables.keys() & {"GMF", "NeuMF"}):
            gain = (tables[strong] / tables[weak] - 1).mean(axis=1)
            yield claim(f"{weak} is below {strong}", f"mean gain of {strong} over the cells", gain)
    learned = {method: table for method, table in tables.items() if method != "PopN"}
    if len(learned) < 2:
        return
    by_draw = pd.concat(learned).groupby(level=1)
    gaps = (by_draw.max() / by_draw.min() - 1).T.groupby(["dim", "k"]).mean().T
    dim, k = gaps.columns[0]
    for name, along in ("dimension", gaps.xs(k, axis=1, level="k")), ("k", gaps[dim]):
        if along.shape[1] > 1:
            lead = along.iloc[:, 1:].rsub(along.iloc[:, 0], axis=0)
            measure = "best over worst method there, less the largest such gap elsewhere"
            yield claim(f"Gaps are largest at the smallest {name}", measure, lead)
    if "PopN" in tables:
        share = (tables["PopN"] / by_draw.min()).mean(axis=1)
        measure = "PopN over the weakest other method, under"
        yield claim("PopN is the weakest", f"{measure} 1", share, (-math.inf, 1))
        yield claim("PopN is negligible", f"{measure} {NEGLIGIBLE}", share, (-math.inf, NEGLIGIBLE))


def _efficiency(curves: pd.DataFrame, setting: str) -> Iterator[Claim]:
    """By processor time for an epoch, since the paper runs 100 of each. Epochs are resampled."""
    timed = curves[(curves["experiment"] == "main") & (curves["setting"] == setting)]
    timed = timed[timed["method"].isin(PAPER_METHODS) & timed["seconds"].notna()]
    seconds = timed.pivot(index=["seed", "epoch"], columns="method", values="seconds")
    if "LRPNCF" in seconds and seconds.shape[1] > 1:
        draws = bootstrap(seconds, RESAMPLES)
        saving = draws.drop(columns="LRPNCF").min(axis=1) / draws["LRPNCF"] - 1
        measure = "processor time of the fastest other method's epoch over its own, less 1"
        yield Claim("sampled", "LR-PNCF is the most efficient", measure, saving)
